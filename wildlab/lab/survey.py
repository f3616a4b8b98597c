"""The survey: the games as they are, watched closely."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from game_core.errors import InputError
from game_core.events import MAX_EVENTS
from game_core.game import Setup
from game_core.jit import Array
from game_core.metrics import Facet, Metrics
from wildlab.agents.lineup import Lineup
from wildlab.lab.standings import Standings, rotations
from wildlab.lab.trials import Arm, Versions
from wildlab.runner.chunks import Chunk, games_per_deal, moments
from wildlab.runner.lockstep import play_in_step
from wildlab.runner.watcher import first_cells, shape_of, watcher_of
from wildlab.stats.blocks import BLOCKS, member_of
from wildlab.stats.jackknife import by_block
from wildlab.stats.sums import Piece
from wildlab.stats.tally import WHOLE, whole_sums


@dataclass(frozen=True)
class Survey(Versions):
    watcher: Array
    cells: int
    dealt: Sequence[int]

    def play(self, first: int, end: int, rows: bool) -> Piece:
        chunk = self.chunk(self.arms[0], first, end)
        cells, courses = play_in_step(chunk, watcher=self.watcher)
        if cells["overflow"].any():
            raise InputError(f"a game had more than {MAX_EVENTS:,} events, which is the balance lab's limit")
        piece = self.piece([chunk], rows)
        by_member = whole_sums(cells, self.cells)
        members = member_of(np.arange(first, end) // self.group, len(cells))
        matchups = np.array([self._matchups(chunk, members == member) for member in range(len(cells))])
        for name, sums in (("cells", by_member), ("matchups", matchups)):
            piece.sums[name] = sums.sum(axis=0)
            piece.sums |= {f"{name} {member}": own for member, own in enumerate(sums) if len(cells) > 1}
        piece.sums["course"] = by_block(_course(chunk, courses), first, self.group)
        for margin, games in zip(*np.unique(chunk.margins().max(axis=1), return_counts=True), strict=True):
            piece.sums[f"margin {margin}"] = int(games)
        return piece

    def _matchups(self, chunk: Chunk, games: Array) -> Array:
        """By count and share, an item, and an item of a rival's. Floats hold these whole numbers exactly."""
        held = (chunk.held[games][..., list(self.dealt)] > 0).astype(np.float64)
        rivals = held.sum(axis=1, keepdims=True) > held
        own = np.stack([held, held * chunk.shares[games, :, None]])
        sums: Array = np.einsum("kgpi,gpj->kij", own, rivals.astype(np.float64))
        return sums.astype(np.int64)


def _course(chunk: Chunk, courses: Array) -> Array:
    """By game: its lead changes, whether one seat led at halfway, and that seat's share of the win."""
    led, player = courses["halfway"] >= 0, (courses["halfway"] - rotations(chunk)) % chunk.setup.seats
    return np.stack(
        [courses["lead_changes"], led, led * chunk.shares[np.arange(chunk.games), player]], axis=1
    )


def _facets(metrics: Metrics) -> list[Facet]:
    return [*metrics.facets, *filter(None, [metrics.firings])]


def survey_of(setup: Setup, lineup: Lineup, metrics: Metrics, seed: int) -> Survey:
    facets = _facets(metrics)
    watcher, cells = watcher_of(setup.game, metrics.bout, facets), first_cells(facets)[-1]
    return Survey(
        [Arm(setup, lineup)], seed, games_per_deal(setup, lineup), watcher, cells, list(metrics.dealt)
    )


class Surveyed:
    """A survey's sums."""

    def __init__(self, job: Survey, metrics: Metrics, piece: Piece) -> None:
        self.setup, self.lineup, self.metrics = job.arms[0].setup, job.arms[0].lineup, metrics
        self.games, self.sums, self.group = piece.games, piece.sums, job.group
        self.standings, self._job = Standings(piece.sums, self.setup.seats), job

    @cached_property
    def parts(self) -> list["Surveyed"]:
        """With a panel: the survey as each of its experts played it."""
        parts, members = [], self.lineup.members
        for member in range(members * (members > 1)):
            own = member_of(np.arange(BLOCKS), members) == member
            sums = {name: self.sums[f"{name} {member}"] for name in ("cells", "matchups")}
            sums |= {name: self.sums[name][own] for name in ("games", "standings 0")}
            if games := int(sums["games"].sum()):
                parts.append(Surveyed(self._job, self.metrics, Piece(games, sums)))
        return parts

    @cached_property
    def held(self) -> Array:
        """By item, the games in which somebody had it."""
        return self.standings.games(self.standings.items(range(len(self.setup.items))))

    @cached_property
    def dealt_kinds(self) -> dict[str, list[int]]:
        kinds: dict[str, list[int]] = {}
        for item in self.metrics.dealt:
            if self.held[item]:
                kinds.setdefault(self.setup.items[item].kind, []).append(item)
        return kinds

    def deals(self, games: float) -> float:
        """A sample size that is safe however a deal's games go together."""
        return min(games, self.games) / self.group

    def cells(self, facet: Facet) -> list[list[dict[str, int]]]:
        """By row and column."""
        facets, (rows, columns) = _facets(self.metrics), shape_of(facet)
        first = first_cells(facets)[[each.name for each in facets].index(facet.name)]
        sums = self.sums["cells"][first : first + rows * columns].reshape(rows, columns, -1)
        return [[moments(cell) for cell in line] for line in sums]

    def matchups(self) -> Iterator[tuple[int, int, int, float]]:
        """An item, a rival's item of the same kind, the games, and the win rate."""
        (counts, shares), dealt, items = self.sums["matchups"], self.metrics.dealt, self.setup.items
        for i, j in zip(*np.nonzero(counts), strict=True):
            if i != j and items[dealt[i]].kind == items[dealt[j]].kind:
                yield dealt[i], dealt[j], int(counts[i, j]), shares[i, j] / counts[i, j] / WHOLE

    def margins(self) -> list[tuple[int, int]]:
        """Each winning margin, and its games."""
        return sorted((int(k.split()[1]), n) for k, n in self.sums.items() if k.startswith("margin "))
