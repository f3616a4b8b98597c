"""What `tune` is to reach, and which numbers it may move to get there."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from game_core.errors import Faults, InputError, quoted, unknown, whole_number
from game_core.game import Number, Setup
from game_core.jit import Array
from game_core.players import AUTOMA
from wildlab.lab.groups import Groups
from wildlab.lab.restraint import USUAL_REACH, restrained
from wildlab.lab.standings import Standings
from wildlab.runner.runs import Run, fraction
from wildlab.stats.jackknife import Figures

PARTY = "party"  # All the players of a co-operative game.
_NARROWEST = 0.002
Targets: TypeAlias = str | Sequence[str] | Mapping[str, float | tuple[float, float] | None] | None
Bounds: TypeAlias = str | Sequence[str] | Mapping[str, tuple[int, int]] | None


class Goal(NamedTuple):
    """A player's or an item's win rate is to be `rate`, or else the average of the items `peers`."""

    name: str
    owner: str  # The `item` of the numbers that bear most on it.
    item: int | None = None
    player: int = 0
    rate: float | None = None
    peers: tuple[int, ...] = ()
    leeway: float | None = None  # Half the width of a band, which stands in place of the tolerance.

    def row(self, table: Standings) -> int:
        return table.players[self.player] if self.item is None else table.items([self.item])[0]


def leeways(goals: Sequence[Goal], tolerance: float) -> Array:
    return np.array([goal.leeway or tolerance for goal in goals])


def _aimed(goal: Goal, name: str, rate: object) -> Goal:
    """At a win rate, or at a band: a pair, or a text such as 0.52..0.56."""
    ends = re.split(r"\.\.|(?<=[\d%])\s*(?:-|–|to)", rate) if isinstance(rate, str) else rate
    if not isinstance(ends, tuple | list) or (isinstance(rate, str) and len(ends) == 1):
        return goal._replace(rate=fraction(f"the target of {name}", rate, 0.01, 0.99))
    if len(ends) != 2:
        raise InputError(f"the band of {name} must be two win rates, as in 0.52..0.56, not {quoted(rate)}")
    ends = [
        f"{end}%" if isinstance(end, str) and "%" in str(rate) and "%" not in end else end for end in ends
    ]
    low, high = (
        fraction(f"each end of the band of {name}, as in 0.52..0.56 or 52..56%,", end, 0.01, 0.99)
        for end in ends
    )
    if round(high - low, 12) < _NARROWEST:
        raise InputError(f"the band of {name} must rise by at least {_NARROWEST}, unlike {quoted(rate)}")
    return goal._replace(rate=round((low + high) / 2, 12), leeway=round((high - low) / 2, 12))


def targets_of(goals: Sequence[Goal], table: Standings) -> Array:
    """Replicates, by goal."""
    none = np.zeros_like(table.rates(table.DRAWS))
    return np.hstack(
        [table.pooled_rates(table.items(g.peers)) if g.rate is None else none + g.rate for g in goals]
    )


def misses(goals: Sequence[Goal], table: Standings) -> Figures:
    rows = [goal.row(table) for goal in goals]
    return table.differences(table.rates(rows) - targets_of(goals, table), table.games(rows))


def listed(value: object) -> list[str]:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return [str(text).strip() for text in (value if several else [value])]  # type: ignore[attr-defined]


def goals_for(run: Run, targets: Targets) -> list[Goal]:
    setup, metrics = run.setup, run.setup.metrics()
    kinds: dict[str, list[int]] = {}
    for item in (items := sorted([*metrics.dealt, *metrics.fixed])):
        kinds.setdefault(setup.items[item].kind, []).append(item)
    owners = {AUTOMA + automa: owner for automa, owner in metrics.automas.items()}
    named = {setup.items[n].name: Goal(setup.items[n].name, setup.items[n].name, n) for n in items}
    for player, name in enumerate(run.lineup.names):
        automa = AUTOMA + str(setup.automas[player]) if setup.automas else ""
        if run.lineup.names.count(name) == 1:
            named[name] = Goal(name, owners.get(automa, ""), player=player)
    if setup.game.cooperative:
        named[PARTY] = Goal(PARTY, "")
    groups = Groups(setup)
    valid = [*map(setup.game.plural, kinds), *(f"{name}=RATE" for name in (*named, *groups.names()))]
    wanted: Iterable[tuple[str, object]]
    if isinstance(targets, Mapping):
        wanted = targets.items()
    else:
        texts = listed(targets) if targets else list(kinds)[:1]
        wanted = [(text, None) if "=" not in text else text.rpartition("=")[::2] for text in texts]
    faults, goals, seen = Faults(), dict[str, Goal](), set[str]()
    for name, rate in sorted(wanted, key=lambda pair: pair[1] is not None):
        key = str(name).strip().casefold()
        level = [
            own for kind, own in kinds.items() if key in (kind.casefold(), setup.game.plural(kind).casefold())
        ]
        alone = [goal for own, goal in named.items() if own.casefold() in (key, AUTOMA + key)]
        if key in seen:
            faults.add(f"the target {quoted(name)} is given twice. Remove one")
        seen.add(key)
        with faults:
            if not (level or alone):
                members = [named[own] for own in groups.items(str(name)) if own in named]
                level = [[goal.item for goal in members if goal.item is not None]] * bool(members)
            if level and rate is None and len(level[0]) > 1:
                goals |= {
                    g.name: g._replace(peers=tuple(level[0])) for g in named.values() if g.item in level[0]
                }
            elif (level or alone) and rate is not None:
                own = [goal for goal in named.values() if goal.item in level[0]] if level else alone[:1]
                goals |= {goal.name: _aimed(goal, name, rate) for goal in own}
            elif alone:
                raise InputError(f"the target {quoted(name)} needs its win rate, as in '{alone[0].name}=0.4'")
            elif key.removeprefix(AUTOMA) in setup.game.automas:
                raise InputError(f"the target {quoted(name)} does not play. Name it among the agents")
            else:
                raise InputError(unknown("target", name, valid))
    faults.raise_any()
    if not goals:
        raise InputError(
            f"there is nothing to level here. Name a target: {', '.join(valid) or 'there is none'}"
        )
    # The rest are to be level among themselves, since a band may lie well off the average.
    banded = {goal.item for goal in goals.values() if goal.leeway}
    goals = {
        name: g._replace(peers=tuple(n for n in g.peers if n not in banded)) for name, g in goals.items()
    }
    return [_facing(goal, run, named) if len(goals) == 1 else goal for goal in goals.values()]


def _facing(goal: Goal, run: Run, named: Mapping[str, Goal]) -> Goal:
    """A lone player's win rate is set by tuning the Automa, whose rate is the rest."""
    automas = run.setup.automas
    if (
        goal.item is not None
        or goal.rate is None
        or len(automas) != 2
        or not automas[1 - goal.player]
        or automas[goal.player]
    ):
        return goal
    return named[run.lineup.names[1 - goal.player]]._replace(
        rate=round(1 - goal.rate, 12), leeway=goal.leeway
    )


