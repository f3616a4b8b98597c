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


@rule
def add_game(tally: Tally, outcome: Outcome, log: Log, seats: int, rotation: int, cooperative: bool) -> None:
    tally.games += 1
    results, shared = scratch(Results).seat, scratch(Result)
    clear(shared)
    shared.count = 1
    for seat in range(seats):
        player = seat - rotation + seats * (seat < rotation)
        result = results[seat]
        result.count = 1
        result.share = int(outcome.share[seat] * WHOLE + 0.5)
        result.margin = margin(outcome, seats, seat, cooperative)
        result.points = outcome.points[seat]
        add(tally, Measure.PLAYER + player, result)
        add(tally, Measure.SEAT + seat, result)
        add(tally, Measure.PLAYER_IN_SEAT + player * MAX_SEATS + seat, result)
        shared.share |= WHOLE * ((result.share > 0) & (result.share < WHOLE))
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
