"""The phrases that name players and cards. Each function is an alias of the grammar."""

from biowild_env.constants import ROUNDS, Domain, Stat
from biowild_env.content.language.drafts import (
    CHOSEN,
    IMPLIED,
    IT,
    THEY,
    Bound,
    Kind,
    Mark,
    Noun,
    Parts,
    Quantity,
)
from biowild_env.content.language.lifting import SUPPORT
from biowild_env.content.language.syntax import (
    HIDDEN,
    OPPONENT,
    OPPOSING_FIGHTER,
    OWN_FIGHTER,
    THAT,
    THIS,
    YOU,
    AbilityError,
    Amount,
    Cards,
    Measure,
    Measured,
    Quality,
    Relation,
    Trait,
    Zone,
)
from biowild_env.vocabulary import Period, Pick, Reading, Whose

CONSTANTS = {
    "you": YOU,
    "opponent": OPPONENT,
    "players": Cards(Zone.PLAYER),
    "this": THIS,
    "it": IT,
    "they": THEY,
    "that_creature": Cards(Zone.THE_OTHER),
    "chosen_domain": CHOSEN,
    "nothing": (),
    "attacker": OPPOSING_FIGHTER.but(attacking=True),
    "defender": OPPOSING_FIGHTER.but(attacking=False),
    "that_same": THAT,
    "own_fighter": OWN_FIGHTER,
    "opposing_fighter": OPPOSING_FIGHTER,
    "both_fighters": Cards(Zone.FIGHTER),
    "every": Quantity(0),
    "just_one": Quantity(1),
    "another": Quantity(1, other=True),
    "any_number": Quantity(ROUNDS, Pick.UP_TO),
    "supporting": SUPPORT,
    "a_fighter": SUPPORT.but(negated=False),
    "stance_a": Trait(Quality.STANCE, 0),
    "stance_b": Trait(Quality.STANCE, 1),
    "with_ability": Trait(Quality.ABILITY),
    "without_ability": Trait(Quality.ABILITY, negated=True),
    "with_tokens": Trait(Quality.TOKENS),
    "without_tokens": Trait(Quality.TOKENS, negated=True),
    "fastest": Trait(Quality.HIGHEST, Stat.SPEED),
    "slowest": Trait(Quality.LOWEST, Stat.SPEED),
}
# Two words for where cards are, and what they come to together.
_ZONES = {
    frozenset(pair): zone
    for *pair, zone in (
        (Zone.NEXT, Zone.FACE_DOWN, Zone.NEXT),
        (Zone.PREVIOUS, Zone.FACE_DOWN, Zone.LAST),
        (Zone.LAST, Zone.FACE_DOWN, Zone.LAST),
        (Zone.ADJACENT, Zone.FACE_UP, Zone.ADJACENT),
        (Zone.FIGHTER, Zone.FACE_UP, Zone.FIGHTER),
        (Zone.FIGHTER, Zone.NEXT, Zone.NEXT),
        (Zone.FIGHTER, Zone.PREVIOUS, Zone.PREVIOUS),
        (Zone.PLAYED, Zone.FACE_UP, Zone.FACE_UP),
        (Zone.PLAYED, Zone.PREVIOUS, Zone.PREVIOUS),
        (Zone.DESTROYED, Zone.GONE, Zone.DESTROYED),
        (Zone.SACRIFICED, Zone.GONE, Zone.SACRIFICED),
    )
}


def _how_many(parts: Parts) -> int:
    if not 0 < (number := parts.get(1)) <= ROUNDS:
        raise AbilityError(f"a number of cards must be from 1 to {ROUNDS}")
    return number


def exactly(parts: Parts) -> Quantity:
    return Quantity(_how_many(parts))


def up_to(parts: Parts) -> Quantity:
    return Quantity(_how_many(parts), Pick.UP_TO)


def at_random(parts: Parts) -> Quantity:
    return Quantity(_how_many(parts), Pick.CHANCE)


def next_cards(parts: Parts) -> tuple[Zone, int]:
    return Zone.NEXT, _how_many(parts)


def played_next(parts: Parts) -> tuple[Whose, Zone]:
    return parts.the(Whose), Zone.NEXT


def played_last_round(parts: Parts) -> tuple[Whose, Zone]:
    return parts.the(Whose), Zone.PREVIOUS


def left_to_play(parts: Parts) -> tuple[Whose, Mark]:
    return parts.the(Whose), Mark.LEFT


def unplayed(parts: Parts) -> tuple[object, ...]:
    return *parts.all(Whose), Zone.FACE_DOWN


def gone(parts: Parts) -> tuple[object, ...]:
    return *parts.all(Whose), Zone.GONE


def domains(parts: Parts) -> Trait:
    return Trait(Quality.DOMAIN, sum({1 << domain for domain in parts.all(Domain)}))


