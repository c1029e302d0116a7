"""Arrays on their way to the engine."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ._errors import refusal
from ._helper import nrrd_header

SPACING = "spacing_zyx_mm"


def is_array(value: object) -> bool:
    return hasattr(value, "__array__") and np.ndim(value) > 0


def volumes_of(named: Mapping[str, Any]) -> list[np.ndarray]:
    """Arrays that have one shape of three axes."""
    volumes = {name: np.asarray(array) for name, array in named.items()}
    first_name, first = next(iter(volumes.items()))
    for name, volume in volumes.items():
        if volume.ndim != 3 or volume.size == 0:
            remedy = "Give an array that is indexed [z, y, x]. For one slice, that is array[np.newaxis]."
            raise refusal(f"{name} has the shape {volume.shape}", remedy)
        if volume.dtype.kind not in "biuf":
            raise refusal(f"{name} holds values of the type {volume.dtype}", "Give booleans or real numbers.")
        if volume.shape != first.shape:
            problem = f"{name} has the shape {volume.shape}, but {first_name} has {first.shape}"
            raise refusal(problem, "Give arrays on one grid, both indexed [z, y, x].")
    return list(volumes.values())


def spacing_xyz_mm(spacing_zyx_mm: Sequence[float] | None) -> list[float]:
    """By default a voxel is 1 mm on each side."""
    try:
        spacing = np.array((1, 1, 1) if spacing_zyx_mm is None else spacing_zyx_mm, float)
    except (TypeError, ValueError):
        spacing = np.empty(0)
    if spacing.shape != (3,) or not (np.isfinite(spacing) & (spacing > 0)).all():
        raise refusal(f"{SPACING} is {spacing_zyx_mm!r}", "Give three numbers above 0, such as (2.5, 0.8, 0.8).")
    return [float(mm) for mm in spacing[::-1]]


def nrrd_parts(volume: np.ndarray, spacing_mm: Sequence[float]) -> tuple[bytes, np.ndarray]:
    """A file's header and its voxels. The array's axes point to the head, the back and the left, as an editor's do."""
    if volume.dtype == bool:
        volume = volume.view(np.uint8)
    elif volume.dtype.kind == "f" and volume.itemsize not in (4, 8):
        volume = volume.astype(np.float32)
    volume = np.ascontiguousarray(volume, volume.dtype.newbyteorder("<"))
    return nrrd_header(volume, np.diag(spacing_mm), np.zeros(3)), volume


class ArrayFiles:
    """Writes arrays into a folder under the hash of their content, so that a second run writes nothing anew."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._new: list[Path] = []

    def paths_of(self, named: Mapping[str, Any], spacing_zyx_mm: Sequence[float] | None) -> dict[str, Path]:
        spacing_mm = spacing_xyz_mm(spacing_zyx_mm)
        return {name: self._write(*nrrd_parts(volume, spacing_mm)) for name, volume in zip(named, volumes_of(named))}

    def _write(self, header: bytes, voxels: np.ndarray) -> Path:
        digest = hashlib.sha256(header)
        digest.update(voxels.data)
        path = self._folder / f"{digest.hexdigest()[:24]}.nrrd"
        if not path.exists():
            partial = path.with_suffix(f".{os.getpid()}.partial")
            self._new += [partial, path]
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                with open(partial, "wb") as file:
                    file.write(header)
                    file.write(voxels.data)
                partial.replace(path)
            except OSError as error:
                remedy = "Free some space, or give `out` in another folder."
                raise refusal(f"an array cannot be written to {self._folder} ({error.strerror})", remedy) from None
        return path

    def discard(self) -> None:
        """Removes the files that were not there before."""
        for path in self._new:
            path.unlink(missing_ok=True)
        if self._new and self._folder.is_dir() and not any(self._folder.iterdir()):
            self._folder.rmdir()

    def with_paths(self, cases: Any) -> Any:
        """A suite's `cases`, with a file in place of each array."""
        if isinstance(cases, Mapping):
            return self._entry(cases, 1)
        if isinstance(cases, (list, tuple)):
            return [self._entry(case, i) if isinstance(case, Mapping) else case for i, case in enumerate(cases, 1)]
        return cases

    def _entry(self, case: Mapping[str, Any], number: int) -> Mapping[str, Any]:
        channels = case["image"] if isinstance(case.get("image"), Mapping) else None
        volumes = {key: case[key] for key in ("reference", "initial", "image") if case.get(key) is not None}
        if channels is not None:
            del volumes["image"]
            volumes.update({f"image {name}": image for name, image in channels.items()})
        arrays = [key for key, volume in volumes.items() if is_array(volume)]
        if not arrays:
            return case
        if len(arrays) < len(volumes):
            remedy = "Give all of them as arrays or all as files, since an array has no place in the patient."
            raise refusal(f"case {number} has both arrays and files", remedy)
        paths: dict[str, Any] = self.paths_of(volumes, case.get(SPACING))
        if channels is not None:
            paths["image"] = {name: paths.pop(f"image {name}") for name in channels}
        rest = {key: value for key, value in case.items() if key != SPACING and value is not None}
        return {"name": f"case-{number}", **rest, **paths}


def bits_of(volume: np.ndarray, name: str) -> np.ndarray:
    """The foreground, with eight voxels in a byte."""
    if volume.dtype.kind == "f":
        foreground = volume != 0
        values = volume[foreground]
        if not (values == np.round(values)).all():
            raise refusal(f"{name} holds values that are no whole numbers", "Apply a threshold to probabilities.")
        volume = foreground
    return np.packbits(volume.reshape(-1), bitorder="little")


def edges_of(bits: np.ndarray) -> np.ndarray:
    """The numbers of the voxels at which foreground starts and ends, in turn. It passes over 64 voxels at a time."""
    # The zeros at the end close a run that reaches the last voxel, and also stand for the word before the first.
    words = np.concatenate([bits, np.zeros(16 - bits.size % 8, np.uint8)]).view("<u8")
    is_used = words != 0
    used = np.flatnonzero(is_used | np.roll(is_used, 1))
    turns = words[used] ^ (words[used] << np.uint64(1)) ^ (words[used - 1] >> np.uint64(63))
    turning_bytes = turns.view(np.uint8)
    at = np.flatnonzero(turning_bytes != 0)
    bit = np.flatnonzero(np.unpackbits(turning_bytes[at], bitorder="little").view(bool))
    return np.asarray((64 * used[at >> 3] + 8 * (at & 7))[bit >> 3] + (bit & 7), "<i4")
