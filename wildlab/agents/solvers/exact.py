"""Exact exploitability in a small two-seat game: what a best response gains, from each seat.

A seat's best response is found depth first over its information states, each with all the histories in it.
A seat forgets nothing, so the subtrees of two information states never meet: each is solved and dropped, and
memory does not grow with the tree.
"""

import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from game_core.batch.compiled import Positions
from game_core.batch.stepping import mark_legal, score
from game_core.batch.turns import Turn, as_array, layout_of, name_of, notes_on
from game_core.errors import Faults, InputError, quoted, whole_number
from game_core.events import MAX_EVENTS, MAX_SCRIPT, Log
from game_core.game import Setup
from game_core.jit import Array, row
from game_core.layouts import NATIVE
from game_core.players import BUILT_IN
from wildlab.agents.solvers.tree import DEAL, EVENTS_LOST, HistoryNode, expand, probe

MAX_HISTORIES = 2 * 10**9

_PROBES = 20_000
_FIRST_PROBES = 100
_HOPELESS = 10**20  # After the first probes, no more are spent on a tree of this size.
_OVERRUN = 4  # The estimate can fall short. A walk stops at this many times the limit.
_CHUNK = 8192  # The nodes that are solved together, and the most rows that an agent is asked about at once.
_MOST_BYTES = 2**28  # For the states that follow from a chunk.
_TOLERANCE = 1e-4


class Exploitability(NamedTuple):
    """Values are expected returns, with +1 for a win, 0 for a draw and -1 for a loss. Pairs are by seat."""

    exploitability: float  # The mean over the seats of what a best response gains: NashConv / 2.
    best_response: tuple[float, float]
    on_policy: tuple[float, float]
    histories: int  # Choices and ends. Each way that the draws can fall counts.
    information_states: int  # Of both seats, where they have a choice.


def exploitability(
    setup: Setup,
    agent: object,
    *,
    limit: int = MAX_HISTORIES,
    on_progress: Callable[[float], None] | None = None,
) -> Exploitability:
    """`agent` is "random", "heuristic", or has `probabilities(turn)`, which may keep no memory.

    A game of more than `limit` histories is refused. `on_progress` gets the share done, from 0 to 1.
    """
    require_solvable(setup, agent, limit)
    report = on_progress or (lambda done: None)
    walks = [_Walk(setup, agent, seat, limit, report) for seat in (0, 1)]
    (best_0, own_0), (best_1, own_1) = (walk.solve() for walk in walks)
    report(1.0)
    return Exploitability(
        max(best_0 - own_0 + best_1 - own_1, 0.0) / 2,
        (best_0, best_1),
        (own_0, own_1),
        walks[0].histories,
        sum(walk.information_states for walk in walks),
    )


def require_solvable(setup: Setup, agent: object = "random", limit: int = MAX_HISTORIES) -> None:
    """Raise `InputError` with each reason why `exploitability` would refuse."""
    faults, title = Faults(), setup.game.title
    with faults:
        limit = whole_number("limit", limit, 1)
    if setup.game.cooperative:
        faults.add(f"exact exploitability needs rivals, and {title} is co-operative")
    elif setup.seats != 2:
        faults.add(f"exact exploitability needs two seats, and {title} has {setup.seats} here")
    elif any(setup.automas):
        faults.add("exact exploitability needs two seats that choose, and an Automa has one here")
    known = agent in BUILT_IN if isinstance(agent, str) else callable(getattr(agent, "probabilities", None))
    if isinstance(agent, type):
        faults.add(f"the agent {agent.__name__} is a class. Give an instance of it")
    elif not known:
        faults.add(
            f"exact exploitability needs the probability of every move, and {_name(agent)} does not give it. "
            "Use random, heuristic, or an agent with probabilities(turn), such as a trained policy"
        )
    else:
        with faults:
            notes_on(agent, setup)
    faults.raise_any()
    if (size := tree_size(setup)) > limit:
        raise _too_large(setup, f"about {Decimal(size):.1e}", limit)


