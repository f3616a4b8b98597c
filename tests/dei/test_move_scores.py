"""`route_gain` works out the legal groups for itself, so it must agree with the questions that follow."""

import numpy as np
import pytest

from dei_env.constants import Task
from game_core import Batch, load_game
from tests.dei.extremes import BENT, THEMES, write_extreme_box

GAMES = 64


def questions(batch):
    """By game: how deep the stack is, and the task on top."""
    states = batch._driver.states
    return states["depth"].copy(), states["stack"]["task"][np.arange(len(batch)), states["depth"] - 1]


@pytest.mark.parametrize("settings", [{"modules": "weather"}, BENT])
@pytest.mark.parametrize("lasting", [False, True])
def test_a_destination_scores_as_one_of_its_legal_groups(tmp_path, settings, lasting):
    content = write_extreme_box(tmp_path, THEMES.index("lasting")) if lasting else None
    batch = Batch(load_game("dei").setup(content=content, seats=3, **settings), GAMES, seed=0, threads=1)
    rng, checked = np.random.default_rng(0), 0
    scores = batch.advise()
    while not batch.finished.all():
        depth, task = questions(batch)
        actions = (rng.random(scores.shape) * batch.masks()).argmax(axis=1)
        promised = scores[np.arange(GAMES), actions]
        batch.step(actions)
        scores = batch.advise()
        new_depth, new_task = questions(batch)
        asked = (task == Task.MOVE_TO) & (new_task == Task.MOVE_GROUP) & (new_depth == depth)
        assert (scores[asked] == promised[asked, None]).any(axis=1).all()
        checked += asked.sum()
    assert checked > GAMES
