"""`benchmark` and `dataset`."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from game_core import InputError
from game_core.chance import scrambled
from wildlab import Batch, Dataset, Expert, benchmark, dataset, simulate
from wildlab.stats.intervals import crossed
from wildlab.verbs import benchmarks

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_score_is_the_mean_of_simulations_with_students_interval_over_the_decks():
    result = benchmark(agents="generalist", opponents="heuristic", decks="0-5", games=100)
    rates = [
        simulate(
            "biowild", deck=f"random:{n}", agents="generalist,heuristic", games=100, seed=n
        ).players.win_rate[0]
        for n in range(6)
    ]
    assert result.by_deck.win_rate.tolist() == rates and result.protocol is None
    expected = 6, 600, np.mean(rates), *stats.ttest_1samp(rates, 0).confidence_interval()
    assert tuple(result.scores.iloc[0, 2:]) == pytest.approx(expected)


def test_the_interval_over_seeds_and_decks_covers_the_truth():
    random, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        rates = (
            0.5 + random.normal(0, 0.03, (3, 1)) + random.normal(0, 0.1, 40) + random.normal(0, 0.03, (3, 40))
        )
        _, low, high = crossed(rates)
        covered += low < 0.5 < high
    assert 925 <= covered <= 985


def test_the_command_follows_the_protocol_and_saves_its_result(run_cli, monkeypatch):
    for name, value in {"DECKS": 3, "GAMES": 4, "EXPERT_DECKS": 2}.items():
        monkeypatch.setattr(benchmarks, name, value)
    monkeypatch.setattr("wildlab.agents.lineup.expert_named", lambda *_: Expert(0.001))
    result = json.loads(
        run_cli("benchmark", "biowild", "--agents", "random", "--out", "scores", "--json").out
    )
    rows = [(row["opponent"].partition(":")[0], row["decks"], row["games"]) for row in result["scores"]]
    assert rows == [("random", 3, 12), ("heuristic", 3, 12), ("generalist", 3, 12), ("expert", 2, 8)]
    assert json.loads(Path("scores/summary.json").read_text()) == result
    shown = run_cli("benchmark", "biowild", "--agents", "random", "--opponents", "random").out
    assert "protocol 1" in shown and "stand-ins" in shown
    assert (
        "already holds a result"
        in run_cli("benchmark", "biowild", "--agents", "random", "--out", "scores").err
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"game": "fateforge"}, "has no generated decks"),
        ({"games": 3}, "games must be even"),
        ({"deck": "six"}, "takes no deck"),
        ({"agents": []}, "needs an agent and an opponent"),
    ],
)
def test_a_bad_benchmark_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        benchmark(**{"agents": "random"} | options)


def test_a_dataset_has_each_players_own_choices_and_returns():
    def first(turn):
        return turn.masks.argmax(axis=1)

    data = dataset("biowild", agents=["ppo", first], games=30, decks="1000-1002", seed=1)
    assert data.masks[np.arange(len(data)), data.actions].all() and (np.diff(data.games) >= 0).all()
    own = data.players == 1
    assert np.array_equal(data.actions[own], data.masks[own].argmax(axis=1))
    assert (data.actions[~own] == data.masks[~own].argmax(axis=1)).mean() < 0.7
    assert set(data.seats[own]) == {0, 1} and set(data.decks) == {1000, 1001, 1002}
    for game in range(30):
        ours, theirs = (set(data.returns[(data.games == game) & rows]) for rows in (own, ~own))
        assert len(ours) == 1 and ours == {-value for value in theirs}
    assert data.observations.shape[1] == 2602 and data.about["layout"] == "v1"


def test_a_game_of_a_dataset_depends_on_its_seed_and_number_alone_and_can_be_played_again():
    few, more = (
        dataset("biowild", agents="heuristic", games=n, threads=n // 3, reward="points") for n in (3, 6)
    )
    assert all(np.array_equal(own, more.arrays()[name][: len(few)]) for name, own in few.arrays().items())
    batch, rows = (
        Batch("biowild", 1, seed=scrambled(scrambled(np.zeros(1, np.uint64)))),
        np.flatnonzero(few.games == 0),
    )
    leads = []
    for row in rows:
        assert np.array_equal(batch.observe()[0], few.observations[row])
        leads.append(np.diff(batch.points[0])[0])
        batch.step([few.actions[row]])
    to_come = (np.diff(batch.points[0])[0] - np.array(leads)) * (2 * few.seats[rows] - 1)
    assert batch.finished.all() and np.array_equal(few.returns[rows], to_come)


@pytest.mark.parametrize(("game", "agents"), [("dei", "random,automa:fauns"), ("fateforge", "heuristic")])
def test_the_command_writes_arrays_that_numpy_reads(game, agents, run_cli):
    command = "dataset", game, "--agents", agents, "--games", 2, "--out", "games"
    assert "choices from 2 games" in run_cli(*command).out
    with np.load("games.npz") as stored:
        assert (
            np.array_equal(stored["actions"], Dataset.load("games.npz").actions)
            and len(stored["returns"]) > 4
        )
    assert "games.npz exists" in run_cli(*command).err


def test_a_stored_dataset_opens_and_a_damaged_or_huge_one_is_refused(tmp_path):
    data = Dataset.load(FIXTURES / "dataset-v1.npz")
    assert data.about["format"] == 1 and set(data.games) == {0, 1}
    (tmp_path / "cut.npz").write_bytes((FIXTURES / "dataset-v1.npz").read_bytes()[:500])
    with pytest.raises(InputError, match=r"cut\.npz: cannot be read as a dataset"):
        Dataset.load(tmp_path / "cut.npz")
    with pytest.raises(InputError, match=r"would take .* GB, and the limit is 4"):
        dataset("biowild", agents="random", games=10**6, layout="v1")
