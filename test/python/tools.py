"""Editors for the tests, which also run as `exec:python tools.py NAME`."""

import shlex
import sys

import segsim


def paint(mask_zyx, interaction, case):
    covered = segsim.gesture_mask(interaction, case.shape_zyx, case.spacing_zyx_mm, width_mm=3 + len(case.prompts))
    mask_zyx[covered & ((case.image_zyx > 50) == interaction.value)] = interaction.value
    return mask_zyx


def fail(mask_zyx, interaction, case):
    if interaction.step == 2:
        the_local = interaction.step * 1111
        raise KeyError(the_local)
    return paint(mask_zyx, interaction, case)


def stop(mask_zyx, interaction, case):
    the_local = interaction.step * 1111  # noqa: F841
    breakpoint()
    return paint(mask_zyx, interaction, case)


def editor(name):
    return segsim.editor(globals()[name], name="tool", accepts=["click", "scribble"], needs_image=True)


def spec(name):
    return "exec:" + shlex.join([sys.executable, __file__, name])


if __name__ == "__main__":
    editor(sys.argv[1]).serve()
