"""A simulated user that regression-tests tools for correcting 3D medical segmentations. See docs/python.md."""

from ._errors import EngineError, InputError, NoVerdict, SegsimWarning
from ._helper import REFUSED, Case, Editor, Interaction, Stroke, gesture_mask, intensity_window
from ._results import Record, Replay, Run, Verdict
from ._user import User
from ._workflows import assert_no_regression, editor, measure, replay, run, test

__all__ = [
    "REFUSED",
    "Case",
    "Editor",
    "EngineError",
    "InputError",
    "Interaction",
    "NoVerdict",
    "Record",
    "Replay",
    "Run",
    "SegsimWarning",
    "Stroke",
    "User",
    "Verdict",
    "assert_no_regression",
    "editor",
    "gesture_mask",
    "intensity_window",
    "measure",
    "replay",
    "run",
    "test",
]
