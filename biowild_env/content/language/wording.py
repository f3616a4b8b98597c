"""The canonical wording of an ability. It leaves nothing to a default, and parses back to the same clauses."""

from itertools import groupby

from biowild_env.constants import ROUNDS, Domain, Stat
from biowild_env.content.language.lifting import SUPPORT
from biowild_env.content.language.syntax import (
    ALL_DOMAINS,
    EXTREMES,
    AllOf,
    Amount,
    AnyOf,
    Cards,
    Clause,
    Compare,
    Condition,
    Do,
    Excess,
    Exists,
    Fact,
    Gauge,
    Measure,
    Measured,
    Not,
    Part,
    Quality,
    Relation,
    Span,
    Tallied,
    Trait,
    Value,
    Zone,
)
from biowild_env.vocabulary import Limit, Moment, Period, Pick, Reading, Scope, Tally, Verb, Whose

_PLAYERS = ("you", "your opponent", "each player")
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
_EVENTS = {
    Moment.REVEAL: "is revealed",
    Moment.ATTACK: "attacks",
    Moment.HIT: "hits",
    Moment.MISS: "misses",
    Moment.AFTER_ATTACK: "has made an attack",
    Moment.DESTROYED: "is destroyed",
    Moment.SACRIFICED: "is Sacrificed",
    Moment.TURNED_DOWN: "is turned face down",
    Moment.FLIPPED: "changes Stance",
    Moment.ATTACKED: "is attacked",
    Moment.STRUCK: "is hit",
    Moment.BLOCK: "blocks",
    Moment.DAMAGED: "take{s} damage",
    Moment.HEALED: "heal{s}",
}
_PRESENCE = {
    Scope.FIGHTER: "while this creature fights",
    Scope.FACE_UP: "while this card is face up",
    Scope.NEXT_ROUND: "while this card is face up in the round after its own",
}
_WINDOWS = {1: "in your turn", 2: "in answer to an attack", 3: "in your turn or when you are attacked"}
_LIMITS = {Limit.ROUND: "once per round", Limit.GAME: "once per game"}
# {s}, {is}, {has} and {its} agree with the subject, which goes before.
_PREDICATES = {
    Verb.MULTIPLY: "{has} {n} times {stat}",
    Verb.HALVE: "{has} half {stat}",
    Verb.SWAP: "{has} {its} {stat} and {second} swapped",
    Verb.NO_GAINS: "get{s} no {stat} bonuses",
    Verb.NO_LOSSES: "ignore{s} {stat} penalties",
    Verb.NO_BOOSTS: "get{s} no boosts",
    Verb.NO_DOMAIN_BONUS: "get{s} no Domain bonus",
    Verb.DOMAIN_BONUS: "always get{s} the Domain bonus",
    Verb.MULTIPLY_DOMAIN_BONUS: "get{s} {n} times the Domain bonus",
    Verb.FIRST: "attack{s} first",
    Verb.LAST: "attack{s} last",
    Verb.WIN_TIES: "win{s} Speed ties",
    Verb.NO_ATTACK: "cannot attack",
    Verb.ATTACKS: "attack{s} {n} times",
    Verb.ALWAYS_HIT: "ignore{s} Defence",
    Verb.NEVER_HIT: "cannot hit",
    Verb.HIT_ON_TIE: "hit{s} on ties",
    Verb.UNPREVENTABLE: "deal{s} unpreventable damage",
    Verb.NO_HEALING: "cannot heal",
    Verb.NO_TURNING: "cannot change Stance",
    Verb.MUST_TURN: "always {has} to change Stance",
    Verb.SACRIFICE_IN_ANSWER: "{is} free to Sacrifice in answer to an attack",
    Verb.WIN_DRAWS: "win{s} a drawn game",
    Verb.NO_DESTROY: "cannot be destroyed",
    Verb.NO_SACRIFICE: "cannot be Sacrificed",
    Verb.NO_FLIP: "cannot be rotated",
    Verb.IMMUNE: "{is} unaffected by your opponent's abilities",
    Verb.BLANK: "lose{s} {its} ability",
}
_ACTIONS = {
    Verb.DESTROY: "destroy {}",
    Verb.TURN_DOWN: "turn face down {}",
    Verb.FLIP: "change the Stance of {}",
    Verb.REVIVE: "revive {}",
    Verb.TAKE: "gain control of {}",
    Verb.GIVE: "give your opponent control of {}",
    Verb.COPY: "copy the ability of {}",
    Verb.SELECT: "choose {}",
    Verb.REORDER: "rearrange {}",
    Verb.SHUFFLE: "shuffle {}",
    Verb.POSTPONE: "move {} to the end of the line",
    Verb.ADVANCE: "move {} to the front of the line",
}
_SOURCES = {1: "from attacks", 2: "from your opponent's abilities", 6: "from abilities", 7: "from any source"}
_MEANS = {1: "with attacks", 2: "with abilities", 3: "in any way"}


