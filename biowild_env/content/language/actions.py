"""The phrases that say what happens. Each function is an alias of the grammar.

An effect whose target is IMPLIED is about the subject of its sentence, and one whose target is RIVAL is about
the fighter that faces that subject.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from biowild_env.constants import Stat
from biowild_env.content.language.amounts import VALUES, Stats, X
from biowild_env.content.language.drafts import (
    IMPLIED,
    RIVAL,
    Head,
    If,
    Joint,
    Kind,
    Mark,
    Order,
    Parts,
    Segment,
    Sentence,
    Signed,
    Source,
    Unless,
)
from biowild_env.content.language.nouns import placed
from biowild_env.content.language.syntax import (
    ALL_DOMAINS,
    ATTACKS,
    OPPONENT,
    OPPOSING_FIGHTER,
    OWN_FIGHTER,
    THIS,
    YOU,
    AbilityError,
    Amount,
    Cards,
    Do,
    Gauge,
    Measure,
    Measured,
    Node,
    Quality,
    Span,
    Trait,
    Zone,
    find,
)
from biowild_env.vocabulary import Moment, Reading, Verb, Whose

Effects = tuple[Any, ...]
_PLAYERS, _FIGHTERS = Cards(Zone.PLAYER), Cards(Zone.FIGHTER)
_NOTHING = Amount(0)
_MODALS = ("cannot", "can't", "can", "may", "must", "doesn't")
CONSTANTS = {
    "use_ability": Segment(closers=(Mark.USE,)),
    "own_choice": Mark.OWN_CHOICE,
    "instead_of_number": Mark.INSTEAD,
    "win_ties": Do(Verb.WIN_TIES, IMPLIED),
    "double_strike": Do(Verb.ATTACKS, IMPLIED, Amount(2)),
    "lifesteal": (Do(Verb.HEAL, YOU, Amount(times=1, of=Gauge.THAT_MUCH)), Head(1 << Moment.HIT, THIS)),
    "all_domains": Do(Verb.ADD_DOMAINS, IMPLIED, detail=ALL_DOMAINS),
    "immune_to_damage": Do(Verb.CAP_DAMAGE, IMPLIED, _NOTHING),
    "takes_nothing": Do(Verb.CAP_DAMAGE, IMPLIED, _NOTHING),
    "deals_nothing": Do(Verb.CAP_DAMAGE, IMPLIED, _NOTHING, dealt=True),
    "no_counterattack": (Do(Verb.NO_ATTACK, IMPLIED), If(Order(IMPLIED, False))),  # type: ignore[arg-type]
    "no_block": Do(Verb.ALWAYS_HIT, RIVAL),
    "pierce_half": Do(Verb.HALVE, RIVAL, stat=Stat.DEFENCE, detail=1),
    "stop_attack": Do(Verb.NEVER_HIT, OPPOSING_FIGHTER),
    "slower_first": Do(Verb.SLOWER_FIRST, _FIGHTERS),
    "no_sacrifices": Do(Verb.NO_SACRIFICE, _PLAYERS),
    "change_stance": Do(Verb.FLIP, IMPLIED),
    "must_turn": Do(Verb.MUST_TURN, IMPLIED),
    "sacrifice_in_answer": Do(Verb.SACRIFICE_IN_ANSWER, YOU),
    "wins_draws": Do(Verb.WIN_DRAWS, YOU),
    "lose_ties": Do(Verb.WIN_TIES, RIVAL),
    "choose_domain": Mark.CHOOSE_DOMAIN,
    "open_line": (Do(Verb.LOOK, Cards(Zone.NEXT, Whose.OPPOSING)), Mark.EACH_ROUND, YOU),
    "toss": Do(Verb.TOSS, YOU),
    "harm_none": Do(Verb.CAP_DAMAGE, IMPLIED, _NOTHING),
    "unchanging": (Do(Verb.NO_GAINS, IMPLIED), Do(Verb.NO_LOSSES, IMPLIED)),
}


# --- Sentences


def sentence(parts: Parts) -> Sentence:
    segments = zip([Joint.STOP, *parts.all(Joint)], parts.all(Segment), strict=True)
    return Sentence(tuple(segment.but(joint=joint) for joint, segment in segments))


def _phrases(parts: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(part for part in parts if not isinstance(part, (str, Do, Cards, Segment)))


def rider(parts: Parts) -> Sentence:
    return Sentence((Segment(closers=_phrases(parts)),))


def segment(parts: Parts) -> Segment:
    core = parts.the(Segment)
    at = next(index for index, part in enumerate(parts) if part is core)
    return core.but(openers=_phrases(parts[:at]), closers=core.closers + _phrases(parts[at:]))


def statement(parts: Parts) -> Segment:
    inflected = parts.typed in _MODALS or parts.typed.endswith("s")
    verbless = not parts.typed[:1].isalpha() or parts.typed.startswith(
        ("attack", "def", "speed", "atk", "spd")
    )
    if Mark.ONLY in parts:
        parts = Parts(part for part in parts if part is not Mark.OPTIONAL)
    effects, modal = tuple(parts.all(Do)), Mark.MUST in parts or Mark.OPTIONAL in parts
    verbless &= all(do.verb is Verb.CHANGE for do in effects)
    return Segment(effects, parts.one(Cards), (), _phrases(parts), Joint.STOP, inflected, verbless, modal)


def nobody_may(parts: Parts) -> Segment:
    return Segment(tuple(parts.all(Do)), parts.get(_PLAYERS), (), _phrases(parts))


def none_may(parts: Parts) -> Effects:
    return placed(parts.the(Kind)), *(part for part in parts if not isinstance(part, Kind))


def choose(parts: Parts) -> Effects:
    if parts.get(1) != 1:
        raise AbilityError("one option is chosen, and no more")
    chooser = parts.get(YOU)
    if "this" in parts:
        return Mark.OPTIONAL, *[Mark.THEIRS] * (chooser != YOU)
    if chooser.whose is Whose.BOTH and chooser.zone is Zone.PLAYER:
        raise AbilityError("only one player chooses")
    return Mark.CHOOSE if chooser == YOU else Mark.THEY_CHOOSE, *[Mark.OPTIONAL] * ("may" in parts)


def unless(parts: Parts) -> Unless:
    if _phrases(parts):
        raise AbilityError("what follows 'unless' must be one plain action")
    return Unless(parts.the(Cards), tuple(parts.all(Do)))


def generic(verb: Verb, parts: Parts) -> Do:
    """An alias `do_…` is a verb about the subject, with perhaps a number."""
    number = parts.one(int)
    return Do(verb, IMPLIED, None if number is None else Amount(number))


def _aim(parts: Parts, target: Cards) -> Effects:
    """The effects of a predicate, said of a card that is not the subject."""
    if any(do.target == RIVAL for do in parts.all(Do)):
        raise AbilityError("make the creature the subject of the sentence")
    return *(do.but(target=target) for do in parts.all(Do)), *_phrases(parts)


# --- Stats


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
    return _each_stat(Verb.CHANGE, parts, _amount(parts))


def listed(parts: Parts) -> Effects:
    """Two bonuses with ", and" between them are two statements, and what ends the second is not the first's."""
    if parts.count(",") == 1 and "and" in parts and parts[parts.index(",") + 1] == "and":
        raise AbilityError("those are two statements")
    return *parts.all(Do), *[Mark.LISTED] * ("," in parts and "and" not in parts)


