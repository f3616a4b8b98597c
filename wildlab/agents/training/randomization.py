"""Content with its numbers moved, for training. A batch plays many variants at once, and they turn over."""

import numpy as np

from game_core.game import Setup

PLACES = 32  # A power of two, as `stepping.advance` needs.
_VARIED = 24  # The other places keep the content as it is.


class Randomization:
    """What the places hold at an iteration depends on the seed and that iteration alone."""

    def __init__(self, setup: Setup, spread: int, seed: int) -> None:
        self._setup, self._spread, self._seed = setup, spread, seed
        self.setups = [setup] * (PLACES if spread else 1)
        self.contents = np.concatenate([each.content for each in self.setups]) if spread else setup.content
        self._numbers = [-1] * _VARIED

    def turn_to(self, iteration: int) -> None:
        """One variant is new at each iteration. In each, anything from a few numbers to all have moved."""
        for number in range(iteration, iteration + _VARIED) if self._spread else ():
            place = number % _VARIED
            if self._numbers[place] != number:
                random = np.random.default_rng([self._seed, 2**31, number])
                varied = self._setup.varied(int(random.integers(2**63)), self._spread, random.random())
                self.setups[place], self._numbers[place] = varied, number
                self.contents[place] = varied.content[0]