def tree_size(setup: Setup) -> int:
    """An estimate of the histories, from random games (Knuth, 1975). It is the same at each call."""
    logs, sizes = Log.zeros(), np.empty(_PROBES)
    row(logs, 0).scripted = True
    for first, end in ((0, _FIRST_PROBES), (_FIRST_PROBES, _PROBES)):
        setup.game.bind(probe)(setup.game.state.zeros(), setup.content, logs, first, sizes[first:end])
        size = round(Decimal(np.logaddexp.reduce(sizes[:end]) - math.log(end)).exp())
        if size > _HOPELESS:
            break
    return size


def heuristic_probabilities(scores: Array) -> Array:
    """Rows × actions: the chance that each score is the highest once a draw from 0 to 1 is added to all.

    A masked action has minus infinity. With gaps g to the top score, action i has the integral over t from 0
    to 1 - g[i] of the product of the others' min(t + g, 1). That is a polynomial between one action's end and
    the next one's, so Gauss's quadrature is exact there.
    """
    gaps = scores.max(axis=1, keepdims=True) - scores.astype(np.float64)
    contenders, result = (gaps < 1).sum(axis=1), np.zeros(scores.shape)
    for count in np.unique(contenders).tolist():
        rows = np.flatnonzero(contenders == count)[:, None]
        actions = np.nonzero(gaps[rows[:, 0]] < 1)[1].reshape(-1, count)
        actions = np.take_along_axis(actions, gaps[rows, actions].argsort(axis=1), axis=1)
        near, chances = gaps[rows, actions], np.zeros(actions.shape)
        ends = np.pad(1 - near, ((0, 0), (0, 1)))
        for live in range(1, count + 1):
            low, half = ends[:, [live]], (ends[:, [live - 1]] - ends[:, [live]]) / 2
            for point, weight in zip(*np.polynomial.legendre.leggauss((live + 1) // 2), strict=True):
                beaten = low + half * (point + 1) + near[:, :live]
                chances[:, :live] += weight * half * beaten.prod(axis=1, keepdims=True) / beaten
        result[rows, actions] = chances
    return result


def _name(agent: object) -> str:
    return quoted(agent) if isinstance(agent, str) else f"the agent {name_of(agent)}"


def _too_large(setup: Setup, size: str, limit: int) -> InputError:
    return InputError(
        f"{setup.game.title} has {size} histories here, and the limit for exact exploitability is {limit:,}"
    )


class _Crowded(Exception):
    """More states follow from a chunk than there is room for."""


class _Frontier(NamedTuple):
    nodes: Array
    states: Array

    def take(self, rows: Array | slice) -> "_Frontier":
        return _Frontier(self.nodes[rows], self.states[rows])


class _Moves(NamedTuple):
    """Every legal move of a frontier, by node and then by action."""

    parents: Array
    ranks: Array  # Among the moves of one parent.
    actions: Array
    chances: Array  # That the agent makes the move.


class _Walk:
    """One seat's best response to the agent."""

    def __init__(
        self, setup: Setup, agent: Any, seat: int, limit: int, on_progress: Callable[[float], None]
    ) -> None:
        self.setup, self.game, self.agent, self.seat = setup, setup.game, agent, seat
        self.layout = layout_of(agent, setup.game)
        self.limit, self.on_progress = limit, on_progress
        self.histories = self.information_states = 0
        self.words = self.game.state.dtype.itemsize // 8
        self.room = _MOST_BYTES // (8 * self.words + HistoryNode.dtype.itemsize)
        self.logs = Log.zeros()
        log = row(self.logs, 0)
        log.recording = log.scripted = True
        log.script_length = MAX_SCRIPT

    def solve(self) -> list[float]:
        """The seat's value when it responds best, and when it plays as the agent."""
        root = _Frontier(HistoryNode.zeros(), np.zeros((1, self.words), np.uint64))
        root.nodes["reach"] = root.nodes["histories"] = 1
        try:
            values = self._play_on(root, np.zeros(1, np.int64), np.array([DEAL]), root.nodes, self.seat, 1.0)
        except _Crowded:
            raise self._no_room() from None
        return [float(value) for value in values[0]]

    def _no_room(self) -> InputError:
        return InputError(
            f"{self.game.title} has more than {self.room:,} positions between two choices of seat "
            f"{self.seat} here, and exact exploitability has no room for them"
        )

    def _play_on(
        self, frontier: _Frontier, parents: Array, actions: Array, moves: Array, done: float, share: float
    ) -> Array:
        """Sequences × the two values, each weighted by its reach. This is `share` of the walk."""
        returns, waiting = self._advance(frontier, parents, actions, moves)
        values = np.column_stack([returns, returns])
        recalls = waiting.nodes["recall"]
        first, size = 0, _CHUNK
        while first < len(recalls):
            end = int(np.searchsorted(recalls, recalls[min(first + size, len(recalls)) - 1], "right"))
            so_far, part = done + share * first / len(recalls), share * (end - first) / len(recalls)
            self.on_progress(so_far / 2)
            try:
                self._respond(waiting.take(slice(first, end)), values, so_far, part)
                first = end
            except _Crowded:
                if size == 1:
                    raise self._no_room() from None
                size = max(size // 4, 1)
        return values

    def _respond(self, frontier: _Frontier, values: Array, done: float, share: float) -> None:
        """Solve whole information states, and add each one's values to the sequence that led to it."""
        _, firsts, groups = np.unique(frontier.nodes["recall"], return_index=True, return_inverse=True)
        parents, ranks, actions, chances = self._moves(frontier)
        widths = np.bincount(parents)[firsts]
        starts = np.cumsum(widths) - widths
        moves = frontier.nodes[parents]
        moves["sequence"] = starts[groups[parents]] + ranks
        own = np.empty(widths.sum())
        own[moves["sequence"]] = chances
        best, on_policy = self._play_on(frontier, parents, actions, moves, done, share).T
        solved = np.maximum.reduceat(best, starts), np.add.reduceat(own * on_policy, starts)
        np.add.at(values, frontier.nodes["sequence"][firsts], np.column_stack(solved))
        self.information_states += len(firsts)

    def _advance(
        self, frontier: _Frontier, parents: Array, actions: Array, moves: Array
    ) -> tuple[Array, _Frontier]:
        """Make the moves, and the agent's after them.

        Gives each sequence's returns from the games that end, and the responder's next choices by recall.
        """
        returns, histories = np.zeros(moves["sequence"].max() + 1), 0
        waiting: list[_Frontier] = []
        while len(moves):
            room = self.room - sum(len(part.nodes) for part in waiting)
            children, ended, reached = self._expand(frontier, parents, actions, moves, room)
            returns += np.bincount(moves["sequence"], ended, len(returns))
            histories += reached
            if self.histories + histories > _OVERRUN * self.limit:
                raise _too_large(self.setup, f"more than {_OVERRUN * self.limit:,}", self.limit)
            # The agent keeps no memory, so histories that differ only in its own past go on as one.
            nodes = children.nodes
            keys = nodes["recall"] ^ nodes["position"]
            _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
            for name in ("reach", "histories"):
                nodes[name][firsts] = np.bincount(groups, nodes[name])
            responding = nodes["responding"][firsts]
            waiting.append(children.take(firsts[responding]))
            if responding.all():
                break
            frontier = children.take(firsts[~responding])
            parents, _, actions, chances = self._moves(frontier)
            moves = frontier.nodes[parents]
            moves["reach"] *= chances
        self.histories += histories
        joined = _Frontier(*map(np.concatenate, zip(*waiting, strict=True)))
        return returns, joined.take(joined.nodes["recall"].argsort())

    def _expand(
        self, frontier: _Frontier, parents: Array, actions: Array, moves: Array, room: int
    ) -> tuple[_Frontier, Array, int]:
        game = self.game
        observed = np.zeros((1, (game.observation.size() + 1) // 2), np.uint64)
        fixed = self.setup.content, game.state.zeros(), game.observation.zeros(), self.logs, observed
        rows = len(moves) + _CHUNK
        while True:
            rows = min(rows, room)
            children = _Frontier(np.empty(rows, HistoryNode.dtype), np.empty((rows, self.words), np.uint64))
            returns, histories = np.zeros((2, len(moves)))
            self.logs["script"] = 0
            given = self.seat, frontier.states, parents, actions, moves
            made = game.bind(expand)(*fixed, *given, children.states, children.nodes, returns, histories)
            if made == EVENTS_LOST:
                raise InputError(
                    f"one move passed the limit of {MAX_EVENTS:,} events or {MAX_SCRIPT:,} draws"
                )
            if made < rows:
                if self.layout.remembers:
                    children.states[:made].view(game.state.dtype)["remembers"] = True
                return children.take(slice(made)), returns, int(histories.sum())
            if rows == room:
                raise _Crowded
            rows *= 4

    def _moves(self, frontier: _Frontier) -> _Moves:
        """The agent is asked once about all that looks alike to it. The heuristic reads the state itself."""
        looks = frontier.nodes["position" if isinstance(self.agent, str) or self.layout.remembers else "view"]
        _, firsts, groups = np.unique(looks, return_index=True, return_inverse=True)
        answers = []
        for first in range(0, len(firsts), _CHUNK):
            masks, probabilities = self._ask(frontier.take(firsts[first : first + _CHUNK]))
            rows, legal = np.nonzero(masks)
            answers.append((np.bincount(rows), legal, probabilities[rows, legal]))
        counts, actions, chances = map(np.concatenate, zip(*answers, strict=True))
        widths = counts[groups]
        parents = np.repeat(np.arange(len(groups)), widths)
        ranks = np.arange(len(parents)) - (np.cumsum(widths) - widths)[parents]
        places = (np.cumsum(counts) - counts)[groups[parents]] + ranks
        return _Moves(parents, ranks, actions[places], chances[places])

    def _ask(self, frontier: _Frontier) -> tuple[Array, Array]:
        game, content, rows = self.game, self.setup.content, len(frontier.nodes)
        states = frontier.states.view(game.state.dtype).ravel()
        masks = np.zeros((rows, len(game.actions)), np.int8)
        game.bind(mark_legal)(states, content, masks)
        if isinstance(self.agent, str):
            if self.agent == "random":
                return masks, masks / masks.sum(axis=1, keepdims=True)
            scores = np.full(masks.shape, -np.inf, np.float32)
            game.bind(score)(states, content, scores)
            return masks, heuristic_probabilities(scores)
        seats = states["to_move"].astype(np.int64)
        positions, layout = Positions(self.setup, states), self.layout.name
        own = positions.by_action(masks, NATIVE, layout, 0)
        seeds = frontier.nodes["view"].copy()
        turn = Turn(
            positions.observe(seats, layout),
            own.copy(),
            seats,
            np.arange(rows),
            np.ones(rows, np.bool_),
            seeds,
            positions,
            layout,
        )
        return masks, positions.by_action(
            _checked(self.agent, self.agent.probabilities(turn), own), layout, NATIVE, 0
        )


def _checked(agent: object, reply: Any, masks: Array) -> Array:
    who = f"the probabilities of {_name(agent)}"
    try:
        given = as_array(reply).astype(np.float64, casting="safe")
    except (TypeError, ValueError):
        raise InputError(f"{who} must be an array of numbers, not {quoted(reply)}") from None
    if given.shape != masks.shape:
        raise InputError(f"{who} must have the masks' shape, {masks.shape}, not {given.shape}")
    if not given.min() >= 0:
        raise InputError(f"{who} must be numbers of 0 or more, not {given.min():.6g}")
    totals = given.sum(axis=1)
    for total in totals[abs(totals - 1) > _TOLERANCE]:
        raise InputError(f"{who} must add up to 1 in each row, not {total:.6g}")
    legal = given * masks
    kept = legal.sum(axis=1)
    for stray in (totals - kept)[totals - kept > _TOLERANCE]:
        raise InputError(f"{who} must be 0 for masked actions, but they have {stray:.6g} in a row")
    return np.asarray(legal / kept[:, None])
