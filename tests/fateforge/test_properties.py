"""What holds in all seeded play with the shipped content."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from scipy.stats import chisquare

import fateforge_env
import wildlab
from fateforge_env.events import EventKind
from fateforge_env.rules.rulings import Rule
from game_core import Batch, load_game
from game_core.match import Match
from tests.tiers import sizes
from tests.transcript import assert_as_committed, in_each_mode
from wildlab import Search, simulate

load = load_game("fateforge").setup
SCENES = [scene.name for scene in load().box.scenes]


def played(setup, seed):
    match, random = Match(setup, seed), np.random.default_rng(seed)
    while not match.state.finished:
        advice = match.advise()
        match.step(max(advice, key=lambda action: advice[action] + random.random()))
    return match


def test_a_game_goes_as_its_transcript():
    text = in_each_mode(load(scene="Sunken Shrine"), 1, "heuristic", render_every=30)
    assert_as_committed(Path(__file__).parent / "transcripts" / "shrine-heuristic.txt", text)


def test_a_sweep_fires_every_kind_of_event_and_uses_every_rule_and_item():
    fired, uses = set(), Counter()
    for options in ({}, {"agents": "random"}, {"campaign": "The Long Hunt"}, {"campaign": "Old Roads"}):
        result = simulate("fateforge", games=3000, seats=3, **options)
        fired |= set(result.events.query("count > 0")["event"])
        uses.update({(item.kind, item.name): item.uses for item in result.items.itertuples()})
    listed = wildlab.rules("fateforge")
    assert fired == {kind.name.lower() for kind in EventKind}
    assert [entry.name for entry in listed.itertuples() if not uses[entry.kind, entry.name]] == []


def test_the_rules_are_the_first_items_in_the_order_of_their_numbers():
    items = load().items
    assert [item.is_rule for item in items] == [number < len(Rule) for number in range(len(items))]
    ends = (Rule.EFFECTS_ON_PETS, Rule.PICK_UPS, Rule.LONE_PET, Rule.POINTS)
    assert [items[rule].name for rule in ends] == [
        "Enemy effects on pets",
        "Pick-ups",
        "A pet left behind",
        "Points",
    ]


def test_a_rule_that_has_no_part_in_a_game_has_no_uses():
    uses = simulate("fateforge", games=300, scene="The Ford", pets="none").items.set_index("name")["uses"]
    assert uses[["Morale", "Warrens", "Leader spells", "Wolf"]].sum() == 0 < uses["Four dice"]


def test_each_face_of_each_die_and_each_spell_comes_up_equally_often():
    setup, faces = load(seats=4, scene="Imperial Outpost"), Counter()
    for seed in range(250):
        for event in played(setup, seed).events:
            faces[event.amount, event.detail] += event.kind is EventKind.ROLL
    counts = [[faces[die, face] for face in range(6)] for die in range(len(setup.box.dice))]
    spells = simulate(setup, games=5000).items.query("kind == 'spell' and uses > 0")["uses"].tolist()
    assert len(spells) == 4
    assert all(sum(each) > 100 and chisquare(each).pvalue > 0.001 for each in [*counts, spells])


def test_dice_give_their_results_at_the_rates_of_their_faces():
    """Three Combat dice have three moves in six faces each, and the Sword die none."""
    batch = Batch(load(heroes="Mercenary, Rogue", purchases="none"), 20_000, seed=0)
    moves = batch._driver.states["characters"]["pool"][:, 0] & 0xFF
    assert np.bincount(moves) / len(moves) == pytest.approx([1 / 8, 3 / 8, 3 / 8, 1 / 8], abs=0.012)


@pytest.mark.parametrize("redeal", [False, True])
def test_a_redeal_changes_the_rolls_and_spells_to_come(redeal):
    """Copies of one game pass alike into its next round."""
    batch = Batch(load(scene="Rune Circle"), 64, seed=[5] * 64)
    states, seen = batch._driver.states, batch.observe(0)
    if redeal:
        batch.redeal(0, seed=0)
    assert (batch.observe(0) == seen).all()
    done = [action.name for action in batch.setup.game.actions].index("done")
    while (states["round"] == 0).any():
        batch.step(np.where(batch.masks()[:, done], done, batch.masks().argmax(axis=1)))
    assert [len(np.unique(part)) > 1 for part in (states["characters"]["pool"][:, 0], states["aura"])] == [
        redeal
    ] * 2


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("scene", SCENES)
def test_each_scene_rewards_skill(scene, seats):
    random, heuristic = (
        simulate("fateforge", games=2000, agents=agents, scene=scene, seats=seats).players.iloc[0]
        for agents in ("random", "heuristic")
    )
    assert random.ci_high < 0.15 and 0.35 < heuristic.ci_low < heuristic.ci_high < 0.8


@sizes("simulations", 50, 200)
def test_search_wins_more_than_the_heuristic(simulations):
    searched = simulate("fateforge", games=100, agents=f"mcts:{simulations}").players.iloc[0]
    assert searched.ci_low > simulate("fateforge", games=20_000).players.iloc[0].ci_high


def test_search_chooses_alike_whatever_rolls_and_spells_are_to_come():
    match, search = Match(load(scene="Rune Circle"), 3), Search(50)
    for step in range(25):
        twin = match.copy()
        for name in ("chance", "dice", "later_dice"):
            stream = getattr(twin.state, name)
            stream.position, stream.ready = step, step
        (action,), (other,) = (search.act(each.turn(seed=step)) for each in (match, twin))
        assert action == other
        match.step(action)


def test_a_seed_gives_the_same_games_on_any_number_of_threads():
    one, two = (simulate("fateforge", games=3000, seed=4, threads=threads).items for threads in (1, 2))
    assert one.equals(two)


def test_one_policy_runs_the_whole_party_in_gymnasium():
    env = gymnasium.make("fateforge_env:Fateforge-v0", seats=3, render_mode="ansi")
    (observation, info), viewers, over = env.reset(seed=0), set(), False
    while not over:
        viewers.add(int(env.unwrapped.setup.game.observation.blocks(observation)["viewer"].argmax()))
        observation, reward, over, _, info = env.step(env.action_space.sample(info["action_mask"]))
    assert viewers == {0, 1, 2} and reward == (1 if "have won" in env.render() else -1)


@pytest.mark.parametrize("reward", ["result", "points"])
def test_pettingzoo_has_an_agent_for_each_hero_and_one_shared_reward(reward):
    env = fateforge_env.aec_env(seats=4, reward=reward)
    env.reset(seed=2)
    asked, totals = set(), Counter()
    while not any(env.terminations.values()):
        asked.add(agent := env.agent_selection)
        env.step(env.action_space(agent).sample(env.observe(agent)["action_mask"]))
        totals.update(env.rewards)
    assert asked == set(env.possible_agents) and len(set(totals.values())) == 1 and any(totals.values())


@sizes("boxes", 3, 20)
def test_shipped_and_random_content_stays_in_bounds(boxes):
    """Checked kernels raise on a bad index, on a number too large for its field, and on a division by 0.

    The small size runs as plain Python, which makes the same checks without compiling the game again.
    """
    run = subprocess.run(
        [sys.executable, "-m", "tests.fateforge.soak", str(boxes)],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_DISABLE_JIT": str(int(boxes < 20))},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
