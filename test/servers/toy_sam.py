"""Writes encoder.onnx and decoder.onnx with the inputs and outputs of SAM's export, and no weights.

The decoder keeps the mask, adds the bright pixels near a point inside, and removes those near a point outside.
"""

import onnx

HEAD = '<ir_version: 8, opset_import: ["" : 13]>\n'

ENCODER = """
encoder (float[1,3,256,256] image) => (float[1,1,256,256] embedding) {
    embedding = ReduceMean <axes = [1]> (image)
}"""

DECODER = """
decoder (float[1,1,256,256] image_embeddings, float[1,N,2] point_coords, float[1,N] point_labels,
         float[1,1,64,64] mask_input, float[1] has_mask_input, float[2] orig_im_size)
    => (float[1,2,256,256] masks, float[1,2] iou_predictions)
    <float zero = {0}, float one = {1}, float side = {256}, float reach = {900}, float sure = {40},
     int64[4] by_point = {1,-1,1,1}, int64[2] down = {256,1}, float[4] four_times = {1,1,4,4}>
{
    xs, ys = Split <axis = 2> (point_coords)
    x = Reshape (xs, by_point)
    y = Reshape (ys, by_point)
    label = Reshape (point_labels, by_point)
    column = Range (zero, side, one)
    row = Reshape (column, down)
    dx = Sub (column, x)
    dy = Sub (row, y)
    dx2 = Mul (dx, dx)
    dy2 = Mul (dy, dy)
    squared = Add (dx2, dy2)
    near = Less (squared, reach)
    bright = Greater (image_embeddings, zero)
    inside = Equal (label, one)
    outside = Equal (label, zero)
    near_inside = And (near, inside)
    adds = And (near_inside, bright)
    dark = Not (bright)
    near_outside = And (near, outside)
    removes = And (near_outside, dark)
    plus = Where (adds, sure, zero)
    minus = Where (removes, sure, zero)
    votes = Sub (plus, minus)
    before = Resize <mode = "linear"> (mask_input, , four_times)
    most = ReduceMax <axes = [1]> (votes)
    least = ReduceMin <axes = [1]> (votes)
    good = Sum (before, most, least)
    bad = Neg (good)
    masks = Concat <axis = 1> (bad, good)
    iou_predictions = Constant <value = float[1,2] {0.1, 0.9}> ()
}"""

for name, text in (("encoder", ENCODER), ("decoder", DECODER)):
    onnx.save(onnx.parser.parse_model(HEAD + text), f"{name}.onnx")