def change_by_x(parts: Parts) -> Effects:
    return _each_stat(Verb.CHANGE, parts, times(X, parts.the(Signed).value))


def three_changes(parts: Parts) -> Effects:
    sizes = zip(Stat, parts.all(Signed), strict=True)
    return tuple(Do(Verb.CHANGE, IMPLIED, Amount(size.value), stat) for stat, size in sizes if size.value)


def loss(parts: Parts) -> Effects:
    return tuple(do.but(amount=times(do.amount, -1)) for do in parts.all(Do) if do.amount)


def lose_some(parts: Parts) -> Effects:
    return _each_stat(Verb.CHANGE, parts, Amount(-parts.the(int)))


def _amount(parts: Parts) -> Amount:
    return parts.one(Amount) or Amount(parts.get(Signed(parts.get(0))).value)


def add_to(parts: Parts) -> Effects:
    return _each_stat(Verb.CHANGE, parts, _amount(parts))


def take_from(parts: Parts) -> Effects:
    return _each_stat(Verb.CHANGE, parts, times(_amount(parts), -1))


def set_to(parts: Parts) -> Effects:
    """A creature's own stat that "is equal to" a count stands in for the printed one, and so takes bonuses."""
    effects, amount = _each_stat(Verb.SET, parts, _amount(parts)), _amount(parts)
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
    return _aim(parts, parts.get(IMPLIED))


def about_attack(parts: Parts) -> Effects:
    harms = (do.but(stat=ATTACKS) if do.dealt else do for do in parts.all(Do))
    if any(do.verb > Verb.CAP_DAMAGE for do in parts.all(Do)):
        raise AbilityError("that cannot be said of an attack")
    second = [If(Order(IMPLIED, False))] * ("counterattack" in parts)  # type: ignore[arg-type]
    return parts.the(Cards), *harms, *_phrases(parts), *second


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
    if not (first.cards == _FIGHTERS if alone else sides == [False, True] and single):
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
    return _aim(parts, parts.get(_FIGHTERS))


