"""An editor to start from: it fills what the user has drawn round, in that one slice. Put your own tool in `edit`."""

from __future__ import annotations

import numpy as np

from segsim_editor import REFUSED, Case, Editor, Interaction


def edit(mask_zyx: np.ndarray, interaction: Interaction, case: Case) -> np.ndarray | str:
    """Arrays are indexed [z, y, x]. The scan is `case.image_zyx`, and its voxel size `case.spacing_zyx_mm`."""
    mask_zyx[interaction.drawn_zyx] = interaction.value

    # The marks lie on the side of the strokes that is meant.
    plane = mask_zyx[interaction.plane_zyx]
    pending = list(zip(*np.delete(interaction.marks_zyx, interaction.axis_zyx, axis=0)))
    filled = 0
    while pending:
        row, column = pending.pop()
        if not (0 <= row < plane.shape[0] and 0 <= column < plane.shape[1]) or plane[row, column] == interaction.value:
            continue
        filled += 1
        if filled > case.options["max_pixels"]:
            return REFUSED
        plane[row, column] = interaction.value
        pending += [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return mask_zyx


editor = Editor(edit, name="my-editor", version="1", accepts=["sketch"], options={"max_pixels": 5000})

if __name__ == "__main__":
    editor.serve()
