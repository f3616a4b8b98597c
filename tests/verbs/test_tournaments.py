import csv
import json
import math

import numpy as np
import pytest

from game_core.errors import InputError
from tests.core.toy_games import DARE, RELAY, Dare
from wildlab import simulate
from wildlab.agents.lineup import Entrant
from wildlab.verbs.tournaments import prepare_tournament, tournament


class Always:
    """Takes the first legal one of these actions."""

    def __init__(self, *actions):
        self.actions, self.turns = np.array(actions), 0

    def act(self, turn):
        self.turns += 1
        return self.actions[turn.masks[:, self.actions].argmax(axis=1)]


def banker():
    return Always(Dare.BANK_ONE, Dare.BANK_TWO)


def prepared(game=DARE, agents="random,heuristic", games=100, seed=0, threads=1, **options):
    return prepare_tournament(game, options, agents=agents, games=games, seed=seed, threads=threads)


def refusal(*game, **arguments):
    with pytest.raises(InputError) as caught:
        prepared(*game, **arguments)
    return str(caught.value)


@pytest.fixture(scope="module")
def result():
    agents = {"random": "random", "waiter": Always(Dare.WAIT), "heuristic": "heuristic"}
    return tournament(DARE, agents=agents, games=4000, seed=3)


def test_a_pair_has_the_rate_and_interval_of_a_simulation_on_the_same_seed(result):
    alone = simulate(DARE, agents="random,heuristic", games=4000, seed=3).players.iloc[0]
    pair = result.pairs.set_index(["agent", "opponent"]).loc["random", "heuristic"]
    assert list(pair) == list(alone[["games", "win_rate", "ci_low", "ci_high"]])


def test_a_pairs_interval_holds_the_rate_that_the_dice_give(result):
    # A bank of 3 against none fails to win only on the lowest die against the highest, which is a draw.
    pair = result.pairs.set_index(["agent", "opponent"]).loc["waiter", "heuristic"]
    assert pair.ci_low < 1 / 32 < pair.ci_high < pair.ci_low + 0.01


def test_the_frames_agree_with_each_other(result):
    assert list(result.matrix.index) == list(result.matrix.columns) == ["random", "waiter", "heuristic"]
    assert np.isnan(np.diag(result.matrix)).all()
    for pair in result.pairs.itertuples():
        assert result.matrix.loc[pair.agent, pair.opponent] == pair.win_rate
        assert result.matrix.loc[pair.opponent, pair.agent] == pytest.approx(1 - pair.win_rate)
    ratings = result.ratings.set_index("agent")
    assert list(ratings.index) == ["heuristic", "random", "waiter"]
    assert list(ratings.games) == [8000] * 3 and result.total_games == 12000
    assert list(ratings.nash_weight) == [1, 0, 0]
    assert list(ratings.nash_average) == pytest.approx(
        list(result.matrix.heuristic.fillna(0.5)[ratings.index])
    )
    assert (ratings.elo_low.to_numpy()[:-1] > ratings.elo_high.to_numpy()[1:]).all()
    # At Bradley and Terry's fit, an agent's expected wins are its actual wins.
    elo = ratings.elo[result.matrix.index].to_numpy()
    expected = (1 / (1 + 10 ** ((elo - elo[:, None]) / 400))).sum(axis=1) - 0.5
    assert expected == pytest.approx(result.matrix.sum(axis=1).to_numpy(), abs=1e-3)


@pytest.mark.parametrize("seats", [2, 3])
def test_a_seed_gives_one_result_on_any_number_of_threads(seats):
    def played(seed, threads):
        agents = ["random", "heuristic", Always(Dare.CALL)]
        return tournament(DARE, agents=agents, games=3000, seed=seed, threads=threads, seats=seats).to_dict()

    assert played(5, 1) == played(5, 3)
    assert played(5, 1)["pairs"] != played(6, 1)["pairs"]


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_agents_that_play_alike_share_the_wins_exactly_at_any_table(seats):
    result = tournament(DARE, agents=["heuristic", banker()], games=240, seats=seats)
    assert list(result.pairs.win_rate) == [0.5] and list(result.pairs.games) == [240]
    assert list(result.ratings.elo) == pytest.approx([0, 0], abs=1e-9)
    assert list(result.ratings.nash_weight) == pytest.approx([0.5, 0.5])


