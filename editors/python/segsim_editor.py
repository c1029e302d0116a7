"""Makes a segsim editor of one Python function or class. Needs Python 3.9 and NumPy, and may be copied anywhere.

    from segsim_editor import serve

    def edit(mask_zyx, interaction, case):
        mask_zyx[interaction.drawn_zyx] = interaction.value
        return mask_zyx

    serve(edit, name="pencil", accepts=["click", "scribble"])

Every array is indexed [z, y, x], as SimpleITK's are, and every name that has an order of axes ends in it.
x grows to the patient's left, y to the back, z to the head.
"""

from __future__ import annotations

import bdb
import json
import math
import os
import sys
import traceback
import weakref
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Callable, TextIO, Union

import numpy as np

__all__ = ["REFUSED", "Case", "Editor", "Interaction", "Stroke", "gesture_mask", "intensity_window", "serve"]

REFUSED = "refused"
"""Return this to keep the mask as it is. It is no failure."""

Options = Mapping[str, Union[str, float, bool]]
Message = dict[str, Any]


@dataclass(frozen=True)
class Stroke:
    closed: bool
    voxels_zyx: np.ndarray
    """Indices, a row per voxel, in the order of drawing."""
    points_lps_mm: np.ndarray
    """The voxels' centres in patient space, a row (L, P, S) each."""


class Interaction:
    """One input by the user. A click is a stroke of one voxel; a box or a box3d is one of two opposite corners."""

    def __init__(self, request: Message) -> None:
        given = request["interaction"]
        self.step: int = request["step"]
        self.undo: bool = request.get("undo", False)
        """The user took the previous edit back. An editor with a memory drops that input."""
        self.mask_replaced: bool = request.get("mask_replaced", False)
        """The mask is not this session's own last answer. An editor that keeps a copy of it loads it again."""
        self.kind: str = given["kind"]
        self.intent: str = given["intent"]
        self.label: int = given.get("label", 1)
        """The label to add or remove. It is 1 unless the editor says `labels=True`."""
        self.value: int = self.label if self.intent == "add" else 0
        """What the region to change should become: the label, or 0."""
        self.view: str = given["view"]
        self.axis_zyx: int = 2 - given["axis"]
        """The array axis across the slice: 0 for an axial one."""
        self.slice: int = given["slice"]
        self.plane_zyx = tuple(self.slice if axis == self.axis_zyx else slice(None) for axis in range(3))
        """`mask_zyx[plane_zyx]` is the slice, as a view that can be written to."""
        self.strokes: list[Stroke] = [
            Stroke(stroke["closed"], _rows_zyx(stroke["voxels"]), np.reshape(stroke["points_mm"], (-1, 3)))
            for stroke in given["strokes"]
        ]
        self.drawn_zyx = tuple(_rows_zyx([voxel for stroke in given["strokes"] for voxel in stroke["voxels"]]).T)
        """`mask_zyx[drawn_zyx]` are the voxels of all strokes. They belong to the region to change."""
        self.marks_zyx = tuple(_rows_zyx(given["marks"]).T)
        """`mask_zyx[marks_zyx]` are voxels deep inside the region to change. There may be none."""


class Case:
    """What an editor may know of a case. The volumes are read when they are first used."""

    def __init__(self, request: Message, defaults: Options) -> None:
        self._request = request
        self.name: str = request["case"]
        self.seed: int = request["seed"]
        self.shape_zyx: tuple[int, ...] = tuple(reversed(request["size"]))
        self.spacing_zyx_mm: tuple[float, ...] = tuple(reversed(request["spacing"]))
        self.origin_lps_mm: tuple[float, ...] = tuple(request["origin"])
        self.direction_xyz: tuple[float, ...] = tuple(request["direction"])
        """Nine numbers, as SimpleITK's SetDirection takes them."""
        self.options: dict[str, Any] = {**defaults, **request.get("options", {})}
        self.labels: dict[int, str] = {int(label): name for label, name in request.get("labels", {}).items()}
        """The name of each label, for an editor that says `labels=True`."""
        self.prompts: list[Interaction] = []
        """All inputs so far, the present one included, without those that the user took back."""

    @cached_property
    def image_zyx(self) -> np.ndarray | None:
        return self._image(self._request["image"]) if self._request["image"] else None

    @cached_property
    def images_zyx(self) -> dict[str, np.ndarray]:
        """Every channel by its name, where the case names them. `image_zyx` is the first."""
        return {each["name"]: self._image(each["path"]) for each in self._request.get("images", [])}

    @cached_property
    def initial_mask_zyx(self) -> np.ndarray:
        return read_nrrd(self._request["mask"], self.shape_zyx)

    def _image(self, path: str) -> np.ndarray:
        """The sessions of a case's labels share one array, so none of them may write to it."""
        if "session" not in self._request:
            return read_nrrd(path, self.shape_zyx)
        image = _shared_images.get(path)
        if image is None:
            image = _shared_images[path] = read_nrrd(path, self.shape_zyx)
            image.flags.writeable = False
        return image


