"""Whole-number sums from which every rate and interval follows, in memory that does not grow with the games.

A measure is something whose results are averaged: a player in a seat, a player, a seat, an item's holder.
Games on one deal form a cluster, and the sums of squares are taken over clusters. That is what lets an
interval allow for paired games, and for an item that is held several times in a game.
"""

from enum import IntEnum

import numpy as np

from game_core.contract import Outcome, margin
from game_core.events import MAX_ITEMS, MAX_SEATS, Log
from game_core.jit import Array, Ints, Record, Table, clear, field, inline_rule, rule, scratch

WHOLE = 27720  # A whole win. Every share among up to 12 winners is a whole number of these.
MAX_POINTS = 2 * 10**9  # Of a cluster, so that its square fits in `CARRY`.
CARRY = 2**62  # A sum of squares is kept below this, and counts how often it got there.
_USUAL_POINTS = 2**14  # The squares of such points and margins, over 2**31 games, need no carry.


class Measure(IntEnum):
    """Where each group of measures starts."""

    SHARED_WIN = 0
    PLAYER = 1
    SEAT = PLAYER + MAX_SEATS
    PLAYER_IN_SEAT = SEAT + MAX_SEATS  # + player × MAX_SEATS + seat
    ITEM = PLAYER_IN_SEAT + MAX_SEATS * MAX_SEATS
    END = ITEM + MAX_ITEMS


class Result(Record):
    count: int = field(np.int64)
    share: int = field(np.int64)
    margin: int = field(np.int64)
    points: int = field(np.int64)


class Moments(Record):
    clusters: int = field(np.int64)
    games: int = field(np.int64)
    # The sums of each quantity, of its square, and of its product with the count, over clusters.
    count: int = field(np.int64)
    count_squared: int = field(np.int64)
    share: int = field(np.int64)
    share_squared: int = field(np.int64)
    share_by_count: int = field(np.int64)
    margin: int = field(np.int64)
    margin_squared: int = field(np.int64)
    margin_by_count: int = field(np.int64)
    points: int = field(np.int64)
    points_squared: int = field(np.int64)
    points_by_count: int = field(np.int64)


MOMENTS = Moments.dtype.names or ()


class Carries(Record):
    margin_squared: int = field(np.int32)
    points_squared: int = field(np.int32)


class LoneSums(Record):
    """Sums over games that are clusters by themselves, laid out to be added as two vectors."""

    # The count, share, margin and points; then 0, and the squares of the last three.
    of: Ints = field(np.int64, 8)


class BySeat(Record):
    seat: Table[LoneSums] = field(LoneSums, MAX_SEATS)


class Tally(Record):
    games: int = field(np.int64)
    sums: Table[Moments] = field(Moments, Measure.END)
    carries: Table[Carries] = field(Carries, Measure.END)
    # The cluster in progress, and the measures that it has touched.
    cluster: Table[Result] = field(Result, Measure.END)
    last_game: Ints = field(np.int64, Measure.END)
    touched: Ints = field(np.int16, Measure.END)
    touched_count: int = field(np.int64)
    largest: int = field(np.int64)  # Of the clusters' points and margins, without its sign.
    # For `add_lone_game`.
    lone: Table[LoneSums] = field(LoneSums, Measure.END)
    lone_games: int = field(np.int64)
    lone_shared: int = field(np.int64)
    looks: int = field(np.int64)
    last_look: Ints = field(np.int64, MAX_ITEMS)


class Results(Record):
    seat: Table[Result] = field(Result, MAX_SEATS)


@inline_rule
def add(tally: Tally, measure: int, result: Result) -> None:
    cluster = tally.cluster[measure]
    if cluster.count == 0:
        tally.touched[tally.touched_count] = measure
        tally.touched_count += 1
    tally.sums[measure].games += tally.last_game[measure] != tally.games
    tally.last_game[measure] = tally.games
    cluster.count += result.count
    cluster.share += result.share
    cluster.margin += result.margin
    cluster.points += result.points


@inline_rule
def result_of(result: Result, outcome: Outcome, seats: int, seat: int, cooperative: bool) -> None:
    result.count = 1
    result.share = int(outcome.share[seat] * WHOLE + 0.5)
    result.margin = margin(outcome, seats, seat, cooperative)
    result.points = outcome.points[seat]


@inline_rule
def is_shared(outcome: Outcome, seats: int) -> bool:
    """Whether the best share is a part of a win that no seat has to itself. In poker one seat usually has."""
    best = takers = 0
    for seat in range(seats):
        share = int(outcome.share[seat] * WHOLE + 0.5)
        takers = 1 if share > best else takers + (share == best)
        best = max(best, share)
    return (best > 0) & (best < WHOLE) & ((takers > 1) | (seats == 1))


@rule
def add_game(tally: Tally, outcome: Outcome, log: Log, seats: int, rotation: int, cooperative: bool) -> None:
    tally.games += 1
    results, shared = scratch(Results).seat, scratch(Result)
    clear(shared)
    shared.count, shared.share = 1, WHOLE * is_shared(outcome, seats)
    for seat in range(seats):
        player = seat - rotation + seats * (seat < rotation)
        result = results[seat]
        result_of(result, outcome, seats, seat, cooperative)
        add(tally, Measure.PLAYER + player, result)
        add(tally, Measure.SEAT + seat, result)
        add(tally, Measure.PLAYER_IN_SEAT + player * MAX_SEATS + seat, result)
    add(tally, Measure.SHARED_WIN, shared)
    for index in range(log.holdings):
        add(tally, Measure.ITEM + log.held[index], results[log.holder[index]])
    log.holdings = 0


