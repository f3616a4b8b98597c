"""D.E.I.'s expert and its ladder."""

from itertools import pairwise

import numpy as np
import pytest

from dei_env.expertise import EXPERTISE
from experiments.strength_study import mirror_match
from experiments.studies import ladder
from game_core.errors import InputError
from game_core.match import Match
from tests.dei.builder import BaseGame
from tests.tiers import sizes
from wildlab import Batch, Expert, load_game, simulate
from wildlab.agents.expert import cache
from wildlab.agents.expert.shipped import shipped_weights

DEI = load_game("dei")
FACTIONS = ["Ravagers", "Refuge 42", "Farm Z", "Auxilia", "Psionics", "Wild", "Fauns", "Purebred"]
BRIEF = 0.002


def record(game, agents, games, **options):
    return simulate(game, agents=agents, games=games, **options).players.iloc[0]


def test_the_shipped_weights_fit_the_layout_and_need_no_learning():
    setup, weights = (
        DEI.setup(automas="chrono", modules="all", factions="Wild", handicap=3),
        shipped_weights(DEI),
    )
    assert weights.numbers.max() == len(EXPERTISE.untrained(setup, np.random.default_rng(0)).rows) - 1
    assert Expert().learnt(setup)[0] is weights


@sizes("games", 300, 4000)
def test_it_beats_the_heuristic_85_times_in_100(games):
    assert record("dei", "expert,heuristic", games).ci_low > 0.85


@sizes("games", 150, 2000)
def test_the_psionics_are_not_hopeless_against_the_fauns(games):
    assert record("dei", "expert,automa:fauns", games, factions="Psionics").ci_low > 0.3


@pytest.mark.long
@pytest.mark.parametrize("faction", FACTIONS)
def test_it_wins_the_mirror_match_of_every_faction(faction):
    assert record(mirror_match(faction), [Expert(0.0001), "heuristic"], 400).ci_low > 0.7


def test_a_mirror_match_gives_both_seats_the_same_skills_and_cards():
    items = mirror_match("Wild").items
    texts = [
        [i.text.replace(" II", "") for i in items if i.name.startswith(f"{name}:")]
        for name in ("Wild", "Wild II")
    ]
    assert texts[0] == texts[1] != [] and "Tolstoy II" in [item.name for item in items]


@sizes("games", 8, 400)
def test_it_plays_the_whole_pack_at_four_seats_alike_on_any_number_of_threads(games):
    options = {
        "agents": "expert,casual,advanced,heuristic",
        "modules": "all",
        "factions": ",".join(FACTIONS[4:]),
    }
    one, two = (simulate("dei", games=games, threads=threads, **options).to_dict() for threads in (1, 2))
    assert one == two


def test_it_decides_alike_in_positions_that_it_cannot_tell_apart():
    setup, expert, differed = DEI.setup(seats=3, modules="all", factions="Purebred,Farm Z"), Expert(), 0
    match = Match(setup, seed=4)
    for step in range(240):
        if step % 6 == 0:
            batch, twin = Batch(setup, 1), match.copy()
            batch._driver.states[:] = match._driver.states
            batch.redeal(match.state.to_move, seed=step)
            twin._driver.states[:] = batch._driver.states
            differed += twin._driver.states["players"].tobytes() != match._driver.states["players"].tobytes()
            assert expert.act(twin.turn(7)) == expert.act(match.turn(7))
            np.testing.assert_array_equal(expert.values(twin.turn(7)), expert.values(match.turn(7)))
        scores = match.advise()
        match.step(max(scores, key=scores.get))
    assert differed > 20


def test_it_finds_two_moves_that_win_only_together(tmp_path):
    """The last turn of the game. The Outpost is two Regions away, and nothing is gained on the way."""
    city = {"home": "refuge drone > a b c", "a": "3t", "b": "> far", "c": "3t", "far": "red"}
    table = (
        BaseGame(tmp_path, city, cards=["move", "move"]).put(0, "home", leader=True).put(1, "a", leader=True)
    )
    table.state.priority[:2] = 1, 0
    table.start_turn(0, round=4, phase=3)
    expert = Expert(0.0001, search=True)
    while not table.state.finished:
        table.match.step(int(expert.act(table.match.turn(0))[0]))
    assert table.leader(0) == "far"


def test_it_adapts_once_to_edited_content_for_every_automa_and_difficulty(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    edited = DEI.setup().with_numbers({("Skyline", "supplies"): 9})
    fauns, chrono = (
        edited.seated([None, "fauns"]),
        edited.with_settings(difficulty="hard", handicap=2).seated([None, "chrono"]),
    )
    learnt = Expert(BRIEF, threads=2).learnt(fauns)[0]
    assert learnt.games and learnt.digest != shipped_weights(DEI).digest
    assert Expert(BRIEF).learnt(chrono)[0].digest == learnt.digest and len(list(tmp_path.iterdir())) == 1
    next(tmp_path.iterdir()).unlink()
    assert Expert(BRIEF, threads=1).learnt(fauns)[0].digest == learnt.digest


@sizes("games", 160, 2000)
def test_each_level_beats_the_one_below_about_as_often(games):
    levels = ladder()
    rates = [record("dei", [upper, lower], games) for lower, upper in pairwise(levels)]
    assert levels == ["beginner", "casual", "intermediate", "advanced", "expert"]
    assert all(rate.ci_low > 0.5 for rate in rates)
    assert max(rate.ci_low for rate in rates) - min(rate.ci_high for rate in rates) < 0.02


def test_a_beginners_mistakes_are_near_misses_and_it_is_far_above_random_play():
    match, beginner, losses = Match(DEI.setup(), seed=1), Expert(level="beginner"), []
    while not match.state.finished:
        scores, action = match.advise(), int(beginner.act(match.turn(len(losses)))[0])
        losses.append((max(scores.values()) - scores[action]) / 30)  # In Supplies.
        match.step(action)
    assert 0.05 < np.mean(np.array(losses) > 0.01) < 0.5 and max(losses) < 3
    assert record("dei", "beginner,random", 100).win_rate > 0.97


@pytest.mark.parametrize(
    ("game", "agent", "message"),
    [
        ("dei", Expert(level="master"), "unknown level 'master'"),
        ("dei", "begginer", "Did you mean 'beginner'"),
        ("biowild", Expert(level="casual"), "unknown level"),
    ],
)
def test_an_unknown_level_is_refused(game, agent, message):
    with pytest.raises(InputError, match=message):
        simulate(game, agents=agent, games=2)


@pytest.mark.parametrize(
    "automa", [pytest.param(name, marks=pytest.mark.long) for name in ("fauns", "chrono")]
)
def test_its_odds_come_true(automa):
    setup, expert, pairs = DEI.setup(automas=automa, difficulty="hard"), Expert(), []
    for seed in range(250):
        match, odds = Match(setup, seed, rotation=0), []
        while not match.state.finished:
            if len(match.events) % 40 == 0 and not np.isnan(values := expert.values(match.turn(0))).all():
                odds.append(EXPERTISE.odds(setup, match.state, np.nanmax(values)))
            match.step(int(expert.act(match.turn(len(match.events)))[0]))
        pairs += [(chance, match.rewards[0] > 0) for chance in odds]
    chances, wins = np.array(pairs).T
    for half in (chances < np.median(chances), chances >= np.median(chances)):
        assert abs(chances[half].mean() - wins[half].mean()) < 0.1
