"""The `segsim_gate` fixture and `--segsim-update`. pytest loads this by itself where segsim is installed."""

from __future__ import annotations

import os
import re
from collections.abc import Generator
from typing import Any, Callable

import pytest

from ._errors import NoVerdict
from ._results import Verdict
from ._workflows import assert_no_regression

NO_VERDICT = "without verdict"
MARK = ("segsim", "no verdict")


def pytest_addoption(parser: pytest.Parser) -> None:
    description = "make the run of each segsim_gate its new baseline"
    parser.getgroup("segsim").addoption("--segsim-update", action="store_true", help=description)


@pytest.fixture
def segsim_gate(request: pytest.FixtureRequest) -> Callable[..., Verdict]:
    """Takes the arguments of `segsim.assert_no_regression`, and follows --segsim-update.

    `suite` and `baseline` start from the test file's folder. The baseline is by default baselines/FILE/TEST there.
    """
    folder = request.path.parent

    def gate(suite: Any = None, **options: Any) -> Verdict:
        __tracebackhide__ = True
        test = request.node.nodeid.partition("::")[2]
        name = re.sub(r"[^\w.=\[\]-]", lambda found: f"%{ord(found[0]):02X}", test.replace("::", "."))
        baseline = options.pop("baseline", f"baselines/{request.path.stem}/{name}")
        if baseline is not None:
            options["baseline"] = folder / baseline
            options["update"] = options.get("update") or request.config.getoption("--segsim-update")
            if not options["update"] and not options["baseline"].exists():
                pytest.fail(f"There is no baseline in {folder / baseline}. Make it with pytest --segsim-update.", False)
        return assert_no_regression(folder / suite if isinstance(suite, (str, os.PathLike)) else suite, **options)

    return gate


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if call.excinfo and call.excinfo.errisinstance(NoVerdict) and report.failed:
        report.user_properties.append(MARK)


def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, tuple[str, dict[str, bool]]] | None:
    """No verdict fails the session, as exit code 3 fails a CI job, but it is counted and shown apart."""
    if report.failed and MARK in map(tuple, getattr(report, "user_properties", ())):
        return NO_VERDICT, "?", ("NO VERDICT", {"yellow": True})
    return None


def pytest_terminal_summary(terminalreporter: Any) -> None:
    for report in terminalreporter.stats.get(NO_VERDICT, []):
        terminalreporter.write_sep("_", f"NO VERDICT: {report.nodeid}", yellow=True)
        terminalreporter.line(report.longreprtext)
