"""What any network that gives logits has in common: their check, and the draw of an action from them."""

from abc import ABC, abstractmethod

import numpy as np

from game_core.chance import scrambled
from game_core.errors import InputError
from game_core.jit import Array
from wildlab.agents.policy.network import Decisions


def uniform(seeds: Array) -> Array:
    """A number from 0 to 1 for each seed."""
    return (scrambled(np.asarray(seeds, np.uint64)) >> np.uint64(11)) / 2.0**53


def softmax(who: str, logits: Array, masks: Array) -> Array:
    """Over the legal actions."""
    legal = np.where(masks, logits.astype(np.float64), -np.inf)
    top = legal.max(axis=1, keepdims=True)
    if not np.isfinite(top).all():
        kind = "NaN" if np.isnan(top).any() else "infinity"
        raise InputError(
            f"{who} gave {kind} among its logits, in {(~np.isfinite(top)).sum()} of {len(top)} rows"
        )
    shares: Array = np.exp(legal - top)
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def drawn(shares: Array, seeds: Array) -> Array:
    """An action for each row, by its probabilities."""
    sums = shares.cumsum(axis=1)
    actions: Array = (sums > uniform(seeds)[:, None] * sums[:, -1:]).argmax(axis=1)
    return actions


class LogitNetwork(ABC):
    """It plays as `Network` does."""

    title: str  # For errors.
    sizes: tuple[int, int]  # The observed values, and the actions.

    @abstractmethod
    def outputs(self, observations: Array, masks: Array, threads: int = 1) -> tuple[Array, Array]:
        """The logits and the values."""

    @abstractmethod
    def arrays(self) -> dict[str, Array]: ...

    def fits(self, inputs: int, actions: int) -> bool:
        return self.sizes == (inputs, actions)

    def decide(self, observations: Array, masks: Array, seeds: Array, threads: int = 1) -> Decisions:
        logits, values = self.outputs(observations, masks, threads)
        shares = softmax(self.title, logits, masks)
        actions = drawn(shares, seeds)
        return Decisions(actions, np.log(shares[np.arange(len(shares)), actions]).astype(np.float32), values)

    def probabilities(self, observations: Array, masks: Array, threads: int = 1) -> Array:
        return softmax(self.title, self.outputs(observations, masks, threads)[0], masks)
