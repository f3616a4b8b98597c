"""A typical game of the survey for each finding."""

from collections.abc import Sequence

import numpy as np

from game_core.events import MAX_KINDS
from game_core.metrics import Facet, Reads
from wildlab.lab.claims import Example
from wildlab.lab.standings import rotations
from wildlab.lab.survey import Surveyed
from wildlab.replays.recall import recorded
from wildlab.runner.chunks import Chunk
from wildlab.runner.games import played

_GAMES, _SLOW_GAMES = 2000, 64  # The first of the survey, with compiled agents or with any other.
_MOST_REPLAYED = 40


class Examples:
    def __init__(self, survey: Surveyed, seed: int) -> None:
        self._survey, self._seed = survey, seed
        games = min(survey.games, _SLOW_GAMES if survey.lineup.in_python else _GAMES)
        self._chunk = played(Chunk(survey.setup, survey.lineup, seed, 0, games, holdings=True))

    def typical(self, example: Example, effect: float = 0.0) -> int | None:
        """Of the games that show it and went the way of `effect`, the one with the median margin."""
        chunk, seats = self._chunk, self._survey.setup.seats
        held = (chunk.held[..., list(example.items)] > 0).sum(axis=2)
        shown = held >= (
            len(example.items) if example.together else max(np.quantile(held, 0.75), 1) * bool(example.items)
        )
        in_seat = (np.arange(seats) + rotations(chunk)[:, None]) % seats
        if example.seat is not None:
            shown &= in_seat == example.seat
        agreeing = shown & ((chunk.shares > 0) == (effect > 0))
        games, players = np.nonzero(agreeing if effect and agreeing.any() else shown)
        if not len(games):
            return None
        margins = chunk.margins()[games, players]
        for pick in np.argsort(abs(margins - np.median(margins)), kind="stable")[:_MOST_REPLAYED].tolist():
            game = int(games[pick])
            if (
                not example.facet
                or self._row(example.facet, game, in_seat[game, players[pick]]) == example.row
            ):
                return game
        return None

    def _row(self, facet: Facet, game: int, seat: int) -> int | None:
        """In which row of a facet a seat's first event falls."""
        *_, match = recorded(self._survey.setup, self._survey.lineup, self._seed, game).positions()
        axis, kinds = facet.rows, _codes(facet.kinds)
        for event in (
            event for event in match.events if event.seat == seat and event.kind % MAX_KINDS in kinds
        ):
            values = {
                Reads.ITEM: event.item,
                Reads.KIND: event.kind,
                Reads.DETAIL: event.detail,
                Reads.AMOUNT: event.amount,
            }
            value = values.get(axis.reads, 0)
            return axis.codes.get(value) if axis.reads <= Reads.KIND else value % len(axis.labels)
        return None


def _codes(kinds: Sequence[int]) -> set[int]:
    return {kind % MAX_KINDS for kind in kinds}
