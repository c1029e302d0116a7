"""The engine's functions. It checks every option, so that no rule stands here a second time."""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable, Union

from numpy.typing import ArrayLike

from ._arrays import ArrayFiles
from ._engine import Engine, shared_engine
from ._errors import NoVerdict, refusal
from ._helper import Editor, Message, read_nrrd
from ._own_editors import OwnEditors
from ._results import Record, Replay, Run, Verdict

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import MeasureOptions, ReplayOptions, RunOptions, TestSuiteOptions

File = Union[str, "os.PathLike[str]"]
EditorEntry = Union[Editor, File, Mapping[str, Any]]

ARRAYS_FOLDER = "segsim-arrays"


def editor(implementation: Callable[..., Any], *, name: str, accepts: Sequence[str], **said: Any) -> Editor:
    """An editor that runs in this process, from the arguments that `segsim_editor.serve` takes."""
    if not callable(implementation):
        raise refusal(
            f"{implementation!r} is no editor", "Give a function or a class. A SPEC goes straight to editor=."
        )
    known = [key for key in Editor.__dataclass_fields__ if key != "implementation"]
    for key in said:
        if key not in known:
            raise refusal(f'an editor has no "{key}"', f"Choose from: {', '.join(known)}.")
    return Editor(implementation, name, [accepts] if isinstance(accepts, str) else accepts, **said)


@contextlib.contextmanager
def _scratch() -> Iterator[Path]:
    folder = tempfile.mkdtemp(prefix="segsim-")
    try:
        yield Path(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _simulate(name: str, suite: object, editor: object, given: Mapping[str, Any]) -> tuple[Message, list[Exception]]:
    """Each run has an engine of its own, which starts in the present folder and with the present environment."""
    options = _given({**suite, **_given(given)} if isinstance(suite, Mapping) else {"suite": suite, **given})
    if isinstance(suite, Mapping) and editor is not None and "editors" not in given:
        options.pop("editors", None)
    editors = OwnEditors()
    options = editors.options_with_specs(editor, options)
    # A replay needs the arrays again, so they are kept beside the run.
    out = options.get("out")
    beside = Path(out).absolute().parent if isinstance(out, (str, os.PathLike)) else Path("segsim-runs")
    arrays = ArrayFiles(beside / ARRAYS_FOLDER)
    try:
        if "cases" in options:
            options["cases"] = arrays.with_paths(options["cases"])
        with _scratch() as scratch, contextlib.closing(Engine(scratch)) as engine:
            return engine.call(name, options, editors.scripts, on_request=editors.answer), editors.exceptions
    except BaseException:
        arrays.discard()
        raise


def run(
    suite: File | Mapping[str, Any] | None = None, *, editor: EditorEntry | None = None, **options: Unpack[RunOptions]
) -> Run:
    """Simulates every case × editor × user × seed, and writes a run folder with its report.

    `suite` is a file or a dict of its keys, and the keyword arguments override those. `editor` is an object from
    `segsim.editor`, or a SPEC such as "variational" or "exec:python3 tool.py".
    """
    return Run(*_simulate("run", suite, editor, options))


def test(
    suite: File | Mapping[str, Any] | None = None,
    *,
    editor: EditorEntry | None = None,
    **options: Unpack[TestSuiteOptions],
) -> Verdict:
    """Runs a suite and judges it by `baseline` and by its requirements. With `update=True` it becomes the baseline."""
    return Verdict(*_simulate("test", suite, editor, options))


# Or pytest would collect it from a file that imports it.
test.__test__ = False  # type: ignore[attr-defined]


def assert_no_regression(
    suite: File | Mapping[str, Any] | None = None,
    *,
    editor: EditorEntry | None = None,
    **options: Unpack[TestSuiteOptions],
) -> Verdict:
    """Like `test`, but anything other than a pass raises an AssertionError with the findings."""
    __tracebackhide__ = True
    verdict = test(suite, editor=editor, **options)
    if verdict.passed:
        return verdict
    failure = NoVerdict if verdict["verdict"] == "unsure" else AssertionError
    raise failure(f"{verdict}\n\nReport: {verdict.report}") from next(iter(verdict.exceptions), None)


def _place_of(run: File | Record) -> Mapping[str, Any]:
    if isinstance(run, (Run, Verdict)):
        return {"run": run.folder}
    if not isinstance(run, Record):
        return {"run": run}
    if not run.get("replay_options"):
        raise refusal("this finding is about no single step", "Give the run's folder, a case and a step.")
    return dict(run["replay_options"])


def replay(
    run: File | Record,
    *,
    step: int | None = None,
    editor: Editor | File | None = None,
    **options: Unpack[ReplayOptions],
) -> Replay:
    """Repeats one step of a run. Without `editor`, it gives the recorded answer.

    `run` is a folder, a result of `run` or `test`, or a finding, which names its own step.
    An editor object gets the earlier steps first, and `breakpoint()` stops only in this one. What it raises is raised
    here. Files for a viewer are written only where `out` is given.
    """
    given = {**_place_of(run), **_given({"step": step, "editor": editor, **options})}
    if editor is not None and "editor_dir" not in options:
        given.pop("editor_dir", None)
    editors = OwnEditors(debug_step=given["step"] if isinstance(given.get("step"), int) else 0)
    given = _given({**given, "editor": editors.entry_of(given.get("editor"))})
    with _scratch() as scratch, contextlib.closing(Engine(scratch)) as engine:
        answer = engine.call("replay", given, editors.scripts, on_request=editors.answer)
        shape_zyx = tuple(reversed(answer["size"]))
        arrays = {name: read_nrrd(path, shape_zyx) for name, path in answer["arrays"].items()}
    if editors.exceptions and not options.get("shrink"):
        raise editors.exceptions[0]
    return Replay(answer, arrays)


def measure(
    segmentation: ArrayLike | File,
    reference: ArrayLike | File,
    spacing_zyx_mm: Sequence[float] | None = None,
    **options: Unpack[MeasureOptions],
) -> dict[str, Any]:
    """The measures of two arrays, whose voxels are by default 1 mm on each side, or of two files."""
    pair: dict[str, Any] = {"segmentation": segmentation, "reference": reference}
    files = [isinstance(each, (str, os.PathLike)) for each in pair.values()]
    if files[0] != files[1]:
        raise refusal("an array cannot be measured against a file", "Give two arrays or two files.")
    if files[0] and spacing_zyx_mm is not None:
        raise refusal("spacing_zyx_mm is for arrays", "Leave it out: files have a spacing of their own.")
    with _scratch() as scratch, shared_engine.held() as engine:
        paths = pair if files[0] else ArrayFiles(scratch).paths_of(pair, spacing_zyx_mm)
        names = {} if files[0] else {str(path): name for name, path in paths.items()}
        measures: dict[str, Any] = engine.call("measure", *paths.values(), _given(options), os.getcwd(), names)
    return measures
