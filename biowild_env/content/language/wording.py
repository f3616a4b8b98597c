"""The canonical wording of an ability. It leaves nothing to a default, and parses back to the same."""

from itertools import groupby

from biowild_env.constants import ROUNDS
from biowild_env.content.language.naming import (
    PLAYERS,
    amount_text,
    cards_text,
    condition_text,
    counted_text,
    domains_text,
    stat_text,
    value_text,
)
from biowild_env.content.language.syntax import (
    ALL_DOMAINS,
    Amount,
    Clause,
    Do,
    Excess,
    Measure,
    Measured,
    Part,
    Span,
    Zone,
)
from biowild_env.vocabulary import Limit, Moment, Pick, Scope, Verb, Whose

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
    counted, cap = counted_text(amount.of), f", to a maximum of {amount.most}" * bool(amount.most)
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
        return f"{counts} {domains_text(do.detail, 'and')}" if do.detail else "{has} no Domain"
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
        return f"prevent the next {amount}damage {PLAYERS[do.target.whose]} would take {_SOURCES[do.stat]}"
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
        names |= {"stat": stat_text(do.stat), "second": stat_text(do.detail)}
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
        more = "".join(f" and {_sized(do)[0]} {stat_text(do.stat)}" for do in rest)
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
    openers = [] if implied else [_PRESENCE[clause.scope]]
    openers += [_LIMITS[clause.limit]] if clause.limit else []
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
