"""The phrases that deal, heal and change damage. Each function is an alias of the grammar."""

from dataclasses import dataclass

from biowild_env.content.language.drafts import (
    IMPLIED,
    RIVAL,
    If,
    Mark,
    Parts,
    Source,
)
from biowild_env.content.language.phrases.statements import (
    FIGHTERS,
    NOTHING,
    PLAYERS,
    Effects,
    amount_in,
    phrases_in,
)
from biowild_env.content.language.phrases.stats import times
from biowild_env.content.language.syntax import (
    ATTACKS,
    OPPONENT,
    OPPOSING_FIGHTER,
    YOU,
    AbilityError,
    Amount,
    Cards,
    Do,
    Node,
    Span,
)
from biowild_env.vocabulary import Verb, Whose


def undamaged(parts: Parts) -> Effects:
    return Do(Verb.CAP_DAMAGE, IMPLIED, NOTHING, _source(parts)), *parts.all(If)


@dataclass(frozen=True, slots=True)
class Flow(Node):
    """Some damage: who takes it, or who deals it."""

    who: Cards | None
    dealt: bool = False
    source: int = 0
    every: bool = False


def _damage(verb: Verb, target: Cards, parts: Parts) -> Do:
    if phrases_in(part for part in parts if not isinstance(part, (Amount, int))):
        raise AbilityError("only damage that is raised or lowered has a source")
    if "up" in parts and verb is Verb.DAMAGE:
        raise AbilityError("the amount of damage cannot be chosen")
    return Do(verb, target, amount_in(parts))


def take_damage(parts: Parts) -> Do:
    return _damage(Verb.DAMAGE, IMPLIED, parts)


def deal_damage(parts: Parts) -> Do:
    return _damage(Verb.DAMAGE, parts.get(OPPONENT if "opponent" in parts else RIVAL), parts)


def heal(parts: Parts) -> Do:
    return _damage(Verb.HEAL, parts.get(IMPLIED), parts)


def harm_more(parts: Parts) -> Do:
    amount = amount_in(parts)
    if amount.fixed < 0 and amount.of is None:
        return Do(Verb.LESS_DAMAGE, IMPLIED, times(amount, -1))
    return Do(Verb.MORE_DAMAGE, IMPLIED, amount)


def harm_less(parts: Parts) -> Do:
    return Do(Verb.LESS_DAMAGE, IMPLIED, amount_in(parts))


def harm_scaled(parts: Parts) -> Do:
    if Mark.HALF in parts:
        return Do(Verb.HALVE_DAMAGE, IMPLIED)
    return Do(Verb.MULTIPLY_DAMAGE, IMPLIED, Amount(parts.the(int)))


def harm_capped(parts: Parts) -> Do:
    return Do(Verb.CAP_DAMAGE, IMPLIED, amount_in(parts))


def _source(parts: Parts) -> int:
    source = parts.one(Source)
    return ATTACKS if parts.all(If) or Mark.BY_ATTACK in parts else source.value if source else 0


def dealt_change(parts: Parts) -> Effects:
    return parts.the(Do).but(stat=_source(parts), dealt=True), *parts.all(If)


def taken_change(parts: Parts) -> Effects:
    return parts.the(Do).but(stat=_source(parts)), *parts.all(If)


def bonus_damage(parts: Parts) -> Do:
    return harm_more(parts).but(dealt=True)


def deals_at_most(parts: Parts) -> Do:
    return harm_capped(parts).but(stat=_source(parts), dealt=True)


def takes_at_most(parts: Parts) -> Effects:
    """It caps each blow, which is the cap of a round only for attacks."""
    return (harm_capped(parts).but(stat=_source(parts)),)


def taken_by(parts: Parts) -> Flow:
    return Flow(parts.get(IMPLIED))


def dealt_by(parts: Parts) -> Flow:
    return Flow(parts.one(Cards), dealt=True)


