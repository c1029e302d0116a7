"""The time of `segsim.User.next`, transfer included: on a whole case, and on patches of 128³ voxels as in training.

    python bench/python_user.py CASE_FOLDER

The folder holds reference.nii.gz and initial.nii.gz. It needs segsim and SimpleITK.
SEGSIM_PEER_PYTHON names a Python for the peer, bench/speed/peer.py.
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import SimpleITK as sitk

import segsim

CALLS = 30
PATCH = 128


def timed_next(user: segsim.User, *arguments: np.ndarray) -> tuple[segsim.Interaction, float]:
    start = time.perf_counter()
    interaction = user.next(*arguments)
    assert interaction is not None
    return interaction, 1000 * (time.perf_counter() - start)


def correcting(name: str, mask: np.ndarray, reference: np.ndarray, spacing: np.ndarray) -> Iterator[float]:
    """One reference, and a mask that is put right in each prompt's slice."""
    user, mask = segsim.User(name), mask.copy()
    for _ in range(CALLS):
        interaction, ms = timed_next(user, mask, reference, spacing)
        mask[interaction.plane_zyx] = reference[interaction.plane_zyx]
        yield ms


def patches(mask: np.ndarray, reference: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each is centred on a wrong voxel, as far as the grid allows."""
    wrong = np.argwhere(mask != reference)
    for centre in wrong[np.random.default_rng(0).integers(len(wrong), size=CALLS)]:
        first = np.clip(centre - PATCH // 2, 0, np.maximum(np.array(mask.shape) - PATCH, 0))
        box = tuple(slice(at, at + PATCH) for at in first)
        yield mask[box].copy(), reference[box].copy()


def ball(centre_zyx: tuple[int, int, int], radius: int) -> np.ndarray:
    offsets = np.indices((PATCH,) * 3) - np.reshape(centre_zyx, (3, 1, 1, 1))
    return np.asarray((offsets**2).sum(axis=0) <= radius**2)


def after_the_first(times_ms: Iterable[float]) -> float:
    return statistics.median(list(times_ms)[1:])


def peer_ms(folder: Path) -> float:
    peer = [os.environ.get("SEGSIM_PEER_PYTHON", sys.executable), Path(__file__).parent / "speed/peer.py"]
    printed = subprocess.check_output([*peer, folder / "reference.nii.gz", *[folder / "initial.nii.gz"] * 3])
    return float(statistics.median(json.loads(printed)["stepsMs"]))


def main() -> None:
    images = [sitk.ReadImage(Path(sys.argv[1], f"{name}.nii.gz")) for name in ("initial", "reference")]
    mask, reference = (sitk.GetArrayFromImage(image) != 0 for image in images)
    spacing = np.array(images[0].GetSpacing()[::-1])
    cut = list(patches(mask, reference))
    peer = peer_ms(Path(sys.argv[1]))
    print(f"median ms on {mask.shape} and {cut[0][0].shape} voxels; a step of the peer takes {peer:.0f}")
    for name in ("click", "scribble", "volume", "distance"):
        whole = after_the_first(correcting(name, mask, reference, spacing))
        same = after_the_first(correcting(name, *cut[0], spacing))
        user = segsim.User(name)
        new = after_the_first(timed_next(user, *patch, spacing)[1] for patch in cut)
        smooth = after_the_first(correcting(name, ball((60, 62, 66), 30), ball((64, 64, 64), 32), spacing))
        gain = f" ({peer / whole:.0f}× the peer)"
        patch_times = f"two balls {smooth:.1f}, one real patch {same:.1f}, a new one at each call {new:.1f}"
        print(f"{name:9} whole case {whole:.1f}{gain}, {patch_times}")


if __name__ == "__main__":
    main()
