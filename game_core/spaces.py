"""What the three environment adapters have in common."""

import copy
import operator
import warnings
from collections.abc import Mapping
from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from game_core.batch.compiled import CompiledDriver
from game_core.batch.driver import Driver, Opponent, Opponents
from game_core.batch.opponents import is_pool, weighted
from game_core.batch.turns import as_agent, notes_on
from game_core.errors import InputError, encodable, one_of, whole_number
from game_core.game import Game, Setup
from game_core.jit import Array
from game_core.layouts import NATIVE
from game_core.players import agent_names
from game_core.pool import pooled
from game_core.registry import load_agent
from game_core.render.picture import Picture
from game_core.specs import Spec, unpacked

RENDER_MODES = ["ansi", "human", "rgb_array"]
RENDER_FPS = 2


def setup_for(game: str | Game | Setup | Mapping[str, Any], decks: object, options: dict[str, Any]) -> Setup:
    if options.pop("frameskip", 1) != 1:  # TorchRL passes it to every environment.
        raise InputError("frameskip must be 1: an action cannot be repeated")
    return pooled(unpacked(game) if isinstance(game, Mapping) else game, decks, options)


def observation_space(game: Game, layout: str = NATIVE, with_mask: bool = False) -> Any:
    chosen = game.layout(layout)
    box = gymnasium.spaces.Box(*chosen.observation.bounds(), dtype=np.float32)
    mask = gymnasium.spaces.Box(0, 1, (len(chosen.actions),), np.int8)
    return gymnasium.spaces.Dict(observation=box, action_mask=mask) if with_mask else box


def action_space(game: Game, layout: str = NATIVE) -> Any:
    return gymnasium.spaces.Discrete(len(game.layout(layout).actions))


def checked_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def checked_render_mode(mode: str | None) -> str | None:
    return None if mode is None else one_of("render_mode", mode, RENDER_MODES)


def checked_opponent(setup: Setup, opponent: Opponents, threads: int | None) -> Opponents:
    if is_pool(opponent):
        return [(_checked(setup, member, threads), share) for member, share in weighted(opponent)]
    return _checked(setup, opponent, threads)


def _checked(setup: Setup, opponent: Any, threads: int | None) -> Opponent:
    if isinstance(opponent, str) and opponent not in agent_names(setup.game):
        opponent = load_agent(setup.game, opponent, threads)
    if not isinstance(opponent, str | None):
        opponent = as_agent(opponent)
    for note in notes_on(opponent, setup):
        warnings.warn(note, stacklevel=4)
    return opponent  # type: ignore[no-any-return]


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


class HasAnOpponent(OwnsItsGames):
    """The two forms of Gymnasium."""

    setup: Setup
    mask_in_observation = False
    _opponent: Opponents | None = None

    @property
    def opponent(self) -> Opponents | None:
        """As it was given. A new one takes over at once, in the games in progress too."""
        return self._opponent

    @opponent.setter
    def opponent(self, opponent: Opponents) -> None:
        if not hasattr(self, "_driver"):  # A subclass notes its opponent before it has games.
            self._opponent = opponent
            return
        if opponent is None:
            raise InputError("an opponent cannot be None. Make a new environment with opponent=None")
        self._driver.change_opponent(checked_opponent(self.setup, opponent, self._driver.threads))
        self._opponent = opponent
        self._opponent_changed()

    def _opponent_changed(self) -> None:
        """Drop what was made for the last one."""

    @property
    def spec(self) -> EnvSpec | None:
        return vars(self).get("spec")

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        vars(self)["spec"] = spec and Spec.of(spec)

    def _shown(self, observations: Array, masks: Array) -> Any:
        if self.mask_in_observation:
            return {"observation": observations, "action_mask": masks.copy()}
        return observations
