"""Run `pytest --segsim-update` once, and commit baselines/. From then on `pytest` fails when the editor gets worse."""

from typing import Callable

from editor import editor

import segsim


def test_no_regression(segsim_gate: Callable[..., segsim.Verdict]) -> None:
    segsim_gate("suite.yaml", editor=editor)
