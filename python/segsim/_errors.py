from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any


class InputError(ValueError):
    """A mistake in what segsim was given. `file`, `cause` and `remedy` are those of the first of its `problems`."""

    def __init__(self, message: str, problems: Sequence[Mapping[str, Any]] = ()) -> None:
        super().__init__(message)
        self.problems = list(problems)
        first = self.problems[0] if self.problems else {}
        self.file: str | None = first.get("file")
        self.cause: str = first.get("cause", message)
        self.remedy: str = first.get("remedy", "")


def refusal(cause: str, remedy: str) -> InputError:
    return InputError(f"{cause}. {remedy}", [{"file": None, "cause": cause, "remedy": remedy}])


class EngineError(RuntimeError):
    """segsim's engine cannot be started, or it ended before it had answered."""


class NoVerdict(AssertionError):
    """The gate could not tell whether the editor is worse. That is no pass."""


class SegsimWarning(UserWarning):
    """Something that is worth knowing about an input or an editor, and does not stop the work."""
