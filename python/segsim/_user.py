from __future__ import annotations

import base64
import itertools
import os
import weakref
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import bits_of, edges_of, spacing_xyz_mm, volumes_of
from ._engine import Engine, shared_engine
from ._helper import Interaction

_numbers = itertools.count()
_dropped: list[int] = []
"""The numbers of users that Python has let go. The engine hears of them with the next call."""


class _Sent(NamedTuple):
    """What the engine holds. Only the voxels that differ from it are sent."""

    grid: object
    mask_bits: np.ndarray
    reference_bits: np.ndarray


class User:
    """A simulated user for a loop of your own.

    `name` is as in a suite's `users`, such as "click" or "unsteady@2", and `settings` are the keys of a user there.
    Like the user of a trial it remembers what it has tried, until it is given another reference or `reset`.
    """

    def __init__(self, name: str | os.PathLike[str] = "volume", *, seed: int = 0, **settings: Any) -> None:
        self._description = {"user": name, "settings": settings, "seed": seed, "folder": os.getcwd()}
        self._number = -1
        self._engine: weakref.ref[Engine] | None = None
        self._last: _Sent | None = None
        with shared_engine.held() as engine:
            self._introduce(engine)

    def next(
        self, mask_zyx: ArrayLike, reference_zyx: ArrayLike, spacing_zyx_mm: Sequence[float] | None = None
    ) -> Interaction | None:
        """The user's next input, or None when the mask is right, or the user is content or has tried everything."""
        mask, reference = volumes_of({"mask_zyx": mask_zyx, "reference_zyx": reference_zyx})
        grid = {"size": mask.shape[::-1], "spacing": spacing_xyz_mm(spacing_zyx_mm)}
        mask_bits, reference_bits = bits_of(mask, "mask_zyx"), bits_of(reference, "reference_zyx")
        with shared_engine.held() as engine:
            self._introduce(engine)
            last, self._last = self._last, None
            if last and last.grid == grid and np.array_equal(last.reference_bits, reference_bits):
                move = engine.call("nextMove", self._number, _text(mask_bits ^ last.mask_bits), None)
            else:
                trial = {**grid, "reference": _text(reference_bits)}
                move = engine.call("nextMove", self._number, _text(mask_bits ^ reference_bits), trial)
            self._last = _Sent(grid, mask_bits, reference_bits)
        return None if move is None else Interaction(move)

    def reset(self) -> None:
        """Makes the next call the first of a new trial, also on the same reference."""
        self._last = None

    def _introduce(self, engine: Engine) -> None:
        """A new engine, as in a forked process, has not met this user."""
        if self._engine and self._engine() is engine:
            return
        self._number = next(_numbers)
        engine.call("addUser", self._number, self._description, [_dropped.pop() for _ in range(len(_dropped))])
        weakref.finalize(self, _dropped.append, self._number)
        self._engine, self._last = weakref.ref(engine), None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_engine": None, "_last": None}


def _text(bits: np.ndarray) -> str:
    return base64.b64encode(edges_of(bits).data).decode()