def _stat(stat: int, reading: Reading | None = None) -> str:
    return (
        f"{_READINGS[reading]} " * (reading is not None) + Stat(stat).name.title()
        if reading is not None
        else Stat(stat).name.title()
    )


def _domains(bits: int, word: str = "or") -> str:
    return f" {word} ".join(domain.name.title() for domain in Domain if bits >> domain & 1)


def _quality(trait: Trait) -> str:
    """As it follows a singular subject."""
    is_, has = ("is not", "does not have") if trait.negated else ("is", "has")
    other = cards_text(trait.cards) if trait.cards and trait.quality is not Quality.WITHIN else ""
    match trait.quality:
        case Quality.DOMAIN:
            return f"{is_} {_domains(trait.value)}"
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
            return f"{is_} {_ZONES[trait.cards.zone]}"
        case Quality.KIN:
            return f"{'does not share' if trait.negated else 'shares'} a Domain with {other}"
        case Quality.SAME_STANCE:
            return f"{is_} in the same Stance as {other}"
        case Quality.BEATS:
            return f"{has} the better Domain over {other}"
    assert trait.than
    return f"{has} {_stat(trait.value, trait.reading)} {_RELATIONS[trait.relation]} {amount_text(trait.than)}"


def _plural(quality: str) -> str:
    verb, _, rest = quality.partition(" ")
    rest = "not fighters" if rest == "not a fighter" else rest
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
            after.append(f"with the {trait.quality.name.lower()} {_stat(trait.value, trait.reading)}")
        elif index == 0 and trait.quality is Quality.DOMAIN:
            before.append("non-" * trait.negated + _domains(trait.value))
        else:
            after.append(f"that {_plural(_quality(trait)) if plural else _quality(trait)}")
    noun = "fighter" if cards.zone is Zone.FIGHTER else "creature"
    noun += "s" * plural + " just affected" * (cards.zone is Zone.THAT)
    return " ".join([*before, noun, " and ".join(after)]).strip()


def cards_text(cards: Cards, plural: bool = False) -> str:
    if cards.zone is Zone.PLAYER:
        return _PLAYERS[cards.whose]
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


def _counted(value: Value) -> str | None:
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
    if counted := _counted(value):
        return f"the number of {counted.removeprefix('the ')}"
    match value:
        case Measured(_, cards, stat, reading) if cards.single and not cards.traits:
            return f"{cards_text(cards)}'s {_stat(stat, reading)}"
        case Measured(_, cards, stat, reading):
            return f"the {'' if cards.extreme else 'combined '}{_stat(stat, reading)} of {cards_text(cards)}"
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


def _span(span: Span | None) -> str:
    if span is None:
        return ""
    if span.tied:
        return " for as long as this card stays face up"
    if span.last == ROUNDS:
        return " from the next round on" if span.first else " for the rest of the game"
    if span.first == span.last:
        return " next round" if span.first else " this round"
    return f" for the next {span.last} rounds" if span.first else f" for {span.last + 1} rounds"


def _sized(do: Do) -> tuple[str, str]:
    """The number that stands before a noun, and the words that must follow the sentence to explain it."""
    amount = do.amount
    if amount is None:
        return "", ""
    signed = do.verb is Verb.CHANGE
    if amount.of is None:
        return f"{amount.fixed:{'+' * signed}d}", ""
    counted, cap = _counted(amount.of), f", to a maximum of {amount.most}" * bool(amount.most)
    simple = not amount.fixed and (signed or amount.times > 0) and not amount.rounds_up
    if simple and (counted or amount.per > 1) and do.verb not in (Verb.SET_BASE, Verb.AT_MOST, Verb.AT_LEAST):
        every = f"for every {amount.per}" if amount.per > 1 else "for each"
        unit = f"of {counted}" if counted else f"points of {value_text(amount.of)}"
        if counted or not isinstance(amount.of, Excess):
            return f"{amount.times:{'+' * signed}d}", f" {every} {unit}{cap}"
    if signed and amount.times < 0 and amount.fixed <= 0:
        return "-X", f", where X is {amount_text(amount.but(fixed=-amount.fixed, times=-amount.times))}{cap}"
    return "+" * signed + "X", f", where X is {amount_text(amount)}{cap}"


