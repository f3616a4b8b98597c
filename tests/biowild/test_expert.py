"""How well the expert plays BioWild."""

import numpy as np
import pytest

from game_core.match import Match
from tests.biowild.builder import card, setup_of
from tests.tiers import sizes
from wildlab import Expert, load_game, simulate
from wildlab.agents.expert.plans import Play
from wildlab.lab.combos.games import PlanJob

pytestmark = pytest.mark.sampled
BIOWILD = load_game("biowild")


def rate(setup, agents, games=4000):
    return simulate(setup, games=games, agents=agents).players["win_rate"][0]


def test_it_reaches_its_targets_on_the_shipped_deck():
    assert rate(BIOWILD.setup(), "expert,heuristic", 20_000) > 0.74
    assert rate(BIOWILD.setup(), "expert,ppo", 10_000) > 0.62


def test_a_response_learns_to_beat_a_weak_expert():
    setup, weak = BIOWILD.setup(), Expert(0.01)
    assert rate(setup, [weak.response(setup, 0.05), weak], 2000) > 0.6


def test_more_search_is_stronger_still():
    assert simulate("biowild", games=10_000, agents="expert+search,expert").players["ci_low"][0] > 0.5


@sizes("number", 1003, 1008)
def test_a_tenth_of_its_effort_beats_the_heuristic_on_a_generated_deck(number):
    assert rate(BIOWILD.setup(deck=f"random:{number}"), "expert:0.1,heuristic", 2000) > 0.6


@sizes("decks", 6, 150)
def test_it_plays_legally_on_any_deck_and_settings(decks):
    for number in range(decks):
        settings = BIOWILD.variants[0] if number % 2 else {}
        expert = Expert(0.0005, search=number % 3 == 0)
        # Asked from Python, each action is checked.
        simulate("biowild", deck=f"random:{2000 + number}", games=6, agents=expert.act, **settings)


@pytest.mark.parametrize(
    "cards",
    [
        [card(0, 0, 0)] * 2,
        [card(99, 0, 99, "sacrifice other: damage 99")] * 18,
        [card(n % 9, n % 7, n % 5, "sacrifice self: attack +2") for n in range(60)],
    ],
    ids=["no damage", "largest numbers", "largest pool"],
)
def test_its_weights_stay_finite_on_extreme_decks(cards):
    setup, expert = setup_of(cards, hands=3), Expert(0.002)
    assert np.isfinite(expert.learnt(setup)[0].rows).all()
    assert simulate(setup, games=6, agents=expert.act).games == 6


def test_it_plays_to_win_and_not_for_damage():
    """Stance A deals 3. By a coin, Stance B deals 30 or hands over 9, which is more on average."""
    gamble = "When revealed, flip a coin. If heads, deal 30 damage. If tails, take 9 damage."
    setup = setup_of([card(3, 0, 1, name="Gambler", b=(0, 0, 1, gamble)), card(0, 0, 0, name="Dummy")])
    items = simulate(setup, games=2000, agents=Expert(0.5)).items.set_index("name")
    assert items.loc["Gambler", "win_rate"] > 0.95


def test_its_line_is_hard_to_read():
    """Of 300 lines for one deal, most differ, and no card is nearly always first."""
    lines, expert = [], Expert()
    for seed in range(300):
        match = Match(BIOWILD.setup(), 0)
        for step in range(9):
            match.step(int(expert.act(match.turn(9 * seed + step))[0]))
        lines.append(tuple(match.state.line[0]))
    assert len(set(lines)) > 150 and np.bincount([line[0] for line in lines]).max() < 0.8 * 300


def test_it_keeps_to_a_plan():
    setup, plan = BIOWILD.setup(), (Play(2, 16, 0), Play(8, 3, 1))
    job = PlanJob(setup, Expert(0.01), 0, plan, plan)
    for game in range(10):
        replay = job.replay(game, ("holder", "rival"))
        *_, match = replay.positions()
        seat = replay.players.index("holder")
        shown = [(e.item, e.detail) for e in match.events if e.kind.name == "REVEAL" and e.seat == seat]
        assert (shown[2], shown[8]) == ((16, 0), (3, 1))
