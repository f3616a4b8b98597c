"""The phrases that change stats and bonuses. Each function is an alias of the grammar."""

from biowild_env.constants import Stat
from biowild_env.content.language.drafts import (
    IMPLIED,
    RIVAL,
    If,
    Mark,
    Order,
    Parts,
    Signed,
)
from biowild_env.content.language.phrases.amounts import VALUES, Stats, X
from biowild_env.content.language.phrases.statements import FIGHTERS, Effects, aim, amount_in, phrases_in
from biowild_env.content.language.syntax import (
    ATTACKS,
    OPPOSING_FIGHTER,
    OWN_FIGHTER,
    AbilityError,
    Amount,
    Cards,
    Do,
    Measure,
    Measured,
    Quality,
    Trait,
    Zone,
    find,
)
from biowild_env.vocabulary import Reading, Verb, Whose


def times(amount: Amount, sign: int) -> Amount:
    return amount.but(fixed=amount.fixed * sign, times=amount.times * sign)


def _each_stat(verb: Verb, parts: Parts, amount: Amount | None = None, detail: int = 0) -> Effects:
    stats = parts.one(Stats) or Stats(IMPLIED, tuple(dict.fromkeys(parts.all(Stat))), parts.one(Reading))
    if stats.reading is Reading.BASE and verb is Verb.SET:
        verb = Verb.SET_BASE
    elif stats.reading not in (None, Reading.CURRENT):
        raise AbilityError("a printed stat can be set, but not changed in that way")
    return tuple(Do(verb, stats.cards, amount, stat, detail) for stat in stats.stats)


def change(parts: Parts) -> Effects:
    return _each_stat(Verb.CHANGE, parts, amount_in(parts))


def listed(parts: Parts) -> Effects:
    """Two bonuses with ", and" between them are two statements, which share no condition."""
    if parts.count(",") == 1 and "and" in parts and parts[parts.index(",") + 1] == "and":
        raise AbilityError("those are two statements")
    return *parts.all(Do), *[Mark.LISTED] * ("," in parts and "and" not in parts), Mark.BONUSES


def change_by_x(parts: Parts) -> Effects:
    return _each_stat(Verb.CHANGE, parts, times(X, parts.the(Signed).value))


def three_changes(parts: Parts) -> Effects:
    sizes = zip(Stat, parts.all(Signed), strict=True)
    return tuple(Do(Verb.CHANGE, IMPLIED, Amount(size.value), stat) for stat, size in sizes if size.value)


def loss(parts: Parts) -> Effects:
    return tuple(do.but(amount=times(do.amount, -1)) for do in parts.all(Do) if do.amount)


def lose_some(parts: Parts) -> Effects:
    return _each_stat(Verb.CHANGE, parts, Amount(-parts.the(int)))


def add_to(parts: Parts) -> Effects:
    return _each_stat(Verb.CHANGE, parts, amount_in(parts))


def take_from(parts: Parts) -> Effects:
    return _each_stat(Verb.CHANGE, parts, times(amount_in(parts), -1))


def set_to(parts: Parts) -> Effects:
    """A creature's own stat that "is equal to" a count replaces the printed one, and so takes bonuses."""
    effects, amount = _each_stat(Verb.SET, parts, amount_in(parts)), amount_in(parts)
    totals = any(each.measure is Measure.STAT and not each.reading for each in find(amount, Measured))
    defines = amount.of is not None and amount != X and not totals and "set" not in parts
    own = all(do.target.zone in (Zone.THIS, Zone.IMPLIED, Zone.IT) for do in effects)
    return tuple(do.but(verb=Verb.SET_BASE) for do in effects) if defines and own else effects


gain_equal, loss_equal, lose_all, set_stats = add_to, take_from, set_to, set_to


def _reading(stats: Stats, stat: Stat) -> Amount:
    return Amount(times=1, of=stats.but(stats=(stat,)).value())


def gain_of(parts: Parts) -> Effects:
    source = parts.the(Stats)
    if source.cards == IMPLIED:
        raise AbilityError("it does not say how much")
    return tuple(Do(Verb.CHANGE, IMPLIED, _reading(source, stat), stat) for stat in source.stats)


def gain_value(parts: Parts) -> Effects:
    return _each_stat(Verb.CHANGE, parts, Amount(times=1, of=parts.the(*VALUES)))


def copy_stats(parts: Parts) -> Effects:
    return tuple(do.but(verb=Verb.SET) for do in gain_of(parts))


def scale_stats(parts: Parts) -> Effects:
    if Mark.HALF in parts:
        return _each_stat(Verb.HALVE, parts)
    return _each_stat(Verb.MULTIPLY, parts, Amount(parts.the(int)))


multiply_stats = scale_stats


def use_base(parts: Parts) -> Effects:
    return _each_stat(Verb.NO_GAINS, parts) + _each_stat(Verb.NO_LOSSES, parts)


def use_instead(parts: Parts) -> Do:
    source, replaced = (stats.value() for stats in parts.all(Stats))
    if replaced.cards.zone not in (Zone.IMPLIED, Zone.IT) and replaced.cards.whose is not Whose.OWN:
        raise AbilityError("make the creature whose stat is replaced the subject of the sentence")
    return Do(Verb.SET, IMPLIED, Amount(times=1, of=source), replaced.stat)


def attack_with(parts: Parts) -> Do:
    source, *replaced = parts.all(Stats)
    return use_instead(Parts((source, *(replaced or [Stats(IMPLIED, (Stat.ATTACK,), None)]))))