def harm(parts: Parts) -> Effects:
    flow = parts.get(Flow(None))
    return flow.but(source=_source(parts), every="all" in parts), *parts.all(If, Span)


def incoming(parts: Parts) -> Effects:
    return Flow(IMPLIED, source=_source(parts)), *parts.all(If)


def attack_harm(parts: Parts) -> Flow:
    return parts.get(Flow(None)).but(source=ATTACKS, every="all" in parts)


def attack_harm_of(parts: Parts) -> Flow:
    return Flow(parts.the(Cards), dealt=True, source=ATTACKS)


def attacks_on(parts: Parts) -> Effects:
    """ "Attacks against you deal 1 less damage" is about the damage that is taken."""
    change = parts.one(Do) or harm_capped(parts)
    return (change.but(target=parts.get(PLAYERS), stat=ATTACKS),)


def own_harm(parts: Parts) -> Flow:
    return Flow(parts.the(Cards), dealt=True)


def would_take(parts: Parts) -> Effects:
    return Flow(parts.the(Cards), source=_source(parts)), *parts.all(If)


def would_deal(parts: Parts) -> Flow:
    return Flow(parts.the(Cards), dealt=True)


def _flowing(change: Do, parts: Parts) -> Effects:
    """Damage that is nobody's in particular is everyone's if it is "all", and else changed in your favour."""
    flow = parts.the(Flow)
    if flow.who:
        change = change.but(target=flow.who, dealt=flow.dealt)
    elif flow.every:
        change = change.but(target=PLAYERS)
    else:
        change = change.but(dealt=change.verb in (Verb.MORE_DAMAGE, Verb.MULTIPLY_DAMAGE))
    if change.dealt and change.verb in (Verb.SHIELD, Verb.WARD):
        if change.target.whose is not Whose.OPPOSING or change.target.traits:
            raise AbilityError("damage is prevented for the player who would take it")
        change, flow = change.but(target=YOU, dealt=False), flow.but(source=flow.source or ATTACKS)
    return change.but(stat=flow.source), *parts.all(If, Span)


def prevent_all(parts: Parts) -> Effects:
    return _flowing(Do(Verb.CAP_DAMAGE, IMPLIED, NOTHING), parts)


def spare_defender(parts: Parts) -> Effects:
    return (Do(Verb.CAP_DAMAGE, OPPOSING_FIGHTER.but(attacking=False), NOTHING, ATTACKS),)


def prevent_some(parts: Parts) -> Effects:
    marks = [Mark.LATER] * (Mark.LATER in parts)
    return *_flowing(Do(Verb.SHIELD, IMPLIED, amount_in(parts)), parts), *marks


def prevent_once(parts: Parts) -> Effects:
    return (
        *_flowing(Do(Verb.WARD, IMPLIED, Amount(1)), parts),
        Mark.LATER,
        *[Mark.FINAL] * ("time" in parts),
        *parts.all(Mark),
    )


def stop_next_attack(parts: Parts) -> Effects:
    return Do(Verb.WARD, YOU, Amount(1), ATTACKS), Mark.LATER


def halve_harm(parts: Parts) -> Effects:
    return _flowing(Do(Verb.HALVE_DAMAGE, IMPLIED), parts)


def reduce_harm(parts: Parts) -> Effects:
    return _flowing(harm_less(parts), parts)


def cap_harm(parts: Parts) -> Effects:
    return _flowing(harm_capped(parts), parts)


def increase_harm(parts: Parts) -> Effects:
    return _flowing(harm_more(parts), parts)


def scale_harm(parts: Parts) -> Effects:
    return _flowing(harm_scaled(parts), parts)


def replacement(parts: Parts) -> Effects:
    return *_flowing(parts.the(Do), parts), Mark.FINAL


def unpreventable(parts: Parts) -> Do:
    flow = parts.the(Flow)
    if flow.who and not flow.dealt:
        raise AbilityError("it is a creature's attack that can be beyond prevention")
    return Do(Verb.UNPREVENTABLE, flow.who or FIGHTERS)