_shared_images: weakref.WeakValueDictionary[str, np.ndarray] = weakref.WeakValueDictionary()


def gesture_mask(
    interaction: Interaction,
    shape_zyx: Sequence[int],
    spacing_zyx_mm: Sequence[float] = (1, 1, 1),
    width_mm: float = 0,
) -> np.ndarray:
    """The voxels that a gesture covers, as booleans on the whole grid.

    A box, a box3d and a lasso are filled. Any other stroke is drawn in its slice with a round brush that is `width_mm`
    wide, and at least one voxel.
    """
    covered_zyx = np.zeros(shape_zyx, bool)
    if interaction.kind in ("box", "box3d"):
        covered_zyx[tuple(slice(at.min(), at.max() + 1) for at in interaction.drawn_zyx)] = True
        return covered_zyx
    plane = covered_zyx[interaction.plane_zyx]
    outlines = [np.delete(stroke.voxels_zyx, interaction.axis_zyx, axis=1) for stroke in interaction.strokes]
    if interaction.kind == "lasso":
        # By the even-odd rule, each crossing of a row by the outline turns over the rest of that row.
        for outline in outlines:
            for (v0, u0), (v1, u1) in map(sorted, zip(outline.tolist(), np.roll(outline, 1, axis=0).tolist())):
                for v in range(v0, v1):
                    plane[v, math.ceil(u0 + (v - v0) * (u1 - u0) / (v1 - v0)) :] ^= True
    radius_mm = 0 if interaction.kind == "lasso" else width_mm / 2
    pixel_mm = np.delete(spacing_zyx_mm, interaction.axis_zyx)
    reach = np.minimum(np.floor(radius_mm / pixel_mm), plane.shape).astype(int)
    brush = np.argwhere(np.ones(2 * reach + 1)) - reach
    brush = brush[((brush * pixel_mm) ** 2).sum(axis=1) <= radius_mm**2]
    for centre in np.concatenate(outlines):
        pixels = centre + brush
        plane[tuple(pixels[((pixels >= 0) & (pixels < plane.shape)).all(axis=1)].T)] = True
    return covered_zyx


def intensity_window(image: np.ndarray, level: float, width: float) -> np.ndarray:
    """Maps a window, such as level 40 and width 400 for soft tissue in a CT, to 0…1, and clips other intensities."""
    if not width > 0:
        raise ValueError(f"a window's width must be above 0, but it is {width}")
    return np.asarray(np.clip((image.astype(np.float32) - level) / width + 0.5, 0, 1), np.float32)


@dataclass(frozen=True)
class Editor:
    """An editor with all that it says of itself. `segsim.editor` makes one, from the arguments of `serve`."""

    implementation: Callable[..., Any]
    name: str
    accepts: Sequence[str]
    version: str | None = None
    needs_image: bool = False
    options: Options | None = None
    ranges: dict[str, tuple[float, float]] | None = None
    labels: bool = False
    start: bool | Callable[[Case], Any] = False
    takes_mask: bool = True
    slicewise: bool = False

    def serve(self) -> None:
        """Answers segsim until it closes stdin."""
        is_debugged = "SEGSIM_DEBUG_STEP" in os.environ
        requests, answers = _take_over_stdio(is_debugged)
        responder = Responder(self, int(os.environ.get("SEGSIM_DEBUG_STEP", 0)))
        for line in requests:
            try:
                answer = responder.answer(json.loads(line))
            except bdb.BdbQuit:
                hint = "the debugger was quit" if is_debugged else "a breakpoint needs segsim replay --debug"
                answer = {"type": "error", "message": hint}
            except Exception as error:
                traceback.print_exc()
                answer = error_answer(error)
                if is_debugged:
                    import pdb

                    pdb.post_mortem()
            sys.stdout.flush()
            sys.stderr.flush()
            print(json.dumps(answer), file=answers, flush=True)