def require_possible(setup: Setup, goals: Sequence[Goal], tolerance: float) -> None:
    """Rivals share each win, so their win rates average a fixed share, and so do those of the items dealt."""
    if setup.game.cooperative:
        return
    fair, kinds = 1 / setup.seats, dict[str, list[int]]()
    for item in () if any(setup.automas) else setup.metrics().dealt:
        kinds.setdefault(setup.items[item].kind, []).append(item)
    by_item = {goal.item: goal for goal in goals if goal.item is not None}
    by_player = {goal.player: goal for goal in goals if goal.item is None}
    sets = {
        f"the {setup.game.plural(kind)}": [by_item.get(item) for item in own] for kind, own in kinds.items()
    }
    sets["the agents"] = [by_player.get(player) for player in range(setup.seats)]
    for name, group in sets.items():
        rates = np.array([np.nan if goal is None else goal.rate or fair for goal in group])
        if any(goal and goal.leeway for goal in group):  # Then the rest have no fixed level.
            rates[[bool(goal and goal.peers) for goal in group]] = np.nan
        room = np.array([(goal and goal.leeway) or tolerance for goal in group])
        lows, highs = np.nan_to_num(rates - room, nan=0), np.nan_to_num(rates + room, nan=1)
        # An item with copies is held more often, and so counts for more in the average.
        least, most = (
            (lows.min(), highs.max())
            if setup.copied and name != "the agents"
            else (lows.mean(), highs.mean())
        )
        if not least - 1e-9 <= fair <= most + 1e-9:
            bound = f"at least {least:.1%}" if least > fair else f"at most {most:.1%}"
            raise InputError(
                f"the target cannot hold: the win rates of {name} always average {fair:.0%}, "
                f"since one side's win is the other's loss, and with this target they would average {bound}"
            )


