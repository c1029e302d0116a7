import subprocess
import sys
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tools

import segsim

QUICK = {"users": ["click"], "steps": 3, "images": False}


def untimed(run):
    return run.steps.drop(columns=["editor_ms", "simulator_ms"])


def test_an_editor_gives_the_same_steps_here_and_in_a_process_of_its_own(case):
    case["tags"] = {"site": "01"}
    options = {**QUICK, "cases": [case], "users": ["click", {"gesture": "scribble", "cautious": True}]}
    here = segsim.run(editor=tools.editor("paint"), out="here", jobs=2, **options)
    apart = segsim.run(options, editor=tools.spec("paint"), out=Path("apart"))
    pd.testing.assert_frame_equal(untimed(here), untimed(apart))
    assert here.steps[["case", "site"]].drop_duplicates().values.tolist() == [["=007", "01"]]
    assert (here.summary["final_dice_mean"] > here.summary["start_dice_mean"]).all()
    assert here.passed and here.report.is_file()
    assert "final_dice_mean" in here._repr_html_() and "tool" in repr(here)


def test_arrays_reach_the_editor_as_they_were_given_and_come_back_in_a_replay(case):
    seen = []

    def edit(mask_zyx, interaction, given):
        seen.append((given, mask_zyx.copy(), interaction))
        return tools.paint(mask_zyx, interaction, given)

    editor = segsim.editor(edit, name="spy", accepts=["click"])
    run = segsim.run(cases=case, editor=editor, **QUICK)
    assert np.array_equal(seen[0][1], case["initial"])
    assert seen[0][0].spacing_zyx_mm == pytest.approx(case["spacing_zyx_mm"])
    step = segsim.replay(run, editor=editor, step=2)
    assert np.array_equal(step.before_zyx, seen[1][1]) and np.array_equal(step.after_zyx, seen[2][1])
    assert np.array_equal(step.image_zyx, case["image"]) and np.array_equal(step.reference_zyx, case["reference"])
    assert np.array_equal(step.interaction.drawn_zyx, seen[1][2].drawn_zyx)
    assert step.differingVoxels == 0


def test_an_exception_keeps_its_traceback_and_its_finding_replays(case):
    options = {"cases": [case], "baseline": "baseline", **QUICK}
    assert segsim.test(editor=tools.editor("paint"), update=True, **options)
    with pytest.raises(AssertionError, match=r"(?s)FAIL.*KeyError: 2222.*segsim\.replay\(") as raised:
        segsim.assert_no_regression(editor=tools.editor("fail"), **options)
    assert traceback.extract_tb(raised.value.__cause__.__traceback__)[-1].name == "fail"

    verdict = segsim.test(editor=tools.editor("fail"), base_editor=tools.editor("paint"), **options)
    assert (bool(verdict), verdict.verdict, verdict.findings[0]["step"]) == (False, "fail", 2)
    with pytest.raises(KeyError, match="2222"):
        segsim.replay(verdict.findings[0], editor=tools.editor("fail"))
    assert eval(verdict.findings[0].replay, {"segsim": segsim, "editor": tools.editor("paint")}).failure is None


def test_pdb_stops_in_the_replayed_step_alone(case):
    segsim.run(cases=[case], editor=tools.editor("paint"), out="run", timeout=0.001, **QUICK)
    Path("plain.py").write_text(
        "import json, sys\n"
        "for request in map(json.loads, sys.stdin):\n"
        "    if request.get('step') == 2:\n"
        "        the_local = 2222\n"
        "        breakpoint()\n"
        "    answer = {'hello': 'hello', 'open': 'ready', 'edit': 'refused', 'close': 'closed'}[request['type']]\n"
        "    print(json.dumps({'type': answer, 'name': 'plain', 'accepts': ['click']}), flush=True)\n"
    )
    replay = ["-m", "segsim", "replay", "run", "--step", "2", "--out", "step", "--debug", "--editor"]
    for words, code in [
        (["-c", "import segsim, tools; segsim.replay('run', step=2, editor=tools.editor('stop'))"], 0),
        ([*replay, tools.spec("stop")], 0),
        ([*replay, tools.spec("fail")], 1),
        ([*replay, f"exec:{sys.executable} plain.py"], 0),
    ]:
        ended = subprocess.run([sys.executable, *words], input="p the_local + 1\nc\n", text=True, capture_output=True)
        assert ended.returncode == code, ended.stderr
        assert "(Pdb) 2223" in ended.stdout + ended.stderr


def test_labels_are_corrected_together_and_a_warning_comes_once(case):
    labels = case["reference"] * np.where(np.arange(20) < 10, 2, 300)
    options = {"cases": [{**case, "reference": labels, "initial": labels * case["initial"]}], **QUICK}
    editor = segsim.editor(lambda mask, *_: mask + np.arange(20) % 2, name="many", accepts="click")
    with pytest.warns(segsim.SegsimWarning, match="joined") as warned:
        run = segsim.run(editor=editor, together=True, label="all", seeds=range(2), jobs=2, **options)
    assert len(warned) == 1
    assert set(run.labels["label"]) == {2, 300}


def test_measures_of_arrays_and_of_files(case):
    one, other = np.zeros((2, 5, 6, 7), np.int64)
    one[0, 0, 0] = other[3, 0, 0] = 1
    assert segsim.measure(one, other, spacing_zyx_mm=(2.5, 1, 1), measures=["hausdorff"]) == {"hausdorff": 7.5}
    assert segsim.measure(one * 0.7, np.asfortranarray(one), threshold=0.5)["dice"] == 1
    file = segsim._arrays.ArrayFiles(Path("files")).paths_of({"one": one}, None)["one"].relative_to(Path.cwd())
    assert segsim.measure(file, str(file))["dice"] == 1


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda case: segsim.run(cases=[case], stpes=2), 'no option "stpes". Did you mean "steps"'),
        (lambda case: segsim.run(cases=[case], editor=tools.paint), "paint does not say which gestures"),
        (lambda case: segsim.run(cases=[{**case, "initial": "a.nii.gz"}]), "both arrays and files"),
        (lambda case: segsim.run(steps=float("nan")), "finite numbers"),
        (lambda case: segsim.editor(tools.paint, name="a", accepts=["click"], needs_imag=True), "needs_image"),
        (lambda case: segsim.measure(case["initial"], case["reference"].T), r"shape \(20, 16, 12\)"),
        (lambda case: segsim.measure(case["image"] / 7, case["reference"]), "^segmentation: .*not labels"),
        (lambda case: segsim.measure(case["initial"], case["reference"], (1, 0, 1)), "three numbers above 0"),
        (lambda case: segsim.measure("lost.nii.gz", "too.nii.gz"), "no such file"),
        (lambda case: segsim.User("clik"), 'Did you mean "click"'),
        (lambda case: segsim.User().next(case["image"] / 7, case["reference"]), "threshold"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(case, call, words):
    with pytest.raises(segsim.InputError, match=words) as raised:
        call(case)
    assert raised.value.remedy
    assert list(Path().rglob("*.nrrd")) == []
