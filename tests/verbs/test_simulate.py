from itertools import pairwise

import pytest

from biowild_env.setup import load
from game_core.errors import InputError
from game_core.players import Player
from tests.biowild.content.decks import SAMPLE, rows_of, sample_rows, save
from wildlab import check, rules, simulate
from wildlab.agents.lineup import Lineup, line_up
from wildlab.runner.chunks import Totals
from wildlab.runner.games import SimulationJob
from wildlab.stats.tally import WHOLE, Measure
from wildlab.storage.writer import plain

LINEUPS = ["random", "heuristic,random"]


@pytest.fixture(scope="module")
def setup():
    return load(deck=SAMPLE)


@pytest.mark.parametrize("agents", LINEUPS)
@pytest.mark.parametrize("games", [1, 2, 7, 129, 1001])
def test_the_games_asked_for_are_played_to_their_end(setup, agents, games):
    result = simulate(setup, games=games, agents=agents)
    assert result.games == games
    for frame in (result.players, result.seats, result.items):
        assert set(frame.games) == {games}
    assert list(result.scores.groupby("player").games.sum()) == [games] * 2
    assert result.events.query("event == 'reveal'")["count"].sum() == 18 * games


def test_the_frames_agree_with_each_other(setup):
    result = simulate(setup, games=501, agents="heuristic,random")
    players, by_seat, scores = result.players, result.players_by_seat, result.scores
    assert [players.win_rate.sum(), result.seats.win_rate.sum()] == pytest.approx([1, 1])
    assert [result.items.win_rate.mean(), result.items.mean_margin.sum()] == pytest.approx([0.5, 0], abs=1e-9)
    assert players.mean_margin[0] == pytest.approx(players.mean_points[0] - players.mean_points[1])
    wins = (by_seat.win_rate * by_seat.games).groupby(by_seat.player).sum()
    assert list(wins / 501) == pytest.approx(list(players.win_rate))
    points = (scores.points * scores.games).groupby(scores.player).sum()
    assert list(points / 501) == pytest.approx(list(players.mean_points))


def test_the_origins_of_a_players_points_add_up_to_its_mean(setup):
    result = simulate(setup, games=200, agents="heuristic,random")
    totals = result.points.groupby("player")["mean_points"].sum()
    assert totals.tolist() == pytest.approx(result.players["mean_points"].tolist())
    assert "Points in a game" in repr(result) and "Where the points came from" in repr(result)


def test_players_are_in_the_order_given_and_seats_are_rotated(setup):
    for agents in (["heuristic", "random"], ["random", "heuristic"]):
        result = simulate(setup, games=401, agents=agents)
        assert list(result.players.agent) == agents
        assert result.players.set_index("agent").ci_low["heuristic"] > 0.5
        assert list(result.players_by_seat.games) == [201, 200, 200, 201]


def test_only_agents_that_differ_are_paired(setup):
    paired = [simulate(setup, games=2, agents=agents).paired for agents in (*LINEUPS, " Random, random")]
    assert paired == [False, True, False]


def test_in_a_pair_each_player_gets_each_side_of_the_deal(tmp_path):
    """With two cards that the deal alone decides between, every pair is one win each."""
    rows = [sample_rows()[0], ["Big", "Air", 9, 9, 9, "", 9, 9, 9], ["Small", "Air", 1, 1, 1, "", 1, 1, 1]]
    result = simulate("biowild", deck=save(tmp_path, rows), games=400, agents="heuristic,random")
    assert list(result.players.win_rate) == [0.5, 0.5]
    assert list(result.players.margin_high) == [0, 0]
    assert list(result.items.win_rate) == [1, 0] and list(result.items.mean_margin) == [9, -9]


