"""The phrases that say how much. Each function is an alias of the grammar."""

from dataclasses import dataclass
from typing import Any

from biowild_env.constants import Stat
from biowild_env.content.language.drafts import (
    IMPLIED,
    Bound,
    Cap,
    Deed,
    Deeds,
    Floor,
    Kind,
    Mark,
    Parts,
    Scale,
    Signed,
    Unknown,
    Where,
)
from biowild_env.content.language.phrases.nouns import placed
from biowild_env.content.language.syntax import (
    OPPOSING_FIGHTER,
    OWN_FIGHTER,
    THIS,
    YOU,
    AbilityError,
    Amount,
    Cards,
    Compare,
    Excess,
    Gauge,
    Measure,
    Measured,
    Node,
    Quality,
    Relation,
    Tallied,
    Trait,
    Zone,
)
from biowild_env.vocabulary import Period, Pick, Reading, Tally, Whose

VALUES: tuple[Any, ...] = (Measured, Tallied, Gauge, Excess, Deeds)
X = Amount(times=1, of=Unknown.X)  # type: ignore[arg-type]
ALL_TOKENS = Amount(times=-1, of=Unknown.ALL)  # type: ignore[arg-type]
CONSTANTS = {
    "two": 2,
    "three": 3,
    "all_stats": tuple(Stat),
    "one_point": Amount(1),
    "x_amount": X,
    "all_damage": Amount(times=1, of=Tallied(Tally.DAMAGE, Whose.OPPOSING, Period.SO_FAR)),
    "all_tokens": ALL_TOKENS,
    "at_least_one": Bound(Relation.AT_LEAST, Amount(1)),
    "none": Bound(Relation.AT_MOST, Amount(0)),
}


@dataclass(frozen=True, slots=True)
class Stats(Node):
    cards: Cards
    stats: tuple[Stat, ...]
    reading: Reading | None

    def value(self) -> Measured:
        if len(self.stats) > 1:
            raise AbilityError("one stat is needed here, and it names several")
        return Measured(Measure.STAT, whole(self.cards), self.stats[0], self.reading or Reading.CURRENT)


def whole(cards: Cards) -> Cards:
    """Cards that are read, and so need no picking."""
    if cards.number and not cards.extreme:
        raise AbilityError("it does not say which of those cards is meant. Start with 'Choose'")
    return cards.but(number=0, pick=Pick.OWNER)


def stats_of(parts: Parts) -> Stats:
    """ "Your Attack" may be that of this creature, or of all of yours."""
    cards = parts.get(IMPLIED)
    cards = cards.but(unowned=cards == OWN_FIGHTER and not {"'s", "of"} & set(parts.words))
    return Stats(cards, tuple(dict.fromkeys(parts.all(Stat))), parts.one(Reading))


def positive(parts: Parts) -> Signed:
    return Signed(parts.get(1))


def negative(parts: Parts) -> Signed:
    return Signed(-parts.get(1))


def constant(parts: Parts) -> Amount:
    return parts.one(Amount) or Amount(parts.the(int))


def up_to_amount(parts: Parts) -> tuple[Amount, str]:
    return constant(parts), "up"


def product(parts: Parts) -> Amount:
    if not (times := parts.get(1)):
        raise AbilityError("0 times anything is nothing")
    return (parts.one(Amount) or Amount(times=1, of=parts.the(*VALUES))).but(times=times)


def divided(parts: Parts) -> Amount:
    if not (per := parts.get(2)):
        raise AbilityError("nothing can be divided by 0")
    return Amount(times=1, of=parts.the(*VALUES), per=per, rounds_up=Mark.ROUNDED_UP in parts and per > 1)


half = divided


def part_of_that(parts: Parts) -> Amount:
    amount = Amount(times=parts.get(1), of=Gauge.THAT_MUCH)
    return amount.but(per=2) if Mark.HALF in parts else amount


def shifted(parts: Parts) -> Amount:
    return parts.the(Amount).but(fixed=parts.get(Signed(parts.get(0))).value)


def subtracted(parts: Parts) -> Amount:
    amount = parts.the(Amount)
    return amount.but(fixed=parts.the(int), times=-amount.times)


def _plain(values: list[Any]) -> list[Any]:
    if any(isinstance(value, Excess) for value in values):
        raise AbilityError("an amount holds one subtraction")
    return values


def gap(parts: Parts) -> Excess:
    first, second = _plain(parts.all(*VALUES))
    return Excess(first, second, either_way=True)


def excess(parts: Parts) -> Excess:
    return Excess(*_plain(parts.all(*VALUES)))


def stat_gap(parts: Parts) -> Excess:
    own = Measured(Measure.STAT, OWN_FIGHTER, parts.the(Stat), parts.get(Reading.CURRENT))
    return Excess(own, own.but(cards=OPPOSING_FIGHTER), either_way=True)


def stat_value(parts: Parts) -> Measured:
    stats = parts.the(Stats)
    summed = "combined" in parts or stats.reading is not None
    if not (stats.cards.single or stats.cards.extreme or summed or stats.cards.zone is Zone.THEY):
        raise AbilityError("it reads one stat of several cards. Say 'the combined' or 'the highest'")
    return stats.value()


