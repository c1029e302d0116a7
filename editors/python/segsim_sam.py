"""An example: a SAM-style model, exported to ONNX as an encoder and a decoder, as an editor of single slices.

    segsim run suite.yaml --editor 'exec:python3 -m segsim_sam encoder.onnx decoder.onnx'

Each edit gives the model one slice with all prompts in it, and its answer replaces that slice. It needs onnxruntime.
"""

from __future__ import annotations

import argparse
from functools import lru_cache
from typing import Any

import numpy as np
import onnxruntime

from segsim_editor import REFUSED, Case, Interaction, intensity_window, serve

OPTIONS: dict[str, Any] = {
    # The intensities that the model sees. A width of 0 means the image's 0.5th to 99.5th percentile.
    "level": 0.0,
    "width": 0.0,
    # SAM pads a slice to a square. SAM 2 and MedSAM stretch it.
    "stretch": False,
    # SAM and SAM 2 take colours normalised as for ImageNet. MedSAM takes values from 0 to 1.
    "imagenet": True,
}
IMAGENET_MEAN, IMAGENET_STD = (
    np.array([0.485, 0.456, 0.406]),
    np.array([0.229, 0.224, 0.225]),
)
USUAL_SIDE = 1024
POINTS_PER_SCRIBBLE = 5
MASK_LOGIT = 10
TYPES = {
    "tensor(float16)": np.float16,
    "tensor(int32)": np.int32,
    "tensor(int64)": np.int64,
    "tensor(uint8)": np.uint8,
}

Arrays = dict[str, np.ndarray]


def resized(picture: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Bilinear, with pixels as squares, as in PyTorch."""
    for axis, length in enumerate(shape):
        last = picture.shape[axis] - 1
        at = np.clip((np.arange(length) + 0.5) * (last + 1) / length - 0.5, 0, last)
        low = at.astype(int)
        share = np.expand_dims(at - low, 1 - axis)
        picture = picture.take(low, axis) * (1 - share) + picture.take(np.minimum(low + 1, last), axis) * share
    return picture


def padded(picture: np.ndarray, side: int, value: float = 0) -> np.ndarray:
    return np.pad(picture, [(0, side - length) for length in picture.shape], constant_values=value)


def run(model: Any, offered: Arrays) -> Arrays:
    """Gives a model those of the arrays that it asks for, each in the type that it asks for."""
    missing = [each.name for each in model.get_inputs() if each.name not in offered]
    if missing:
        raise ValueError(f"the model asks for {missing}, and there are only {list(offered)}")
    inputs = {each.name: offered[each.name].astype(TYPES.get(each.type, np.float32)) for each in model.get_inputs()}
    return dict(zip([each.name for each in model.get_outputs()], model.run(None, inputs)))


def points_of(prompts: list[Interaction]) -> tuple[np.ndarray, np.ndarray]:
    """Rows (row, column) within the slice, and SAM's labels: 1 inside, 0 outside, 2 and 3 the corners of a box."""
    points: list[np.ndarray] = []
    labels: list[int] = []
    box = None
    for prompt in prompts:
        pixels = np.delete(np.transpose(prompt.drawn_zyx), prompt.axis_zyx, axis=1)
        if prompt.kind != "box":
            chosen = np.unique(np.linspace(0, len(pixels) - 1, POINTS_PER_SCRIBBLE).round().astype(int))
            points.extend(pixels[chosen])
            labels.extend([int(prompt.intent == "add")] * len(chosen))
        elif prompt.intent == "add":
            box = [pixels.min(axis=0), pixels.max(axis=0)]
    # Without a box, SAM expects one more point, with the label -1.
    return np.array(points + (box or [np.zeros(2)])), np.array(labels + ([2, 3] if box else [-1]))


class SliceEditor:
    encoder: Any
    decoder: Any

    def __init__(self, case: Case) -> None:
        assert case.image_zyx is not None
        self.case, self.image_zyx = case, case.image_zyx
        low, high = np.percentile(self.image_zyx, [0.5, 99.5])
        level, width = case.options["level"], case.options["width"]
        self.window = (level, width) if width else (float(low + high) / 2, float(high - low) or 1)
        self.input = self.encoder.get_inputs()[0]
        self.side: int = self.input.shape[-2] if isinstance(self.input.shape[-2], int) else USUAL_SIDE
        # The encoder takes nearly all of the time, and users often stay in a slice.
        self.embedding = lru_cache(maxsize=8)(self.encode)

    def fitted(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        """The rows and columns that a slice takes up in the model's square."""
        longest = max(shape)
        return tuple(
            self.side if self.case.options["stretch"] else max(round(n * self.side / longest), 1) for n in shape
        )

    def encode(self, axis_zyx: int, index: int) -> Arrays:
        picture = intensity_window(self.image_zyx.take(index, axis_zyx), *self.window)
        picture = resized(picture, self.fitted(picture.shape))
        if len(self.input.shape) == 3:
            # An encoder that takes rows × columns × colours normalises and pads by itself.
            return run(self.encoder, {self.input.name: np.dstack([255 * picture] * 3)})
        means, spreads = (IMAGENET_MEAN, IMAGENET_STD) if self.case.options["imagenet"] else (np.zeros(3), np.ones(3))
        colours = [padded((picture - mean) / spread, self.side) for mean, spread in zip(means, spreads)]
        return run(self.encoder, {self.input.name: np.array([colours])})

    def edit(self, mask_zyx: np.ndarray, interaction: Interaction) -> np.ndarray | str:
        if interaction.kind == "box" and interaction.intent == "remove":
            return REFUSED
        plane = mask_zyx[interaction.plane_zyx]
        rows, columns = self.fitted(plane.shape)
        points, labels = points_of([each for each in self.case.prompts if each.plane_zyx == interaction.plane_zyx])
        in_square = (points + 0.5) * (rows, columns) / plane.shape - 0.5
        logits = padded(
            resized(np.where(plane, MASK_LOGIT, -MASK_LOGIT), (rows, columns)),
            self.side,
            -MASK_LOGIT,
        )
        embedding = self.embedding(interaction.axis_zyx, interaction.slice)
        prompt = {
            "point_coords": in_square[None, :, ::-1],
            "point_labels": labels[None],
            "mask_input": resized(logits, (self.side // 4,) * 2)[None, None],
            "has_mask_input": np.array([plane.any()]),
            # With the square's own size, every decoder answers for the whole square.
            "orig_im_size": np.array([self.side, self.side]),
        }
        only = {"image_embeddings": next(iter(embedding.values()))}
        masks, scores, *_ = run(self.decoder, {**only, **embedding, **prompt}).values()
        best = masks.reshape(-1, *masks.shape[-2:])[scores.argmax()]
        plane[:] = resized(resized(best, (self.side, self.side))[:rows, :columns], plane.shape) > 0
        return mask_zyx


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder")
    parser.add_argument("decoder")
    files = parser.parse_args()
    # Other providers may send the input to a service.
    local = [each for each in onnxruntime.get_available_providers() if each.startswith(("CUDA", "CoreML", "CPU"))]
    SliceEditor.encoder = onnxruntime.InferenceSession(files.encoder, providers=local)
    SliceEditor.decoder = onnxruntime.InferenceSession(files.decoder, providers=local)
    accepts = ["click", "scribble", "box"]
    serve(
        SliceEditor,
        name="sam",
        version="1",
        accepts=accepts,
        needs_image=True,
        options=OPTIONS,
        slicewise=True,
    )
