"""The network before any learning, and carrying a learnt one over to an edited deck."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from biowild_env.constants import MAX_CARDS, ROUNDS, SEATS, STANCES
from biowild_env.expert.layout import FIGHTING_ROWS, LAYINGS, NETS, TEXT_ROWS, Laying, Net, OfCard, Shared
from game_core.expert.expertise import SHARED, Untrained
from game_core.jit import Array
from game_core.jit.vectors import WIDTH

_INPUT_SPREAD, _HEAD_SPREAD = 0.06, 0.25
_A_ROUND = 0.4  # In units: how far one round moves a game, as the scale of a logistic distribution.


def _by_card(rows: Array) -> Array:
    return rows[Shared.END :].reshape(-1, OfCard.END, *rows.shape[1:])


def _rates(size: int) -> Array:
    """Tables, in which few weights add up to an output, take larger steps than layers do."""
    rates = np.ones(size)
    cards = _by_card(rates)
    for net, rate in ((Net.NEXT_CARD, 1.5), (Net.NEXT_STANCE, 2.5)):
        rates[net : Shared.GAP : NETS] = cards[:, net : OfCard.FIGHTING : NETS] = rate
    for net in (Net.VALUE, Net.CLASH):
        cards[:, OfCard.POSITION + net : OfCard.NEXT : NETS] = 0.35
    rates[Shared.POSITION : Shared.VALUE_HEAD] = cards[:, OfCard.UNPLACED : OfCard.MATCHUP] = 2.5
    rates[Shared.VALUE_HEAD : Shared.SPREAD] = 0.4
    cards[:, OfCard.MATCHUP : OfCard.NAMING] = 2.5
    rates[Shared.READING : Shared.END] = cards[:, OfCard.NAMING :] = 10
    return rates


def untrained(setup: Any, random: np.random.Generator) -> Untrained:
    """Only the rows that are always in use start at random. The rest cost no room until they are met."""
    rows = np.zeros((Shared.END + len(setup.items) * OfCard.END, WIDTH), np.float32)
    cards = _by_card(rows)

    def scatter(part: Array, spread: float) -> None:
        part[...] = random.normal(0, spread, part.shape)

    for net in (Net.VALUE, Net.CLASH):
        rows[Shared.ROUND + net : Shared.HANDS_LEFT : NETS] = random.normal(0, _INPUT_SPREAD, WIDTH)
        scatter(cards[:, OfCard.IN_HAND + net : OfCard.FOUGHT_LAST : NETS], _INPUT_SPREAD / 2)
        scatter(cards[:, OfCard.FACE_UP + net : OfCard.COPIED : NETS], _INPUT_SPREAD)
    scatter(cards[:, OfCard.FIGHTING : OfCard.TURNED : FIGHTING_ROWS], 2 * _INPUT_SPREAD)
    scatter(rows[Shared.GAP : Shared.POSITION], 2 * _INPUT_SPREAD)
    for head in (Shared.VALUE_HEAD, Shared.CLASH_HEAD):
        rows[head : head + 2 * ROUNDS : 2] = random.normal(0, _HEAD_SPREAD, WIDTH)
    left = np.arange(WIDTH)
    rows[Shared.SPREAD : Shared.READING] = np.log(_A_ROUND * np.sqrt(np.maximum([left, left - 0.7], 0.3)))
    items = np.full(len(rows), SHARED)
    _by_card(items)[:] = np.arange(len(cards))[:, None]
    return Untrained(rows, _rates(len(rows)), items)


def carry(learnt: Array, rows: Array, kept: Mapping[int, int]) -> None:
    """A card has a block of rows, a lane in each belief and policy, and two cells in each table by text."""
    old, new = (np.array(list(numbers), int) for numbers in (kept.keys(), kept.values()))
    rows[: Shared.END] = learnt[: Shared.END]
    cards = _by_card(rows)
    cards[new] = _by_card(learnt)[old]

    def renumber(lanes: Array, each: int = 1) -> None:
        before = lanes.copy()
        lanes[..., : each * MAX_CARDS] = 0
        for part in range(each):
            lanes[..., each * new + part] = before[..., each * old + part]

    for net in (Net.NEXT_CARD, Net.NEXT_STANCE):
        renumber(rows[net : Shared.GAP : NETS])
        renumber(cards[:, net : OfCard.FIGHTING : NETS])
    for laying in Laying:
        renumber(rows[Shared.POSITION + laying : Shared.VALUE_HEAD : LAYINGS])
        renumber(cards[:, OfCard.UNPLACED + laying : OfCard.MATCHUP : LAYINGS])
    tables = cards[:, OfCard.MATCHUP : OfCard.NAMED].reshape(-1, STANCES * (1 + SEATS), TEXT_ROWS * WIDTH)
    renumber(tables, STANCES)
    cards[:, OfCard.MATCHUP : OfCard.NAMED] = tables.reshape(len(cards), -1, WIDTH)
