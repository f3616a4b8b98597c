"""BioWild-v1: what it shows, what it hides, its actions, and its decks."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from biowild_env import aec_env
from biowild_env.content.describe import EffectRow
from biowild_env.v1.observation import Observation, Status
from game_core import InputError, load_game
from game_core.match import Match
from tests.core.playing import play_out, play_steps, same, sample
from tests.tiers import sizes
from wildlab import Batch

V1, GAME = "biowild_env:BioWild-v1", load_game("biowild")
DECKS = "1000-1007"


def with_ability(text, **changes):
    cards = GAME.setup().cards().drop(columns="source").assign(ability_a="", ability_b="", **changes)
    cards.loc[0, "ability_a"] = text
    return GAME.setup(deck=cards)


def blocks(observation):
    return Observation.blocks(observation)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("When this card hits, deal 3 damage.", {"verb": 46, "moment": 3, "amount": 3, "price": 0}),
        ("Sacrifice this card: heal 4.", {"verb": 47, "moment": 20, "amount": 4, "price": 1}),
        ("Your fighters get +2 Defence.", {"verb": 1, "moment": 0, "scope": 1, "detail": 2, "amount": 2}),
        ("When this card is revealed, you may deal 1 damage.", {"verb": 46, "moment": 1, "choice": 1}),
    ],
)
def test_an_ability_shows_as_the_codes_that_the_docs_give(text, expected):
    seen = blocks(Batch(with_ability(text), 1, seed=0, layout="v1").observe()[0])
    row = EffectRow(*(16 * seen["effects"][0, 0, 0]).astype(int))
    assert {name: getattr(row, name) for name in expected} == expected
    assert 16 * seen["stances"][0, 0, 3] == 1 and np.count_nonzero(seen["effects"][..., 0]) == 1


def test_a_cards_row_has_its_stats_and_moves_with_it_whatever_its_name():
    cards = GAME.setup(deck="random:1001").cards().drop(columns="source")
    other = cards[::-1].assign(name=[f"Card {n}" for n in range(18)])
    one, two = (blocks(Batch("biowild", 1, deck=deck, layout="v1").observe()[0]) for deck in (cards, other))
    assert (16 * one["stances"][:, 1, :3] == cards[["attack_b", "defence_b", "speed_b"]].to_numpy()).all()
    for name in ("domains", "stances", "effects"):
        assert np.array_equal(one[name], two[name][::-1])


@sizes("games", 64, 2000)
def test_v1_plays_the_games_of_v0_hides_secrets_and_keeps_its_bounds(games):
    old, new = (Batch("biowild", games, seed=1, decks="1000-1039", layout=name) for name in ("v0", "v1"))
    random, (low, high), tags = np.random.default_rng(0), Observation.bounds(), set()
    while not new.finished.all():
        for seat in (0, 1):
            twin, seen = new.copy(), new.observe(seat)
            twin.redeal(seat, seed=seat)
            assert np.array_equal(twin.observe(seat), seen) and ((low <= seen) & (seen <= high)).all()
            assert np.array_equal(twin.masks()[new.to_move == seat], new.masks()[new.to_move == seat])
        assert np.array_equal(np.sort(old.advise())[:, -20:], np.sort(new.advise())[:, -20:])
        actions, live = sample(new.masks(), random), ~new.finished
        tags |= {new.layout.actions[action].tags for action in actions[live]}
        own = new._driver.positions.renumbered(actions, "v1", "v0")
        assert np.array_equal(new.step(actions), old.step(np.where(live, own, 0)))
    assert np.array_equal(old.points, new.points) and not old.illegal_action.any()
    assert {("may",), ("option",), ("target",), ("use",), ("pay",)} <= tags


@sizes("games", 150, 3000)
@pytest.mark.parametrize("options", [{"deck": "six", "hands": 2}, {"deck": "random:1002"}])
def test_two_different_pasts_of_a_seat_never_show_as_one(options, games):
    """The games share a deal, and stray from one course ever more often. So many differ only a little."""
    batch, random = (
        Batch("biowild", games, seed=[5] * games, layout="v1", **options),
        np.random.default_rng(0),
    )
    pasts, known, straying = [[(), ()] for _ in range(games)], {}, np.linspace(0, 0.2, games)
    while not batch.finished.all():
        seen, masks = batch.observe(), batch.masks()
        actions = np.where(random.random(games) < straying, sample(masks, random), masks.argmax(axis=1))
        for game in np.flatnonzero(~batch.finished):
            seat, view = batch.to_move[game], seen[game].tobytes()
            assert known.setdefault((seat, view), pasts[game][seat]) == pasts[game][seat]
            pasts[game][seat] = hash((pasts[game][seat], view, actions[game]))
        batch.step(actions)
    assert len(known) > 300


def test_the_checkers_of_gymnasium_and_pettingzoo_pass():
    from pettingzoo.test import api_test

    with pytest.warns(UserWarning):
        check_env(gymnasium.make(V1, decks=DECKS, mask_in_observation=True).unwrapped, skip_render_check=True)
        api_test(aec_env(layout="v1", decks=DECKS), num_cycles=200)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_form_equals_single_environments_with_decks_a_pool_and_a_time_limit(mode):
    options = {
        "decks": DECKS,
        "opponent": {"random": 1, "heuristic": 2, "ppo": 1},
        "mask_in_observation": True,
    }
    options |= {"max_episode_steps": 25}
    ours = gymnasium.make_vec(V1, 5, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(V1, 5, "sync", vector_kwargs={"autoreset_mode": mode}, **options)
    steps = play_steps(ours, 120)
    assert same(steps, play_steps(theirs, 120))
    assert any(step[2].any() for step in steps[1:]) and any(step[3].any() for step in steps[1:])
    assert {deck for step in steps for deck in step[-1]["deck"]} == set(range(1000, 1008))


def test_a_game_of_a_pool_is_the_game_of_its_deck_alone_on_any_threads_and_after_a_copy():
    pool = gymnasium.make(V1, decks=DECKS, opponent="heuristic")
    first, info = pool.reset(seed=3)
    twins = copy.deepcopy(pool), pickle.loads(pickle.dumps(pool))
    alone = gymnasium.make(V1, deck=f"random:{info['deck']}", opponent="heuristic")
    assert np.array_equal(alone.reset(seed=3)[0], first)
    steps = [[step[:3] for step in play_out(env, info)] for env in (pool, alone, *twins)]
    assert all(same(tuple(steps[0]), tuple(other)) for other in steps[1:])
    one, two = (play_steps(gymnasium.make_vec(V1, 1100, decks=DECKS, threads=n), 3) for n in (1, 2))
    assert same(one, two)


def test_the_training_decks_and_the_test_decks_are_apart():
    numbers = GAME.generator.numbers
    assert (numbers("test"), numbers("train")) == (tuple(range(1000)), tuple(range(1000, 2000)))


def test_reset_fixes_the_deck_the_seat_the_cards_or_the_deal():
    env = gymnasium.make(V1, decks=DECKS)
    names = list(GAME.setup(deck="random:1003").cards().name)
    for seat in (0, 1):
        seen, info = env.reset(options={"deck": 1003, "seat": seat, "cards": names[1::2]})
        assert (info["deck"], info["seat"]) == (1003, seat)
        assert blocks(seen)["status"][:, Status.SIDE].tolist() == [-1, 1] * 9
    third = [env.reset(seed=7), env.reset(), env.reset()][-1]
    assert same(env.reset(seed=7, options={"deal": 2}), third)
    assert len({env.reset()[1]["deck"] for _ in range(20)}) > 1


@pytest.mark.parametrize(
    ("made", "options", "cause"),
    [
        ({"decks": "trian"}, {}, "unknown decks 'trian'.*train"),
        ({"decks": range(10**9)}, {}, "more than the limit of 2,000"),
        ({"decks": DECKS, "deck": "six"}, {}, "deck cannot be given too"),
        ({"layout": "v2"}, {}, "unknown layout of BioWild 'v2'"),
        ({"frameskip": 2}, {}, "frameskip must be 1"),
        ({"decks": DECKS}, {"deck": 5}, "deck 5 is not among this environment's decks, 1000-1007"),
        ({}, {"cards": [0, 1]}, "cards has 2 cards, and a hand has 9"),
        ({}, {"cards": [0] * 9}, "dealt more often than the deck has it"),
    ],
)
def test_bad_options_are_refused_with_the_cause(made, options, cause):
    with pytest.raises(InputError, match=cause):
        gymnasium.make(V1, **made).reset(options=options)


def test_a_person_can_play_against_an_agent_of_v1():
    def last(turn):
        assert turn.observations.shape == (1, Observation.size())
        return [np.flatnonzero(turn.masks[0])[-1]]

    last.layout, last.act = "v1", last
    match = Match(GAME.setup(deck="random:1002"), 1)
    while not match.state.finished:
        match.step(match.ask(last, "it", "here", 0))


def test_a_large_batch_shows_what_a_small_one_does_and_never_overwrites_an_array_that_is_held():
    large, small = (gymnasium.make_vec(V1, size, decks=DECKS) for size in (3300, 20))
    held, expected = [], []
    for envs, kept in ((large, held), (small, expected)):
        envs.reset(seed=0)
        for step in range(40):
            view = envs.step(envs.action_masks().argmax(axis=1))[0][:20]
            kept.append(view if step % 8 == 0 else view.copy())
    assert same(tuple(held), tuple(expected))