def test_at_three_seats_a_rate_is_the_mean_of_two_against_one_and_one_against_two():
    pair = tournament(DARE, agents="heuristic,random", games=6000, seats=3, seed=2).pairs.iloc[0]
    tables = "heuristic,random,heuristic", "random,heuristic,random"
    players = [simulate(DARE, agents=agents, games=3000, seats=3, seed=2).players for agents in tables]
    shares = [frame.win_rate[frame.agent == "heuristic"].sum() for frame in players]
    assert pair.win_rate == pytest.approx(np.mean(shares))
    assert 0.5 < pair.ci_low < pair.win_rate < pair.ci_high < pair.ci_low + 0.05


def test_games_are_rounded_up_to_whole_deals_with_a_note():
    run = prepared(games=100, seats=3, agents="random,heuristic,random")
    assert (run.games, run.total_games) == (102, 306)
    assert run.notes == ["A deal takes 6 games here, so each pair plays 102, not 100."]
    assert prepared(games=100).notes == []
    done = []
    assert run.play(done.append).to_dict()["notes"] == run.notes
    assert done == sorted(done) and done[-1] == 306


@pytest.mark.parametrize(("games", "blocks"), [(2, 1), (10, 5), (200, 8), (2000, 15), (10**12, 16)])
def test_the_blocks_are_few_and_hold_each_deal_once(games, blocks):
    found = prepared(games=games).blocks()
    assert len(found) == blocks and all(found)
    assert [0, *(block.stop for block in found)] == [*(block.start for block in found), games // 2]


def test_one_deal_gives_ratings_without_intervals():
    result = tournament(DARE, agents="random,heuristic", games=1)
    summary = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert [rating["elo_ci95"] for rating in summary["ratings"]] == [[None, None]] * 2
    assert "2 games a pair" in repr(result) and "nan" not in repr(result)


def test_a_repeated_name_is_numbered_and_plays_itself_from_both_seats():
    agents = ["heuristic", "heuristic", Entrant("heuristic #2", "random")]
    result = tournament(DARE, agents=agents, games=200)
    assert list(result.matrix.index) == ["heuristic", "heuristic #3", "heuristic #2"]
    assert result.pairs.win_rate[0] == 0.5  # Dare's heuristic always banks, so the dice decide.
    assert result.pairs.win_rate[1] == result.pairs.win_rate[2] > 0.5


def test_a_clean_sweep_has_finite_ratings_and_says_what_they_mean(result):
    swept = tournament(DARE, agents={"waiter": Always(Dare.WAIT), "banker": banker()}, games=8, seed=1)
    assert list(swept.pairs.win_rate) == [0] and swept.pairs.ci_high[0] > 0.3
    assert swept.ratings.elo[0] - swept.ratings.elo[1] == pytest.approx(400 * math.log10(8.5 / 0.5))
    assert np.isfinite(swept.ratings[["elo_low", "elo_high"]]).all(axis=None)
    assert "banker won every game against waiter" in repr(swept) and swept.to_dict()["sweeps"] == swept.sweeps
    assert not result.sweeps


def test_the_summary_keeps_its_format(result):
    summary = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert {
        name: summary[name] for name in ("format", "game", "games", "total_games", "seed", "settings")
    } == {
        "format": 1,
        "game": "dare",
        "games": 4000,
        "total_games": 12000,
        "seed": 3,
        "settings": {"seats": 2},
    }
    assert summary["content_digest"] == DARE.setup().digest
    assert summary["stand_ins"] and summary["notice"] == DARE.setup().stand_in_notice
    assert summary["notice"] in repr(result) and result.ratings.attrs["notice"] == summary["notice"]
    assert summary["agents"] == ["random", "waiter", "heuristic"]
    assert summary["matrix"][0] == [None, *(pair["win_rate"] for pair in summary["pairs"][:2])]
    assert set(summary["pairs"][0]) == {"agent", "opponent", "games", "win_rate", "ci95"}
    keys = {"agent", "games", "elo", "elo_ci95", "nash_weight", "nash_average", "nash_ci95"}
    assert set(summary["ratings"][0]) == keys


def test_saving_never_replaces_another_runs_files(result, tmp_path):
    paths = result.save(tmp_path)
    assert [path.name for path in paths] == ["tournament.json", "pairs.csv", "matrix.csv", "ratings.csv"]
    assert json.loads(paths[0].read_text()) == result.to_dict()
    before = [path.read_bytes() for path in paths]
    assert result.save(tmp_path) == paths
    with pytest.raises(InputError, match="exists and differs"):
        tournament(DARE, agents="random,heuristic", games=10).save(tmp_path)
    assert [path.read_bytes() for path in paths] == before


def test_names_stay_text_in_tables_and_files(tmp_path):
    names = ["[/bold]", "=1+1", "agent", "stand_ins", "\x1b[2J"]
    result = tournament(DARE, agents=dict.fromkeys(names, "random"), games=20)
    assert repr(result).count("[/bold]") == 6 and "\x1b" not in repr(result)
    result.save(tmp_path)
    header, *rows = csv.reader((tmp_path / "matrix.csv").read_text("utf-8").splitlines())
    assert header[:5] == ["agent", "[/bold]", "'=1+1", "agent", "stand_ins"] and header[-1] == "stand_ins"
    assert [row[0] for row in rows] == header[1:-1] and rows[0][1] == "" and rows[0][-1] == "True"
    assert float(rows[0][4]) == result.matrix.iloc[0, 3]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"agents": "random"}, "takes 2 to 64 agents"),
        ({"agents": ["random"] * 65}, "not 65"),
        ({"agents": "random,heuristc"}, "Did you mean 'heuristic'"),
        ({"game": RELAY}, "Relay is co-operative"),
        ({"seats": 1}, "two seats or more"),
        ({"game": "chess"}, "unknown game 'chess'"),
        ({"game": "dei", "automas": "fauns"}, "name automa:fauns among the agents"),
        ({"game": "dei", "agents": "random,automa:fauns", "seats": 3}, "only a tournament of two seats"),
        ({"game": "dei", "agents": "random,automa:fauns,automa:fauns"}, "takes one seat"),
    ],
)
def test_what_cannot_be_a_tournament_is_refused(arguments, words):
    assert words in refusal(**arguments)


