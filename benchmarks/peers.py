"""Jobs for the peers, each on its fast path. What a peer can prepare beforehand is off the clock."""

from itertools import count, cycle
from time import perf_counter
from typing import Any

import numpy as np

from benchmarks.stepping import BATCH, random_actions
from benchmarks.timing import Job, Work

CARDS = 9
_GAMES_A_CALL = 1000
_GAMES_TO_COUNT = 300


def _goofspiel() -> Any:
    import pyspiel

    return pyspiel.load_game_as_turn_based(f"goofspiel(num_cards={CARDS},imp_info=True)")


def goofspiel_bots() -> Job:
    return _open_spiel(_goofspiel())


def goofspiel_rollouts() -> Job:
    """OpenSpiel's fastest random games: the playouts of a search of one simulation, which have no agents.

    A search cannot start at a chance node, so the first prize is drawn off the clock.
    """
    import pyspiel

    game, firsts = _goofspiel(), cycle(range(CARDS))
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(_GAMES_A_CALL, 0), 2.0, 1, 1000, False, 0, False
    )

    def job() -> Work:
        state = game.new_initial_state()
        state.apply_action(next(firsts))
        started = perf_counter()
        root = bot.mcts_search(state)
        return Work(perf_counter() - started, root.explore_count * _GAMES_A_CALL)

    return job


def hearts() -> Job:
    import pyspiel

    return _open_spiel(pyspiel.load_game("hearts"))


def _open_spiel(game: Any) -> Job:
    """C++ random bots in OpenSpiel's C++ game loop.

    The decisions of a game are counted on a sample beforehand. They include a player's forced moves, which
    Wildlab's count leaves out.
    """
    import pyspiel

    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(game.num_players())]
    play, new_state, seeds = pyspiel.evaluate_bots, game.new_initial_state, count(0, _GAMES_A_CALL)
    moves = 0
    for seed in range(_GAMES_TO_COUNT):
        state = new_state()
        play(state, bots, seed)
        moves += sum(move.player >= 0 for move in state.full_history())

    def job() -> Work:
        first = next(seeds)
        started = perf_counter()
        for seed in range(first, first + _GAMES_A_CALL):
            play(new_state(), bots, seed)
        return Work(perf_counter() - started, _GAMES_A_CALL, moves / _GAMES_TO_COUNT * _GAMES_A_CALL)

    return job


def goofspiel_search(simulations: int) -> Job:
    """OpenSpiel's C++ MCTS with one random playout a leaf. It has both seats, and skips forced moves."""
    import pyspiel

    game, rng = _goofspiel(), np.random.default_rng(0)
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 0), 2.0, simulations, 1000, False, 0, False)

    def job() -> Work:
        state, seconds, done = game.new_initial_state(), 0.0, 0
        while not state.is_terminal():
            if state.is_chance_node() or len(state.legal_actions()) == 1:
                state.apply_action(rng.choice(state.legal_actions()))
                continue
            started = perf_counter()
            root = bot.mcts_search(state)
            seconds, done = seconds + perf_counter() - started, done + root.explore_count
            state.apply_action(root.best_child().action)
        return Work(seconds, done)

    return job


def pgx_leduc(size: int = BATCH) -> Job:
    """jit, vmap and auto-reset on the CPU, with as many threads as XLA takes.

    Other generators of keys, donated buffers and synchronous dispatch are no faster.
    """
    import jax

    jax.config.update("jax_platforms", "cpu")
    import pgx
    from pgx.experimental import auto_reset

    env, rng = pgx.make("leduc_holdem"), np.random.default_rng(0)
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))

    def new_keys() -> Any:
        return jax.device_put(rng.integers(2**32, size=(size, 2), dtype=np.uint32))

    state = jax.jit(jax.vmap(env.init))(new_keys())

    def job() -> Work:
        nonlocal state
        actions = jax.device_put(random_actions(np.asarray(state.legal_action_mask), rng).astype(np.int32))
        inputs = jax.block_until_ready((actions, new_keys()))
        started = perf_counter()
        state = step(state, *inputs)
        for result in (state.observation, state.legal_action_mask, state.rewards, state.terminated):
            np.asarray(result)
        return Work(perf_counter() - started, size)

    return job
