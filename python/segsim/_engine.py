"""The engine's process, and calls to it. src/python/engine.ts is the other side."""

from __future__ import annotations

import atexit
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Callable

from ._errors import EngineError, InputError, SegsimWarning, refusal
from ._helper import Message
from ._node import command_for

GRACE_S = 5
"""How long the engine has to clear up once its input is closed."""


def _plain(value: object) -> object:
    """What `json` should write for a value that it does not know."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise refusal(f"a {type(value).__name__} cannot be an option", "Give a number, a text, a path, a list or a dict.")


def _depth_of_caller() -> int:
    """The `stacklevel` at which a warning names the user's own line."""
    frame, depth = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, depth = frame.f_back, depth + 1
    return depth


class Engine:
    """Closing its input ends it with all that it has started, so it also ends when Python is killed."""

    def __init__(self, scratch: Path | None = None) -> None:
        """The engine keeps its temporary files in `scratch`, and removes that folder when it ends."""
        command = [*command_for("dist/src/python/engine.js"), *([str(scratch)] if scratch else [])]
        self._printed = tempfile.TemporaryFile(buffering=0)
        # In a session of its own it does not get the terminal's Ctrl-C, which may be meant for a debugger.
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._printed, start_new_session=True
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def call(self, name: str, *arguments: object, on_request: Callable[[Message], Message] | None = None) -> Any:
        """Anything but a result or an InputError, such as Ctrl-C, ends the engine."""
        try:
            line = json.dumps({"call": name, "arguments": arguments}, default=_plain, allow_nan=False)
        except (TypeError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise refusal(f"an option cannot be passed on ({error})", "Give finite numbers, texts and lists.") from None
        try:
            message = self._outcome(line, on_request)
        except BaseException:
            self.close()
            raise
        sys.stderr.write(self._take_printed())
        for warning in message["warnings"]:
            warnings.warn(warning, SegsimWarning, stacklevel=_depth_of_caller())
        if "error" in message:
            raise InputError(message["error"]["message"], message["error"]["problems"])
        return message.get("result")

    def _outcome(self, line: str, on_request: Callable[[Message], Message] | None) -> Message:
        while True:
            with contextlib.suppress(OSError):  # A dead engine shows in the answer that does not come.
                self._input.write(f"{line}\n".encode())
                self._input.flush()
            answer = self._output.readline()
            if not answer.endswith(b"\n"):
                code = self._wait()
                end = f"was ended by signal {-code}" if code < 0 else f"exited with code {code}"
                raise EngineError(f"segsim's engine {end} before it answered.\n{self._take_printed()[-4000:]}".strip())
            message: Message = json.loads(answer)
            if "connection" not in message or on_request is None:
                return message
            line = json.dumps(on_request(message), default=_plain)

    def _take_printed(self) -> str:
        if self._printed.tell() == 0:
            return ""
        self._printed.seek(0)
        text = self._printed.read().decode(errors="replace")
        self._printed.seek(0)
        self._printed.truncate()
        return text

    def _wait(self) -> int:
        try:
            return self._process.wait(GRACE_S)
        except subprocess.TimeoutExpired:
            self._process.kill()
            return self._process.wait()

    def disown(self) -> None:
        """For a forked child: lets go of the pipes, without writing what the parent has buffered."""
        with open(os.devnull, "r+b") as nothing:
            for pipe in (self._input, self._output):
                if not pipe.closed:
                    os.dup2(nothing.fileno(), pipe.fileno(), inheritable=False)
        self._process.returncode = 0

    def close(self) -> None:
        try:
            # A process that an editor has forked may hold the input open, so the end is also said in words.
            with contextlib.suppress(OSError, ValueError):
                self._input.write(b'\n{"end": true}\n')
            for file in (self._output, self._input, self._printed):
                with contextlib.suppress(OSError):
                    file.close()
            self._wait()
        finally:
            self._process.kill()


class SharedEngine:
    """One engine for all the short calls of a process, such as `measure` and `User.next`. It starts at the first."""

    def __init__(self) -> None:
        self._engine: Engine | None = None
        self._lock = threading.RLock()
        atexit.register(self.close)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._forget)

    @contextlib.contextmanager
    def held(self) -> Iterator[Engine]:
        with self._lock:
            if self._engine is None or not self._engine.is_running:
                self.close()
                self._engine = Engine()
            yield self._engine

    def close(self) -> None:
        engine, self._engine = self._engine, None
        if engine:
            engine.close()

    def _forget(self) -> None:
        """A forked child, such as a data loader's worker, starts an engine of its own."""
        engine, self._engine, self._lock = self._engine, None, threading.RLock()
        if engine:
            engine.disown()


shared_engine = SharedEngine()
