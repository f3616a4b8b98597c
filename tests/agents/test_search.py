import copy
import dataclasses

import gymnasium
import numpy as np
import pytest

from game_core import Batch, InputError, load_game
from game_core.jit import Array, kernel, row
from tests.agents.builders import advance, turn_of
from tests.core.toy_games import DARE, LOWEST_TARGET, RELAY, Relay
from wildlab import Search, simulate
from wildlab.agents.search import agent as search_module
from wildlab.agents.search import mcts, released


@pytest.mark.parametrize(
    ("game", "options", "stride", "simulations"),
    [
        ("biowild", {}, 7, 100),
        ("biowild", {"hands": 2}, 17, 30),
        ("dei", {"seats": 3, "modules": "weather"}, 45, 12),
        (DARE, {"seats": 3}, 1, 50),
        (RELAY, {}, 1, 50),
    ],
)
def test_a_move_does_not_change_when_hidden_cards_are_redealt(game, options, stride, simulations):
    batch, agent, redealt = Batch(game, 12, seed=1, **options), Search(simulations), 0
    for step in range(8):
        if batch.finished.all():
            break
        twin = batch.copy()
        twin.redeal(seed=step)
        turn, other = turn_of(batch, step), turn_of(twin, step)
        redealt += turn._positions.states.tobytes() != other._positions.states.tobytes()
        assert agent.act(turn).tolist() == agent.act(other).tolist()
        advance(batch, stride, step)
    assert redealt >= 4


def test_searching_leaves_the_games_as_they_were_and_its_seed_matters():
    batch = advance(Batch("biowild", 32, seed=0), 2)
    turn = turn_of(batch)
    before = turn._positions.states.tobytes()
    moves = Search(30).act(turn)
    assert turn._positions.states.tobytes() == before
    assert turn.masks[np.arange(32), moves].all()
    assert (Search(30).act(turn_of(batch, seed=1)) != moves).any()


def test_more_simulations_play_better():
    rates = [
        simulate("biowild", games=games, agents=f"mcts:{n},heuristic", seed=2).players.iloc[0]
        for n, games in ((1, 4000), (10, 800), (100, 200))
    ]
    assert rates[0].ci_low < 0.53 and rates[0].ci_high > 0.47  # With nothing to compare, it is the heuristic.
    assert rates[0].ci_high < rates[1].ci_low
    assert rates[1].ci_high < rates[2].ci_low


def test_results_do_not_depend_on_the_threads():
    one, three = (simulate("biowild", games=70, agents="mcts:8,mcts:4", threads=n) for n in (1, 3))
    assert one.to_dict() == three.to_dict()


def test_random_playouts_are_weaker_but_keep_secrets_too():
    agent, batch = Search(30, playouts="random"), advance(Batch("biowild", 32, seed=0), 20)
    twin = batch.copy()
    twin.redeal(seed=0)
    assert agent.act(turn_of(batch)).tolist() == agent.act(turn_of(twin)).tolist()
    assert simulate("biowild", games=200, agents=[agent, "mcts:30"]).players.ci_high[0] < 0.5


def test_it_plays_for_the_win_where_points_mislead():
    """Seat 0 knows the target, and can always land on it. The heuristic misses every odd one."""

    def rate(agents):
        return simulate(RELAY, games=200, agents=agents).players_by_seat.query("player == 0 and seat == 0")

    assert rate("heuristic").ci_high.item() < 0.65
    assert rate("mcts:400,heuristic").ci_low.item() > 0.85


def test_it_stops_on_the_target_rather_than_score_more():
    batch = advance(Batch(RELAY, 40, seed=0), LOWEST_TARGET)
    turn = turn_of(batch)
    there = turn.observations[:, 0] == LOWEST_TARGET
    assert there.any()
    assert ((Search(100).act(turn) == Relay.STOP) == there).all()


