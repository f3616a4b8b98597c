"""Any game as an explicit tree: one node for each choice and for each draw of chance."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from game_core.batch.positions import Positions
from game_core.batch.stepping import redraw
from game_core.errors import InputError, whole_number
from game_core.events import NOBODY
from game_core.game import Event, Setup
from game_core.jit import Array, row
from game_core.layouts import NATIVE
from game_core.match import Match

# The tree keeps the nodes that it reaches first, up to about this size. Later ones are worked out each time.
KEPT_BYTES = 2**27
_NODE_BYTES = 600  # What a kept node costs beside its state and its texts.
_DIGEST_BITS = 64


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
    """Actions and observations are those of `layout`."""

    def __init__(self, setup: Setup, layout: str = NATIVE) -> None:
        self.setup, self.layout = setup, setup.game.layout(layout)
        self._recalling = next((own for own in setup.game.layouts if own.remembers), None)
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
            action = branch
            if self.layout.name != NATIVE:
                action = self.positions(node).renumbered(np.array([branch]), self.layout.name, NATIVE).item()
            child = self._run(Node(node.state, tuple(memories), node.returns, action=action))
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
        return self._choice(memories, step.returns)

    def _choice(self, memories: list[str], returns: tuple[float, ...], shown: bool = False) -> Node:
        """The node of the board's position. `shown` says that the mover's memory has its view already."""
        board = self._board
        seat, legal = int(board.state.to_move), tuple(board.legal())
        if self.layout.name != NATIVE:
            legal = tuple(np.flatnonzero(board.positions().masks(self.layout.name)).tolist())
        if not shown:  # A game may show a seat more than its events tell.
            memories[seat] += f"\nsee {_digest(board.observe(seat).tobytes() + repr(legal).encode())}, choose"
        return Node(board.position(), tuple(memories), returns, seat, legal)

    def positions(self, node: Node) -> Positions:
        return Positions(self.setup, self.setup.unpacked(node.state).copy())

    def resampled(self, node: Node, seat: int, seed: int) -> Node:
        """A choice that the seat cannot tell from this one. The others remember only what they now see."""
        whole_number("seat", seat, 0, self.setup.seats - 1)
        if node.seat == NOBODY:
            raise InputError("only a state in which a seat is to move can be resampled")
        setup, states = self.positions(node)
        given = np.array([seat], np.int64), np.array([seed], np.uint64), np.zeros(1, np.int64)
        setup.game.bind(redraw)(states, setup.content, *given, np.zeros((1, setup.seats), np.int64))
        self._board.lay_out(states.tobytes())
        layout = (self._recalling or self.layout).name
        memories = [
            memory
            if other == seat
            else f"seat {other}\nsee {_digest(self._board.observe(other, layout).tobytes())}"
            for other, memory in enumerate(node.memories)
        ]
        return self._choice(memories, node.returns, seat == node.seat)

    def recall_tensor(self, node: Node, seat: int) -> Array:
        """An observation with perfect recall and the seat; or the usual one and a hash of its memory."""
        if self._recalling:
            return np.append(
                self.observe(node, seat, self._recalling.name), np.arange(self.setup.seats) == seat
            )
        digest = bytes.fromhex(_digest(self.recall(node, seat).encode()))
        return np.concatenate([self.observe(node, seat), np.unpackbits(np.frombuffer(digest, np.uint8))])

    def recall(self, node: Node, seat: int) -> str:
        """The seat's information state."""
        return node.memories[whole_number("seat", seat, 0, self.setup.seats - 1)]

    def observe(self, node: Node, seat: int, layout: str | None = None) -> Array:
        """The game's observation. Until the deal is complete, it is all zeros."""
        whole_number("seat", seat, 0, self.setup.seats - 1)
        chosen = self.setup.game.layout(layout or self.layout.name)
        if not node.state:
            return np.zeros(chosen.observation.size(), np.float32)
        return np.array(self.positions(node).observe(np.array([seat], np.int64), chosen.name)[0])

    def render(self, node: Node, seat: int | None) -> str:
        if seat is not None:
            whole_number("seat", seat, 0, self.setup.seats - 1)
        if not node.state:
            return "The game is being dealt."
        state: Any = row(self.setup.unpacked(node.state), 0)
        return self.setup.render(state, seat)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[: _DIGEST_BITS // 4]


def _line(event: Event) -> str:
    """Not the narration, which may give two events the same words."""
    return f"\n{event.kind.name} {event.seat} {event.item} {event.detail} {event.amount}"