@rule
def end_cluster(tally: Tally) -> None:
    for index in range(tally.touched_count):
        sums, cluster = tally.sums[tally.touched[index]], tally.cluster[tally.touched[index]]
        count, share, lead, points = cluster.count, cluster.share, cluster.margin, cluster.points
        tally.largest = max(tally.largest, abs(lead), abs(points))
        if tally.largest > MAX_POINTS:  # The games will be refused.
            lead = points = 0
        sums.clusters += 1
        sums.count += count
        sums.count_squared += count * count
        sums.share += share
        sums.share_squared += share * share
        sums.share_by_count += share * count
        sums.margin += lead
        sums.margin_squared += lead * lead
        sums.margin_by_count += lead * count
        sums.points += points
        sums.points_squared += points * points
        sums.points_by_count += points * count
        if sums.margin_squared >= CARRY:
            sums.margin_squared -= CARRY
            tally.carries[tally.touched[index]].margin_squared += 1
        if sums.points_squared >= CARRY:
            sums.points_squared -= CARRY
            tally.carries[tally.touched[index]].points_squared += 1
        clear(cluster)
    tally.touched_count = 0


@inline_rule
def add_lone(sums: LoneSums, more: LoneSums) -> None:
    for index in range(len(sums.of)):
        sums.of[index] += more.of[index]


@inline_rule
def add_lone_game(
    tally: Tally, outcome: Outcome, log: Log, seats: int, rotation: int, cooperative: bool
) -> bool:
    """The quick way, for a game that is a cluster by itself. `settle_lone_games` must follow the last.

    It counts nothing and returns False if the game has vast points, or an item with several holders.
    """
    lone, result, partial, usual = scratch(BySeat).seat, scratch(Result), False, True
    for seat in range(seats):
        result_of(result, outcome, seats, seat, cooperative)
        own = lone[seat].of
        own[0], own[1], own[2], own[3] = 1, result.share, result.margin, result.points
        own[4], own[5], own[6], own[7] = 0, result.share**2, result.margin**2, result.points**2
        partial |= (result.share > 0) & (result.share < WHOLE)
        usual &= abs(result.points) < _USUAL_POINTS
    look = tally.looks = tally.looks + 1
    for index in range(log.holdings):
        usual &= tally.last_look[log.held[index]] != look
        tally.last_look[log.held[index]] = look
    if not usual:
        return False
    tally.lone_games += 1
    if partial:
        tally.lone_shared += is_shared(outcome, seats)
    for seat in range(seats):
        player = seat - rotation + seats * (seat < rotation)
        add_lone(tally.lone[Measure.PLAYER_IN_SEAT + player * MAX_SEATS + seat], lone[seat])
    for index in range(log.holdings):
        add_lone(tally.lone[Measure.ITEM + log.held[index]], lone[log.holder[index]])
    log.holdings = 0
    return True


@rule
def widen(sums: Moments, lone: LoneSums) -> None:
    """Each of these clusters has a count of 1."""
    count, share, lead, points = lone.of[0], lone.of[1], lone.of[2], lone.of[3]
    sums.clusters += count
    sums.games += count
    sums.count += count
    sums.count_squared += count
    sums.share += share
    sums.share_squared += lone.of[5]
    sums.share_by_count += share
    sums.margin += lead
    sums.margin_squared += lone.of[6]
    sums.margin_by_count += lead
    sums.points += points
    sums.points_squared += lone.of[7]
    sums.points_by_count += points


@rule
def settle_lone_games(tally: Tally) -> None:
    """Move their sums to where the others' are. A player's and a seat's follow from a player's in a seat."""
    if not tally.lone_games:
        return
    shared = tally.lone[Measure.SHARED_WIN].of
    shared[0], shared[1], shared[5] = (
        tally.lone_games,
        WHOLE * tally.lone_shared,
        WHOLE**2 * tally.lone_shared,
    )
    for measure in range(Measure.END):
        lone, place = tally.lone[measure], measure - Measure.PLAYER_IN_SEAT
        if lone.of[0]:
            widen(tally.sums[measure], lone)
            if 0 <= place < MAX_SEATS * MAX_SEATS:
                widen(tally.sums[Measure.PLAYER + place // MAX_SEATS], lone)
                widen(tally.sums[Measure.SEAT + place % MAX_SEATS], lone)
            clear(lone)
    tally.games += tally.lone_games
    tally.lone_games = tally.lone_shared = 0


def whole_sums(tallies: Array, measures: int) -> Array:
    """By tally, measure and moment. They are Python's own integers if adding the tallies could overflow."""
    sums = np.ascontiguousarray(tallies["sums"][:, :measures]).view(np.int64)
    sums, carries = sums.reshape(len(tallies), measures, len(MOMENTS)), tallies["carries"][:, :measures]
    names = Carries.dtype.names or ()
    if any(carries[name].any() for name in names) or sums.max(initial=0) > CARRY // len(tallies):
        sums = sums.astype(object)
        for name in names:
            sums[..., MOMENTS.index(name)] += carries[name].astype(object) * CARRY
    return sums
