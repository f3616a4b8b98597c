"""What the rules report as they run, and the log that hears it.

A log counts events, or keeps them in order, or both; an absent log costs one comparison an event. It also
carries the script that `chance.draw` follows.
"""

import numpy as np

from game_core.jit import Ints, Record, Table, field, inline_rule, noinline_rule, present
from game_core.jit.hardware import unlikely

MAX_SEATS = 32
MAX_KINDS = 256
PENDING = 1 << 12  # As a kind: no event, but see `report_pending`.
MAX_ITEMS = 1024
MAX_EVENTS = 8192
MAX_SCRIPT = 1024

NOBODY = -1
NOTHING = -1
EVERYONE = -1

# A kind of event is a number below MAX_KINDS, with either of these flags added.
HAS_ITEM = MAX_KINDS  # The seat now counts as having had the item.
USES_ITEM = 2 * MAX_KINDS  # This is one use of the item.


class EventRecord(Record):
    kind: int = field(np.int16)
    seat: int = field(np.int16)
    item: int = field(np.int16)
    detail: int = field(np.int16)
    amount: int = field(np.int32)
    audience: int = field(np.int64)  # One bit for each seat that sees the event.


class Total(Record):
    events: int = field(np.int64)
    amount: int = field(np.int64)


class Log(Record):
    recording: bool = field(np.bool_)
    length: int = field(np.int64)  # May pass MAX_EVENTS; the events beyond it are lost.
    scripted: bool = field(np.bool_)
    script_length: int = field(np.int64)
    draws: int = field(np.int64)
    holdings: int = field(np.int64)
    holder: Ints = field(np.int16, MAX_EVENTS)
    held: Ints = field(np.int16, MAX_EVENTS)
    uses: Ints = field(np.int64, MAX_ITEMS)
    totals: Table[Total] = field(Total, MAX_SEATS + 1, MAX_KINDS)  # By seat + 1 (0 is nobody) and kind.
    events: Table[EventRecord] = field(EventRecord, MAX_EVENTS)
    script: Ints = field(np.int32, MAX_SCRIPT)
    outcomes: Ints = field(np.int32, MAX_SCRIPT)  # How many outcomes each draw had.


@noinline_rule
def keep(log: Log, kind: int, seat: int, item: int, amount: int, detail: int, audience: int) -> None:
    if log.length < MAX_EVENTS:
        event = log.events[log.length]
        event.kind = kind
        event.seat = seat
        event.item = item
        event.amount = amount
        event.detail = detail
        event.audience = audience
    log.length += 1


@inline_rule
def report(
    log: Log,
    kind: int,
    seat: int,
    item: int = NOTHING,
    amount: int = 0,
    detail: int = 0,
    audience: int = EVERYONE,
) -> None:
    """Say who did what with which item, and which seats saw it."""
    if not present(log):
        return
    total = log.totals[seat + 1, kind % MAX_KINDS]
    total.events += 1
    total.amount += amount
    if kind & USES_ITEM:
        log.uses[item] += 1
    if kind & HAS_ITEM and log.holdings < MAX_EVENTS:
        log.holder[log.holdings] = seat
        log.held[log.holdings] = item
        log.holdings += 1
    if unlikely(log.recording):
        keep(log, kind, seat, item, amount, detail, audience)


@inline_rule
def used(log: Log, item: int) -> None:
    """Count one use of an item, with no event to tell."""
    if present(log):
        log.uses[item] += 1


@inline_rule
def is_watched(log: Log) -> bool:
    """Whether it is the lab's, which records games and scripts none."""
    return present(log) and log.recording and not log.scripted


@inline_rule
def report_pending(log: Log, seat: int, points: int) -> None:
    """Tell a watched log, just before a bout opens, what the final count would add to a seat's points."""
    keep(log, PENDING, seat, NOTHING, points, 0, 0)
