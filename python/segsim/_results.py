"""What the calls return. The fields are those of the engine's result schemas."""

from __future__ import annotations

import html
import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ._helper import Interaction, Message

if TYPE_CHECKING:
    import pandas as pd


def _wrapped(value: Any) -> Any:
    if isinstance(value, list):
        return [_wrapped(item) for item in value]
    return Record(value) if isinstance(value, dict) else value


class Record(Mapping[str, Any]):
    """A JSON object whose fields are read as `finding.case` or as `finding["case"]`."""

    def __init__(self, fields: Message) -> None:
        self._fields = fields

    def __getitem__(self, key: str) -> Any:
        return _wrapped(self._fields[key])

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or key not in self._fields:
            raise AttributeError(f"{type(self).__name__} has no field {key!r}")
        return self[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __repr__(self) -> str:
        return repr(self._fields)


class _Result(Record):
    def __init__(self, answer: Message) -> None:
        super().__init__(answer["result"])
        self._text: str = answer["text"]

    def __repr__(self) -> str:
        """What the command prints."""
        return self._text


class _RunFolder(_Result):
    def __init__(self, answer: Message, exceptions: Sequence[Exception]) -> None:
        super().__init__(answer)
        self.folder = Path(self["folder"]).absolute()
        self.report = Path(self["report"]).absolute()
        self.exceptions = list(exceptions)
        """The first few that editor objects raised, with their tracebacks."""

    @cached_property
    def steps(self) -> pd.DataFrame:
        """steps.csv: a row for each step of each trial."""
        return _read_table(self.folder / "steps.csv")

    @cached_property
    def labels(self) -> pd.DataFrame | None:
        """labels.csv, where labels were corrected together: a row for each step and label."""
        return _read_table(self.folder / "labels.csv") if (self.folder / "labels.csv").exists() else None

    def _link(self) -> str:
        """A notebook's server opens only relative links."""
        path = html.escape(Path(self["report"]).as_posix())
        return f'<p>Report: <a href="{path}" target="_blank">{path}</a></p>'


def _read_table(file: Path) -> pd.DataFrame:
    import pandas as pd

    cases = json.loads(file.with_name("run.json").read_bytes())["cases"]
    tags = {tag for case in cases for tag in case.get("tags", {})}
    names: dict[Any, Any] = dict.fromkeys(("case", "editor", "user", *tags), str)
    table = pd.read_csv(file, dtype=names, keep_default_na=False, na_values=[""], float_precision="round_trip")
    # The file has an apostrophe before text that a spreadsheet would take for a formula.
    for column in table.select_dtypes(["object", "string"]):
        table[column] = table[column].replace(r"^'(?='*[=+\-@\t\r])", "", regex=True)
    return table


def _flat_table(rows: list[Message]) -> pd.DataFrame:
    import pandas as pd

    return pd.json_normalize(rows, sep="_")


class Run(_RunFolder):
    """A finished run. `passed` says that no editor failed and that the suite's requirements are met."""

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each editor with each user."""
        return _flat_table(self._fields["summary"])

    @cached_property
    def trials(self) -> pd.DataFrame:
        """A row for each trial."""
        return _flat_table(self._fields["trials"])

    def _repr_html_(self) -> str:
        wanted = ["editor", "user", "trials", "failures", "start_dice_mean", "final_dice_mean", "final_hausdorff_mean"]
        table = self.summary.filter([*wanted, "steps_to_target_capped", "setbacks_count"])
        return table.to_html(index=False, float_format="{:.3f}".format) + self._link()


class Verdict(_RunFolder):
    """`verdict` is "pass", "fail" or "unsure", and `findings` say why. Only a pass counts as true."""

    @property
    def passed(self) -> bool:
        return bool(self["verdict"] == "pass")

    def __bool__(self) -> bool:
        return self.passed

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._text)}</pre>{self._link()}"


class Replay(_Result):
    """One step again. Its arrays are indexed [z, y, x], as the editor sees them."""

    def __init__(self, answer: Message, arrays: Mapping[str, np.ndarray]) -> None:
        super().__init__(answer)
        self.before_zyx = arrays["before"]
        """The mask that the editor was given."""
        self.after_zyx = arrays.get("after")
        """Its answer, or the recorded one where no editor ran. None for a failure."""
        self.recorded_zyx = arrays.get("recorded")
        """Its answer in the run."""
        self.reference_zyx = arrays["reference"]
        self.image_zyx = arrays.get("image")
        """The scan, where an editor ran."""
        self.spacing_zyx_mm: tuple[float, ...] = tuple(reversed(answer["spacing"]))
        self.interaction = Interaction(answer["edit"]) if answer["edit"] else None
