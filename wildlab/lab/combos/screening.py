"""Which items go well together, read from games in which every seat kept to a random plan.

A play is an item with an option. The margin is first explained by each play and its turn. What is left is
then averaged over each pair and each triple of plays, in their order.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import sparse

from game_core.jit import Array
from wildlab.lab.combos.games import Games

# The standard errors that are taken off an effect. There are many more triples to be lucky among.
_DOUBT = {2: 2.5, 3: 4.0}
_STRONG = 0.4  # In standard deviations of the margin.
_EXTENDED = 4  # The pairs for which a third play is sought, since a triple shows in its pairs too.
_RIDGE, _DECIMALS = 1.0, 6


class Lead(NamedTuple):
    """Plays that did better together than apart."""

    promise: float  # In points of margin: how much better, at least.
    items: tuple[int, ...]
    options: tuple[int, ...]


def _residuals(plays: Array, margins: Array, kinds: int) -> Array:
    """By game: seat 0's margin, less what each play is worth in its turn."""
    games, seats, turns = plays.shape
    signs = np.broadcast_to(np.where(np.arange(seats) == 0, 1.0, -1.0)[:, None], plays.shape)
    cells = np.repeat(np.arange(games), seats * turns), (plays * turns + np.arange(turns)).ravel()
    design = sparse.csr_array((signs.ravel(), cells), shape=(games, kinds * turns))
    worth = np.linalg.solve(
        (design.T @ design).toarray() + _RIDGE * np.eye(kinds * turns), design.T @ margins
    )
    return np.asarray(margins - design @ worth).round(_DECIMALS)


def _patterns(turns: int, size: int) -> Iterator[list[tuple[int, ...]]]:
    """Sets of turns: any; in a row; in a row and late; in a row and early; and ending late."""
    every = list(combinations(range(turns), size))
    in_a_row = [own for own in every if own[-1] - own[0] == size - 1]
    yield from (every, in_a_row, in_a_row[len(in_a_row) // 2 :], in_a_row[: len(in_a_row) // 2])
    yield [own for own in every if own[-1] >= turns - 2]
    if size == 3:
        yield [own for own in every if own[2] - own[1] == 1]


def _means(lines: Array, gains: Array, kinds: int, pattern: list[tuple[int, ...]]) -> tuple[Array, Array]:
    """By each play in turn: the mean gain, and the number of lines."""
    shape = (kinds,) * len(pattern[0])
    cells = np.concatenate([np.ravel_multi_index(tuple(lines[:, own].T), shape) for own in pattern])
    counts = np.bincount(cells, minlength=kinds ** len(shape))
    sums = np.bincount(cells, np.tile(gains, len(pattern)), kinds ** len(shape))
    return (sums / np.maximum(counts, 1)).reshape(shape), counts.reshape(shape)


def _extended(pair: Lead, lines: Array, gains: Array, options: int) -> list[Lead]:
    """With the play that does most for the pair, if any does, from the lines that have the pair."""
    first, second = (
        (lines == item * options + own).argmax(axis=1) for item, own in zip(*pair[1:], strict=True)
    )
    ordered, turns = first < second, np.arange(lines.shape[1])
    if ordered.sum() < 2:
        return []
    # Each play is before, between or after the pair.
    cells = (3 * lines + (turns > first[:, None]) + (turns > second[:, None]))[ordered].ravel()
    counts = np.bincount(cells)
    sums = np.bincount(cells, np.repeat(gains[ordered] - gains[ordered].mean(), len(turns)))
    promise = (sums - _DOUBT[3] * gains[ordered].std() * np.sqrt(counts)) / np.maximum(counts, 1)
    promise[np.isin(np.arange(len(promise)) // (3 * options), pair.items)] = 0
    play, place = divmod(int(promise.argmax()), 3)
    items, chosen = (
        (*own[:place], new, *own[place:]) for own, new in zip(pair[1:], divmod(play, options), strict=True)
    )
    return [Lead(float(promise.max()), items, chosen)] * bool(promise.max() > 0)


def leads(games: Games, items: int, options: int, turns: int, most: dict[int, int]) -> list[Lead]:
    """The most promising sets of items, `most` of each size. It takes two seats."""
    plans, kinds = games.plans.reshape(len(games.results), 2), items * options
    plays = plans["item"][..., :turns].astype(np.int64) * options + plans["option"][..., :turns]
    residuals = _residuals(plays, games.results["margin"].astype(float), kinds)
    lines, gains = plays.reshape(-1, turns), np.stack([residuals, -residuals], axis=1).ravel()
    pairs, found = _means(lines, gains, kinds, next(_patterns(turns, 2)))[0], list[Lead]()
    for size in (size for size in most if size <= turns):
        promise = np.full((kinds,) * size, -np.inf)
        for lead in found[:_EXTENDED]:
            own = np.array(lead.items) * options + lead.options
            together = (lines[..., None] == own).any(axis=1).all(axis=1)
            found += _extended(lead, lines[together], gains[together], options)
            if lead.promise > _STRONG * residuals.std():  # Any third play would seem to go well with it.
                lines, gains = lines[~together], gains[~together]
        for pattern in filter(None, _patterns(turns, size)):
            means, counts = _means(lines, gains, kinds, pattern)
            if size == 3:
                means -= pairs[:, :, None] + pairs[:, None, :] + pairs[None, :, :]
            with np.errstate(divide="ignore", invalid="ignore"):
                promise = np.fmax(promise, means - _DOUBT[size] * residuals.std() / np.sqrt(counts))
        best: dict[frozenset[int], Lead] = {}
        hopeful = np.flatnonzero(promise.ravel() > 0)
        for cell in hopeful[np.argsort(-promise.ravel()[hopeful], kind="stable")].tolist():
            taken, chosen = zip(
                *(divmod(int(play), options) for play in np.unravel_index(cell, promise.shape)), strict=True
            )
            if len(set(taken)) == size:
                best.setdefault(frozenset(taken), Lead(float(promise.flat[cell]), taken, chosen))
            if len(best) == most[size]:
                break
        known = {frozenset(lead.items) for lead in found}
        found += (lead for own_set, lead in best.items() if own_set not in known)
    return found
