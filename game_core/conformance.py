"""Checks that every game must pass. A failure is an `AssertionError` that names the check and the cause."""

import copy
import pickle
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from itertools import product
from typing import Any
from xml.etree import ElementTree

import numpy as np
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from game_core.aec_env import GameAECEnv
from game_core.batch.batch import Batch
from game_core.content.files import own_files, write_files
from game_core.game import Game, Setup, as_game
from game_core.gym_env import GameEnv
from game_core.jit import Array, row
from game_core.match import Match
from game_core.vector_env import GameVectorEnv

MAX_DECISIONS = 20_000


def check_game(game: str | Game, games: int = 32) -> None:
    """Run every check on a game's default content, and on each of its `variants`."""
    game = as_game(game)
    for options, check in product(({}, *game.variants), CHECKS):
        try:
            check(game.setup(**options), games)
        except AssertionError as error:
            given = f" {dict(options)}" if options else ""
            raise AssertionError(f"{game.title}{given} fails {check.__name__}: {error}") from error


def _sample(masks: Array, random: np.random.Generator) -> Array:
    return np.array((masks * (1 + random.random(masks.shape))).argmax(axis=1))


def _positions(batch: Batch, seed: int = 0) -> Iterator[Array]:
    """Play to the end, half the games at random and half as advised. Gives the actions about to be taken."""
    random = np.random.default_rng(seed)
    advised = np.arange(len(batch)) % 2 == 1
    for _ in range(MAX_DECISIONS):
        if batch.finished.all():
            return
        best = (batch.advise() + random.random(batch.masks().shape)).argmax(axis=1)
        actions = np.where(advised, best, _sample(batch.masks(), random))
        yield actions
        batch.step(actions)
    raise AssertionError(f"a game is not over after {MAX_DECISIONS} decisions")


def _states(batch: Batch) -> Array:
    return batch._driver.states


def _same_states(one: Array, other: Array) -> bool:
    return bool(np.array_equal(one, other))


def check_play(setup: Setup, games: int) -> None:
    """Each position is sound and offers a real choice, and each game ends with a whole win to share."""
    batch = Batch(setup, games, seed=1, illegal="raise")
    low, high = setup.game.observation.bounds()
    for _ in _positions(batch):
        live = ~batch.finished
        assert (batch.masks()[live].sum(axis=1) >= 2).all(), "a seat is asked with fewer than two actions"
        assert (np.isfinite(batch.advise()) == batch.masks()).all(), "a legal action has no finite score"
        for seat in range(setup.seats):
            seen = batch.observe(seat)
            assert ((low <= seen) & (seen <= high)).all(), "an observation is out of its bounds"
        for game in np.flatnonzero(live)[:8]:
            setup.check_state(row(_states(batch), game))
    assert not batch.masks().any(), "a finished game has legal actions"

    batch.reset(seed=1)
    random, returns = np.random.default_rng(1), np.zeros((games, setup.seats))
    while not batch.finished.all():
        returns += batch.step(_sample(batch.masks(), random))
    shares = (returns + 1) / 2
    assert ((shares >= 0) & (shares <= 1)).all(), "a share of the win is outside 0 to 1"
    if setup.game.cooperative:
        assert (shares == shares[:, :1]).all(), "the seats of a co-operative game have different results"
    elif setup.seats > 1:
        assert np.allclose(shares.sum(axis=1), 1), "the shares of the win do not add up to 1"


def check_copies(setup: Setup, games: int) -> None:
    """The seed fixes the game, and a copy or a pickle goes on as the original does."""
    batch = Batch(setup, games, seed=2)
    twins = [Batch(setup, games, seed=2)]
    for step, actions in enumerate(_positions(batch)):
        if step == 3:
            twins += [batch.copy(), copy.deepcopy(batch), pickle.loads(pickle.dumps(batch))]
        for twin in twins:
            assert _same_states(_states(twin), _states(batch)), f"a copy differs after {step} steps"
            twin.step(actions)


def check_hidden_information(setup: Setup, games: int) -> None:
    """Redealing what a seat cannot know changes nothing that reaches it, and leaves a sound game."""
    batch = Batch(setup, games, seed=3)
    for step, actions in enumerate(_positions(batch)):
        seat, shown = step % setup.seats, step % games
        twin = batch.copy()
        twin.redeal(seat, seed=step)
        moves = batch.to_move == seat
        assert np.array_equal(twin.to_move, batch.to_move), "a redeal changes the seat to move"
        assert np.array_equal(twin.observe(seat), batch.observe(seat)), "an observation shows hidden things"
        assert np.array_equal(twin.masks()[moves], batch.masks()[moves]), "a mask shows hidden things"
        assert np.array_equal(twin.advise()[moves], batch.advise()[moves]), "the heuristic sees hidden things"
        assert twin.render(shown, seat) == batch.render(shown, seat), "a rendering shows hidden things"
        if step % 4 == 0:
            _check_showing(batch, twin, shown, seat)
        assert np.array_equal(twin.points, batch.points), "the points so far show hidden things"
        if not batch.finished[shown]:
            setup.check_state(row(_states(twin), shown))
        twin.step(np.where(moves, actions, twin.masks().argmax(axis=1)))
        assert not twin.illegal_action.any(), "a redealt game refuses a legal action"