def serve(
    editor: Callable[..., Any],
    *,
    name: str,
    accepts: Sequence[str],
    version: str | None = None,
    needs_image: bool = False,
    options: Options | None = None,
    ranges: dict[str, tuple[float, float]] | None = None,
    labels: bool = False,
    start: bool | Callable[[Case], Any] = False,
    takes_mask: bool = True,
    slicewise: bool = False,
) -> None:
    """Answers segsim until it closes stdin.

    `editor` is a function `edit(mask_zyx, interaction, case)`, or a class that is made anew for each case as
    `Editor(case)`, with `edit(mask_zyx, interaction)` and perhaps `close()`. `edit` may change its mask in place. It
    returns the whole new mask as booleans or as 0 and 1, or REFUSED.

    options     Each option with its default.
    ranges      The least and the most that the options which are numbers may be.
    labels      The mask is a label map, and so is the answer.
    start       A function `predict(case)` that gives a first mask without a prompt, or True for a class with `start()`.
    takes_mask  False for an editor that works from its prompts alone.
    slicewise   True for one that changes only the prompt's slice.
    """
    Editor(editor, name, accepts, version, needs_image, options, ranges, labels, start, takes_mask, slicewise).serve()


def error_answer(error: BaseException) -> Message:
    return {"type": "error", "message": f"{type(error).__name__}: {error}"}


class Responder:
    """An editor's side of the protocol, whichever way the messages travel."""

    def __init__(self, editor: Editor, debug_step: int = 0) -> None:
        """`breakpoint()` does nothing in the steps before `debug_step`."""
        self._editor = editor
        self._debug_step = debug_step
        self._sessions: dict[int | None, tuple[Case, Any]] = {}
        self._mirror: _Mirror | None = None

    def answer(self, request: Message) -> Message:
        """Raises what the editor raises."""
        kind, number = request["type"], request.get("session")
        if kind == "hello":
            return self._hello()
        if kind == "open":
            case, make = Case(request, self._editor.options or {}), self._editor.implementation
            self._sessions[number] = case, make(case) if isinstance(make, type) else _FunctionSession(make, case)
            return {"type": "ready"}
        if kind == "close":
            _, session = self._sessions.pop(number, (None, None))
            if not self._sessions:
                self._mirror = None
            getattr(session, "close", lambda: None)()
            return {"type": "closed"}
        if kind in ("start", "edit"):
            hook = sys.breakpointhook
            if request.get("step", 0) < self._debug_step:
                sys.breakpointhook = lambda *_, **__: None
            try:
                is_done = (self._start if kind == "start" else self._edit)(*self._sessions[number], request)
            finally:
                sys.breakpointhook = hook
            return {"type": "done" if is_done else "refused"}
        raise ValueError(f"unknown request {kind!r}")

    def _hello(self) -> Message:
        said = {key: value for key, value in vars(self._editor).items() if key != "implementation"}
        said.update(accepts=list(self._editor.accepts), start=bool(self._editor.start))
        return {"type": "hello", **said, "sessions": True, "changes": True}

    def _start(self, case: Case, session: Any, request: Message) -> bool:
        predict = self._editor.start
        mask_zyx = _checked(predict(case) if callable(predict) else session.start(), case, "start")
        if mask_zyx is not None:
            _write_cropped(request["output"], self._as_labels(mask_zyx), case)
        return mask_zyx is not None

    def _edit(self, case: Case, session: Any, request: Message) -> bool:
        interaction = Interaction(request)
        if interaction.undo and case.prompts:
            case.prompts.pop()
        case.prompts.append(interaction)
        if "changes" not in request:
            mask_zyx = _checked(session.edit(read_nrrd(request["mask"], case.shape_zyx), interaction), case, "edit")
            if mask_zyx is not None:
                _write_cropped(request["output"], self._as_labels(mask_zyx), case)
            return mask_zyx is not None

        mirror = self._mirror = self._mirror or _Mirror(case)
        mirror.paint(np.fromfile(request["changes"], "<i4").reshape(-1, 3))
        mask_zyx = _checked(session.edit(mirror.lend(), interaction), case, "edit")
        if mask_zyx is None:
            return False
        with open(request["output"], "wb") as file:
            for voxels, values in mirror.differences(mask_zyx):
                file.write(_runs(voxels, self._as_labels(values)).tobytes())
        return True

    def _as_labels(self, values: np.ndarray) -> np.ndarray:
        """The same values as integers of at most 32 bits. Probabilities are refused."""
        if values.dtype.kind == "b" or np.can_cast(values.dtype, np.int32):
            return values.view(np.uint8) if values.dtype.kind == "b" else values
        if values.dtype.kind not in "iu":
            if self._editor.labels and not (values == np.round(values)).all():
                raise ValueError("the editor returned values that are no whole numbers; it must return a label map")
            if not self._editor.labels and not np.isin(values, (0, 1)).all():
                raise ValueError("the editor returned values other than 0 and 1; apply a threshold to probabilities")
        return values.astype(np.float64).clip(-(2**31), 2**31 - 1).astype(np.int32)


