"""From the clauses of an ability to the steps and scripts that the rules run."""

import functools
from typing import NamedTuple

from biowild_env.constants import ANY_DOMAIN, MAX_EFFECTS, ROUNDS, Domain, Primitive, Side, Stat, Trigger
from biowild_env.constants import Condition as When
from biowild_env.content.expressions import (
    Terms,
    amount_terms,
    cards_terms,
    condition_terms,
    guard_terms,
    number,
    op,
)
from biowild_env.content.language.lifting import as_effect
from biowild_env.content.language.shorthand import Effect
from biowild_env.content.language.syntax import (
    THAT,
    THIS_ROUND,
    AbilityError,
    Cards,
    Clause,
    Condition,
    Do,
    Fact,
    Not,
    Part,
    Quality,
    Zone,
    find,
    races,
)
from biowild_env.vocabulary import (
    MAX_SCRIPTS,
    MAX_STEPS,
    MAX_TERMS,
    TALLIES,
    Aspect,
    Code,
    Layer,
    Limit,
    Pick,
    Reading,
    Scope,
    Tally,
    Verb,
    Whose,
)

_NATURE = (
    *(Verb(verb) for verb in range(Verb.NO_GAINS, Verb.FIRST)),
    Verb.ADD_DOMAINS,
    Verb.SET_DOMAINS,
)
_UPSETTING = (*_NATURE, Verb.IMMUNE, Verb.BLANK)
_TOTALS = (Reading.CURRENT, Reading.TOTAL)
_READS = {
    Code.FIRST: Aspect.INITIATIVE,
    Code.TALLY: Aspect.SCORE,
    Code.HAS_ATTACKED: Aspect.SCORE,
    **dict.fromkeys((Code.TOKENS, Code.WITH_TOKENS, Code.AHEAD), Aspect.DETAILS),
}


class Step(NamedTuple):
    """The fields of the record of the same name, with its expressions written out."""

    verb: Verb
    guard: Terms = ()
    size: Terms = ()
    cards: Terms = ()
    amount: int = 0
    whose: int = 0
    stat: int = 0
    detail: int = 0
    number: int = 0
    pick: int = 0
    first: int = 0
    last: int = 0
    layer: int = 0
    scope: int = 0
    touches: int = 0
    reads: int = 0
    fixed: bool = False
    recalls: bool = False
    price: bool = False
    dealt: bool = False
    racing: bool = False
    simple: bool = False


class Script(NamedTuple):
    clause: Clause
    steps: tuple[Step, ...]
    subject: Terms
    guard: Terms


class Program(NamedTuple):
    scripts: tuple[Script, ...]
    unfolded: tuple[Step, ...]
    folded: tuple[Step, ...]  # Lasting steps that `effects` says too, for the tables of `totals.py`.
    effects: tuple[Effect, ...]


def _reads_totals(terms: Terms) -> bool:
    stats = (Code.STAT, Code.STAT_AT_LEAST, Code.HIGHEST, Code.LOWEST)
    return any(term.code in stats and term.b in _TOTALS for term in terms)


def _reads(terms: Terms) -> int:
    firsts = any(term.code is Code.TALLY and term.b % TALLIES == Tally.FIRSTS for term in terms)
    speeds = _reads_totals(tuple(term for term in terms if term.a == Stat.SPEED))
    aspects = {Aspect.STATS * _reads_totals(terms), Aspect.INITIATIVE * (firsts or speeds)}
    return sum(aspects | {_READS.get(term.code, 0) for term in terms})


def _touches(step: Step) -> Aspect:
    """A change of a stat for this round or the next goes into a table, and does not linger."""
    if step.verb is Verb.CHANGE and step.last == step.first <= (not step.cards):
        return Aspect.STATS
    if step.verb in (Verb.DAMAGE, Verb.HEAL):
        return Aspect.SCORE
    details = step.verb in (Verb.REORDER, Verb.SHUFFLE, Verb.TOSS) or step.verb >= Verb.ADD_TOKENS
    return Aspect.DETAILS if details else Aspect.BOARD


def _layer(do: Do, dependent: bool) -> Layer:
    if do.verb in (Verb.CHANGE, Verb.SET_BASE):
        return Layer.DEPENDENT_BONUS if dependent else Layer.BONUS
    if do.verb <= Verb.EXCHANGE:
        return Layer.DEPENDENT_TOTAL if dependent else Layer.TOTAL
    layers = {Verb.IMMUNE: Layer.IMMUNITY, Verb.BLANK: Layer.BLANKING}
    return layers.get(do.verb, Layer.NATURE if do.verb in _NATURE else Layer.RULE)


def _simple(step: Step) -> bool:
    """A number of attacks stops at both its limits, so one that may go down depends on the order."""
    if step.reads & Aspect.STATS or (step.verb in (Verb.ATTACKS, Verb.ATTACK_AGAIN) and step.amount < 1):
        return False
    return step.verb is Verb.CHANGE or step.layer == Layer.RULE


