"""What the three environment adapters have in common."""

import copy
import operator
import warnings
from typing import Any, Self

import gymnasium
import numpy as np

from game_core.batch.compiled import CompiledDriver
from game_core.batch.driver import Driver, Opponent
from game_core.batch.turns import as_agent, notes_on
from game_core.errors import encodable, one_of, whole_number
from game_core.game import Game, Setup
from game_core.jit import Array
from game_core.players import agent_names
from game_core.registry import load_agent
from game_core.render.picture import Picture

RENDER_MODES = ["ansi", "human", "rgb_array"]
RENDER_FPS = 2


def observation_space(game: Game) -> gymnasium.spaces.Box:
    return gymnasium.spaces.Box(*game.observation.bounds(), dtype=np.float32)


def action_space(game: Game) -> Any:
    return gymnasium.spaces.Discrete(len(game.actions))


def checked_render_mode(mode: str | None) -> str | None:
    return None if mode is None else one_of("render_mode", mode, RENDER_MODES)


def checked_opponent(setup: Setup, opponent: Opponent, threads: int | None) -> Opponent:
    if isinstance(opponent, str) and opponent not in agent_names(setup.game):
        opponent = load_agent(setup.game, opponent, threads)
    if not isinstance(opponent, str | None):
        opponent = as_agent(opponent)
    for note in notes_on(opponent, setup):
        warnings.warn(note, stacklevel=3)
    return opponent


def checked_action(driver: CompiledDriver, action: Any) -> int:
    try:
        number = operator.index(action)
    except TypeError:
        raise ValueError(driver.outside(repr(action))) from None
    if not 0 <= number < driver.action_count:
        raise ValueError(driver.outside(number))
    return number


def show(mode: str | None, driver: Driver, game: int, seat: int) -> str | Array | None:
    """Return a game as a seat sees it, or print it, as the mode asks."""
    if mode == "rgb_array":
        return driver.draw(game, seat).pixels()
    text = driver.render(game, seat)
    if mode is None:
        gymnasium.logger.warn("render() shows nothing unless the environment is made with a render_mode")
    elif mode == "human":
        print(encodable(text), end="\n\n")
    return text if mode == "ansi" else None


class OwnsItsGames:
    _driver: Driver

    def draw(self, game: int = 0) -> Picture:
        """A game as the seat whose observation was last given sees it."""
        game = whole_number("game", game, 0, self._driver.size - 1)
        return self._driver.draw(game, int(self._driver.slots["viewer"][game]))

    def _repr_svg_(self) -> str | None:
        return self.draw().svg() if self._driver.started else None

    def __copy__(self) -> Self:
        """A shallow copy would go on playing the same games."""
        return copy.deepcopy(self)