def _selected(numbers: Sequence[Number], what: str, name: str, groups: Groups) -> Iterator[int]:
    """`name` is *, an item, a field, a field without its last word, a group of either, or ITEM.FIELD."""

    def names(number: Number) -> list[str]:
        fields = [
            number.field,
            number.field.rpartition("_")[0] or number.field,
            *[number.group] * bool(number.group),
        ]
        return ["*", number.item, *fields, *(f"{number.item}.{field}" for field in fields)]

    key = name.strip().casefold()
    keys = {key, key.replace("defense", "defence")}
    found = [n for n, number in enumerate(numbers) if keys & {own.casefold() for own in names(number)}]
    if not found and (items := groups.items(name)):
        found = [n for n, number in enumerate(numbers) if number.item in items]
    elif not found and (items := groups.items(name.rpartition(".")[0])):
        field = key.rpartition(".")[2].replace("defense", "defence")
        found = [n for n, number in enumerate(numbers) if number.item in items and field in names(number)]
    if not found:
        valid = dict.fromkeys(getattr(n, part) for part in ("item", "group", "field") for n in numbers)
        valid.pop("", None)
        raise InputError(unknown(f"item or field to {what}", name, [*valid, *groups.names()]))
    return iter(found)


def _ranges(bounds: Bounds) -> Iterator[tuple[str, object]]:
    if isinstance(bounds, Mapping):
        yield from bounds.items()
        return
    for text in listed(bounds or ()):
        name, _, ends = text.rpartition("=")
        found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:\.\.|-|:|,)\s*([0-9]{1,9})\s*", ends)
        if not found:
            raise InputError(f"bounds are written NAME=LOW..HIGH, as in attack=1..9, not {quoted(text)}")
        yield name or "*", (int(found[1]), int(found[2]))


def _named(
    numbers: Sequence[Number], what: str, texts: str | Collection[str], groups: Groups, faults: Faults
) -> set[int]:
    items, found = {number.item.casefold() for number in numbers}, set[int]()
    for text in listed(texts):
        for name in [text] if text.casefold() in items else filter(str.strip, text.split(",")):
            with faults:
                found.update(_selected(numbers, what, name, groups))
    return found


def levers_for(
    setup: Setup,
    lock: str | Collection[str],
    bounds: Bounds,
    unlock: str | Collection[str] = (),
    restrain: bool = False,
    steps: int = USUAL_REACH,
) -> list[Number]:
    """The numbers that may move, each with its bounds. Later bounds replace earlier ones.

    With `restrain`, all numbers may move, but only a little unless the user gives bounds.
    """
    numbers, faults, groups = list(setup.numbers()), Faults(), Groups(setup)
    if not numbers:
        raise InputError(f"{setup.game.title} has no numbers to tune")
    levers = [restrained(number, numbers, steps) if restrain else number for number in numbers]
    grouped = {n for n, number in enumerate(numbers) if number.group and not restrain}
    locked = _named(numbers, "lock", lock, groups, faults) | grouped - _named(
        numbers, "unlock", unlock, groups, faults
    )
    with faults:
        for name, ends in _ranges(bounds):
            if not isinstance(ends, tuple | list) or len(ends) != 2:
                raise InputError(f"the bounds of {quoted(name)} must be (LOW, HIGH), not {quoted(ends)}")
            low = whole_number(f"the lower bound of {name}", ends[0], 0)
            high = whole_number(f"the upper bound of {name}", ends[1], low)
            for n in _selected(numbers, "bound", name, groups):
                levers[n] = numbers[n]._replace(low=max(low, numbers[n].low), high=min(high, numbers[n].high))
    faults.raise_any()
    return [lever for n, lever in enumerate(levers) if n not in locked and lever.low <= lever.high]