def every_domain(parts: Parts) -> tuple[Trait, Mark]:
    return domains(parts), Mark.EVERY_DOMAIN


def lacking(parts: Parts) -> Trait:
    trait = parts.the(Trait)
    return trait.but(negated=not trait.negated)


def within(parts: Parts) -> Trait:
    return Trait(Quality.WITHIN, cards=Cards(parts.the(Zone)))


def _like(parts: Parts) -> Cards:
    return parts.get(IMPLIED)


def kin(parts: Parts) -> Trait:
    return Trait(Quality.KIN, cards=_like(parts))


def not_kin(parts: Parts) -> Trait:
    return kin(parts).but(negated=True)


def same_stance(parts: Parts) -> Trait:
    return Trait(Quality.SAME_STANCE, cards=_like(parts))


def other_stance(parts: Parts) -> Trait:
    return same_stance(parts).but(negated=True)


def beats(parts: Parts) -> Trait:
    return Trait(Quality.BEATS, cards=_like(parts))


def strict(relation: Relation, than: Amount) -> tuple[Relation, Amount]:
    """With a plain number, "more than 3" is "at least 4"."""
    if than.of is None and relation is Relation.MORE:
        return Relation.AT_LEAST, Amount(than.fixed + 1)
    if than.of is None and relation is Relation.LESS:
        if than.fixed == 0:
            raise AbilityError("nothing is less than 0")
        return Relation.AT_MOST, Amount(than.fixed - 1)
    return relation, than


def stat_trait(stat: Stat, reading: Reading, bound: Bound) -> Trait:
    than = bound.than or Amount(times=1, of=Measured(Measure.STAT, bound.like, stat, reading))
    relation, than = strict(Relation.EQUAL if bound.bare else bound.relation, than)
    than = than.but(fixed=than.fixed + bound.margin)
    return Trait(Quality.STAT, stat, reading=reading, relation=relation, than=than)


def with_stat(parts: Parts) -> Trait:
    bound = parts.one(Bound) or Bound(parts.get(Relation.EQUAL), like=_like(parts))
    return stat_trait(parts.the(Stat), parts.get(Reading.CURRENT), bound)


def faster(parts: Parts) -> Trait:
    return stat_trait(Stat.SPEED, Reading.CURRENT, Bound(Relation.MORE, like=_like(parts)))


def slower(parts: Parts) -> Trait:
    return stat_trait(Stat.SPEED, Reading.CURRENT, Bound(Relation.LESS, like=_like(parts)))


def with_extreme(parts: Parts) -> Trait:
    return Trait(parts.the(Quality), parts.the(Stat), reading=parts.get(Reading.CURRENT))


def kind(parts: Parts) -> Kind:
    noun = parts.get(Noun.MANY if parts.all(Trait) else Noun.ONE)
    zones = frozenset(parts.all(Zone) + [Zone.FIGHTER] * (noun in (Noun.FIGHTER, Noun.FIGHTERS)))
    if len(zones) > 1 and zones not in _ZONES:
        raise AbilityError("no card is in both of those places")
    if Mark.LEFT in parts and not zones:
        raise AbilityError("the cards that are left may be those face up or those face down. Say which")
    zone = _ZONES.get(zones) or next(iter(zones), Zone.IMPLIED)
    whose = Whose.BOTH if any(each is Whose.BOTH for each in parts.all(Whose)) else parts.one(Whose)
    traits = parts.all(Trait) + [Trait(quality) for quality in parts.all(Quality)]
    other = Mark.OTHER in parts or Mark.LATER in parts
    if other and Mark.INCLUDING in parts:
        raise AbilityError("the cards both include this one and leave it out")
    if Mark.LATER in parts and whose is not Whose.OWN:
        raise AbilityError("'later' is understood of your own creatures only. Give the rounds instead")
    if other and whose is Whose.OPPOSING and zone in (Zone.IMPLIED, Zone.FACE_UP):
        traits.append(SUPPORT)
    other &= whose is not Whose.OPPOSING and zone not in HIDDEN
    cards = Cards(zone, other=other, pick=parts.get(Pick.OWNER), depth=parts.get(1)).having(*traits)
    if zone is Zone.PREVIOUS and any(trait.quality is Quality.WITHIN for trait in traits):
        raise AbilityError("the game does not keep the order in which cards left play")
    plural = noun in (Noun.MANY, Noun.FIGHTERS)
    if zone is Zone.NEXT and plural != (cards.depth > 1):
        raise AbilityError("it does not say how many of the next cards are meant")
    return Kind(cards, whose, plural, parts.one(Period), Mark.EVERY_DOMAIN in parts, "in_play" in parts.words)


