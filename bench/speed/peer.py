"""What one step costs with SciPy and the C++ package `edt`, as a yardstick for segsim.

    python peer.py REFERENCE MASK...

Prints JSON with the milliseconds of a step on each mask, and the peak memory. A step here is less than one of
segsim's: it finds the errors and the surface distances, but chooses no slice, draws no stroke and records nothing.
Reading, cropping and the reference's own distance transform are not timed.
"""

from __future__ import annotations

import json
import re
import sys
import time
from pathlib import Path

import edt
import numpy as np
import SimpleITK as sitk
from numpy.typing import NDArray
from scipy import ndimage

Mask = NDArray[np.bool_]
Crop = tuple[slice, ...]


def read(path: str) -> Mask:
    voxels: Mask = sitk.GetArrayFromImage(sitk.ReadImage(path)) != 0
    return voxels


def crop_around(paths: list[str]) -> Crop:
    """The box that holds every mask, and one voxel more."""
    anywhere = read(paths[0])
    for path in set(paths[1:]):
        anywhere |= read(path)
    occupied = [np.flatnonzero(anywhere.any(axis=others)) for others in ((1, 2), (0, 2), (0, 1))]
    return tuple(slice(max(indices[0] - 1, 0), indices[-1] + 2) for indices in occupied)


class Surface:
    """A mask's boundary, and every voxel's distance to it."""

    def __init__(self, mask: Mask, spacing_zyx: tuple[float, ...]) -> None:
        self.voxels: Mask = mask ^ ndimage.binary_erosion(mask)
        self.distances: NDArray[np.float32] = edt.edt(~self.voxels, anisotropy=spacing_zyx)


def error_sizes(wrong: Mask) -> NDArray[np.intp]:
    return np.bincount(ndimage.label(wrong)[0][wrong])


def step_ms(mask: Mask, reference: Mask, target: Surface, spacing_zyx: tuple[float, ...]) -> float:
    began = time.perf_counter()
    error_sizes(reference > mask)
    error_sizes(mask > reference)
    np.count_nonzero(mask & reference)
    own = Surface(mask, spacing_zyx)
    np.percentile(target.distances[own.voxels], (95, 100))
    np.percentile(own.distances[target.voxels], (95, 100))
    return (time.perf_counter() - began) * 1000


def peak_mb() -> float:
    """From Linux's /proc, since getrusage would also count what the parent held when it started this process."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def main(reference_path: str, *mask_paths: str) -> None:
    crop = crop_around([reference_path, *mask_paths])
    spacing_zyx = tuple(reversed(sitk.ReadImage(reference_path).GetSpacing()))
    reference = read(reference_path)[crop].copy()
    target = Surface(reference, spacing_zyx)
    steps_ms = [step_ms(read(path)[crop].copy(), reference, target, spacing_zyx) for path in mask_paths]
    print(json.dumps({"stepsMs": steps_ms, "peakMb": peak_mb()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
