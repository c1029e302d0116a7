"""An example: scikit-image's watershed as an editor.

    segsim run suite.yaml --editor 'exec:python3 -m segsim_watershed'

The user's strokes flood the image's gradient against what is known to be right: all that lies beyond `reach_mm`, and
in a sketch's own slice the far side of the strokes. Where the floods meet, the new outline runs.
"""

import numpy as np
from scipy import ndimage
from skimage.measure import label
from skimage.segmentation import watershed

from segsim_editor import Case, Interaction, serve

CHANGE, KEEP = 1, 2


def edit(mask_zyx: np.ndarray, interaction: Interaction, case: Case) -> np.ndarray:
    assert case.image_zyx is not None  # The editor says needs_image.
    reach_mm, spacing_mm = case.options["reach_mm"], np.array(case.spacing_zyx_mm)
    markers = np.zeros(case.shape_zyx, np.uint8)
    markers[interaction.drawn_zyx] = markers[interaction.marks_zyx] = CHANGE
    if interaction.kind == "sketch":
        mark_sides(markers, mask_zyx, interaction)

    margins = np.ceil(reach_mm / spacing_mm).astype(int) + 1
    box = tuple(slice(max(at.min() - m, 0), at.max() + m + 1) for at, m in zip(interaction.drawn_zyx, margins))
    markers = markers[box]
    markers[ndimage.distance_transform_edt(markers != CHANGE, sampling=spacing_mm) > reach_mm] = KEEP
    sigma = case.options["smoothing_mm"] / spacing_mm
    edges = ndimage.gaussian_gradient_magnitude(case.image_zyx[box].astype(np.float32), sigma)
    basins = watershed(edges, markers, mask=mask_zyx[box] != interaction.value)
    mask_zyx[box][basins == CHANGE] = interaction.value
    return mask_zyx


def mark_sides(markers: np.ndarray, mask_zyx: np.ndarray, interaction: Interaction) -> None:
    """A sketch cuts its slice into regions. Those with a mark change, and the others stay."""
    plane = interaction.plane_zyx
    drawn = np.zeros(mask_zyx.shape, bool)
    drawn[interaction.drawn_zyx] = True
    regions = label((mask_zyx[plane] != interaction.value) & ~drawn[plane], connectivity=1)
    marked = np.isin(regions, regions[markers[plane] == CHANGE])
    markers[plane][regions > 0] = np.where(marked, CHANGE, KEEP)[regions > 0]


if __name__ == "__main__":
    serve(
        edit,
        name="watershed",
        version="1",
        accepts=["sketch", "click", "scribble"],
        needs_image=True,
        options={"reach_mm": 10.0, "smoothing_mm": 1.0},
    )
