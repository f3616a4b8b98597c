"""Any game as an explicit tree: one node for each choice and for each draw of chance."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from game_core.errors import InputError, whole_number
from game_core.events import NOBODY
from game_core.game import Event, Setup
from game_core.jit import Array, row
from game_core.match import Match

# The tree keeps the nodes that it reaches first, up to about this size. Later ones are worked out each time.
KEPT_BYTES = 2**27
_NODE_BYTES = 600  # What a kept node costs beside its state and its texts.


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    """A choice, a draw or the end. A draw is part of a step, and shows the position before that step."""

    state: bytes  # Empty until the deal is complete.
    memories: tuple[str, ...]  # By seat, in order: the events that it saw, and its own views and actions.
    returns: tuple[float, ...]
    seat: int = NOBODY  # The seat to move.
    branches: tuple[int, ...] = ()  # The legal actions, or a draw's equally likely results.
    action: int | None = None  # At a draw: the action whose step it is part of, and the step's earlier draws.
    drawn: tuple[int, ...] = ()

    def __deepcopy__(self, memo: object) -> Self:
        return self


class _Board(Match):
    """One match, on which any position can be laid out. Its log is too large to copy for each node."""

    def lay_out(self, state: bytes) -> None:
        self._driver.states.view(np.uint8)[:] = self.setup.unpacked(state).view(np.uint8)
        self._driver.slots["over"] = False
        self.events.clear()

    def deal(self, chance: tuple[int, ...]) -> list[Event]:
        self.events.clear()
        self._load(chance)
        return self._collect(self._driver.reset(0), chance)

    def position(self) -> bytes:
        return self._driver.states.tobytes()


class Tree:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._board = _Board(setup)
        self._kept: dict[tuple[Node, int], Node] = {}
        self._room = KEPT_BYTES
        names = tuple(f"seat {seat}" for seat in range(setup.seats))
        self.root = self._run(Node(b"", names, (0.0,) * setup.seats))

    def child(self, node: Node, branch: int) -> Node:
        if (node, branch) in self._kept:
            return self._kept[node, branch]
        if branch not in node.branches:
            raise InputError(f"action {branch} is not legal here; legal: {list(node.branches)}")
        if node.seat == NOBODY:
            child = self._run(replace(node, drawn=(*node.drawn, branch)))
        else:
            memories = list(node.memories)
            memories[node.seat] += f" {branch}"
            child = self._run(Node(node.state, tuple(memories), node.returns, action=branch))
        if self._room > 0:
            self._kept[node, branch] = child
            self._room -= _NODE_BYTES + len(child.state) + sum(map(len, child.memories))
        return child

    def _run(self, step: Node) -> Node:
        """Take a step with the draws that are known. If it needs one more, that draw is the next node."""
        board = self._board
        if step.action is None:
            events = board.deal(step.drawn)
        else:
            board.lay_out(step.state)
            events = board.step(step.action, step.drawn)
        if len(board.draws) > len(step.drawn):
            return replace(step, branches=tuple(range(board.draws[len(step.drawn)])))
        memories = [
            memory + "".join(_line(event) for event in events if event.seen_by(seat))
            for seat, memory in enumerate(step.memories)
        ]
        state = board.state
        if state.finished:
            return Node(board.position(), tuple(memories), tuple(board.rewards))
        seat, legal = int(state.to_move), tuple(board.legal())
        # A game may show a seat more than its events tell.
        view = hashlib.sha256(board.observe(seat).tobytes() + repr(legal).encode()).hexdigest()[:16]
        memories[seat] += f"\nsee {view}, choose"
        return Node(board.position(), tuple(memories), step.returns, seat, legal)

    def recall(self, node: Node, seat: int) -> str:
        """The seat's information state."""
        return node.memories[whole_number("seat", seat, 0, self.setup.seats - 1)]

    def observe(self, node: Node, seat: int) -> Array:
        """The game's observation. Until the deal is complete, it is all zeros."""
        whole_number("seat", seat, 0, self.setup.seats - 1)
        if not node.state:
            return np.zeros(self.setup.game.observation.size(), np.float32)
        self._board.lay_out(node.state)
        return self._board.observe(seat)

    def render(self, node: Node, seat: int | None) -> str:
        if seat is not None:
            whole_number("seat", seat, 0, self.setup.seats - 1)
        if not node.state:
            return "The game is being dealt."
        state: Any = row(self.setup.unpacked(node.state), 0)
        return self.setup.render(state, seat)


def _line(event: Event) -> str:
    """Not the narration, which may give two events the same words."""
    return f"\n{event.kind.name} {event.seat} {event.item} {event.detail} {event.amount}"