def _address(target: Cards) -> tuple[int, Terms]:
    if not (target.traits or target.other):
        if target.zone is Zone.THIS:
            return Whose.ITSELF, ()
        if target.zone in (Zone.PLAYER, Zone.FIGHTER):
            return target.whose, ()
    return target.whose, cards_terms(target)


def _step(do: Do, condition: Condition | None = None) -> Step:
    whose, cards = _address(do.target)
    span, counted = do.span or THIS_ROUND, do.amount is not None and do.amount.of is not None
    on_a_card = do.verb >= Verb.NO_DESTROY and do.target.single and not span.first
    # A Stance is chosen as the round before it ends.
    early = int(do.verb in (Verb.NO_TURNING, Verb.MUST_TURN) and do.span is not None)
    forced = do.verb is Verb.SACRIFICE and do.target.whose is Whose.OPPOSING
    step = Step(
        do.verb,
        guard_terms(condition),
        amount_terms(do.amount) if do.amount and counted else (),
        cards,
        do.amount.fixed if do.amount and not counted else 0,
        whose,
        do.stat,
        do.detail,
        do.target.number,
        Pick.OPPONENT if forced else do.target.pick,
        max(span.first - early, 0),
        max(span.last - early, 0),
        fixed=do.lasts and (on_a_card or do.target.zone in (Zone.THAT, Zone.PREVIOUS)),
        recalls=any(cards.zone is Zone.THAT for cards in find(do.target, Cards)),
        dealt=do.dealt,
        racing=races(do) or do.verb is Verb.COPY or (do.verb in _UPSETTING and not span.first),
    )
    if span.tied:
        face_up = op(Code.ITSELF) + op(Code.FACE_UP, Whose.BOTH) + op(Code.AND) + op(Code.COUNT)
        return step._replace(
            cards=cards_terms(do.target) + number(0) + face_up + op(Code.MINUS) + op(Code.AND)
        )
    step = step._replace(touches=_touches(step))
    if do.lasts:  # An ability that fires settles its condition and its amount there and then.
        terms = cards if do.span else cards + step.guard + step.size
        step = step._replace(layer=_layer(do, _reads_totals(terms)), reads=_reads(terms))
        return step._replace(simple=_simple(step))
    if do.verb is Verb.REORDER:
        return step._replace(cards=(), amount=do.target.depth if do.target.zone is Zone.NEXT else ROUNDS)
    if do.verb is Verb.REMOVE_TOKENS and not counted:
        return step._replace(detail=step.amount)
    return step


def _steps(effects: tuple[Do, ...]) -> list[Step]:
    steps = []
    for do in effects:
        if do.second is None:
            steps.append(_step(do))
            continue
        second = cards_terms(do.second) + cards_terms(do.target) + op(Code.WITHOUT)
        if do.second.number:
            steps.append(_step(Do(Verb.SELECT, do.second))._replace(cards=second))
            second = cards_terms(THAT)
        steps.append(_step(do)._replace(cards=cards_terms(do.target) + second + op(Code.OR)))
    return steps


def _skip(steps: int, condition: Condition | None = None) -> list[Step]:
    return [Step(Verb.JUMP, guard_terms(condition), amount=steps)] * (steps > 0)


def _part(part: Part, followers: list[Step], spend: bool) -> list[Step]:
    """Each option but the last is offered in turn. `followers` ask how the part went, if it ran."""
    offer = Step(Verb.OFFER, pick=Pick.OPPONENT if part.theirs else Pick.OWNER)
    body = _steps(part.options[-1])
    for option in reversed(part.options[:-1]):
        chosen = _steps(option) + _skip(len(body))
        body = [offer._replace(amount=len(chosen), detail=1), *chosen, *body]
    body = [Step(Verb.SPEND)] * spend + body
    if part.may:
        body = [offer._replace(amount=len(body)), *body]
    body += followers
    if part.condition is None:
        return body
    otherwise = _steps(part.otherwise)
    if len(body) == 1 and not otherwise:
        return [body[0]._replace(guard=guard_terms(part.condition))]
    body += _skip(len(otherwise))
    return _skip(len(body), Not(part.condition)) + body + otherwise


def _body(clause: Clause) -> list[Step]:
    steps: list[Step] = []
    followers: list[Step] = []
    for index, part in reversed(list(enumerate(clause.parts))):
        followers = _part(part, followers, clause.limit is not Limit.NONE and not clause.used and index == 0)
        if index == 0 or Fact.DONE not in find(part.condition, Fact):
            steps, followers = followers + steps, []
    return steps if clause.used or not clause.only_if else _skip(len(steps), Not(clause.only_if)) + steps


