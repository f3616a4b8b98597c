"""How much an effect is, with the phrases around it worked in."""

from collections.abc import Iterator

from biowild_env.constants import MAX_STAT
from biowild_env.content.language.drafts import Cap, Floor, Mark, Parts, Scale, Unknown, Where
from biowild_env.content.language.phrases.amounts import ALL_TOKENS
from biowild_env.content.language.syntax import (
    AbilityError,
    Amount,
    Do,
    Span,
)
from biowild_env.vocabulary import MAX_USES, Verb

_SCALED = {Verb.CHANGE, Verb.SET, Verb.MORE_DAMAGE, Verb.LESS_DAMAGE, Verb.SHIELD, Verb.ATTACK_AGAIN}
_SCALED |= {Verb.DAMAGE, Verb.HEAL, Verb.ADD_TOKENS, Verb.REMOVE_TOKENS}
_MAY_BE_NOTHING = (Verb.SET, Verb.SET_BASE, Verb.AT_MOST, Verb.CAP_DAMAGE)


def with_amount(do: Do, phrases: Parts) -> Do:
    """With "for each", "where X is" and the like worked in."""
    amount, scale, where = do.amount, phrases.one(Scale), phrases.one(Where)
    if amount and where and amount.of is Unknown.X:  # type: ignore[comparison-overlap]
        amount = where.amount.but(
            fixed=where.amount.fixed * amount.times, times=where.amount.times * amount.times
        )
    if scale:
        if do.verb not in _SCALED or amount is None or amount.of is not None:
            raise AbilityError("'for each' multiplies a number, and this effect has none that it could")
        amount = Amount(times=amount.fixed, of=scale.of, per=scale.per)
    if cap := phrases.one(Cap):
        if amount is None or amount.of is None or amount == ALL_TOKENS or not cap.size:
            raise AbilityError("a maximum needs an amount that varies")
        amount = amount.but(most=cap.size)
    up = Mark.ROUNDED_UP in phrases
    if do.verb in (Verb.HALVE, Verb.HALVE_DAMAGE):
        return do.but(detail=int(up)) if up or Mark.ROUNDED_DOWN in phrases else do
    if up or Mark.ROUNDED_DOWN in phrases:
        if amount is None or amount.per == 1:
            raise AbilityError("there is nothing to round")
        amount = amount.but(rounds_up=up)
    return do.but(amount=amount)


def check_amount(do: Do) -> None:
    if (amount := do.amount) is None or amount == ALL_TOKENS:
        return
    least = int(do.verb not in _MAY_BE_NOTHING or amount.of is not None)
    most = MAX_USES if do.verb in (Verb.ATTACKS, Verb.ATTACK_AGAIN) else MAX_STAT
    if do.verb in (Verb.ATTACKS, Verb.MULTIPLY, Verb.MULTIPLY_DAMAGE, Verb.MULTIPLY_DOMAIN_BONUS):
        least = 2
    size = amount.fixed if amount.of is None else amount.times
    if not least <= abs(size) <= most or max(abs(amount.fixed), amount.per, amount.most) > MAX_STAT:
        raise AbilityError(f"the amount must be a whole number from {least} to {most}")
    if amount.of is None and size < 0 and do.verb is not Verb.CHANGE:
        raise AbilityError(f"the amount must be a whole number from {least} to {most}")


def with_floor(do: Do, phrases: Parts) -> Iterator[Do]:
    floor = phrases.one(Floor)
    if floor and floor.size > MAX_STAT:
        raise AbilityError(f"a minimum is at most {MAX_STAT}")
    if floor and do.verb is Verb.LESS_DAMAGE:
        yield do.but(detail=floor.size)
        return
    yield do
    lowers = do.verb is Verb.CHANGE and do.amount is not None and min(do.amount.fixed, do.amount.times) < 0
    if floor and not lowers:
        raise AbilityError("a minimum needs a stat or damage that is being lowered")
    if floor and floor.size:
        yield do.but(verb=Verb.AT_LEAST, amount=Amount(floor.size))


def check_remarks(effects: tuple[Do, ...], phrases: Parts) -> None:
    verbs = {do.verb for do in effects}
    if Mark.ALWAYS in phrases and not all(do.lasts for do in effects):
        raise AbilityError("'always' does not go with something that happens once")
    if Mark.EACH_ROUND in phrases and Verb.CHANGE in verbs:
        raise AbilityError(
            "a creature fights once, so a bonus cannot grow each round. Count the rounds instead"
        )
    capped = any(do.verb is Verb.CAP_DAMAGE and not do.stat and do.amount != Amount(0) for do in effects)
    if capped and (phrases.all(Span) or Mark.EACH_ROUND in phrases):
        raise AbilityError("damage is capped blow by blow, and not by the round. Add 'from any one attack'")
    if Mark.REGARDLESS in phrases and not verbs & {Verb.FIRST, Verb.LAST, Verb.ALWAYS_HIT}:
        raise AbilityError("'regardless' does not go with that effect")
    if Mark.WHATEVER_DEFENCE in phrases and not verbs & {Verb.DAMAGE, Verb.ALWAYS_HIT}:
        raise AbilityError("Defence has no say in that effect")
    if phrases.all(Where) and not any(do.amount and do.amount.of is Unknown.X for do in effects):  # type: ignore[comparison-overlap]
        raise AbilityError("it says what X is, but has no X")