def _check_showing(batch: Batch, twin: Batch, game: int, seat: int) -> None:
    picture, setup = batch.draw(game, seat).svg(), batch.setup
    assert picture == twin.draw(game, seat).svg(), "a picture shows hidden things"
    ElementTree.fromstring(picture)
    if batch.to_move[game] == seat:
        legal, states = (
            np.flatnonzero(batch.masks()[game]).tolist(),
            [row(_states(b), game) for b in (batch, twin)],
        )
        own, other = (
            [setup.question(state), *(setup.choice(state, action) for action in legal)] for state in states
        )
        assert all(own) and own == other, "a question or a choice has no words, or shows hidden things"


def check_events(setup: Setup, games: int) -> None:
    """Events can be told and name real items, and keeping them does not change the game."""
    for seed in range(max(games // 8, 1)):
        match, batch = Match(setup, seed), Batch(setup, 1, seed=[seed])
        if match.state.remembers:
            batch._driver.remember()
            batch.reset(seed=[seed])
        for actions in _positions(batch, seed):
            match.step(actions[0])
        assert _same_states(match._driver.states, _states(batch)), "the log changes the course of a game"
        for event in match.events:
            assert -1 <= event.item < len(setup.items), f"{event} names no item"
            assert -1 <= event.seat < setup.seats, f"{event} names no seat"
            assert setup.narrate(event), f"{event} has no words"


def check_content(setup: Setup, games: int) -> None:
    """Exported content reads back as it was, and tuned content is taken up."""
    names = [(entry.kind, entry.name) for entry in (*setup.items, *setup.rules)]
    assert len(set(names)) == len(names), "two entries of one kind share a name"
    if files := setup.files():
        with tempfile.TemporaryDirectory() as folder, own_files(folder):
            write_files(folder, files)
            again = setup.game.setup(content=folder)
        assert again.content == setup.content, "the exported content reads back differently"
        assert list(again.items) == list(setup.items), "the exported items read back differently"
    if numbers := setup.numbers():
        assert all(n.low <= n.value <= n.high for n in numbers), "a tunable number is out of its bounds"
        varied = setup.varied(seed=0)
        assert varied.numbers() != numbers and varied.content != setup.content, "tuning changes nothing"
        check_play(varied, max(games // 4, 2))


def check_single_and_aec(setup: Setup, games: int) -> None:
    """Gymnasium's and PettingZoo's own checkers pass."""
    with warnings.catch_warnings(), redirect_stdout(None):
        warnings.simplefilter("ignore")  # They send masked actions, and remark on dict observations.
        from pettingzoo.test import api_test, seed_test

        check_env(GameEnv(setup, render_mode="ansi"))
        api_test(GameAECEnv(setup), num_cycles=1000)
        seed_test(lambda: GameAECEnv(setup), num_cycles=200)


def check_vector(setup: Setup, games: int) -> None:
    """In each autoreset mode, the compiled batch returns what `SyncVectorEnv` does, over several games."""
    size = 3
    for mode, opponent in zip(AutoresetMode, ("random", "heuristic", "random"), strict=True):
        options: dict[str, Any] = {
            "opponent": opponent,
            "reward": "points" if opponent == "random" else "result",
        }
        ours = GameVectorEnv(setup, size, autoreset_mode=mode, **options)
        theirs = SyncVectorEnv([lambda o=options: GameEnv(setup, **o)] * size, autoreset_mode=mode)
        random, ended = np.random.default_rng(4), 0
        assert data_equivalence(ours.reset(seed=4), theirs.reset(seed=4), exact=True), "resets differ"
        while ended < 2 * size:
            actions = _sample(ours.action_masks(), random)
            step = ours.step(actions)
            assert data_equivalence(step, theirs.step(actions), exact=True), f"a step differs in {mode}"
            ended += step[2].sum()
            if mode is AutoresetMode.DISABLED and step[2].any():
                resets = [env.reset(options={"reset_mask": step[2]}) for env in (ours, theirs)]
                assert data_equivalence(resets[0], resets[1], exact=True), "partial resets differ"


CHECKS: tuple[Callable[[Setup, int], None], ...] = (
    check_play,
    check_copies,
    check_hidden_information,
    check_events,
    check_content,
    check_single_and_aec,
    check_vector,
)