@pytest.mark.parametrize("seats", [1, 3, 5])
def test_it_plays_any_number_of_seats(seats):
    agents = ["mcts:20", *["random"] * (seats - 1)]
    player = simulate(DARE, games=600, agents=agents, seats=seats).players.iloc[0]
    assert player.ci_low > (0.98 if seats == 1 else 1 / seats)


def test_it_plays_dei_beside_an_automa():
    result = simulate("dei", games=9, agents="mcts:4,random,automa:chrono")
    searcher, random, _ = result.players.itertuples()
    assert searcher.points_low > random.points_high


def test_a_full_table_of_nodes_is_no_fault(monkeypatch):
    monkeypatch.setattr(search_module, "MOST_KEYS", 4)
    turn = turn_of(advance(Batch("biowild", 8, seed=0), 3))
    assert turn.masks[np.arange(8), Search(200).act(turn)].all()


def test_it_is_an_opponent_by_name_that_a_copy_keeps():
    env = gymnasium.make("biowild_env:BioWild-v0", opponent="mcts:5", seat=1).unwrapped
    _, info = env.reset(seed=0)
    ends = []
    for each in (copy.deepcopy(env), env):
        step, over = info, False
        while not over:
            _, _, over, _, step = each.step(step["action_mask"].argmax())
        ends.append(step["points"].tolist())
    assert ends[0] == ends[1]


def test_a_turn_without_games_is_refused():
    turn = turn_of(Batch(load_game("biowild"), 2, seed=0))
    with pytest.raises(InputError, match="nothing to search"):
        Search(5).act(dataclasses.replace(turn, _positions=None))
    with pytest.raises(InputError, match="Pass it on whole"):
        Search(5).act(dataclasses.replace(turn, seeds=turn.seeds[:1]))


@kernel("a test")
def select_in(nodes: Array, walks: Array, edges: Array) -> None:
    for i in range(len(nodes)):
        edges[i] = mcts.best_edge(row(nodes, i), row(walks, 0), 0)


def test_the_edge_selected_has_the_highest_bound_though_most_bounds_are_never_worked_out():
    random, nodes, walks = np.random.default_rng(0), mcts.SearchNode.zeros(20_000), mcts.Walk.zeros()
    shape = len(nodes), mcts.WIDTH
    walks["actions"], walks["noise"] = mcts.WIDTH, random.random(walks["noise"].shape)
    visits = random.poisson(np.exp(random.uniform(-3, 7, (len(nodes), 1))) * random.random(shape))
    nodes["count"], nodes["action"], nodes["score"] = (
        mcts.WIDTH,
        np.arange(mcts.WIDTH),
        random.normal(size=shape),
    )
    nodes["action_visits"], nodes["action_total"] = visits, visits * random.normal(0, 0.5, shape)
    nodes["visits"], nodes["total"] = visits.sum(axis=1), nodes["action_total"].sum(axis=1)
    usual = nodes["mean"] = nodes["total"].astype(float) / np.maximum(nodes["visits"], 1)
    select_in.bind("Search")(nodes, walks, edges := np.zeros(len(nodes), np.int64))
    scores = nodes["score"] + walks["noise"][0, : mcts.WIDTH]
    doubt = mcts.TRUST * np.log1p(scores.max(axis=1, keepdims=True) - scores)
    evidence, weight = nodes["action_total"] - visits * usual[:, None] - doubt, mcts.PRIOR_VISITS + visits
    assert np.array_equal(edges, ((evidence + mcts.EXPLORATION * np.sqrt(weight)) / weight).argmax(axis=1))
    assert 0.2 < np.mean(edges == scores.argmax(axis=1)) < 0.8


@kernel("a test")
def select_as_released(nodes: Array, seed: int) -> int:
    return released.select(row(nodes, 0), np.uint64(seed), 0)


def test_the_released_select_still_takes_a_seed():
    nodes = mcts.SearchNode.zeros()
    nodes["count"], nodes["action"] = 3, np.arange(mcts.WIDTH)
    assert {select_as_released.bind("Search")(nodes, seed) for seed in range(40)} == {0, 1, 2}
