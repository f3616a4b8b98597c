"""The layout v0 knows a card by its row. This maps it from one order of a deck's rows to another."""

import numpy as np

from biowild_env.constants import MAX_CARDS, PLACES, STANCES, Move
from biowild_env.content.deck import Card, Deck, deck_size
from biowild_env.observation import Observation
from game_core.game import Reordering
from game_core.jit import Array

_ROW = -1  # Among a card's features.


def _face(card: Card) -> object:
    return card.domain, card.stances


def reordering(deck: Deck, original: Deck) -> Reordering | None:
    """For 18 different cards. Their names do not matter."""
    rows = {_face(card): row for row, card in enumerate(deck)}
    if not (
        len(rows) == deck_size(deck) == deck_size(original) == PLACES
        and rows.keys() == set(map(_face, original))
    ):
        return None
    order = np.array([rows[_face(card)] for card in original])
    where = Observation.blocks(np.arange(Observation.size()))
    observed = np.concatenate([(at[order] if len(at) == PLACES else at).ravel() for at in where.values()])
    numbering = np.array([where["next_card"][_ROW], *where["cards"][:, _ROW]], int)
    shown = (np.array([0, *order.argsort() + 1]) / MAX_CARDS).astype(np.float32)

    def renumber(observations: Array) -> None:
        observations[:, numbering] = shown[np.rint(observations[:, numbering] * MAX_CARDS).astype(int)]

    actions = np.arange(Move.END)
    actions[: Move.KEEP_STANCE] = (STANCES * order[:, None] + np.arange(STANCES)).ravel()
    for move in (Move.USE, Move.PAY, Move.DESTROY):
        actions[move : move + PLACES] = move + order
    return Reordering(observed.astype(int), renumber, actions)