def test_a_draw_counts_as_half_a_win(tmp_path):
    rows = [sample_rows()[0], *([name, "Air", 1, 5, 1, "", 1, 5, 1] for name in "AB")]
    result = simulate("biowild", deck=save(tmp_path, rows), games=30, agents="random")
    assert (result.draws.value, set(result.players.win_rate), set(result.items.win_rate)) == (1, {0.5}, {0.5})


@pytest.mark.parametrize("agents", LINEUPS)
def test_a_seed_gives_one_result_on_any_threads(setup, agents):
    one, *others = (
        simulate(setup, games=2001, agents=agents, seed=3, threads=n).to_dict() for n in (1, 2, 7)
    )
    assert others == [one, one]
    assert simulate(setup, games=2001, agents=agents, seed=4).to_dict()["items"] != one["items"]


@pytest.mark.parametrize("agents", LINEUPS)
@pytest.mark.parametrize("cuts", [(0, 2, 4, 100, 301), (0, 150, 150, 300, 301), (*range(0, 301, 2), 301)])
def test_any_chunks_in_any_order_add_up_to_the_whole(setup, agents, cuts):
    job = SimulationJob(*line_up(setup, agents.split(",")), 5)
    total, *pieces = (job.play(*span, False) for span in reversed(list(pairwise(cuts))))
    for piece in pieces:
        total.add(piece)
    assert (total.games, plain(total.sums)) == (301, plain(job.play(0, 301, False).sums))


def test_a_pair_is_one_cluster(setup):
    lineup = Lineup(("one", "other"), (Player.RANDOM, Player.RANDOM))
    totals = Totals(SimulationJob(setup, lineup, 0).play(0, 11, False).sums)
    first, second = totals.of(Measure.PLAYER), totals.of(Measure.PLAYER + 1)
    assert (first["games"], first["clusters"], first["count_squared"]) == (11, 6, 5 * 4 + 1)
    assert first["share"] + second["share"] == 11 * WHOLE


def test_a_pool_deals_18_cards_a_game(tmp_path):
    items = simulate("biowild", deck=save(tmp_path, rows_of(60)), games=1000, agents="random").items
    assert (len(items), items.games.sum()) == (60, 18 * 1000)
    assert items.games.between(240, 360).all()  # 300, give or take four standard deviations.


def test_a_card_never_drawn_has_no_rate(tmp_path):
    result = simulate("biowild", deck=save(tmp_path, rows_of(60)), games=1, agents="random")
    unseen = [item for item in result.to_dict()["items"] if not item["games"]]
    assert len(unseen) == 42
    assert all((item["win_rate"], item["ci95"]) == (None, [None, None]) for item in unseen)


@pytest.mark.parametrize(("cards", "hands"), [(6, 1), (18, 2), (18, 3), (30, 3)])
def test_a_card_is_used_once_a_hand_and_counted_once_a_game(tmp_path, cards, hands):
    items = simulate("biowild", deck=save(tmp_path, rows_of(cards)), hands=hands, games=100).items
    assert items.games.sum() == 100 * min(cards, 18)
    assert list(items.uses) == list(hands * items.games)


def test_python_prints_nothing_unless_asked(setup, capsys):
    simulate(setup, games=1)  # Any notice of compiling comes here.
    capsys.readouterr()
    assert "10 games" in repr(simulate(setup, games=10))
    assert tuple(capsys.readouterr()) == ("", "")


@pytest.mark.parametrize(
    "options",
    [{"games": 1.5}, {"games": True}, {"seed": None}, {"agents": []}, {"threads": -1}, {"hands": 2}],
)
def test_bad_arguments(setup, options):
    with pytest.raises(InputError, match=next(iter(options))):
        simulate(setup, **{"games": 2} | options)


def test_rules_and_check_give_frames(tmp_path):
    frame = check("biowild", deck=save(tmp_path, rows_of(4)))
    assert list(frame.name) == [f"Card {index}" for index in range(4)] and frame.attrs["notes"]
    assert list(rules("biowild").query("kind == 'card'").name) == list(check("biowild").name)