def no_domain_bonus(parts: Parts) -> Do:
    """Without a duration it may be about this creature or about both."""
    return Do(Verb.NO_DOMAIN_BONUS, _FIGHTERS if "apply" in parts else IMPLIED)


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
    whose = parts.one(Cards) or (IMPLIED if {"get", "have"} & set(parts.all(str)) else _FIGHTERS)
    return Do(Verb.MULTIPLY_DOMAIN_BONUS, whose, Amount(parts.the(int)))


# --- Attacks and prohibitions


def attack_again(parts: Parts) -> Do:
    return Do(Verb.ATTACK_AGAIN, IMPLIED, parts.get(Amount(1)))


def not_hit(parts: Parts) -> Do:
    return Do(Verb.NO_ATTACK if Mark.OTHER in parts else Verb.NEVER_HIT, RIVAL)


def no_attack(parts: Parts) -> Effects:
    return Do(Verb.NO_ATTACK, IMPLIED), *parts.all(If)


def attacks_only(parts: Parts) -> Effects:
    return *no_attack(parts), Mark.ONLY


def skip_attack(parts: Parts) -> Do:
    return Do(Verb.NO_ATTACK, parts.the(Cards))


def undamaged(parts: Parts) -> Effects:
    return Do(Verb.CAP_DAMAGE, IMPLIED, _NOTHING, _source(parts)), *parts.all(If)


def unblockable(parts: Parts) -> Effects:
    return Do(Verb.ALWAYS_HIT, IMPLIED), *parts.all(If)


def no_sacrificing(parts: Parts) -> Do:
    kind = parts.one(Kind)
    return Do(Verb.NO_SACRIFICE, IMPLIED, second=placed(kind) if kind else None)


def no_destroying(parts: Parts) -> Do:
    return Do(Verb.NO_DESTROY, parts.the(Cards))


def no_turning(parts: Parts) -> Do:
    cards = parts.get(IMPLIED)
    whole_line = cards.zone is Zone.FACE_DOWN or (cards.zone is Zone.FACE_UP and not cards.traits)
    return Do(Verb.NO_FLIP, IMPLIED if whole_line else cards)


def stance_fixed(parts: Parts) -> Do:
    return Do(Verb.NO_FLIP, parts.the(Cards))


def opposing_only(parts: Parts) -> tuple[()]:
    if parts.get(Whose.OPPOSING) is not Whose.OPPOSING:
        raise AbilityError("a card can be shielded from the opponent's abilities only")
    return ()


def add_domains(parts: Parts) -> Do:
    return Do(Verb.ADD_DOMAINS, parts.get(IMPLIED), detail=parts.the(Trait).value)


def set_domains(parts: Parts) -> Do:
    domains = parts.one(Trait)
    verb = (
        Verb.ADD_DOMAINS
        if parts.also and domains and not {"instead_of", "only"} & set(parts.all(str))
        else Verb.SET_DOMAINS
    )
    return Do(verb, parts.get(IMPLIED), detail=domains.value if domains else 0)


def counts_as(parts: Parts) -> Effects:
    return add_domains(parts), *[Mark.UNSURE] * (not parts.also and Mark.EVERY_DOMAIN not in parts)


# --- Damage


@dataclass(frozen=True, slots=True)
class Flow(Node):
    """Some damage: who takes it, or who deals it."""

    who: Cards | None
    dealt: bool = False
    source: int = 0
    every: bool = False


def _damage(verb: Verb, target: Cards, parts: Parts) -> Do:
    if _phrases(part for part in parts if not isinstance(part, (Amount, int))):
        raise AbilityError("only damage that is raised or lowered has a source")
    if "up" in parts and verb is Verb.DAMAGE:
        raise AbilityError("the amount of damage cannot be chosen")
    return Do(verb, target, _amount(parts))


def take_damage(parts: Parts) -> Do:
    return _damage(Verb.DAMAGE, IMPLIED, parts)


def deal_damage(parts: Parts) -> Do:
    return _damage(Verb.DAMAGE, parts.get(OPPONENT if "opponent" in parts else RIVAL), parts)


def heal(parts: Parts) -> Do:
    return _damage(Verb.HEAL, parts.get(IMPLIED), parts)


def harm_more(parts: Parts) -> Do:
    amount = _amount(parts)
    if amount.fixed < 0 and amount.of is None:
        return Do(Verb.LESS_DAMAGE, IMPLIED, times(amount, -1))
    return Do(Verb.MORE_DAMAGE, IMPLIED, amount)


def harm_less(parts: Parts) -> Do:
    return Do(Verb.LESS_DAMAGE, IMPLIED, _amount(parts))