def extreme_value(parts: Parts) -> Measured:
    stat, reading = parts.the(Stat), parts.get(Reading.CURRENT)
    if parts.the(Cards).single:
        raise AbilityError("the highest or lowest is found among several cards")
    cards = whole(parts.the(Cards)).having(Trait(parts.the(Quality), stat, reading=reading))
    return Measured(Measure.STAT, cards, stat, reading)


def damage_value(parts: Parts) -> Deeds | Gauge:
    """Just "the damage dealt" is what set the ability off."""
    deed, actor, period = parts.the(Deed), parts.one(Cards), parts.one(Period)
    if deed is Deed.TAKEN_BY_YOU:
        if actor:
            raise AbilityError("damage is not told apart by what dealt it")
        deed, actor = Deed.TAKEN, YOU
    tally = Tally.HEALING if deed is Deed.HEALED else Tally.DAMAGE
    return Deeds(tally, actor or IMPLIED, deed is Deed.TAKEN, period, "have" in parts)


def your_damage(parts: Parts) -> Deeds:
    raise AbilityError("'your damage' may be what you have dealt or what you have taken. Say which")


def counting(kind: Kind, whose: Whose | None = None) -> Measured | Tallied:
    """Cards that have left are tallied as they go, so one that has since returned still counts."""
    tallies = {Zone.SACRIFICED: Tally.SACRIFICES, Zone.DESTROYED: Tally.LOSSES}
    cards = placed(kind.but(period=None), whose)
    if kind.period is not None and cards.zone in tallies and not cards.traits and not cards.other:
        return Tallied(tallies[cards.zone], cards.whose, kind.period)
    return Measured(Measure.CARDS, whole(placed(kind, whose)))


def count_value(parts: Parts) -> Any:
    kind = parts.one(Kind)
    return counting(kind) if kind else parts.the(*VALUES)


def count_tokens(parts: Parts) -> Measured:
    return Measured(Measure.TOKENS, whole(parts.get(Cards(Zone.IT) if "it" in parts else THIS)))


def count_domains(parts: Parts) -> Measured:
    return Measured(Measure.DOMAINS, whole(parts.get(Cards(Zone.FACE_UP, parts.get(Whose.OWN)))))


def count_tally(parts: Parts) -> Tallied:
    return Tallied(parts.the(Tally), parts.the(Whose), parts.the(Period))


def count_deeds(parts: Parts) -> Deeds:
    deed = parts.the(Compare)
    assert isinstance(deed.value, Deeds)
    once = deed.relation is Relation.AT_LEAST and deed.than == Amount(1)
    deeds = deed.value.but(tally=Tally.HITS) if deed.value.tally is Tally.DAMAGE else deed.value
    if not once or deeds.tally is Tally.HEALING:
        raise AbilityError("the game keeps no count of that")
    return deeds.but(actor=parts.the(Cards), period=parts.one(Period), perfect=True)


def count_blocks(parts: Parts) -> Deeds:
    return Deeds(Tally.BLOCKS, parts.the(Cards), period=parts.one(Period), perfect=True)


def scale(parts: Parts) -> Scale:
    if not (per := parts.get(1)):
        raise AbilityError("nothing can be counted in 0s")
    return Scale(count_value(parts), per)


def scale_that(parts: Parts) -> Scale:
    if parts.get(1) != 1:
        raise AbilityError("it does not say what is counted")
    return Scale(Gauge.THAT_MANY)


def cap(parts: Parts) -> Cap:
    if parts.all(Stat) and not parts.all(Signed):
        raise AbilityError("the maximum may be the bonus's or the total's. For the bonus, give it a sign")
    return Cap(abs(parts.get(Signed(parts.get(0))).value))


def floor(parts: Parts) -> Floor:
    return Floor(parts.the(int))


def where(parts: Parts) -> Where:
    return Where(parts.the(Amount))


def at_least(parts: Parts) -> Bound:
    return Bound(Relation.AT_LEAST, constant(parts))


def at_most(parts: Parts) -> Bound:
    return Bound(Relation.AT_MOST, constant(parts))


def more_than(parts: Parts) -> Bound:
    return Bound(Relation.MORE, constant(parts))


def less_than(parts: Parts) -> Bound:
    return Bound(Relation.LESS, constant(parts))


def equal_to(parts: Parts) -> Bound:
    return Bound(Relation.EQUAL, constant(parts))


def bare_bound(parts: Parts) -> Bound:
    return at_least(parts).but(bare=True)


def related(parts: Parts) -> Bound:
    return Bound(parts.the(Relation), parts.one(Amount), parts.get(IMPLIED))


def by_margin(parts: Parts) -> Bound:
    by = parts.get(Bound(Relation.AT_LEAST, Amount(parts.get(0))))
    if by.relation is not Relation.AT_LEAST or by.than is None:
        raise AbilityError("a lead is given as 'N or more'")
    if parts.the(Relation) is Relation.MORE:
        return related(parts).but(relation=Relation.AT_LEAST, margin=by.than.fixed)
    return related(parts).but(relation=Relation.AT_MOST, margin=-by.than.fixed)
