"""Editor objects that run in this process, while the engine runs the trials."""

from __future__ import annotations

import bdb
import inspect
import os
import sys
import traceback
from collections.abc import Mapping
from typing import Any

from ._errors import refusal
from ._helper import Editor, Message, Responder, error_answer

MOST_KEPT_EXCEPTIONS = 10
"""An exception holds on to the arrays of its frames."""
LONGEST_LOG = 8000


def _script_of(editor: Editor) -> str | None:
    try:
        file = inspect.getsourcefile(inspect.unwrap(editor.implementation))
    except TypeError:
        return None
    return os.path.abspath(file) if file and os.path.isfile(file) else None


class OwnEditors:
    def __init__(self, debug_step: int | None = None) -> None:
        """With `debug_step` they replay that step, and the caller raises their exception."""
        self.exceptions: list[Exception] = []
        self._debug_step = debug_step
        self._editors: dict[str, Editor] = {}
        self._responders: dict[str, Responder] = {}

    @property
    def scripts(self) -> dict[str, str | None]:
        """The file of each editor, by its SPEC."""
        return {spec: _script_of(editor) for spec, editor in self._editors.items()}

    def entry_of(self, entry: Any) -> object:
        """An entry of a suite's `editors`, with a SPEC in place of an editor object."""
        if isinstance(entry, Mapping):
            return {**entry, "spec": self.entry_of(entry["spec"])} if "spec" in entry else entry
        # Its class may come from a project's own copy of segsim_editor.py.
        if not hasattr(entry, "implementation"):
            if callable(entry):
                remedy = 'Give segsim.editor(it, name="…", accepts=["click"]).'
                raise refusal(f"{getattr(entry, '__name__', entry)} does not say which gestures it accepts", remedy)
            return entry
        spec, count = f"python:{entry.name}", 1
        while self._editors.setdefault(spec, entry) is not entry:
            count += 1
            spec = f"python:{entry.name}#{count}"
        return spec

    def answer(self, message: Message) -> Message:
        connection, request = message["connection"], message["request"]
        if request is None:
            self._responders.pop(connection, None)
            return {"answer": {"type": "closed"}}
        if connection not in self._responders:
            self._responders[connection] = Responder(self._editors[message["spec"]], self._debug_step or 0)
        try:
            return {"answer": self._responders[connection].answer(request)}
        except bdb.BdbQuit:
            raise
        except Exception as error:
            log = traceback.format_exc()
            if len(self.exceptions) < MOST_KEPT_EXCEPTIONS:
                self.exceptions.append(error)
                if self._debug_step is None:
                    sys.stderr.write(log)
            answer = error_answer(error)
            answer["message"] = answer["message"][:LONGEST_LOG]
            return {"answer": answer, "log": log[-LONGEST_LOG:]}

    def options_with_specs(self, editor: object, options: Mapping[str, Any]) -> dict[str, Any]:
        """`editor=` is short for `editors=` with one entry."""
        if "base_editor" in options:
            options = {**options, "base_editor": self.entry_of(options["base_editor"])}
        editors = options.get("editors")
        if editor is not None and editors is not None:
            raise refusal("both editor= and editors= are given", "Keep one.")
        entries = editors if editor is None else editor
        if entries is None:
            return dict(options)
        listed = entries if isinstance(entries, (list, tuple)) else [entries]
        return {**options, "editors": [self.entry_of(entry) for entry in listed]}
