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


def purposes_of(verb: Verb, stat: int, opposing: bool, later: bool) -> int:
    """When an effect is worth a trial. One that is `later` outlasts the round."""
    if verb in (Verb.DAMAGE, Verb.HEAL, Verb.ADD_TOKENS) or verb >= Verb.LOOK or verb == Verb.REORDER:
        return Purpose.PROFIT
    if Verb.JUMP <= verb <= Verb.TOSS or verb == Verb.SELECT:
        return 0
    if verb <= Verb.AT_LEAST and stat != Stat.SPEED:
        shields = stat == (Stat.ATTACK if opposing else Stat.DEFENCE)
        return (Purpose.SHIELD if shields else Purpose.SWORD) | Purpose.PROFIT * later
    hinders = verb in (Verb.SACRIFICE, Verb.DESTROY, Verb.TURN_DOWN, Verb.TAKE, Verb.NO_SACRIFICE, Verb.BLANK)
    return ANY_PURPOSE | Purpose.SABOTAGE * hinders