def _affordable(clause: Clause) -> Terms:
    needed = [1 if do.target.pick is Pick.UP_TO else max(do.target.number, 1) for do in clause.price]
    sacrifices = sum(n for n, do in zip(needed, clause.price, strict=True) if do.verb is Verb.SACRIFICE)
    checks = [condition_terms(clause.only_if)] if clause.only_if else []
    any_will_do = needed == [1] and not checks  # A guard passes on any set of cards but the empty one.
    for least, do in zip(needed, clause.price, strict=True):
        cards = cards_terms(do.target)
        if do.verb is Verb.SACRIFICE:
            cards += op(Code.PAYABLE, Whose.OWN, sacrifices) + op(Code.AND)
        if do.verb is Verb.REMOVE_TOKENS:
            tokens = max(do.amount.fixed if do.amount else 0, 1)
            checks.append(cards + op(Code.TOKENS) + number(tokens) + op(Code.AT_LEAST))
        elif do.verb >= Verb.SACRIFICE:
            enough = op(Code.COUNT) + number(least) + op(Code.AT_LEAST)
            checks.append(cards if any_will_do else cards + enough)
    return sum((check + op(Code.AND) for check in checks[1:]), checks[0]) if checks else ()


def _script(clause: Clause) -> Script:
    steps = [Step(Verb.SPEND)] * (clause.limit is not Limit.NONE and clause.used) + _body(clause)
    for do in reversed(clause.price):
        sure = do.verb in (Verb.SACRIFICE, Verb.DAMAGE) and do.target.pick is not Pick.UP_TO
        step = _step(do)._replace(price=sure and do.verb is Verb.SACRIFICE)
        steps = [step, *_skip(len(steps) * (not sure), Not(Fact.DONE)), *steps]
    watches_cards = clause.subject is not None and clause.subject.zone is not Zone.PLAYER
    subject = _subject(clause.subject) if clause.subject and watches_cards else ()
    return Script(clause, tuple(steps), subject, _affordable(clause) if clause.used else ())


def _subject(cards: Cards) -> Terms:
    """A card that has just left is no longer face up."""
    return cards_terms(cards.but(zone=Zone.PLAYED) if cards.zone is Zone.FACE_UP else cards)


def _fold(scope: Scope, condition: Condition | None, do: Do, domain: Domain) -> list[Effect] | None:
    """A lasting effect of a card of this Domain as effects that the tables can hold, if it can be."""
    if do.verb is not Verb.CHANGE or do.amount is None:
        return None
    if scope is Scope.FIGHTER:
        effect = as_effect(Trigger.FIGHTING, condition, do)
        return [effect] if effect and not effect.side else None
    target = do.target
    plain = all(trait.quality is Quality.DOMAIN and not trait.negated for trait in target.traits[:1])
    if condition or do.amount.of or target.zone is not Zone.FIGHTER or target.traits[1:] or not plain:
        return None
    trigger = Trigger.BOOST if scope is Scope.FACE_UP else Trigger.NEXT_ROUND
    boost = Effect(trigger, Primitive.CHANGE, Side.OWN, Stat(do.stat), do.amount.fixed)
    domains = [d for d in Domain if target.traits[0].value >> d & 1] if target.traits else [ANY_DOMAIN]
    sides = [side for side in Side if target.whose in (side, Whose.BOTH)]
    effects = [boost._replace(side=side, domain=each) for side in sides for each in domains]
    for_itself = Side.OWN in sides and not target.other and (domain in domains or not target.traits)
    return effects + [boost._replace(trigger=Trigger.FIGHTING)] * (for_itself and scope is Scope.FACE_UP)


@functools.lru_cache(maxsize=4096)
def program(clauses: tuple[Clause, ...], domain: Domain) -> Program:
    unfolded: list[Step] = []
    folded: list[Step] = []
    effects: list[Effect] = []
    for clause in clauses:
        if not clause.moments:
            condition = clause.parts[0].condition
            for do in clause.effects:
                said = _fold(clause.scope, condition, do, domain)
                if said and sum(e.condition >= When.PER_OWN for e in effects + said) > MAX_EFFECTS:
                    said = None
                (folded if said else unfolded).append(_step(do, condition)._replace(scope=clause.scope))
                effects += said or ()
    scripts = tuple(_script(clause) for clause in clauses if clause.moments)
    return Program(scripts, tuple(unfolded), tuple(folded), tuple(effects))


def check_size(clauses: tuple[Clause, ...]) -> None:
    built = program(clauses, Domain.AIR)
    steps = [*built.unfolded, *built.folded, *(step for script in built.scripts for step in script.steps)]
    expressions = {terms for step in steps for terms in (step.guard, step.size, step.cards)}
    expressions |= {terms for script in built.scripts for terms in (script.subject, script.guard)}
    if len(built.scripts) > MAX_SCRIPTS:
        raise AbilityError(f"a Stance holds {MAX_SCRIPTS} abilities that fire or are used. Remove some")
    if len(steps) > MAX_STEPS or sum(len(terms) + 1 for terms in expressions if terms) > MAX_TERMS:
        raise AbilityError("there are more effects and conditions than a Stance holds. Remove some")
