"""Jobs that play each deal under several conditions, and what their sums say."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game_core.game import Setup
from game_core.jit import Array
from wildlab.agents.lineup import Lineup
from wildlab.lab.standings import Part, outcomes, standings
from wildlab.runner.chunks import Chunk
from wildlab.runner.games import pace_of, played
from wildlab.runner.jobs import Pace
from wildlab.stats.jackknife import Figures, by_block, panel_of, ratio, replicates
from wildlab.stats.sums import Piece, Sums
from wildlab.stats.tally import WHOLE

_SMALL_UNIT = 33  # Of WHOLE. Products of shares then stay small, and are exact for up to eight winners.


class Arm(NamedTuple):
    """One condition. Its results are those of `player`, or, given an item, of that item's holders."""

    setup: Setup
    lineup: Lineup
    player: int = 0
    item: int | None = None
    referee: Array | None = None
    replay: int = 0
    label: str = ""


@dataclass(frozen=True)
class Trial(ABC):
    arms: Sequence[Arm]
    seed: int
    group: int

    @abstractmethod
    def features(self, chunks: Sequence[Chunk]) -> Iterator[tuple[str, Array]]:
        """Whole numbers by game, from each arm's chunk."""

    def pace(self, threads: int) -> Pace:
        return pace_of(self.arms[0].setup, [arm.lineup for arm in self.arms], self.group, threads)

    def chunk(self, arm: Arm, first: int, end: int) -> Chunk:
        options = {"group": self.group, "replay": arm.replay}
        return Chunk(arm.setup, arm.lineup, self.seed, first, end, holdings=True, **options)

    def play(self, first: int, end: int, rows: bool) -> Piece:
        return self.piece([played(self.chunk(arm, first, end), arm.referee) for arm in self.arms], rows)

    def piece(self, chunks: Sequence[Chunk], rows: bool) -> Piece:
        first, games = chunks[0].first, chunks[0].games
        features = (("games", np.ones(games, np.int32)), *self.features(chunks))
        if (members := max(arm.lineup.members for arm in self.arms)) > 1:
            features += (("members", np.full(games, members)),)
        piece = Piece(games, {name: by_block(values, first, self.group) for name, values in features})
        if rows:
            from wildlab.runner.rows import game_rows

            for arm, chunk in zip(self.arms, chunks, strict=True):
                piece.rows.append(game_rows(chunk, {"version": arm.label} if arm.label else {}))
        return piece


@dataclass(frozen=True)
class Versions(Trial):
    """`Standings` for each arm."""

    def features(self, chunks: Sequence[Chunk]) -> Iterator[tuple[str, Array]]:
        return ((f"standings {arm}", standings(chunk)) for arm, chunk in enumerate(chunks))


@dataclass(frozen=True)
class Contrast(Trial):
    """Each later arm against the first. `Losses` reads it."""

    partners: Sequence[int] = ()

    def features(self, chunks: Sequence[Chunk]) -> Iterator[tuple[str, Array]]:
        base, before = chunks[0], outcomes(chunks[0])
        beside = (base.held[..., list(self.partners)] > 0).astype(np.int32).transpose(0, 2, 1)
        losses, pairs, levels = [], [], []
        for arm, chunk in zip(self.arms[1:], chunks[1:], strict=True):
            own = np.arange(base.setup.seats) == arm.player if arm.item is None else base.held[..., arm.item]
            weight = own
            if arm.item in base.setup.copied:
                # The rivals' copies change too. So a loss is shared among the copies held beyond theirs.
                own = np.maximum(2 * own.astype(np.int32) - own.sum(axis=1, keepdims=True, dtype=np.int32), 0)
                weight = own > 0
            after = outcomes(chunk) * weight[..., None]
            lost = before * weight[..., None] - after
            lost[..., Part.COUNT] = own
            games = after[..., Part.COUNT].any(axis=1)
            losses.append(np.column_stack([lost.sum(axis=1, dtype=np.int32), games]))
            levels.append(after[..., Part.SHARE].sum(axis=1))
            pairs.append(beside @ lost)
        for name, parts in (("losses", losses), ("pairs", pairs), ("levels", levels)):
            yield name, np.stack(parts, axis=1)
        yield "squared margins", before[:, 0, Part.MARGIN].astype(np.int64) ** 2


def side_by_side(parts: Sequence[Sums]) -> Sums:
    """The sums of contrasts with the same first arm and games, as those of one."""
    return parts[0] | {
        name: np.concatenate([part[name] for part in parts], axis=1) for name in ("losses", "pairs", "levels")
    }


class Losses:
    """What each later arm of a `Contrast` costs, in win rate (SHARE) or in points of margin (MARGIN)."""

    def __init__(self, sums: Sums) -> None:
        self._losses, self._pairs = replicates(sums, "losses"), replicates(sums, "pairs")
        self._levels, self._panel = replicates(sums, "levels"), panel_of(sums)
        squares = sums["squared margins"].astype(float).sum()
        self.spread = max(float(np.sqrt(squares / sums["games"].sum())), 1.0)
        self.games = self._losses[0, :, Part.GAMES].astype(np.int64)

    def _means(self, sums: Array, part: Part) -> Array:
        return ratio(sums[..., part], sums[..., Part.COUNT]) / (WHOLE if part is Part.SHARE else 1)

    def _swing(self, part: Part) -> float:
        return 1.0 if part is Part.SHARE else 2 * self.spread

    def cost(self, part: Part, sign: int = 1) -> Figures:
        return Figures.of(
            sign * self._means(self._losses, part), self.games, self._swing(part), panel=self._panel
        )

    def win_rate(self) -> Figures:
        return Figures.of(
            ratio(self._levels, WHOLE * self._losses[..., Part.COUNT]), self.games, 1, (0, 1), self._panel
        )

    def synergy(self, part: Part) -> Figures:
        """By arm and partner: the cost where the holder also has the partner, less the cost elsewhere."""
        apart = self._losses[:, :, None, : Part.GAMES] - self._pairs
        games = np.minimum(self._pairs[0, ..., Part.COUNT], apart[0, ..., Part.COUNT])
        values = self._means(self._pairs, part) - self._means(apart, part)
        return Figures.of(values, games, self._swing(part), panel=self._panel)


@dataclass(frozen=True)
class Repeat(Trial):
    """Two arms that differ only in the agents' own random choices. `luck` reads it."""

    def features(self, chunks: Sequence[Chunk]) -> Iterator[tuple[str, Array]]:
        player = self.arms[0].player
        shares = [chunk.shares[:, player] // _SMALL_UNIT for chunk in chunks]
        for name, pair in (("share", shares), ("margin", [chunk.margins()[:, player] for chunk in chunks])):
            one, other = np.array(pair, np.int64)
            yield name, np.stack([one + other, one * other, one**2 + other**2], axis=1)


def luck(sums: Sums) -> Figures:
    """The parts of the variance of the result and of the margin that two plays of one deal have in common."""
    games, parts = replicates(sums, "games"), []
    for name in ("share", "margin"):
        total, product, squares = replicates(sums, name).T
        centre = ratio(total**2, 4 * games)
        parts.append(ratio(product - centre, squares / 2 - centre))
    return Figures.of(np.stack(parts, axis=1), games[0], 1, (-1, 1), panel_of(sums))