def placed(kind: Kind, whose: Whose | None = None) -> Cards:
    """All the cards of a kind: face-up ones, and both players', unless it says otherwise."""
    if kind.period not in (None, Period.SO_FAR):
        raise AbilityError("cards can be counted by the round in which they left, but not picked by it")
    unplaced = kind.cards.zone is Zone.IMPLIED
    zone = Zone.FACE_UP if unplaced else kind.cards.zone
    if None not in (whose, kind.whose) and whose is not kind.whose:
        raise AbilityError("the cards cannot belong to both players")
    whose = kind.whose if whose is None else whose
    unowned = whose is None and not kind.in_play
    if whose is None or zone is Zone.ADJACENT:
        whose = Whose.OWN if zone in (*HIDDEN, Zone.PREVIOUS, Zone.ADJACENT) else Whose.BOTH
    if zone is Zone.ADJACENT and kind.whose not in (None, Whose.OWN):
        raise AbilityError("only the cards beside this one, in your own line, are adjacent")
    other = kind.cards.other and whose is not Whose.OPPOSING
    return kind.cards.but(
        zone=zone,
        whose=Whose.BOTH if zone is Zone.THAT else whose,
        other=other,
        unowned=unowned,
        unplaced=unplaced,
    )


def _of_the_two(cards: Cards) -> Trait | None:
    """ "The faster creature" is one of the two fighters."""
    trait = cards.traits[0] if len(cards.traits) == 1 and not cards.other else None
    if trait is None or trait.than is None or getattr(trait.than.of, "cards", None) != IMPLIED:
        return None
    quality = {Relation.MORE: Quality.HIGHEST, Relation.LESS: Quality.LOWEST}.get(trait.relation)
    return Trait(quality, trait.value, reading=trait.reading) if quality and not trait.negated else None


def definite(parts: Parts) -> Cards:
    """ "Your creature" is the fighter, and "your creatures" are all that are face up."""
    noun = parts.the(Kind)
    cards = placed(noun)
    if (noun.plural or cards.single) and cards.pick is not Pick.OWNER:
        raise AbilityError("it does not say how many cards are picked")
    if noun.plural or cards.single:
        return cards.but(plural=noun.plural)
    if noun.whose is None and cards.zone in (Zone.DESTROYED, Zone.SACRIFICED, Zone.THAT) and not cards.traits:
        return Cards(Zone.THE_OTHER)
    if cards.extreme or noun.cards.zone not in (Zone.IMPLIED, Zone.FIGHTER):
        return cards.but(number=1)
    if noun.whose is None and cards.other and not cards.traits:
        return OPPOSING_FIGHTER
    if noun.whose is None and (extreme := _of_the_two(cards)):
        return Cards(Zone.FIGHTER).having(extreme)
    if noun.whose in (None, Whose.BOTH) or cards.other or parts.words == ("own", "creature"):
        raise AbilityError("it does not say which creature is meant")
    return cards.but(zone=Zone.FIGHTER)


def _some(cards: Cards, quantity: Quantity) -> Cards:
    if Pick.OWNER not in (cards.pick, quantity.pick) and cards.pick is not quantity.pick:
        raise AbilityError("the cards cannot be picked in both of those ways")
    if cards.extreme and quantity.number > 1:
        raise AbilityError("only one card is the highest, lowest, oldest or newest")
    other = cards.other or (quantity.other and cards.zone not in HIDDEN)
    if other and cards.whose is Whose.OPPOSING:
        cards, other = cards.having(SUPPORT), False
    if not quantity.number and cards.pick is not Pick.OWNER:
        raise AbilityError("it does not say how many cards are picked")
    return cards.but(number=quantity.number, pick=Pick(max(cards.pick, quantity.pick)), other=other)


def quantified(parts: Parts) -> Cards:
    return _some(placed(parts.the(Kind)), parts.the(Quantity))


def some_of_them(parts: Parts) -> Cards:
    return _some(THEY, parts.the(Quantity))


def some_of_own(parts: Parts) -> Cards:
    return _some(Cards(Zone.FACE_UP, parts.the(Whose)), parts.the(Quantity))


def one_of_them(parts: Parts) -> Cards:
    return _some(THEY, exactly(parts))


def both_named(parts: Parts) -> Cards:
    if definite(parts) != OPPOSING_FIGHTER:
        raise AbilityError("name those cards in separate sentences")
    return Cards(Zone.FIGHTER)


def reference(parts: Parts) -> Cards:
    if (whose := parts.get(Whose.OWN)) is Whose.BOTH:
        raise AbilityError("it does not say which creature is meant")
    return Cards(parts.get(Zone.FIGHTER), whose)


def owner(parts: Parts) -> Cards:
    cards = parts.get(IT)
    if cards.zone is Zone.IT:
        return Cards(Zone.ITS_OWNER)
    if cards.whose is Whose.BOTH and cards != THIS:
        raise AbilityError("it does not say which player is meant")
    return OPPONENT if cards.whose is Whose.OPPOSING else YOU