def harm_scaled(parts: Parts) -> Do:
    if Mark.HALF in parts:
        return Do(Verb.HALVE_DAMAGE, IMPLIED)
    return Do(Verb.MULTIPLY_DAMAGE, IMPLIED, Amount(parts.the(int)))


def harm_capped(parts: Parts) -> Do:
    return Do(Verb.CAP_DAMAGE, IMPLIED, _amount(parts))


def _source(parts: Parts) -> int:
    source = parts.one(Source)
    return ATTACKS if parts.all(If) or Mark.BY_ATTACK in parts else source.value if source else 0


def dealt_change(parts: Parts) -> Do:
    return parts.the(Do).but(stat=_source(parts), dealt=True)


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
    return (change.but(target=parts.get(_PLAYERS), stat=ATTACKS),)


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
        change = change.but(target=_PLAYERS)
    else:
        change = change.but(dealt=change.verb in (Verb.MORE_DAMAGE, Verb.MULTIPLY_DAMAGE))
    if change.dealt and change.verb in (Verb.SHIELD, Verb.WARD):
        if change.target.whose is not Whose.OPPOSING or change.target.traits:
            raise AbilityError("damage is prevented for the player who would take it")
        change, flow = change.but(target=YOU, dealt=False), flow.but(source=flow.source or ATTACKS)
    return change.but(stat=flow.source), *parts.all(If, Span)


def prevent_all(parts: Parts) -> Effects:
    return _flowing(Do(Verb.CAP_DAMAGE, IMPLIED, _NOTHING), parts)


def prevent_some(parts: Parts) -> Effects:
    marks = [Mark.LATER] * (Mark.LATER in parts)
    return *_flowing(Do(Verb.SHIELD, IMPLIED, _amount(parts)), parts), *marks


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
    return Do(Verb.UNPREVENTABLE, flow.who or _FIGHTERS)


# --- Cards


def _to_each(verb: Verb, parts: Parts, default: Cards = IMPLIED) -> Effects:
    return tuple(Do(verb, cards) for cards in parts.all(Cards) or [default])


def destroy(parts: Parts) -> Effects:
    return _to_each(Verb.DESTROY, parts)


def sacrifice(parts: Parts) -> Effects:
    return *_to_each(Verb.SACRIFICE, parts, THIS), *[Mark.PRICE] * (not parts.all(Cards))


def turn_down(parts: Parts) -> Effects:
    return _to_each(Verb.TURN_DOWN, parts)


def flip(parts: Parts) -> Effects:
    return _to_each(Verb.FLIP, parts)


def revive(parts: Parts) -> Effects:
    return _to_each(Verb.REVIVE, parts)


def take(parts: Parts) -> Effects:
    return _to_each(Verb.TAKE, parts)


def give_away(parts: Parts) -> Effects:
    return _to_each(Verb.GIVE, parts)


def copy(parts: Parts) -> Effects:
    return _to_each(Verb.COPY, parts)


def blank(parts: Parts) -> Effects:
    return _to_each(Verb.BLANK, parts)


def look(parts: Parts) -> Effects:
    return _to_each(Verb.LOOK, parts)


def show(parts: Parts) -> Do:
    """Told from a look by its `detail`, since showing one's own card is not the same as looking at it."""
    cards = [cards for cards in parts.all(Cards) if cards.zone is not Zone.PLAYER]
    return Do(Verb.LOOK, cards[0 if parts.typed.startswith("reveal") else -1], detail=1)


def reorder(parts: Parts) -> Effects:
    return _to_each(Verb.REORDER, parts)


def shuffle(parts: Parts) -> Effects:
    return _to_each(Verb.SHUFFLE, parts, Cards(Zone.FACE_DOWN, parts.get(Whose.OWN)))


def swap_cards(parts: Parts) -> Do:
    first, *second = parts.all(Cards)
    return Do(Verb.SWAP_PLACES, first, second=second[0] if second else None)


def postpone(parts: Parts) -> Effects:
    return _to_each(Verb.POSTPONE, parts)


def advance(parts: Parts) -> Effects:
    return _to_each(Verb.ADVANCE, parts)


def select(parts: Parts) -> Effects:
    return _to_each(Verb.SELECT, parts)


def put_tokens(parts: Parts) -> Do:
    return Do(Verb.ADD_TOKENS, parts.get(THIS), _amount(parts))


def remove_tokens(parts: Parts) -> Do:
    return put_tokens(parts).but(verb=Verb.REMOVE_TOKENS)


def get_tokens(parts: Parts) -> Do:
    return Do(Verb.ADD_TOKENS, IMPLIED, _amount(parts))


def lose_tokens(parts: Parts) -> Do:
    return Do(Verb.REMOVE_TOKENS, IMPLIED, parts.the(Amount))