def steal_stat(parts: Parts) -> Effects:
    if parts.get(OPPOSING_FIGHTER).whose is not Whose.OPPOSING:
        raise AbilityError("a stat is stolen from the opposing creature")
    gains = _each_stat(Verb.CHANGE, parts, Amount(parts.the(int)))
    return *(do.but(target=RIVAL) for do in loss(Parts(gains))), *gains


def pierce(parts: Parts) -> Do:
    return Do(Verb.CHANGE, RIVAL, Amount(-parts.the(int)), Stat.DEFENCE)


def give(parts: Parts) -> Effects:
    return aim(parts, parts.get(IMPLIED))


def about_attack(parts: Parts) -> Effects:
    harms = (do.but(stat=ATTACKS) if do.dealt else do for do in parts.all(Do))
    if any(do.verb > Verb.CAP_DAMAGE for do in parts.all(Do)):
        raise AbilityError("that cannot be said of an attack")
    second = [If(Order(IMPLIED, False))] * ("counterattack" in parts)  # type: ignore[arg-type]
    return parts.the(Cards), *harms, *phrases_in(parts), *second


def _swap(target: Cards, one: Stat, other: Stat) -> Do:
    if one is other:
        raise AbilityError("a stat is swapped with itself")
    return Do(Verb.SWAP, target, stat=min(one, other), detail=max(one, other))


def swap_stats(parts: Parts) -> Do:
    return _swap(IMPLIED, *parts.all(Stat))


def _printed(swapped: Do) -> Effects:
    """A swap of printed stats sets each to the other."""
    one, other = (swapped.target, Stat(swapped.stat)), (swapped.target, Stat(swapped.detail))
    if swapped.verb is Verb.EXCHANGE:
        other = OPPOSING_FIGHTER, one[1]
    if not one[0].single or one[0].zone is Zone.NEXT:
        raise AbilityError("printed stats are swapped for one fighter at a time")
    return tuple(
        Do(Verb.SET_BASE, cards, _reading(Stats(source, (), Reading.BASE), its), stat)
        for (cards, stat), (source, its) in ((one, other), (other, one))
    )


def swap(parts: Parts) -> Effects:
    first, *rest = parts.all(Stats)
    second = rest[0] if rest else first.but(cards=parts.get(first.cards))
    readings = {first.reading, second.reading} - {None}
    if readings == {Reading.BASE}:
        plain = Parts(part.but(reading=None) if isinstance(part, Stats) else part for part in parts)
        return tuple(each for do in swap(plain) for each in _printed(do))
    if readings - {Reading.CURRENT}:
        raise AbilityError("totals are swapped with totals, and printed stats with printed stats")
    alone = not rest and not parts.all(Cards)
    if alone and len(first.stats) == 2:
        return (_swap(first.cards, *first.stats),)
    if first.stats != second.stats:
        if len(first.stats + second.stats) != 2 or second.cards not in (first.cards, IMPLIED, Cards(Zone.IT)):
            raise AbilityError(
                "a swap is of two stats of one creature, or of the same stats of both fighters"
            )
        return (_swap(first.cards, first.stats[0], second.stats[0]),)
    sides = sorted(cards.whose is Whose.OPPOSING for cards in (first.cards, second.cards))
    single = first.cards.single and second.cards.single
    if not (first.cards == FIGHTERS if alone else sides == [False, True] and single):
        raise AbilityError("a swap is of two stats of one creature, or of the same stats of both fighters")
    own = IMPLIED if alone else second.cards if first.cards.whose is Whose.OPPOSING else first.cards
    return tuple(Do(Verb.EXCHANGE, own, stat=stat) for stat in first.stats)


def trade(parts: Parts) -> Effects:
    return _each_stat(Verb.EXCHANGE, parts)


def guard_stats(parts: Parts) -> Effects:
    return tuple(each for do in parts.all(Do) for each in _each_stat(do.verb, parts))


def stat_ceiling(parts: Parts) -> Effects:
    return _each_stat(Verb.AT_MOST, parts, parts.the(Amount))


def stat_floor(parts: Parts) -> Effects:
    return _each_stat(Verb.AT_LEAST, parts, parts.the(Amount))


def no_gains(parts: Parts) -> Effects:
    return _each_stat(Verb.NO_GAINS, Parts(parts.all(Stat) or Stat))


def no_losses(parts: Parts) -> Effects:
    return _each_stat(Verb.NO_LOSSES, Parts(parts.all(Stat) or Stat))


def ignore_bonuses(parts: Parts) -> Effects:
    return aim(parts, parts.get(FIGHTERS))


def no_domain_bonus(parts: Parts) -> Do:
    """Without a duration it may be about this creature or about both."""
    return Do(Verb.NO_DOMAIN_BONUS, FIGHTERS if "apply" in parts else IMPLIED)


def reversed_domains(parts: Parts) -> Effects:
    effects = []
    for fighter, other in (OWN_FIGHTER, OPPOSING_FIGHTER), (OPPOSING_FIGHTER, OWN_FIGHTER):
        beats, kin = Trait(Quality.BEATS, cards=other), Trait(Quality.KIN, cards=other)
        beaten = fighter.having(beats.but(negated=True), kin.but(negated=True))
        effects += [Do(Verb.NO_DOMAIN_BONUS, fighter.having(beats)), Do(Verb.DOMAIN_BONUS, beaten)]
    return tuple(effects)


def multiply_domain_bonus(parts: Parts) -> Do:
    if Mark.HALF in parts:
        raise AbilityError("the Domain bonus can be multiplied, but not halved")
    whose = parts.one(Cards) or (IMPLIED if {"get", "have"} & set(parts.all(str)) else FIGHTERS)
    return Do(Verb.MULTIPLY_DOMAIN_BONUS, whose, Amount(parts.the(int)))
