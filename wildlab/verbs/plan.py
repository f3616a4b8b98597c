"""What a training run is to do, checked before torch is imported."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from os import PathLike
from typing import Any

from game_core.batch.turns import Agent
from game_core.chance import MAX_SEED
from game_core.content.files import as_path
from game_core.errors import Faults, InputError, quoted, whole_number
from game_core.game import Game, Setup, as_setup, game_of
from game_core.players import AUTOMA, automa_of
from game_core.threads import thread_count
from wildlab.agents.lineup import Entrant, Lineup, entrants, line_up
from wildlab.agents.plugins import UserAgent
from wildlab.agents.policy import Policy
from wildlab.agents.training.config import PPOConfig

SELF = "self"
DEFAULT_MINUTES = 5.0
MAX_MINUTES = 10**6
MAX_STEPS = 10**15
MAX_VARY = 99
MAX_GAMES = 10**9
_MOST_VALUES = 2**28  # Observed in one batch: a gigabyte.


@dataclass(frozen=True)
class TrainingPlan:
    setup: Setup  # With any Automa opponent in its seat.
    unseated: Setup
    opponent: Entrant | None  # None in self-play.
    start: Policy | None
    minutes: float | None
    steps: int | None
    seed: int
    vary: int
    config: PPOConfig
    games: int
    device: str
    threads: int
    notes: tuple[str, ...]

    def progress(self, steps: int, seconds: float) -> float:
        return steps / self.steps if self.steps else seconds / (60 * (self.minutes or DEFAULT_MINUTES))

    def description(self) -> dict[str, Any]:
        """Together with the content, this tells one run from another."""
        opponent = self.opponent.agent if self.opponent else None
        return {
            "minutes": self.minutes,
            "steps": self.steps,
            "opponent": self.opponent.name if self.opponent else SELF,
            "opponent_digest": opponent.digest if isinstance(opponent, Policy | UserAgent) else None,
            "start_digest": self.start.digest if self.start else None,
            "seed": self.seed,
            "vary": self.vary,
            "games": self.games,
            "recipe": self.config.model_dump(by_alias=True),
        }


def against(setup: Setup, player: Entrant, rival: Entrant) -> tuple[Setup, Lineup]:
    """`player` is player 0, and `rival` has each other seat that no Automa has. Partners are all `player`."""
    automas = list(setup.automas[1:]) or [None] * (setup.seats - 1)
    other = player if setup.game.cooperative else rival
    rest = [Entrant(AUTOMA + name, AUTOMA + name) if name else other for name in automas]
    return line_up(setup, [player, *rest])


def plan_training(
    game: str | Game | Setup,
    options: dict[str, Any],
    *,
    opponent: str | Agent,
    start: str | Policy | None,
    minutes: float | None,
    steps: int | None,
    seed: int,
    vary: int,
    config: Mapping[str, Any] | None,
    games: int,
    device: str,
    threads: int | None,
) -> TrainingPlan:
    faults, workers, rival, first = Faults(), 1, None, None
    if missing := [name for name in ("torch", "tensorboard") if not _installed(name)]:
        faults.add(
            f"training needs {' and '.join(missing)}. In Wildlab's folder, and with the pip of its "
            'environment (.venv/bin/pip after run.py), run: pip install -c constraints.txt ".[rl]"'
        )
    with faults:
        minutes, steps = _budget(minutes, steps)
    with faults:
        seed = whole_number("seed", seed, 0, MAX_SEED)
    with faults:
        vary = whole_number("vary", vary, 0, MAX_VARY)
    with faults:
        games = whole_number("games", games, 1, MAX_GAMES)
    with faults:
        workers = thread_count(threads)
    kind = game_of(game)
    with faults:
        if not (isinstance(opponent, str) and opponent.strip().casefold() == SELF):
            (rival,) = entrants(kind, [opponent], workers)
    with faults:
        first = None if start is None else _first_policy(kind, start)
    with faults:
        chosen = _config(kind, config, first)
    with faults:
        unseated = as_setup(game, options)
    faults.raise_any()

    setup, notes = unseated, list(unseated.notes)
    if rival and (kind.cooperative or setup.seats == 1):
        raise InputError(f"there is no seat for an opponent in {kind.title}: the learner has them all")
    if rival:
        setup, lineup = against(unseated, Entrant("random", "random"), rival)
        notes += lineup.notes
    if not (rival and automa_of(rival.agent)):
        unseated.require_learner()
    if rival and chosen.sparring:
        raise InputError(f"sparring is for self-play, and the opponent is {rival.name}")
    if first:
        first.check(setup)
    if vary and not setup.numbers():
        raise InputError(f"{kind.title} has no numbers to vary")
    return TrainingPlan(
        setup,
        unseated,
        rival,
        first,
        minutes,
        steps,
        seed,
        vary,
        chosen,
        games,
        device,
        workers,
        tuple(notes),
    )


def _installed(name: str) -> bool:
    try:
        return find_spec(name) is not None
    except ValueError:  # It was blocked, in sys.modules.
        return False


def _budget(minutes: Any, steps: Any) -> tuple[float | None, int | None]:
    if steps is not None and minutes is not None:
        raise InputError("give minutes or steps, not both")
    if steps is not None:
        return None, whole_number("steps", steps, 1, MAX_STEPS)
    try:
        length = (
            DEFAULT_MINUTES if minutes is None else math.nan if isinstance(minutes, bool) else float(minutes)
        )
    except (TypeError, ValueError):
        length = math.nan
    if not 0 < length <= MAX_MINUTES:
        raise InputError(f"minutes must be a number above 0, up to {MAX_MINUTES:,}, not {quoted(minutes)}")
    return length, None


def _first_policy(game: Game, start: str | Policy) -> Policy:
    named = str(start).strip().casefold()
    if isinstance(start, str | PathLike) and named != "ppo" and not named.startswith("policy:"):
        if not as_path("start", start).exists():
            raise InputError(f"training can start from ppo or policy:DIR, not from {quoted(start)}")
        return Policy.load(start)
    ((name, agent),) = entrants(game, [start])
    if not isinstance(agent, Policy):
        raise InputError(f"training can start from ppo or policy:DIR, not from {quoted(name)}")
    return agent


def _config(game: Game, given: Mapping[str, Any] | None, start: Policy | None) -> PPOConfig:
    if not isinstance(given or {}, Mapping):
        raise InputError(f"config must map names to values, not {quoted(given)}")
    config = PPOConfig.read(None, given or {}, [])
    if start:
        shape = dict(zip(("layers", "width"), start.network.biases.shape, strict=True))
        for name in config.model_fields_set & shape.keys():
            if getattr(config, name) != shape[name]:
                raise InputError(f"{name} must stay {shape[name]}, as it is in {start.name}")
        config = config.model_copy(update=shape)
    if config.batch > (most := _MOST_VALUES // game.observation.size()):
        raise InputError(f"batch can be at most {most:,} in {game.title}, where that takes a gigabyte")
    return config
