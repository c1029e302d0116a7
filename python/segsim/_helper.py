"""This package's own segsim_editor. A project's copy of that file may be older, and come first on `sys.path`."""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from ._node import PACKAGE

__all__ = [
    "REFUSED",
    "Case",
    "Editor",
    "Interaction",
    "Message",
    "Responder",
    "Stroke",
    "error_answer",
    "gesture_mask",
    "intensity_window",
    "nrrd_header",
    "read_nrrd",
]


def _load() -> ModuleType:
    own = PACKAGE / "editors/python/segsim_editor.py"
    found = importlib.util.find_spec("segsim_editor")
    if found and found.origin and Path(found.origin).is_file() and Path(found.origin).read_bytes() == own.read_bytes():
        return importlib.import_module("segsim_editor")
    spec = importlib.util.spec_from_file_location("segsim._segsim_editor", own)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


if TYPE_CHECKING:
    from segsim_editor import (
        REFUSED,
        Case,
        Editor,
        Interaction,
        Message,
        Responder,
        Stroke,
        error_answer,
        gesture_mask,
        intensity_window,
        nrrd_header,
        read_nrrd,
    )
else:
    _module = _load()
    globals().update({name: getattr(_module, name) for name in __all__})