def _predicate(do: Do, n: str) -> str:
    if do.verb in _PREDICATES:
        return _PREDICATES[do.verb]
    if do.verb in (Verb.ADD_DOMAINS, Verb.SET_DOMAINS):
        if do.verb is Verb.ADD_DOMAINS and do.detail == ALL_DOMAINS:
            return "count{s} as all Domains"
        counts = "count{s} as only" if do.verb is Verb.SET_DOMAINS else "also count{s} as"
        return f"{counts} {_domains(do.detail, 'and')}" if do.detail else "{has} no Domain"
    if do.verb >= Verb.MORE_DAMAGE:
        change = {
            Verb.MORE_DAMAGE: "{n} extra",
            Verb.LESS_DAMAGE: "{n} less",
            Verb.MULTIPLY_DAMAGE: "{n} times the",
            Verb.HALVE_DAMAGE: "half",
            Verb.CAP_DAMAGE: "no" if n == "0" else "at most {n}",
        }[do.verb]
        return (
            f"deal{{s}} {change} damage {_MEANS[do.stat]}"
            if do.dealt
            else f"take{{s}} {change} damage {_SOURCES[do.stat]}"
        )
    return {
        Verb.CHANGE: "get{s} {n} {stat}",
        Verb.SET: "{has} {n} {stat}",
        Verb.SET_BASE: "{has} {n} base {stat}",
        Verb.AT_MOST: "{has} {its} {stat} capped to {n}",
        Verb.AT_LEAST: "{has} {its} {stat} raised to at least {n}",
        Verb.EXCHANGE: "trade{s} {stat} with the other fighter",
        Verb.ATTACK_AGAIN: "attack{s} {n} more times" if n != "1" else "attack{s} again",
    }[do.verb]


def _lasting(do: Do, n: str, standing: bool) -> str:
    if do.verb is Verb.SLOWER_FIRST:
        return "the slower creature attacks first"
    if do.verb in (Verb.SHIELD, Verb.WARD):
        amount = f"{n} " * (do.verb is Verb.SHIELD)
        return f"prevent the next {amount}damage {_PLAYERS[do.target.whose]} would take {_SOURCES[do.stat]}"
    many = do.target.zone is Zone.FIGHTER and (
        standing or (do.span is not None and do.span.last > do.span.first)
    )
    many &= do.verb < Verb.NO_DESTROY or standing
    plural = (
        many or do.target.whose is Whose.OWN
        if do.target.zone is Zone.PLAYER
        else many or not do.target.single
    )
    forms = (
        ("", "are", "have", "your" if do.target.zone is Zone.PLAYER else "their")
        if plural
        else ("s", "is", "has", "its")
    )
    names = dict(zip(("s", "is", "has", "its"), forms, strict=True))
    if do.verb <= Verb.NO_LOSSES:
        names |= {"stat": _stat(do.stat), "second": _stat(do.detail)}
    return f"{cards_text(do.target, many)} {_predicate(do, n).format(n=n, **names)}"


def _at_once(do: Do, n: str) -> str:
    target, whose = cards_text(do.target), do.target.whose
    match do.verb:
        case Verb.DAMAGE:
            return f"take {n} damage" if whose is Whose.OWN else f"deal {n} damage to {target}"
        case Verb.HEAL:
            return f"heal {n} damage" if whose is Whose.OWN else f"{target} heals {n} damage"
        case Verb.TOSS:
            return "toss a coin"
        case Verb.SACRIFICE:
            return f"your opponent Sacrifices {target}" if whose is Whose.OPPOSING else f"Sacrifice {target}"
        case Verb.LOOK:
            return f"look at {target}" if whose is Whose.OPPOSING else f"reveal {target}"
        case Verb.SWAP_PLACES:
            return f"swap {target}" + (f" with {cards_text(do.second)}" if do.second else "")
        case Verb.ADD_TOKENS:
            return f"put {n} token{'s' * (n != '1')} on {target}"
        case Verb.REMOVE_TOKENS:
            return f"remove {n} token{'s' * (n != '1')} from {target}"
    return _ACTIONS[do.verb].format(target)


