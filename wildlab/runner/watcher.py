"""Reading a finished game's events: the cells of the facets of its `Metrics`, and who led when."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from game_core.contract import Outcome, margin
from game_core.errors import InputError
from game_core.events import MAX_EVENTS, MAX_ITEMS, MAX_KINDS, MAX_SEATS, NOBODY, PENDING, EventRecord, Log
from game_core.game import Game
from game_core.jit import Array, Ints, Record, Table, clear, field, inline_rule, row, rule, scratch
from game_core.metrics import Facet, Reads
from wildlab.stats.tally import WHOLE, Carries, Moments, Result, add

MAX_FACETS = 16
MAX_CELLS = 16384
_MAX_BOUTS = 1024


class Probe(Record):
    """A facet. Its cells go row by row."""

    first_cell: int = field(np.int64)
    opening: bool = field(np.bool_)
    reads: Ints = field(np.int64, 2)
    size: Ints = field(np.int64, 2)
    codes: Ints = field(np.int16, 2, MAX_ITEMS)


class Watcher(Record):
    bout_kind: int = field(np.int64)
    probes_of: Ints = field(np.int32, MAX_KINDS)  # By kind of event, one bit for each probe.
    scores: Ints = field(np.int8, MAX_KINDS)
    count: int = field(np.int64)
    probes: Table[Probe] = field(Probe, MAX_FACETS)


class Cells(Record):
    """A tally whose measures are cells, and whose points are the lead that a seat took in the bout."""

    overflow: bool = field(np.bool_)
    games: int = field(np.int64)
    sums: Table[Moments] = field(Moments, MAX_CELLS)
    carries: Table[Carries] = field(Carries, MAX_CELLS)
    cluster: Table[Result] = field(Result, MAX_CELLS)
    last_game: Ints = field(np.int64, MAX_CELLS)
    touched: Ints = field(np.int16, MAX_CELLS)
    touched_count: int = field(np.int64)
    largest: int = field(np.int64)


class Course(Record):
    """How one game went."""

    lead_changes: int = field(np.int32)
    halfway: int = field(np.int32)  # The seat that was alone in the lead after half the bouts.


class _Bout(Record):
    number: int = field(np.int64)  # 0 before the first.
    count: int = field(np.int64)
    marked: Ints = field(np.int16, MAX_EVENTS)
    opened: Ints = field(np.int64, MAX_SEATS)
    gains: Outcome = field(Outcome)
    standing: Outcome = field(Outcome)
    pending: Outcome = field(Outcome)  # What the final count would add.
    leader: Ints = field(np.int8, _MAX_BOUTS)


def shape_of(facet: Facet) -> tuple[int, int]:
    return len(facet.rows.labels), len(facet.columns.labels) if facet.columns else 1


def first_cells(facets: Sequence[Facet]) -> list[int]:
    """Where each facet's cells start, and where the last one's end."""
    return [0, *accumulate(rows * columns for rows, columns in map(shape_of, facets))]


def watcher_of(game: Game, bout: int | None, facets: Sequence[Facet]) -> Array:
    starts = first_cells(facets)
    if len(facets) > MAX_FACETS or starts[-1] > MAX_CELLS:
        raise InputError(
            f"{game.title}'s metrics are over the limit of {MAX_FACETS} facets or {MAX_CELLS} cells"
        )
    records = Watcher.zeros()
    watcher = row(records, 0)
    watcher.bout_kind, watcher.count = -1 if bout is None else bout % MAX_KINDS, len(facets)
    for kind in game.scores:
        watcher.scores[kind % MAX_KINDS] = True
    for number, facet in enumerate(facets):
        probe = watcher.probes[number]
        probe.first_cell, probe.opening, probe.size = starts[number], facet.opening, shape_of(facet)
        probe.reads, probe.codes = Reads.DETAIL, -1
        for side, axis in enumerate(filter(None, (facet.rows, facet.columns))):
            probe.reads[side] = axis.reads
            for value, code in axis.codes.items():
                probe.codes[side, value % MAX_KINDS if axis.reads is Reads.KIND else value] = code
        for kind in facet.kinds:
            watcher.probes_of[kind % MAX_KINDS] |= 1 << number
    return records


@inline_rule
def code_of(probe: Probe, side: int, event: EventRecord, bout: int) -> int:
    reads = probe.reads[side]
    if reads <= Reads.KIND:
        value = event.kind % MAX_KINDS if reads == Reads.KIND else event.item
        return probe.codes[side, value] if value >= 0 else -1
    value = event.detail if reads == Reads.DETAIL else event.amount if reads == Reads.AMOUNT else bout - 1
    return value % probe.size[side]


@rule
def mark_cells(
    watcher: Watcher, cells: Cells, log: Log, bout: _Bout, outcome: Outcome, seats: int, cooperative: bool
) -> None:
    result = scratch(Result)
    result.count = 1
    for index in range(bout.count):
        event = log.events[bout.marked[index]]
        result.share = int(outcome.share[event.seat] * WHOLE + 0.5)
        result.margin = margin(outcome, seats, event.seat, cooperative)
        result.points = margin(bout.gains, seats, event.seat, cooperative)
        for number in range(watcher.count):
            probe = watcher.probes[number]
            if not watcher.probes_of[event.kind % MAX_KINDS] >> number & 1 or (probe.opening and bout.number):
                continue
            line = code_of(probe, 0, event, bout.number)
            if line < 0:
                continue
            rivals = probe.reads[1] == Reads.RIVAL
            for place in range(0 if rivals else index, bout.count if rivals else index + 1):
                other = log.events[bout.marked[place]]
                alike = watcher.probes_of[other.kind % MAX_KINDS] >> number & 1
                if alike and (other.seat != event.seat) == rivals:
                    column = code_of(probe, 1, other, bout.number)
                    if column >= 0:
                        add(cells, probe.first_cell + line * probe.size[1] + column, result)  # type: ignore[arg-type]


@inline_rule
def sole_leader(bout: _Bout, seats: int) -> int:
    """Were the game to end now."""
    for seat in range(seats):
        bout.standing.points[seat] += bout.gains.points[seat]
        bout.pending.points[seat] += bout.standing.points[seat]
    leader = NOBODY
    for seat in range(seats):
        leader = seat if margin(bout.pending, seats, seat, False) > 0 else leader
    clear(bout.pending)
    return leader


@rule
def watch(
    watcher: Watcher, cells: Cells, course: Course, log: Log, outcome: Outcome, seats: int, cooperative: bool
) -> None:
    """A bout ends when a seat opens the next. A level score leaves the lead where it was."""
    bout, length, leader = scratch(_Bout), min(log.length, MAX_EVENTS), NOBODY
    cells.games += 1
    cells.overflow |= log.length > MAX_EVENTS
    bout.number = bout.count = course.lead_changes = 0
    clear(bout.opened)
    clear(bout.gains)
    clear(bout.standing)
    clear(bout.pending)
    for index in range(length + 1):
        event = log.events[min(index, MAX_EVENTS - 1)]
        if index < length and event.kind == PENDING:
            bout.pending.points[event.seat] = event.amount
            continue
        kind, seated = event.kind % MAX_KINDS, index < length and event.seat >= 0
        if seated and kind == watcher.bout_kind:
            bout.opened[event.seat] += 1
        if index == length or (seated and bout.opened[event.seat] > bout.number):
            mark_cells(watcher, cells, log, bout, outcome, seats, cooperative)
            ahead = bout.leader[min(bout.number, _MAX_BOUTS - 1)] = sole_leader(bout, seats)
            if ahead != NOBODY:
                course.lead_changes += leader != NOBODY and leader != ahead
                leader = ahead
            bout.number += 1
            bout.count = 0
            clear(bout.gains)
        if seated:
            bout.gains.points[event.seat] += event.amount * watcher.scores[kind]
            if watcher.probes_of[kind]:
                bout.marked[bout.count] = index
                bout.count += 1
    course.halfway = bout.leader[min((bout.number - 1) // 2, _MAX_BOUTS - 1)]
    log.length = 0
