"""The canonical wording of cards, amounts and conditions."""

from biowild_env.constants import ROUNDS, Domain, Stat
from biowild_env.content.language.syntax import (
    EXTREMES,
    OUT_OF_PLAY,
    AllOf,
    Amount,
    AnyOf,
    Cards,
    Compare,
    Condition,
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
    Value,
    Zone,
)
from biowild_env.vocabulary import Period, Pick, Reading, Tally, Whose

PLAYERS = ("you", "your opponent", "each player")
_HOLDERS = ("you have", "your opponent has", "both players have")
_OWNERS = ("your", "your opponent's", "both players'")
_READINGS = {Reading.CURRENT: "total", Reading.BASE: "base", Reading.OTHER_STANCE: "other Stance's"}
_RELATIONS = {
    Relation.AT_LEAST: "at least",
    Relation.AT_MOST: "at most",
    Relation.MORE: "more than",
    Relation.LESS: "less than",
    Relation.EQUAL: "exactly",
}
_ZONES = {
    Zone.FACE_UP: "face-up",
    Zone.FACE_DOWN: "face-down",
    Zone.PREVIOUS: "previous",
    Zone.LAST: "last face-down",
    Zone.ADJACENT: "adjacent",
    Zone.DESTROYED: "destroyed",
    Zone.SACRIFICED: "Sacrificed",
    Zone.GONE: "fallen",
    Zone.PLAYED: "revealed",
}
_PERIODS = {Period.THIS_ROUND: "this round", Period.LAST_ROUND: "last round", Period.SO_FAR: "this game"}
_TALLIES = {
    Tally.HITS: "hits",
    Tally.BLOCKS: "blocks",
    Tally.SACRIFICES: "Sacrifices",
    Tally.LOSSES: "losses",
    Tally.TURNS: "Stance changes",
    Tally.FIRSTS: "first turns",
}
_COUNTED_GAUGES = {
    Gauge.ROUNDS_LEFT: "the rounds left",
    Gauge.ROUNDS_PLAYED: "the rounds before this one",
    Gauge.AGE: "the rounds since this card was revealed",
    Gauge.THAT_MANY: "the cards or tokens just affected",
}
_FACTS = {
    Fact.FIRST: ("you are the first player", ""),
    Fact.SECOND: ("you are the second player", ""),
    Fact.DONE: ("that is done", "that is not done"),
    Fact.ODD_ROUND: ("the round number is odd", "the round number is even"),
    Fact.HAS_ATTACKED: ("you have attacked this round", "you have not attacked this round"),
}


def stat_text(stat: int, reading: Reading | None = None) -> str:
    name = Stat(stat).name.title()
    return name if reading is None else f"{_READINGS[reading]} {name}"


def domains_text(bits: int, word: str = "or") -> str:
    *others, last = (domain.name.title() for domain in Domain if bits >> domain & 1)
    return f"{', '.join(others)} {word} {last}" if others else last


def _quality(trait: Trait) -> str:
    """As it follows a singular subject."""
    is_, has = ("is not", "does not have") if trait.negated else ("is", "has")
    other = cards_text(trait.cards) if trait.cards and trait.quality is not Quality.WITHIN else ""
    match trait.quality:
        case Quality.DOMAIN:
            return f"{is_} {domains_text(trait.value)}"
        case Quality.STANCE:
            return f"{is_} in Stance {'AB'[trait.value]}"
        case Quality.ABILITY:
            return "has no ability" if trait.negated else "has an ability"
        case Quality.TOKENS:
            return "has no tokens" if trait.negated else "has tokens"
        case Quality.WITHIN:
            assert trait.cards
            if trait.cards.zone is Zone.FIGHTER:
                return "is not a fighter" if trait.negated else "is a fighter"
            if trait.cards.zone in OUT_OF_PLAY:
                left = _ZONES[trait.cards.zone].replace("fallen", "lost")
                return f"has {'not ' * trait.negated}been {left}"
            return f"{is_} {_ZONES[trait.cards.zone]}"
        case Quality.KIN:
            return f"{'does not share' if trait.negated else 'shares'} a Domain with {other}"
        case Quality.SAME_STANCE:
            return f"{is_} in the same Stance as {other}"
        case Quality.BEATS:
            return f"{has} the better Domain over {other}"
    assert trait.than
    stat = stat_text(trait.value, trait.reading)
    return f"{has} {stat} {_RELATIONS[trait.relation]} {amount_text(trait.than)}"


def _plural(quality: str) -> str:
    verb, _, rest = quality.partition(" ")
    rest = rest.replace("a fighter", "fighters")
    return f"{ {'is': 'are', 'has': 'have', 'does': 'do', 'shares': 'share'}[verb] } {rest}"


def _noun(cards: Cards, plural: bool) -> str:
    """Without its owner."""
    before = (
        ["other"] * cards.other + [_ZONES[cards.zone]] if cards.zone in _ZONES else ["other"] * cards.other
    )
    if cards.zone is Zone.NEXT:
        before.append("next" + f" {cards.depth}" * (cards.depth > 1))
    after = []
    for index, trait in enumerate(cards.traits):
        if trait.quality in (Quality.OLDEST, Quality.NEWEST):
            before.insert(0, trait.quality.name.lower())
        elif trait.quality in EXTREMES:
            after.append(f"with the {trait.quality.name.lower()} {stat_text(trait.value, trait.reading)}")
        elif index == 0 and trait.quality is Quality.DOMAIN:
            before.append("non-" * trait.negated + domains_text(trait.value))
        else:
            after.append(f"that {_plural(_quality(trait)) if plural else _quality(trait)}")
    noun = "fighter" if cards.zone is Zone.FIGHTER else "creature"
    noun += "s" * plural + " just affected" * (cards.zone is Zone.THAT)
    return " ".join([*before, noun, " and ".join(after)]).strip()


