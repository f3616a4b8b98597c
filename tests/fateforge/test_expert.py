"""Fateforge's expert."""

import numpy as np
import pytest

from fateforge_env.expertise import EXPERTISE
from game_core.match import Match
from tests.fateforge.builder import HERO, OTHER, Fight, foe, hero
from tests.tiers import sizes
from wildlab import Expert, load_game, simulate
from wildlab.agents.expert import cache
from wildlab.agents.expert.shipped import shipped_weights
from wildlab.lab.experts import panel

FATEFORGE = load_game("fateforge")


def test_the_shipped_weights_fit_the_layout_and_need_no_learning():
    setup, weights = FATEFORGE.setup(seats=3, pets="none", pets_are_closest=False), shipped_weights(FATEFORGE)
    assert weights.numbers.max() == len(EXPERTISE.untrained(setup, np.random.default_rng(0)).rows) - 1
    assert Expert().learnt(setup)[0] is weights


@sizes("games", 480, 12_000)
def test_it_wins_85_times_in_100_and_each_scene_more_often_than_the_heuristic(games):
    expert, heuristic = (
        simulate("fateforge", agents=name, games=n) for name, n in (("expert", games), ("heuristic", 6000))
    )
    ours, theirs = (result.items.query("kind == 'scene'") for result in (expert, heuristic))
    assert expert.players["ci_low"][0] > 0.85 and (ours["ci_low"] > theirs["ci_high"]).all()


def test_it_plays_a_campaign_of_four_alike_on_any_number_of_threads():
    options = {"agents": "expert", "seats": 4, "campaign": "The Long Hunt", "games": 16}
    one, two = (simulate("fateforge", threads=threads, **options).to_dict() for threads in (1, 2))
    assert one == two and one["players"][0]["win_rate"] > 0.3


def test_it_orders_the_party_so_that_the_blocker_falls_before_the_other_leaves(tmp_path):
    """The sturdier hero has one move, and cannot pass a Blocker. Only the other can defeat it."""
    party = hero("move", health=9), hero("hit, move", health=1)
    fight = Fight(
        tmp_path, "a start exit > b; b", *party, enemies=[foe("a", health=1, blocker=True)], rounds=1
    )
    expert = Expert(0.0001)
    while not fight.state.finished:
        fight.match.step(int(expert.act(fight.match.turn(0))[0]))
    assert fight.result() is True and list(fight.state.order[:2]) == [OTHER, HERO]


def test_it_adapts_once_to_edited_content_whatever_the_party(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    edited = FATEFORGE.setup().varied(1)
    first, second = (
        Expert(0.001).learnt(setup)[0] for setup in (edited, edited.with_settings(pets="Wolf, Hawk"))
    )
    assert first.digest == second.digest != shipped_weights(FATEFORGE).digest


@pytest.mark.parametrize("seed", range(3))
def test_its_choices_do_not_depend_on_the_chance_to_come(seed):
    match, expert = Match(FATEFORGE.setup(), seed), Expert()
    while not match.state.finished:
        twin = match.copy()
        for stream in (twin.state.chance, twin.state.dice, twin.state.later_dice):
            stream.position = stream.ready = 12345
        action = int(expert.act(match.turn(3))[0])
        assert expert.act(twin.turn(3))[0] == action
        match.step(action)


def test_in_the_lab_the_shipped_weights_play_alone_and_not_as_a_panel_of_copies():
    """Three copies would leave an interval with two degrees of freedom."""
    members = [panel(Expert(), load_game(name)).members for name in ("biowild", "fateforge")]
    assert members == [3, 1]
