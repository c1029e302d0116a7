import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import tools

import segsim

SMALL = {"cases": [{"generate": {"small": True}}], "users": ["click"]}


def marked_processes():
    """Every other process that has this test's temporary folder in its environment."""
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        try:
            if f"TMPDIR={os.environ['TMPDIR']}".encode() in environment.read_bytes():
                found.append(int(environment.parent.name))
        except OSError:
            pass
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


HANG = """
import pathlib, sys, time, segsim
def hang(*_):
    pathlib.Path("editing").touch()
    time.sleep(600)
editor = segsim.editor(hang, name="hang", accepts=["click"])
if sys.argv[1] == "serve":
    editor.serve()
else:
    segsim.run(%r, editor=editor if sys.argv[1] == "here" else f"exec:{sys.executable} hang.py serve")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("where, sent", [("here", signal.SIGINT), ("apart", signal.SIGINT), ("apart", signal.SIGKILL)])
def test_an_interrupted_run_leaves_no_process_and_no_file(where, sent):
    Path("hang.py").write_text(HANG % SMALL)
    python = subprocess.Popen(
        [sys.executable, "hang.py", where],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(Path("editing").exists)
    assert len(marked_processes()) >= 2
    python.send_signal(sent)
    assert (b"KeyboardInterrupt" in python.communicate()[1]) == (sent == signal.SIGINT)
    wait_until(lambda: not marked_processes())


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_engine_that_dies_raises():
    def edit(*given):
        (engine,) = marked_processes()
        os.kill(engine, signal.SIGKILL)
        return tools.paint(*given)

    with pytest.raises(segsim.EngineError, match="ended by signal 9"):
        segsim.run(SMALL, editor=segsim.editor(edit, name="fatal", accepts=["click"]))


def test_an_editor_may_call_segsim_itself(case):
    def edit(mask_zyx, *_):
        scores.append(segsim.measure(mask_zyx, mask_zyx)["dice"])
        return mask_zyx

    scores = []
    segsim.run(cases=[case], editor=segsim.editor(edit, name="nested", accepts=["click"]), steps=1, images=False)
    assert scores == [1]


def test_an_old_node_is_named_in_one_message():
    old = Path("node").absolute()
    old.write_text("#!/bin/sh\necho v18.1.0\n")
    old.chmod(0o755)
    ended = subprocess.run(
        [sys.executable, "-m", "segsim", "demo"], env={**os.environ, "SEGSIM_NODE": str(old)}, capture_output=True
    )
    assert (ended.returncode, ended.stderr.count(b"\n")) == (2, 1)
    assert b"is version 18. Get it from https://nodejs.org" in ended.stderr


def test_an_older_copy_of_the_helper_does_not_get_in_the_way():
    Path("segsim_editor.py").write_text("REFUSED = 'refused'\n")
    subprocess.run([sys.executable, "-c", "import segsim; segsim.editor(print, name='a', accepts=[])"], check=True)


def test_no_verdict_is_an_outcome_of_its_own():
    Path("test_it.py").write_text("import segsim\ndef test_it():\n    raise segsim.NoVerdict('too few cases')\n")
    ended = subprocess.run(
        [sys.executable, "-m", "pytest", "-v", "-p", "segsim.pytest_plugin"],
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 1
    assert all(words in ended.stdout for words in ("test_it NO VERDICT", "too few cases", "1 without verdict"))
    assert "failed" not in ended.stdout