def test_every_fault_is_told_at_once_and_before_any_game():
    agent = banker()
    message = refusal("biowild", agents=[agent, "nobody"], games=0, seed=-1, threads=0, hands=7)
    assert all(word in message for word in ("games must", "seed must", "threads must", "'nobody'", "hands"))
    assert not agent.turns


def test_an_agent_that_breaks_the_rules_is_named():
    with pytest.raises(InputError, match="cheat"):
        tournament(DARE, agents={"random": "random", "cheat": Always(Dare.BANK_TWO)}, games=10)


def test_an_agents_check_can_refuse_the_game_or_leave_one_note():
    agent = banker()
    agent.check = lambda setup: ["It learned on other dice."]
    with pytest.warns(UserWarning, match="other dice"):
        result = tournament(DARE, agents=["random", agent, "heuristic"], games=2)
    assert result.notes == ["It learned on other dice."]

    def refuse(setup):
        raise InputError("It knows no dice.")

    agent.check = refuse
    assert refusal(agents=["random", "heuristic", agent]) == "It knows no dice."


def test_each_agent_gets_each_chosen_faction():
    factions = [item.name for item in prepared("dei").setup.items if item.kind == "faction"][:2]
    run = prepared("dei", factions=factions)
    assert [seating.lineup.names for seating in run.seatings] == [
        ("random", "heuristic"),
        ("heuristic", "random"),
    ]
    assert (run.deals, run.games) == (25, 100)


def test_automas_enter_a_tournament_of_two_seats():
    agents = "heuristic,automa:fauns,automa:chrono"
    result = tournament("dei", agents=agents, games=40, difficulty="easy")
    alone = simulate("dei", agents="heuristic,automa:chrono", games=40, difficulty="easy")
    assert result.matrix.loc["heuristic", "automa:chrono"] == alone.players.win_rate[0]
    assert len(result.pairs) == 3 and result.stand_ins and not result.notes