def effect_text(do: Do, standing: bool = False) -> str:
    n, explained = _sized(do)
    everything = Amount(times=1, of=Measured(Measure.TOKENS, do.target.but(number=0, pick=Pick.OWNER)))
    if do.verb is Verb.REMOVE_TOKENS and do.amount == everything:
        n, explained = "all", ""
    text = (_lasting(do, n, standing) if do.lasts else _at_once(do, n)) + _span(do.span) + explained
    if do.verb in (Verb.HALVE, Verb.HALVE_DAMAGE):
        return f"{text}, rounded {'up' if do.detail else 'down'}"
    return text + f", to a minimum of {do.detail}" * (do.verb is Verb.LESS_DAMAGE and do.detail > 0)


def _effects(effects: tuple[Do, ...], standing: bool = False) -> str:
    """Plain bonuses for the same fighter share a verb."""

    def shared(do: Do) -> object:
        plain = do.verb is Verb.CHANGE and do.amount is not None and do.amount.of is None
        return (do.target, do.span) if plain else object()

    texts = []
    for _, group in groupby(effects, shared):
        first, *rest = group
        more = "".join(f" and {_sized(do)[0]} {_stat(do.stat)}" for do in rest)
        lead = _lasting(first, _sized(first)[0], standing) if rest else ""
        texts.append(lead + more + _span(first.span) if rest else effect_text(first, standing))
    return ", and ".join(texts)


def _part(part: Part, standing: bool, tossed: bool) -> str:
    text = "; or ".join(_effects(option, standing) for option in part.options)
    chooser = "your opponent" if part.theirs else "you"
    if part.options[1:]:
        verb = f"{chooser} may choose" if part.may else "your opponent chooses" if part.theirs else "choose"
        text = f"{verb} one: {text}"
    elif part.may:
        text = f"{chooser} may choose this: {text}"
    if part.condition:
        condition = condition_text(part.condition)
        if tossed:
            condition = condition.replace("that is done", "it is heads").replace(
                "that is not done", "it is tails"
            )
        text = f"if {condition}, {text}"
    return text + f". Otherwise, {_effects(part.otherwise)}" * bool(part.otherwise)


def _trigger(clause: Clause) -> str:
    moments = [moment for moment in Moment if clause.moments >> moment & 1]
    subject = clause.subject
    if subject is None:
        if moments == [Moment.GAME_END]:
            return "at the end of the game"
        edge = "start" if moments == [Moment.ROUND_START] else "end"
        return f"at the {edge} of {'the' if clause.scope is Scope.FIGHTER else 'each'} round"
    if moments[0] in (Moment.TURN_START, Moment.TURN_END):
        whose = ("your", "your opponent's", "each")[subject.whose]
        return f"at the {'start' if moments[0] is Moment.TURN_START else 'end'} of {whose} turn"
    if subject.zone is Zone.PLAYER:
        who = ("you", "your opponent", "a player")[subject.whose]
    else:
        who = cards_text(subject if subject.single else subject.but(number=1))
    return f"when {who} " + " or ".join(_EVENTS[moment].format(s="s" * (who != "you")) for moment in moments)


def clause_text(clause: Clause) -> str:
    own_event = clause.subject is not None and clause.subject.zone is Zone.THIS
    implied = clause.used and clause.scope is Scope.FACE_UP
    if own_event:
        later = any(clause.moments >> moment & 1 for moment in range(Moment.DESTROYED, Moment.ATTACKED))
        implied = later == (clause.scope is Scope.FACE_UP)
    openers = (
        [_PRESENCE[clause.scope]] * (not implied) + [_LIMITS[clause.limit]] * bool(clause.limit)
        if clause.limit
        else [_PRESENCE[clause.scope]] * (not implied)
    )
    if clause.used:
        openers.append(_WINDOWS[clause.moments >> Moment.OWN_TURN])
    elif clause.moments:
        openers.append(_trigger(clause))
    standing = not clause.moments and clause.scope is Scope.FACE_UP
    tosses = (False, *(part.effects[-1].verb is Verb.TOSS for part in clause.parts))
    body = ". Then ".join(
        _part(part, standing, tossed) for part, tossed in zip(clause.parts, tosses, strict=False)
    )
    if clause.used:
        body = f"{_effects(clause.price) or 'you may use this ability'}: {body}"
    text = ", ".join([*openers, body])
    restriction = f" This ability works only if {condition_text(clause.only_if)}." if clause.only_if else ""
    return f"{text[0].upper()}{text[1:]}.{restriction}"


def wording(clauses: tuple[Clause, ...]) -> str:
    return " ".join(map(clause_text, clauses))
