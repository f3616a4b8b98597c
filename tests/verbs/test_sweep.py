import csv
import json

import numpy as np
import pandas as pd
import pytest

from game_core import InputError
from wildlab import simulate, sweep
from wildlab.runner.runs import Run
from wildlab.verbs.sweeps import sweep_summary

GRID = {"difficulty": ["easy", "hard"], "modules": [[], ["weather"]]}
RUN = {"games": 40, "agents": "random,automa:fauns", "seed": 5}


@pytest.fixture(scope="module")
def frame():
    return sweep("dei", GRID, tie_is_enough=True, **RUN)


def test_a_row_for_each_point_and_player_in_the_grids_order(frame):
    assert frame[["difficulty", "modules", "agent"]].to_numpy().tolist() == [
        [difficulty, modules, agent]
        for difficulty in ("easy", "hard")
        for modules in ("none", "weather")
        for agent in ("random", "automa:fauns")
    ]
    assert (frame["games"] == 40).all() and frame["stand_ins"].all()


def test_a_point_is_the_simulation_of_its_settings(frame):
    players = simulate("dei", difficulty="hard", modules="weather", tie_is_enough=True, **RUN).players
    pd.testing.assert_frame_equal(frame.tail(2)[players.columns].reset_index(drop=True), players)


def test_the_frame_says_what_was_swept_and_what_was_fixed(frame):
    assert (frame.attrs["swept"], frame.attrs["seed"]) == (list(GRID), 5)
    assert frame.attrs["settings"]["tie_is_enough"] and not frame.attrs["settings"].keys() & GRID.keys()
    assert "not the published game" in frame.attrs["notice"]


def test_the_same_frame_on_any_threads():
    one, other = (sweep("dei", {"seats": [2, 3]}, games=700, agents="random", threads=n) for n in (1, 3))
    pd.testing.assert_frame_equal(one, other, check_exact=True)
    assert one["seats"].tolist() == [2, 2, 3, 3, 3]


def test_agents_can_be_swept():
    lineups = ["random,automa:fauns", ["random", "automa:chrono"]]
    frame = sweep("dei", {"agents": lineups}, games=4)
    assert frame["agents"].unique().tolist() == ["random,automa:fauns", "random,automa:chrono"]
    assert frame["agent"].tolist() == ["random", "automa:fauns", "random", "automa:chrono"]


def test_any_game_can_be_swept_over_any_sequence():
    frame = sweep("biowild", {"hands": np.arange(1, 3), "domain_speed": range(2)}, games=1, agents="random")
    rows = json.loads(json.dumps(sweep_summary(frame), allow_nan=False))["rows"]
    assert [(row["hands"], row["domain_speed"]) for row in rows[::2]] == [(1, 0), (1, 1), (2, 0), (2, 1)]


def test_the_saved_files_hold_the_frame_and_never_replace_another_sweeps(tmp_path):
    frame = sweep("biowild", {"hands": [1, 2]}, games=10, out=tmp_path)
    summary = json.loads((tmp_path / "sweep.json").read_text("utf-8"))
    rows = list(csv.DictReader((tmp_path / "sweep.csv").read_text("utf-8").splitlines()))
    assert summary == sweep_summary(frame) and summary["stand_ins"] is True
    assert [float(row["mean_points"]) for row in rows] == frame["mean_points"].tolist()
    with pytest.raises(InputError, match="holds another run: sweep is"):
        sweep("biowild", {"hands": [1, 3]}, games=10, out=tmp_path)


def test_every_point_is_checked_before_the_first_game(monkeypatch):
    monkeypatch.setattr(Run, "play", lambda *_: pytest.fail("a game was played"))
    with pytest.raises(InputError) as caught:
        sweep("dei", {"difficulty": ["easy", "absurd"], "seats": [2, 9]})
    assert sorted(problem.split()[1] for problem in caught.value.problems) == ["difficulty", "seats"]


@pytest.mark.parametrize(
    ("grid", "options", "expected"),
    [
        ({}, {}, "a list of values for each setting"),
        (["difficulty"], {}, "a list of values for each setting"),
        ({"difficulty": "easy"}, {}, "needs a list of values"),
        ({"difficulty": []}, {}, "needs a list of values"),
        ({"seats": 3}, {}, "needs a list of values"),
        ({"dificulty": ["easy"]}, {}, "Did you mean 'difficulty'?"),
        ({"difficulty": ["easy"]}, {"difficulty": "hard"}, "both swept and set"),
        ({"seats": range(1001)}, {}, "1,001 points, and the limit is 1,000"),
    ],
)
def test_a_bad_grid(grid, options, expected):
    with pytest.raises(InputError, match=expected):
        sweep("dei", grid, **options)
