"""What the pronouns of an ability stand for, and whose deeds it looks back on."""

from dataclasses import dataclass, field
from typing import Any

from biowild_env.content.language.drafts import IMPLIED, Bound, Deeds, Order, Played, Unknown
from biowild_env.content.language.phrases.conditions import both, compared, either, negated
from biowild_env.content.language.syntax import (
    HIDDEN,
    OPPONENT,
    OPPOSING_FIGHTER,
    OWN_FIGHTER,
    THAT,
    THIS,
    AbilityError,
    AllOf,
    Amount,
    AnyOf,
    Cards,
    Compare,
    Do,
    Excess,
    Exists,
    Fact,
    Gauge,
    Measure,
    Measured,
    Not,
    Quality,
    Relation,
    Tallied,
    Trait,
    Zone,
    find,
    rewrite,
)
from biowild_env.vocabulary import Period, Pick, Tally, Verb, Whose

PRONOUNS = (Zone.IT, Zone.THEY, Zone.THE_OTHER, Zone.ITS_OWNER, Zone.THAT)
_REMOVED = {Verb.SACRIFICE: Zone.SACRIFICED, Verb.DESTROY: Zone.DESTROYED}


@dataclass
class Doubt:
    """A text with two readings is read twice, leaning each way, so that both can be shown."""

    leaning: bool = False
    met: bool = False

    def either(self) -> bool:
        self.met = True
        return self.leaning


def side_of(cards: Cards) -> Whose:
    return Whose.OWN if cards.zone in (Zone.THIS, Zone.IMPLIED) else cards.whose


def facing(cards: Cards) -> Cards:
    """The fighter on the other side."""
    if side_of(cards) is Whose.BOTH:
        raise AbilityError("say that of one side's creatures at a time")
    return OPPOSING_FIGHTER if side_of(cards) is Whose.OWN else OWN_FIGHTER


