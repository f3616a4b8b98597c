"""Rough equivalents of the verbs, in stats and in damage. Plain Python, for the sketch of a deck."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from biowild_env.constants import Stat
from biowild_env.heuristic.card_values import Purpose
from biowild_env.vocabulary import Harm, Verb

Stats = Sequence[float]

POINT_WORTH = (0.9, 0.55, 0.15)  # Of each stat, until the study has measured them.
HIT_RATE = 0.5
CARD_WORTH = 2.0  # A face-up card.
ANY_PURPOSE = Purpose.SWORD | Purpose.SHIELD | Purpose.PROFIT

# In a round, to the player whose fighter or card it is done to.
_MINOR = {
    Verb.NO_GAINS: -0.4,
    Verb.NO_LOSSES: 0.2,
    Verb.NO_BOOSTS: -0.8,
    Verb.NO_DOMAIN_BONUS: -0.1,
    Verb.DOMAIN_BONUS: 0.1,
    Verb.MULTIPLY_DOMAIN_BONUS: 0.1,
    Verb.WIN_TIES: 0.05,
    Verb.UNPREVENTABLE: 0.1,
    Verb.NO_HEALING: -0.2,
    Verb.NO_TURNING: -0.3,
    Verb.MUST_TURN: -0.5,
    Verb.SACRIFICE_IN_ANSWER: 0.2,
    Verb.NO_DESTROY: 0.15,
    Verb.NO_SACRIFICE: -0.3,
    Verb.IMMUNE: 0.3,
    Verb.BLANK: -1.0,
}


class Gain(Enum):
    ON_HIT = auto()  # Damage, if the fighter hits.
    FLAT = auto()


class Equivalent(NamedTuple):
    kind: Stat | Gain
    size: float
    rival: bool = False  # It is the stat of the fighter that faces the subject.


def _on_stats(
    verb: Verb, stat: Stat, detail: int, amount: float, own: Stats, usual: Stats
) -> list[Equivalent]:
    now = own[stat]
    if verb is Verb.SWAP:
        return [Equivalent(stat, own[detail] - now), Equivalent(Stat(detail), now - own[detail])]
    if verb is Verb.EXCHANGE:
        return [Equivalent(stat, usual[stat] - now), Equivalent(stat, now - usual[stat], rival=True)]
    after = {
        Verb.CHANGE: now + amount,
        Verb.MULTIPLY: now * amount,
        Verb.HALVE: now / 2,
        Verb.AT_MOST: min(now, amount),
        Verb.AT_LEAST: max(now, amount),
    }
    return [Equivalent(stat, after.get(verb, amount) - now)]


def _damage_added(verb: Verb, amount: float, blow: float) -> float:
    """To a blow of this size."""
    added = {
        Verb.MORE_DAMAGE: amount,
        Verb.MULTIPLY_DAMAGE: blow * (amount - 1),
        Verb.HALVE_DAMAGE: -blow / 2,
        Verb.CAP_DAMAGE: min(amount - blow, 0),
        Verb.WARD: -blow * amount,
    }
    return added.get(verb, -min(amount, blow))


def equivalents(
    verb: Verb, stat: int, detail: int, dealt: bool, amount: float, own: Stats, usual: Stats
) -> list[Equivalent]:
    """What a lasting effect is to a fighter with the stats `own`, in a deck whose means are `usual`."""
    attack, speed = own[Stat.ATTACK], own[Stat.SPEED]
    if verb <= Verb.EXCHANGE:
        return _on_stats(verb, Stat(stat), detail, amount, own, usual)
    if Verb.MORE_DAMAGE <= verb <= Verb.WARD:
        blow = attack if dealt else 1.2 * usual[Stat.ATTACK]
        added = _damage_added(verb, amount, blow) * (1 if stat >> Harm.ATTACK & 1 else 0.3)
        return [Equivalent(Gain.ON_HIT, added) if dealt else Equivalent(Gain.FLAT, -HIT_RATE * added)]
    known = {
        Verb.FIRST: Equivalent(Stat.SPEED, max(2 * usual[Stat.SPEED] - speed, 0) + 2),
        Verb.LAST: Equivalent(Stat.SPEED, -speed - 1),
        Verb.SLOWER_FIRST: Equivalent(Stat.SPEED, 2 * (usual[Stat.SPEED] - speed)),
        Verb.NO_ATTACK: Equivalent(Stat.ATTACK, -attack),
        Verb.NEVER_HIT: Equivalent(Stat.ATTACK, -attack),
        Verb.ATTACKS: Equivalent(Gain.ON_HIT, attack * (amount - 1)),
        Verb.ATTACK_AGAIN: Equivalent(Gain.ON_HIT, attack * amount),
        Verb.ALWAYS_HIT: Equivalent(Stat.DEFENCE, -1.6 * usual[Stat.DEFENCE], rival=True),
        Verb.HIT_ON_TIE: Equivalent(Stat.DEFENCE, -1, rival=True),
    }
    return [known.get(verb, Equivalent(Gain.FLAT, _MINOR.get(verb, 0.0)))]


def worth_of(equivalent: Equivalent, point_worth: Stats = POINT_WORTH) -> float:
    """To the subject's owner, in one round."""
    kind, size, rival = equivalent
    if isinstance(kind, Gain):
        return size * (HIT_RATE if kind is Gain.ON_HIT else 1)
    return size * point_worth[kind] * (-1 if rival else 1)


def _purposes_in_round(verb: Verb, stat: int, dealt: bool, opposing: bool) -> int:
    if Verb.FIRST <= verb <= Verb.SLOWER_FIRST or (verb <= Verb.AT_LEAST and stat == Stat.SPEED):
        return 0  # Initiative is settled before any ability can be used.
    if verb <= Verb.AT_LEAST:
        return Purpose.SHIELD if stat == (Stat.ATTACK if opposing else Stat.DEFENCE) else Purpose.SWORD
    if Verb.NO_ATTACK <= verb <= Verb.UNPREVENTABLE:
        return Purpose.SHIELD if opposing else Purpose.SWORD
    if Verb.MORE_DAMAGE <= verb <= Verb.WARD:
        return Purpose.SHIELD if dealt == opposing else Purpose.SWORD
    if Verb.NO_HEALING <= verb <= Verb.WIN_DRAWS:
        return Purpose.PROFIT
    if verb in (Verb.NO_SACRIFICE, Verb.BLANK):
        return Purpose.UPSET | Purpose.SHIELD | Purpose.SABOTAGE
    return Purpose.SWORD | Purpose.SHIELD


def purposes_of(verb: Verb, stat: int, dealt: bool, opposing: bool, first: int, last: int) -> int:
    """When an effect is worth a trial. It lasts from round `first` to `last`, counted from this one."""
    if verb < Verb.DAMAGE:
        return _purposes_in_round(verb, stat, dealt, opposing) * (first == 0) | Purpose.PROFIT * (last > 0)
    if Verb.JUMP <= verb <= Verb.TOSS or verb is Verb.SELECT:
        return 0
    if not Verb.SACRIFICE <= verb <= Verb.COPY:
        return Purpose.PROFIT
    if not opposing or verb is Verb.TAKE:
        return ANY_PURPOSE
    return Purpose.UPSET | Purpose.SHIELD | Purpose.PROFIT | Purpose.SABOTAGE * (verb <= Verb.TURN_DOWN)
