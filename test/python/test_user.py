import multiprocessing
import pickle

import numpy as np
import pytest
import tools

import segsim
from segsim._arrays import bits_of, edges_of


def test_a_user_makes_the_moves_that_it_makes_in_a_run(case):
    given = []

    def edit(mask_zyx, interaction, opened):
        given.append((mask_zyx.copy(), interaction))
        return tools.paint(mask_zyx, interaction, opened)

    editor = segsim.editor(edit, name="spy", accepts=["scribble"])
    segsim.run(cases=[case], editor=editor, users=["scribble@1"], seed=5, steps=5, images=False)
    user = segsim.User("scribble", seed=5, inaccuracy=1)
    assert len(given) == 5
    for _ in range(2):
        for mask_zyx, wanted in given:
            made = user.next(mask_zyx, case["reference"], case["spacing_zyx_mm"])
            assert (made.step, made.intent, made.view) == (wanted.step, wanted.intent, wanted.view)
            assert np.array_equal(made.drawn_zyx, wanted.drawn_zyx)
        user.reset()


def test_a_user_clicks_into_the_error_of_each_new_reference_and_stops_when_done(case):
    user, empty = segsim.User("click"), np.zeros((12, 16, 20), np.float32)
    for reference in (case["reference"], case["initial"], empty + 2):
        click = user.next(empty, reference)
        assert (click.step, click.intent, reference[click.drawn_zyx].all()) == (1, "add", True)
        assert user.next(reference, reference) is None
    assert segsim.User("click", stop_at=0.5).next(case["initial"], case["reference"]) is None


@pytest.mark.parametrize("length", [1, 7, 63, 64, 65, 128, 1001])
def test_edges_equal_a_plain_search(length):
    for share in (0, 0.5, 0.99, 1):
        row = (np.random.default_rng(length).random(length) < share) * 3
        assert edges_of(bits_of(row, "row")).tolist() == np.flatnonzero(np.diff(row != 0, prepend=0, append=0)).tolist()


def clicked(user, case):
    return np.ravel(user.next(case["initial"], case["reference"]).drawn_zyx).tolist()


def test_the_workers_of_a_data_loader_have_users_of_their_own(case):
    user = segsim.User("click")
    copy, first = pickle.loads(pickle.dumps(user)), clicked(user, case)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.starmap(clicked, [(user, case)] * 2) == [first, first]
    assert clicked(copy, case) == first
    assert user.next(case["initial"], case["reference"]).step == 2