def cards_text(cards: Cards, plural: bool = False) -> str:
    if cards.zone is Zone.PLAYER:
        return PLAYERS[cards.whose]
    if cards.zone is Zone.THIS:
        return "this creature"
    if cards.zone is Zone.THAT and not (cards.traits or cards.number):
        return "that same creature"
    plural |= not cards.single or cards.zone is Zone.THAT
    if cards.zone is Zone.FIGHTER and cards.whose is Whose.OPPOSING:
        owner = "opposing" if plural else "the opposing"
    else:
        owner = "the" if cards.zone is Zone.THAT else _OWNERS[cards.whose]
    text = f"{owner} {_noun(cards, plural)}"
    if not cards.number:
        return text
    number = "one" if cards.number == 1 else str(cards.number)
    if cards.pick is Pick.UP_TO:
        number = "any number" if cards.number == ROUNDS else f"up to {number}"
    chooser = {Pick.OPPONENT: ", chosen by your opponent", Pick.CHANCE: " at random"}.get(cards.pick, "")
    return f"{number} of {text}{chooser}"


def counted_text(value: Value) -> str | None:
    """The things that a value is the number of, if it counts things."""
    match value:
        case Measured(Measure.CARDS, cards):
            return cards_text(cards, plural=cards.zone is Zone.FIGHTER)
        case Measured(Measure.TOKENS, cards):
            return f"the tokens on {cards_text(cards)}"
        case Measured(Measure.DOMAINS, cards):
            return f"the Domains among {cards_text(cards)}"
        case Tallied(tally, whose, period) if tally in _TALLIES:
            return f"{_OWNERS[whose]} {_TALLIES[tally]} {_PERIODS[period]}"
        case Gauge():
            return _COUNTED_GAUGES.get(value)
    return None


def value_text(value: Value) -> str:
    if counted := counted_text(value):
        return f"the number of {counted.removeprefix('the ')}"
    match value:
        case Measured(_, cards, stat, reading) if cards.single and not cards.traits:
            return f"{cards_text(cards)}'s {stat_text(stat, reading)}"
        case Measured(_, cards, stat, reading):
            return (
                f"the {'' if cards.extreme else 'combined '}{stat_text(stat, reading)} of {cards_text(cards)}"
            )
        case Tallied(Tally.DAMAGE, Whose.OPPOSING, period):
            return f"the damage you have taken {_PERIODS[period]}"
        case Tallied(tally, whose, period):
            who = _HOLDERS[whose]
            return f"the damage {who} {'dealt' if tally is Tally.DAMAGE else 'healed'} {_PERIODS[period]}"
        case Excess(one, other, True):
            return f"the difference between {value_text(one)} and {value_text(other)}"
        case Excess(one, other):
            return f"the excess of {value_text(one)} over {value_text(other)}"
    return "the round number" if value is Gauge.ROUND else "that damage"


def amount_text(amount: Amount) -> str:
    """Without its cap."""
    if amount.of is None:
        return str(amount.fixed)
    text = value_text(amount.of)
    if amount.per > 1:
        text += f" divided by {amount.per}, rounded {'up' if amount.rounds_up else 'down'}"
    text = f"{abs(amount.times)} times " * (abs(amount.times) > 1) + text
    if amount.times < 0:
        return f"{amount.fixed} minus {text}"
    return text + f" {'plus' if amount.fixed > 0 else 'minus'} {abs(amount.fixed)}" * (amount.fixed != 0)


def condition_text(condition: Condition) -> str:
    match condition:
        case Fact():
            return _FACTS[condition][0]
        case Not(Fact() as fact):
            return _FACTS[fact][1]
        case Exists(cards) if cards.single:
            return f"{cards_text(cards.but(traits=()))} {_quality(cards.traits[0])}"
        case Exists(Cards(Zone.FACE_UP, Whose.OWN | Whose.OPPOSING) as cards):
            return f"{_HOLDERS[cards.whose]} any {_noun(cards, True)}"
        case Not(Exists(Cards(Zone.FACE_UP, Whose.OWN | Whose.OPPOSING) as cards)):
            return f"{_HOLDERS[cards.whose]} no {_noun(cards, True)}"
        case Exists(cards):
            return f"there are any of {cards_text(cards)}"
        case Not(Exists(cards)) if not cards.single:
            return f"there are none of {cards_text(cards)}"
        case Not(inner):
            return f"it is not true that {condition_text(inner)}"
        case AllOf(conditions):
            mixed = any(isinstance(each, AnyOf) for each in conditions)
            return (", and if " if mixed else ", and ").join(map(condition_text, conditions))
        case AnyOf(conditions):
            return ", or ".join(map(condition_text, conditions))
    assert isinstance(condition, Compare)
    if condition.relation is Relation.AT_MOST and condition.than == Amount(0):
        return f"{value_text(condition.value)} is 0"
    return f"{value_text(condition.value)} is {_RELATIONS[condition.relation]} {amount_text(condition.than)}"
