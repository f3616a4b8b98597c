"""The draw of an action from a network's logits, in compiled code."""

import math
from typing import Any

import numpy as np

from game_core.chance import mix
from game_core.contract import Choices
from game_core.jit import Array, inline_rule


@inline_rule
def offer_marked(choices: Choices, mask: Array) -> None:
    listed = 0
    for action in range(len(mask)):
        choices.action[listed] = action
        listed += mask[action] != 0
    choices.count = listed


@inline_rule
def exponentiate(choices: Choices) -> float:
    """Turn logits into scores in proportion to their probabilities. Returns the sum of those."""
    top, total = -np.inf, 0.0
    for k in range(choices.count):
        top = max(top, choices.score[k])
    for k in range(choices.count):
        choices.score[k] = math.exp(choices.score[k] - top)
        total += choices.score[k]
    return total


@inline_rule
def drawn_place(choices: Choices, total: float, seed: Any) -> int:
    """Rounding never picks an action that has no chance."""
    left, place = total * ((mix(seed) >> np.uint64(11)) / 2.0**53), 0
    for k in range(choices.count):
        place = k if (left >= 0) & (choices.score[k] > 0) else place
        left -= choices.score[k]
    return place


@inline_rule
def note_decision(
    choices: Choices, total: float, seed: Any, i: int, actions: Array, log_probabilities: Array, table: Array
) -> None:
    if total > 0:
        place = drawn_place(choices, total, seed)
        actions[i], log_probabilities[i] = choices.action[place], math.log(choices.score[place] / total)
    elif choices.count:  # The logits overflowed.
        log_probabilities[i] = np.nan
    for k in range(choices.count if len(table) else 0):
        table[i, choices.action[k]] = choices.score[k] / total