@dataclass
class _FunctionSession:
    function: Callable[..., Any]
    case: Case

    def edit(self, mask_zyx: np.ndarray, interaction: Interaction) -> Any:
        return self.function(mask_zyx, interaction, self.case)


class _Mirror:
    """The current mask, kept up to date by runs of changes, and a copy of it that the editor may write to."""

    BLOCK = 2**18
    """So many voxels are compared at a time, which keeps the temporary arrays in the cache."""

    def __init__(self, case: Case) -> None:
        labels = case.labels or [1]
        dtype = np.int32 if min(labels) < 0 or max(labels) > 0xFFFF else np.uint16 if max(labels) > 0xFF else np.uint8
        self._shape = case.shape_zyx
        self._mask = np.zeros(self._shape, dtype).reshape(-1)
        self._copy = np.zeros(self._mask.size, dtype)
        self._stale: list[slice] | None = []
        """The blocks in which the copy may differ from the mask. None where they have yet to be found."""
        self._lent: Callable[[], np.ndarray | None] = lambda: None

    def paint(self, runs: np.ndarray) -> None:
        if self._lent() is not None:
            # The editor has kept the array, as for its own undo, so it stays the editor's.
            self._copy, self._stale = np.zeros(self._mask.size, self._mask.dtype), None
        for start in range(0, len(runs), 4096):
            first, end, value = runs[start : start + 4096].T.astype(np.intp)
            lengths = end - first
            voxels = np.repeat(end - lengths.cumsum(), lengths) + np.arange(lengths.sum())
            self._mask[voxels] = self._copy[voxels] = np.repeat(value, lengths)

    def lend(self) -> np.ndarray:
        for block in self._unequal_blocks(self._copy) if self._stale is None else self._stale:
            self._copy[block] = self._mask[block]
        self._stale = None
        # Every view of an array that is made from a buffer refers to that array, so it lives as long as any of them.
        lent = np.frombuffer(self._copy.data, self._copy.dtype)
        self._lent = weakref.ref(lent)
        return lent.reshape(self._shape)

    def differences(self, answer_zyx: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The voxels in which an answer differs from the mask, and its values there, block by block."""
        answer = np.ascontiguousarray(answer_zyx).reshape(-1)
        changed = []
        for block in self._unequal_blocks(answer.view(np.uint8) if answer.dtype == bool else answer):
            voxels = np.flatnonzero(answer[block] != self._mask[block]) + block.start
            changed.append(block)
            yield voxels, answer[voxels]
        if answer.ctypes.data == self._copy.ctypes.data and answer.dtype == self._copy.dtype:
            self._stale = changed

    def _unequal_blocks(self, other: np.ndarray) -> Iterator[slice]:
        for start in range(0, other.size, self.BLOCK):
            block = slice(start, start + self.BLOCK)
            ours, theirs = self._mask[block], other[block]
            if ours.dtype == theirs.dtype and ours.nbytes % 8 == 0:
                ours, theirs = ours.view(np.uint64), theirs.view(np.uint64)
            if (ours != theirs).any():
                yield block


def _take_over_stdio(is_debugged: bool) -> tuple[TextIO, TextIO]:
    """Keeps stdin and stdout for the protocol. What the editor, C code or a child process prints goes to the log."""
    requests, answers = open(os.dup(0), encoding="utf-8"), open(os.dup(1), "w", encoding="utf-8")
    # For a debugger, segsim passes its own stdin on as file descriptor 3.
    with open(3 if is_debugged else os.devnull, "rb", closefd=not is_debugged) as keyboard:
        os.dup2(keyboard.fileno(), 0)
    if os.environ.get("PYTHONBREAKPOINT") == "segsim_debug.set_trace":
        del os.environ["PYTHONBREAKPOINT"]
    os.dup2(2, 1)
    answers.write("\n")  # Ends any line that an import left unfinished.
    return requests, answers


def _checked(result: Any, case: Case, call: str) -> np.ndarray | None:
    """What `edit` or `start` returned as an array, or None for a refusal."""
    if isinstance(result, str) and result == REFUSED:
        return None
    if result is None:
        raise TypeError(f"{call}() returned None; it must return the mask or REFUSED")
    mask_zyx = np.asarray(result)
    if mask_zyx.shape != case.shape_zyx:
        raise ValueError(f"{call}() returned shape {mask_zyx.shape}, but the mask is {case.shape_zyx} as [z, y, x]")
    return mask_zyx


def _runs(voxels: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Rising voxel numbers and their values as rows of (first voxel, one past the last, value)."""
    is_first = np.ones(len(voxels), bool)
    is_first[1:] = (np.diff(voxels) != 1) | (values[1:] != values[:-1])
    return np.column_stack([voxels[is_first], voxels[np.roll(is_first, -1)] + 1, values[is_first]]).astype("<i4")


def _rows_zyx(voxels_xyz: Sequence[Sequence[int]]) -> np.ndarray:
    return np.array([voxel[::-1] for voxel in voxels_xyz], dtype=np.intp).reshape(-1, 3)


def read_nrrd(path: str, shape_zyx: tuple[int, ...]) -> np.ndarray:
    """Reads the one kind of NRRD that segsim sends: raw, little-endian, with an attached header."""
    with open(path, "rb") as file:
        lines = iter(lambda: file.readline().decode().strip(), "")
        kind = dict(line.split(": ", 1) for line in lines if ": " in line)["type"]
        dtype = np.dtype("float32" if kind == "float" else kind).newbyteorder("<")
        return np.fromfile(file, dtype).reshape(shape_zyx)


def _write_cropped(path: str, mask_zyx: np.ndarray, case: Case) -> None:
    """Writes only the box around the mask, which is a small part of most scans."""
    start_zyx = []
    for axis in range(3):
        used = np.flatnonzero(mask_zyx.any(axis=tuple(other for other in range(3) if other != axis)))
        first, last = (used[0], used[-1]) if used.size else (0, 0)
        mask_zyx = mask_zyx[(slice(None),) * axis + (slice(first, last + 1),)]
        start_zyx.append(first)
    steps_mm = np.reshape(case.direction_xyz, (3, 3)) * case.spacing_zyx_mm[::-1]
    origin_mm = case.origin_lps_mm + steps_mm @ start_zyx[::-1]
    with open(path, "wb") as file:
        file.write(nrrd_header(mask_zyx, steps_mm, origin_mm))
        file.write(mask_zyx.astype(mask_zyx.dtype.newbyteorder("<")).tobytes())


def nrrd_header(volume_zyx: np.ndarray, steps_mm: np.ndarray, origin_mm: np.ndarray) -> bytes:
    """For raw little-endian voxels. The columns of `steps_mm` are one voxel's step along x, y and z, in LPS."""
    name = volume_zyx.dtype.name
    lines = [
        "NRRD0004",
        "type: " + {"float32": "float", "float64": "double"}.get(name, name),
        "dimension: 3",
        "space: left-posterior-superior",
        "sizes: {} {} {}".format(*volume_zyx.shape[::-1]),
        "space directions: " + " ".join("({},{},{})".format(*step) for step in steps_mm.T.tolist()),
        "space origin: ({},{},{})".format(*origin_mm.tolist()),
        "endian: little",
        "encoding: raw",
    ]
    return "\n".join([*lines, "", ""]).encode()
