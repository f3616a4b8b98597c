"""What a training run is to do, checked before torch is imported."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from os import PathLike
from typing import Any

from game_core.batch.driver import Opponents
from game_core.batch.opponents import is_pool, weighted
from game_core.chance import MAX_SEED
from game_core.content.files import as_path
from game_core.errors import Faults, InputError, quoted, whole_number
from game_core.game import Game, Setup, game_of
from game_core.generation import as_ranges
from game_core.layouts import NATIVE
from game_core.players import AUTOMA, automa_of
from game_core.pool import Pool, default_layout, held_out_decks, pooled
from game_core.threads import thread_count
from wildlab.agents.lineup import Entrant, Lineup, entrants, line_up
from wildlab.agents.plugins import UserAgent
from wildlab.agents.policy import Policy
from wildlab.agents.policy.network import Network
from wildlab.agents.training.config import ADAM_RATE, OWN_NETWORK_RATE, PPOConfig
from wildlab.agents.training.config import SELF as SELF

DEFAULT_MINUTES = 5.0
MAX_MINUTES = 10**6
MAX_STEPS = 10**15
MAX_VARY = 99
MAX_SNAPSHOTS = 20
MAX_GAMES = 10**9
_MOST_VALUES = 2**28  # Observed in one batch: a gigabyte.


@dataclass(frozen=True)
class TrainingPlan:
    setup: Setup  # With any Automa opponent in its seat.
    unseated: Setup
    opponent: Entrant | None  # None in self-play. Of a pool, the first that is not the learner.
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
    layout: str = NATIVE
    network: Any = None  # The user's own, or what makes it.
    pool: tuple[tuple[Entrant, float], ...] = ()  # If there are several opponents, each with its share.
    snapshots: int = 0
    extend: bool = False

    @property
    def rivals(self) -> list[Entrant]:
        """The opponents but the learner itself."""
        given = [rival for rival, _ in self.pool] or ([self.opponent] if self.opponent else [])
        return list({rival.name: rival for rival in given if rival.agent != SELF}.values())

    @property
    def opponents(self) -> Opponents | None:
        return [(rival.agent, share) for rival, share in self.pool] or (self.opponent and self.opponent.agent)

    def progress(self, steps: int, seconds: float) -> float:
        return steps / self.steps if self.steps else seconds / (60 * (self.minutes or DEFAULT_MINUTES))

    def description(self) -> dict[str, Any]:
        """Together with the content, this tells one run from another."""
        agents = (rival.agent for rival in self.rivals)
        digests = [agent.digest or "" for agent in agents if isinstance(agent, Policy | UserAgent)]
        pool = ", ".join(f"{rival.name}@{share:.6g}" for rival, share in self.pool)
        further = {
            "layout": self.layout != NATIVE and self.layout,
            "decks": isinstance(self.setup, Pool) and as_ranges(self.setup.decks),
        }
        return {name: value for name, value in further.items() if value} | {
            "minutes": self.minutes,
            "steps": self.steps,
            "opponent": pool or (self.opponent.name if self.opponent else SELF),
            "opponent_digest": "".join(digests) or None,
            "start_digest": self.start.digest if self.start else None,
            "seed": self.seed,
            "vary": self.vary,
            "games": self.games,
            "recipe": self.config.recipe(),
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
    opponent: Opponents,
    start: str | Policy | None,
    minutes: float | None,
    steps: int | None,
    seed: int,
    vary: int,
    config: Mapping[str, Any] | None,
    games: int,
    device: str,
    threads: int | None,
    layout: str | None = None,
    decks: object = None,
    network: Any = None,
    snapshots: int = 0,
    extend: bool = False,
) -> TrainingPlan:
    faults, workers, first = Faults(), 1, None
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
        snapshots = whole_number("snapshots", snapshots, 0, MAX_SNAPSHOTS)
    with faults:
        pool = _pool(kind, opponent, workers)
    with faults:
        first = None if start is None else _first_policy(kind, start)
    with faults:
        layout = _layout(kind, layout, first, decks)
        chosen = _config(kind, config, first, layout, network)
    with faults:
        unseated = pooled(game, decks, options)
    faults.raise_any()

    setup, notes = unseated, list(unseated.notes)
    rivals = [member for member, _ in pool if member.agent != SELF]
    rival = next(iter(rivals), None)
    if len(pool) > 1 and (automa := next((name for name, agent in rivals if automa_of(agent)), None)):
        raise InputError(f"{automa} changes the game's set-up, so it cannot be in a pool of opponents")
    if decks is not None and layout != default_layout(kind, decks):
        notes.append(f"This trains in the layout {layout}, which does not show the cards' abilities.")
    if held_out := held_out_decks(unseated):
        notes.append(
            f"This trains on the test set (deck {as_ranges(held_out)}), so the benchmark will flatter the "
            "result. Train on decks from 1000 up."
        )
    if rival and (kind.cooperative or setup.seats == 1):
        raise InputError(f"there is no seat for an opponent in {kind.title}: the learner has them all")
    for each in rivals:
        setup, lineup = against(unseated, Entrant("random", "random"), each)
        notes += lineup.notes
    if not (rival and automa_of(rival.agent)):
        unseated.require_learner()
    if rival and chosen.sparring:
        raise InputError(f"sparring is for self-play, and the opponent is {rival.name}")
    if first:
        first.check(setup)
    if vary and decks is not None:
        raise InputError("give decks or vary, not both")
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
        tuple(dict.fromkeys(notes)),
        str(layout),
        network,
        tuple(pool) if rival and len(pool) > 1 else (),
        snapshots,
        bool(extend),
    )


def _pool(game: Game, opponent: Any, threads: int) -> list[tuple[Entrant, float]]:
    """In a list, a name may end in its weight, as in heuristic@3."""
    if is_pool(opponent) and not isinstance(opponent, Mapping):
        found = [
            isinstance(own, str) and re.fullmatch(r"(.+)@\s*(-?[0-9]*\.?[0-9]+)\s*", own) for own in opponent
        ]
        opponent = [(hit[1], float(hit[2])) if hit else own for hit, own in zip(found, opponent, strict=True)]
    members, shares = zip(*weighted(opponent), strict=True)
    itself = [isinstance(own, str) and own.strip().casefold() == SELF for own in members]
    others = iter(
        entrants(game, [own for own, same in zip(members, itself, strict=True) if not same], threads)
    )
    named = [Entrant(SELF, SELF) if same else next(others) for same in itself]
    names = [name for name, _ in named]
    for index, (name, agent) in enumerate(named):
        if any(other == name and theirs is not agent for other, theirs in named):
            names[index] = f"{name} {index + 1}"
    return [(Entrant(name, own.agent), share) for name, own, share in zip(names, named, shares, strict=True)]


def _layout(game: Game, given: str | None, start: Policy | None, decks: object) -> str:
    usual = start.layout if start else default_layout(game, decks)
    layout = game.layout(usual if given is None else given).name
    if start and start.layout != layout:
        raise InputError(f"{start.name} was made for the layout {start.layout}, and this run is in {layout}")
    return layout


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


def _config(
    game: Game, given: Mapping[str, Any] | None, start: Policy | None, layout: str, network: Any
) -> PPOConfig:
    if not isinstance(given or {}, Mapping):
        raise InputError(f"config must map names to values, not {quoted(given)}")
    config = PPOConfig.read(None, given or {}, [])
    if start and isinstance(start.network, Network) == (network is not None):
        own = (
            "Wildlab's own network, so leave network out"
            if network is not None
            else "a network of your own. Only train can start from it, given that network too"
        )
        raise InputError(f"{start.name} has {own}")
    if network is not None and (unused := sorted(config.model_fields_set & {"width", "layers"})):
        raise InputError(f"{unused[0]} shapes Wildlab's own network, and you have given yours")
    if "learning_rate" not in config.model_fields_set and (network is not None or not config.muon):
        config = config.model_copy(update={"learning_rate": OWN_NETWORK_RATE if config.muon else ADAM_RATE})
    if start and isinstance(start.network, Network):
        shape = dict(zip(("layers", "width"), start.network.biases.shape, strict=True))
        for name in config.model_fields_set & shape.keys():
            if getattr(config, name) != shape[name]:
                raise InputError(f"{name} must stay {shape[name]}, as it is in {start.name}")
        config = config.model_copy(update=shape)
    if config.batch > (most := _MOST_VALUES // game.layout(layout).observation.size()):
        raise InputError(f"batch can be at most {most:,} in {game.title}, where that takes a gigabyte")
    return config