@dataclass
class Context:
    """What an ability has spoken of so far."""

    doubt: Doubt
    it: Cards | None = THIS
    rival_it: Cards | None = None  # A second card that "it" could be.
    mentioned: bool = False
    other: Cards | None = None  # The last card but this one.
    group: Cards | None = None
    that: Cards | None = None  # What the rules hold as `THAT`, with its side if that is known.
    secret: bool = False  # `that` is face down.
    last_verb: Verb | None = None
    much: bool = False  # There is an amount for "that much" to be.
    hit: bool = False
    attacker: Whose | None = None  # The side whose attack it is about.
    either_player: bool = False
    recent: bool = False  # A bare past tense looks back over this round.
    fighting: bool = False  # It has asked about this card's own combat.
    subject: Cards = field(default=IMPLIED)

    def mention(self, cards: Cards) -> None:
        self.mentioned, self.rival_it = True, None
        if cards.single:
            self.it = cards.but(traits=(), other=False)
            self.other = self.other if cards.zone is Zone.THIS else self.it
            self.group = self.it if cards.zone is Zone.THAT else None
        else:
            self.it, self.group = None, cards

    def touch(self, verb: Verb, cards: Cards) -> None:
        """A step has been done to these cards."""
        if self.other and self.other.zone is Zone.THAT:
            self.other = None
        self.secret = cards.zone in HIDDEN or (self.secret and cards.zone is Zone.THAT)
        self.that, self.last_verb = THAT.but(whose=side_of(cards)), verb
        removed = (
            Verb.SACRIFICE <= verb <= Verb.GIVE and verb is not Verb.FLIP and cards.zone is not Zone.THIS
        )
        self.mention(self.that if cards.number or removed or cards.zone is Zone.THAT else cards)

    def as_before(self, before: "Context", effects: list[Do]) -> "Context":
        """`before`, for a condition that is written after these effects and is checked ahead of them."""
        before.subject = self.subject
        for do in effects:
            if do.verb >= Verb.SACRIFICE and do.target.number:
                before.it = before.other = None
                break
            if do.target.zone is Zone.IMPLIED and before.last_verb is Verb.SACRIFICE and before.it == THIS:
                before.mention(OWN_FIGHTER)
            if do.target.zone not in (Zone.PLAYER, Zone.IMPLIED):
                before.mention(self.group or self.it or THIS if do.lasts else do.target)
        return before

    def recall(self, do: Do) -> None:
        """Take note of an effect that needed no settling."""
        if do.verb >= Verb.SACRIFICE:
            self.touch(do.verb, do.target)
        elif do.lasts:
            self.mention(do.target)
        else:
            self.much = True

    def player(self, cards: Cards) -> Cards:
        if cards.zone is Zone.THEY:
            if self.either_player:
                raise AbilityError("'they' may be either player. Write an ability for each")
            return OPPONENT
        if cards.zone is Zone.ITS_OWNER:
            if self.it is None or side_of(self.it) is Whose.BOTH:
                raise AbilityError("its owner may be either player. Write an ability for each")
            return Cards(Zone.PLAYER, side_of(self.it))
        return cards

    def _named(self, cards: Cards) -> Cards | None:
        if cards.zone is Zone.IT:
            return self.rival_it if self.rival_it and self.doubt.either() else self.it
        if cards.zone is Zone.THEY:
            return self.group or (None if cards.number else self.player(cards))
        return {Zone.THE_OTHER: self.other, Zone.THAT: self.that}.get(cards.zone, cards)

    def cards(self, cards: Cards) -> Cards:
        if cards.zone is Zone.ITS_OWNER:
            return self.player(cards)
        if cards.attacking is not None:
            if self.attacker is None:
                raise AbilityError(
                    "either fighter may be that one. Say 'your fighter' or 'the opposing creature'"
                )
            cards = cards.but(whose=Whose(self.attacker ^ (not cards.attacking)), attacking=None)
        if (named := self._named(cards)) is None:
            raise AbilityError("it is not clear which card 'it' or 'that' is. Name the card")
        if named is not cards and cards.number:
            named = named.but(number=cards.number, pick=cards.pick)
        traits = (self._trait(trait, named) for trait in cards.traits)
        return (named.but(traits=()) if named is cards else named).having(*traits)

    def _compared_with(self, cards: Cards, holder: Cards, alike: bool) -> Cards:
        """The card that a trait of `holder` measures it against."""
        counterpart = OPPOSING_FIGHTER if holder.single and side_of(holder) is Whose.OWN else THIS
        if holder.zone in (Zone.PREVIOUS, Zone.NEXT, Zone.THAT):
            counterpart = THIS
        if cards.zone is Zone.IMPLIED:
            return counterpart if alike else holder.but(traits=())
        if cards.zone is not Zone.IT:
            return self.single(cards)
        earlier = self.it if self.mentioned and self.it != holder.but(traits=()) else None
        if alike or not holder.single:
            return earlier or counterpart
        return earlier if earlier and self.doubt.either() else holder.but(traits=())

    def _trait(self, trait: Trait, holder: Cards) -> Trait:
        if trait.cards and trait.quality is not Quality.WITHIN:
            return trait.but(cards=self._compared_with(trait.cards, holder, alike=True))
        if trait.than is None:
            return trait
        value = trait.than.of
        if isinstance(value, Measured) and value.measure is Measure.STAT and value.cards.single:
            alike = value.stat == trait.value and value.reading == trait.reading
            value = value.but(cards=self._compared_with(value.cards, holder, alike))
            return trait.but(than=trait.than.but(of=value))
        return trait.but(than=self.amount(trait.than))

    def single(self, cards: Cards) -> Cards:
        """Cards whose stats or nature are read. A player stands for their fighter."""
        named = self.cards(cards.but(traits=()))
        if named.zone is Zone.IMPLIED:
            named = OWN_FIGHTER
        elif named.zone is Zone.PLAYER or (cards.zone is Zone.THEY and named.zone is Zone.FACE_UP):
            faced = facing(named)
            if cards.zone is Zone.THEY:  # Each is measured against the fighter that it meets.
                cards = rewrite(cards, lambda node: faced if node == IMPLIED else node)
            named = Cards(Zone.FIGHTER, named.whose)
        return named.having(*(self._trait(trait, named) for trait in cards.traits))

    def _actor(self, actor: Cards) -> Cards:
        actor = self.cards(self.subject if actor.zone is Zone.IMPLIED else actor)
        if actor.traits and actor.zone is not Zone.FIGHTER and actor != self.subject:
            raise AbilityError("the game counts what each player has done, whatever the card")
        return actor

    def _deeds(self, deeds: Deeds) -> Any:
        unnamed = deeds.actor.zone is Zone.IMPLIED
        timeless = deeds.tally in (Tally.DAMAGE, Tally.HEALING) and deeds.period is None and not deeds.perfect
        if timeless and self.much and (unnamed or (self.hit and not deeds.suffered)):
            return Gauge.THAT_MUCH
        actor, period = (Cards(Zone.PLAYER, Whose.OWN) if unnamed else self._actor(deeds.actor)), deeds.period
        if actor.zone is Zone.PREVIOUS:
            if period not in (
                None,
                Period.LAST_ROUND,
                Period.THIS_ROUND if deeds.tally is Tally.TURNS else None,
            ):
                raise AbilityError("the previous creature fought in the last round")
            period = Period.LAST_ROUND
        elif actor.zone in (Zone.THIS, Zone.THAT) or (actor.zone is Zone.FIGHTER and period is None):
            if period is Period.LAST_ROUND:
                raise AbilityError("a creature fights in one round only. Say 'your previous creature'")
            period = Period.THIS_ROUND
            self.fighting |= actor.zone is Zone.THIS
        elif actor.zone not in (Zone.PLAYER, Zone.FIGHTER, Zone.FACE_UP):
            raise AbilityError("that card has not fought")
        elif period is None and (deeds.perfect or (unnamed and not self.recent)):
            period = Period.SO_FAR
        elif period is None:
            period = Period.THIS_ROUND if self.recent or self.doubt.either() else Period.SO_FAR
        if actor.single:
            self.mention(actor)
        whose = side_of(actor)
        return Tallied(deeds.tally, whose if whose is Whose.BOTH else Whose(whose ^ deeds.suffered), period)

    def value(self, value: Any) -> Any:
        match value:
            case Deeds():
                return self._deeds(value)
            case Excess(one, other, either_way):
                return Excess(self.value(one), self.value(other), either_way)
            case Measured(Measure.STAT, cards):
                return value.but(cards=self.single(cards))
            case Measured(Measure.CARDS, cards) if self._just_removed(cards):
                return self.value(Gauge.THAT_MANY)
            case Measured(Measure.TOKENS, Cards(Zone.IT)) if self.it is None:
                return value.but(cards=THIS)
            case Measured(_, cards):
                if (cards := self.cards(cards)).zone is Zone.PLAYER:
                    raise AbilityError("tokens lie on cards, and not on players")
                if value.cards.unowned and cards.zone is Zone.FACE_UP and self.doubt.either():
                    cards = cards.but(whose=Whose.OWN)
                return value.but(cards=cards)
            case Unknown.X:
                raise AbilityError("X has no value. Add 'where X is ...'")
            case Gauge.THAT_MUCH if not self.much:
                raise AbilityError("nothing before it gives an amount for 'that much' to be")
            case Gauge.THAT_MANY if self.last_verb is None:
                if not self.much:
                    raise AbilityError("nothing before it gives a number for that to be")
                return Gauge.THAT_MUCH
        return value

    def _just_removed(self, cards: Cards) -> bool:
        removed = self.last_verb is not None and cards.zone is _REMOVED.get(self.last_verb) and cards.unowned
        return not cards.traits and (removed or cards.zone is Zone.THAT)

    def amount(self, amount: Amount) -> Amount:
        return amount.but(of=self.value(amount.of)) if amount.of is not None else amount

    def _order(self, order: Order) -> Any:
        actor = self._actor(order.actor)
        period = Period.LAST_ROUND if actor.zone is Zone.PREVIOUS else order.period
        if actor.zone in HIDDEN:
            raise AbilityError("an effect for a later round cannot check who is first then")
        if side_of(actor) is Whose.BOTH:
            raise AbilityError("one side is first, and the other second. Say which side is meant")
        if actor.single and actor.zone is not Zone.IMPLIED:
            self.mention(actor)
        first = Whose(side_of(actor) ^ (not order.first))
        if period in (None, Period.THIS_ROUND):
            self.fighting |= actor.zone is Zone.THIS
            return Fact.FIRST if first is Whose.OWN else Fact.SECOND
        return Compare(Tallied(Tally.FIRSTS, first, period), Relation.AT_LEAST, Amount(1))

    def condition(self, condition: Any) -> Any:
        match condition:
            case Order():
                return self._order(condition)
            case Played():
                return condition
            case Not(inner):
                it, inner = self.it, self.condition(inner)
                self.it = self.it or it  # "It" is none of the cards that there are not.
                return negated(inner)
            case AllOf(conditions):
                return both(*map(self.condition, conditions))
            case AnyOf(conditions):
                return either(*map(self.condition, conditions))
            case Exists(cards):
                named = self.single(cards)
                totals = (
                    trait for trait in named.traits if trait.quality is Quality.STAT and not trait.reading
                )
                self.fighting |= any(
                    THIS.zone in (named.zone, *(c.zone for c in find(t, Cards))) for t in totals
                )
                if cards.zone is not Zone.IMPLIED:
                    self.mention(named)
                if named.but(traits=()) == OPPOSING_FIGHTER and OWN_FIGHTER in find(cards.traits, Cards):
                    self.group = Cards(Zone.FIGHTER)
                if named.single and not named.traits:
                    raise AbilityError("it does not say what is asked of that card")
                if named.single:
                    return both(*(Exists(named.but(traits=(trait,))) for trait in named.traits))
                return Exists(named.but(number=0, pick=Pick.OWNER))
            case Compare(value, relation, than):
                value = self.value(value)
                if isinstance(value, Measured):
                    it = self.it
                    self.mention(value.cards)
                    self.it = self.it or it
                return compared(value, Bound(relation, self.amount(than)))
        return condition
