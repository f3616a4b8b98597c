"""Abilities as the heuristic studies them: the nearest effects in shorthand, and a few numbers besides.

A sketch only ranks cards, Stances and orders. In combat the heuristic plays by the real rules.
"""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from biowild_env.constants import (
    ANY_DOMAIN,
    MAX_EFFECTS,
    MAX_STAT,
    STATS,
    Domain,
    Primitive,
    Side,
    Stat,
    Trigger,
)
from biowild_env.constants import Condition as When
from biowild_env.content.guesses import Scene, foreseeable, foreseen
from biowild_env.content.language.lifting import as_effect
from biowild_env.content.language.shorthand import BOOSTS, Effect
from biowild_env.content.language.syntax import (
    OPPOSING_FIGHTER,
    THIS_ROUND,
    Cards,
    Clause,
    Condition,
    Do,
    Exists,
    Fact,
    Part,
    Quality,
    Trait,
    Zone,
    find,
)
from biowild_env.content.program import Step, program
from biowild_env.heuristic.card_values import Purpose
from biowild_env.heuristic.verb_values import (
    CARD_WORTH,
    HIT_RATE,
    POINT_WORTH,
    Gain,
    Stats,
    equivalents,
    purposes_of,
    worth_of,
)
from biowild_env.vocabulary import LEAVING, Limit, Moment, Scope, Verb, Whose


class Extra(Enum):
    INCOME = auto()
    LEGACY = auto()


class Sketch(NamedTuple):
    """The rest, after `effects` and `boosts`, are the fields of an `Appraisal`."""

    effects: tuple[Effect, ...]
    boosts: tuple[Effect, ...]
    purposes: int
    income: float
    legacy: float
    token_worth: float
    once: bool
    timing: tuple[float, ...]
    foreseeable: int
    assumed: tuple[float, ...]


# An effect with no amount, and its expected amount; or how often it happens, if it never has one.
Share = tuple[Effect | Extra, float]

_CONDITIONS: dict[Condition | None, tuple[When, int]] = {
    Fact.FIRST: (When.WHEN_FIRST, ANY_DOMAIN),
    Fact.SECOND: (When.WHEN_SECOND, ANY_DOMAIN),
    **{Exists(OPPOSING_FIGHTER.having(Trait(Quality.DOMAIN, 1 << d))): (When.AGAINST, d) for d in Domain},
}
# How often a moment comes to one fighter or player in a round, if not every time.
_RATES = {
    **dict.fromkeys((Moment.HIT, Moment.MISS, Moment.STRUCK, Moment.BLOCK, Moment.DAMAGED), HIT_RATE),
    **dict.fromkeys((Moment.DESTROYED, Moment.SACRIFICED, Moment.FLIPPED, Moment.HEALED), 0.15),
    Moment.TURNED_DOWN: 0.02,
}
_BEFORE_BLOWS = sum(1 << m for m in (Moment.REVEAL, Moment.ATTACK, Moment.ATTACKED, Moment.TURN_START))
# For each card that it is done to, to the ability's owner.
_ON_CARDS = {
    Verb.REVIVE: 1.2 * CARD_WORTH,
    Verb.TAKE: 2.5 * CARD_WORTH,
    Verb.GIVE: -CARD_WORTH,
    Verb.COPY: 0.7 * CARD_WORTH,
    **dict.fromkeys((Verb.LOOK, Verb.SWAP_PLACES, Verb.POSTPONE, Verb.ADVANCE, Verb.REORDER), 0.2),
}
_REMOVALS = (Verb.SACRIFICE, Verb.DESTROY, Verb.TURN_DOWN)


def _flat(trigger: Trigger) -> Effect:
    """Worth of any kind is sketched as damage."""
    return Effect(max(trigger, Trigger.ON_REVEAL), Primitive.DAMAGE)


def _worth(shares: Iterable[Share], scene: Scene) -> float:
    """Roughly, and as if each trigger came once."""
    total = 0.0
    for effect, size in shares:
        if isinstance(effect, Extra):
            unit = scene.left if effect is Extra.INCOME else 1.0
        elif effect.primitive <= Primitive.CHANGE_NEXT_ROUND:
            unit = POINT_WORTH[effect.stat] * (1 - 2 * effect.side)
        elif effect.primitive >= Primitive.DESTROY_FIGHTER:
            unit = CARD_WORTH + HIT_RATE * scene.usual[Stat.ATTACK]
        else:
            unit = 1.0
        narrow = isinstance(effect, Effect) and (effect.condition or effect.domain != ANY_DOMAIN)
        total += unit * size * (0.4 if narrow else 1)
    return total


def _sides(cards: Cards) -> tuple[Side, ...]:
    """A card that is picked from either side is left to the verb."""
    if cards.zone is Zone.THIS:
        return (Side.OWN,)
    return tuple(side for side in Side if cards.whose in (side, Whose.BOTH))


def _lasting(do: Do, target: Cards, trigger: Trigger, scene: Scene) -> Iterator[Share]:
    """In each round that it lasts for. Only a fighter has stats that matter."""
    own = scene.own if target.zone is Zone.THIS else scene.usual
    same = equivalents(do.verb, do.stat, do.detail, do.dealt, scene.amount(do.amount), own, scene.usual)
    worth = sum(map(worth_of, same))
    sides, span = _sides(target), do.span or THIS_ROUND
    if target.number and target.whose is Whose.BOTH:
        sides = (Side(worth < 0),)
    later = min(span.last, scene.left) + 1 - max(span.first, 1)
    if do.verb < Verb.NO_DESTROY and target.zone is Zone.THIS:
        later = 0
    for side in sides:
        share, sign = scene.share(target), 1 - 2 * side
        if later > 0:  # An ability that can wait must not seem worth keeping for rounds that are slipping by.
            waits = trigger >= Trigger.SACRIFICE_SELF and span.last > scene.left
            size = sign * share * worth * (0.5 if do.verb >= Verb.NO_DESTROY else 1)
            yield (Extra.INCOME, 0.8 * size) if waits else (_flat(trigger), size * later)
        for each in same * (span.first == 0):
            if isinstance(each.kind, Stat):
                yield Effect(trigger, Primitive.CHANGE, Side(side ^ each.rival), each.kind), share * each.size
            elif each.kind is Gain.ON_HIT and not side and trigger in (Trigger.FIGHTING, Trigger.ON_REVEAL):
                yield _flat(Trigger.ON_HIT), share * each.size
            else:
                yield _flat(trigger), sign * share * worth_of(each)


def _instant(do: Do, trigger: Trigger, scene: Scene, token_worth: float) -> Iterator[Share]:
    target, verb, flat = do.target, do.verb, _flat(trigger)
    sides, cards = _sides(target), scene.picked(target)
    mine = sum(1 - 2 * side for side in sides)
    if verb in (Verb.DAMAGE, Verb.HEAL):
        yield flat, scene.amount(do.amount) * (-mine if verb is Verb.DAMAGE else 0.9 * mine)
    elif verb in (Verb.ADD_TOKENS, Verb.REMOVE_TOKENS):
        yield flat, scene.amount(do.amount) * token_worth * (1 if verb is Verb.ADD_TOKENS else -1)
    elif verb in _REMOVALS and (target.number and Side.OPPOSING in sides) and verb is not Verb.SACRIFICE:
        support = any(trait.quality is Quality.WITHIN for trait in target.traits)
        kind = Primitive.DESTROY_SUPPORT if support or scene.share(target) < 0.7 else Primitive.DESTROY_CARD
        yield Effect(flat.trigger, kind, Side.OPPOSING), cards
    elif verb in _REMOVALS:
        if target.zone in (Zone.FIGHTER, Zone.FACE_UP) and Side.OPPOSING in sides and not target.number:
            yield Effect(flat.trigger, Primitive.DESTROY_FIGHTER, Side.OPPOSING), scene.share(target)
            cards = max(cards - 1, 0)
        yield flat, -mine * cards * CARD_WORTH * (0.5 if target.number else 1)
    elif verb is Verb.FLIP:
        yield flat, 0.5 * cards * (1 if target.number else -mine)
    else:
        yield flat, _ON_CARDS.get(verb, 0.0) * min(cards, 2)


class _Sketcher(NamedTuple):
    scene: Scene
    token_worth: float
    exact: frozenset[Do] = frozenset()  # The bonuses per card that the rules' tables hold.

    def effects(self, effects: Iterable[Do], trigger: Trigger) -> Iterator[Share]:
        last = OPPOSING_FIGHTER
        for do in effects:
            target = last = last if do.target.zone is Zone.THAT else do.target
            if not do.lasts:
                yield from _instant(do.but(target=target), trigger, self.scene, self.token_worth)
            elif not (trigger is Trigger.FIGHTING and do in self.exact):
                yield from _lasting(do, target, trigger, self.scene)

    def part(self, part: Part, trigger: Trigger, that: tuple[Do, ...]) -> Iterator[Share]:
        options = [list(self.effects(that + option, trigger)) for option in part.options]
        choose = min if part.theirs else max
        best = choose(options, key=lambda shares: _worth(shares, self.scene))
        if part.condition in _CONDITIONS and trigger not in BOOSTS:
            when, domain = _CONDITIONS[part.condition]
            for effect, size in best:
                exact = isinstance(effect, Effect)
                yield (effect._replace(condition=when, domain=domain) if exact else effect), size  # type: ignore[union-attr]
        else:
            yield from _times(best, self.scene.chance(part.condition) * (0.5 if part.may else 1))
        yield from _times(self.effects(part.otherwise, trigger), 1 - self.scene.chance(part.condition))

    def body(self, clause: Clause, trigger: Trigger) -> list[Share]:
        """A "may" is taken half the time, as "if you do" is, and never if it does harm on the whole."""
        that = (Do(Verb.SELECT, clause.subject.but(traits=())),) if clause.subject else ()
        parts = [part.but(may=False) if part.may and not clause.parts[1:] else part for part in clause.parts]
        shares = [share for part in parts for share in self.part(part, trigger, that)]
        optional = any(part.may and not part.theirs for part in clause.parts)
        return [] if optional and _worth(shares, self.scene) < 0 else shares

    def holding(self, clause: Clause) -> Iterator[Share]:
        if clause.scope is Scope.FIGHTER:
            yield from self.body(clause, Trigger.FIGHTING)
            return
        for do in clause.effects:
            alone = clause.but(parts=(clause.parts[0].but(options=((do,),)),))
            target, lasts = do.target, clause.scope is Scope.FACE_UP
            beside = target.zone is Zone.ADJACENT
            if lasts and not (beside or (target.other and target.whose is Whose.OWN)):
                yield from self.body(alone, Trigger.FIGHTING)
            trigger = Trigger.BOOST if lasts and not beside else Trigger.NEXT_ROUND
            named = [trait for trait in target.traits if trait.quality is Quality.DOMAIN]
            domains = (
                [int(d) for d in Domain if (named[0].value >> d & 1) != named[0].negated] if named else []
            )
            for effect, size in self.body(alone, trigger) * (target.zone is not Zone.THIS):
                if isinstance(effect, Effect) and effect.trigger is trigger:
                    for domain in domains or [ANY_DOMAIN]:
                        yield (
                            effect._replace(domain=domain),
                            size * (len(Domain) / len(domains) if domains else 1),
                        )
                else:
                    yield (Extra.INCOME if trigger is Trigger.BOOST else effect), size

    def triggered(self, clause: Clause) -> Iterator[Share]:
        moments, subject = clause.moments, clause.subject
        itself = clause.scope is Scope.FIGHTER or (subject is not None and subject.zone is Zone.THIS)
        native = {1 << Moment.HIT: Trigger.ON_HIT, 1 << Moment.BLOCK: Trigger.ON_BLOCK}
        trigger = Trigger.ON_REVEAL if moments & _BEFORE_BLOWS else native.get(moments)
        if itself and trigger and (subject is None or subject.whose is not Whose.OPPOSING):
            yield from self.body(clause, trigger)
            return
        worth = _worth(self.body(clause, Trigger.ON_REVEAL), self.scene)
        rate = sum(_RATES.get(moment, 1.0) for moment in Moment if moments >> moment & 1)
        if subject:
            rate *= self.scene.share(subject) * len(_sides(subject))
        if moments >> Moment.GAME_END & 1 or (itself and moments & LEAVING):
            yield Extra.LEGACY, worth * min(rate, 1)
        elif clause.limit is Limit.GAME:
            yield _flat(Trigger.ON_REVEAL), worth * min(rate * (1 + self.scene.left), 1)
        else:
            yield _flat(Trigger.ON_REVEAL), worth * rate
            yield Extra.INCOME, worth * rate * (not itself)

    def used(self, clause: Clause) -> Iterator[Share]:
        """Tokens are valued by themselves. What can be used in every round is an income."""
        given_up = [do.target for do in clause.price if do.verb is Verb.SACRIFICE]
        repeats = bool(given_up) and all(cards.zone is not Zone.THIS for cards in given_up)
        answers = not clause.moments >> Moment.OWN_TURN & 1
        trigger = Trigger(Trigger.SACRIFICE_SELF + repeats + 2 * answers)
        bare = self._replace(scene=self.scene._replace(tokens=0))
        gains = list(_times(bare.body(clause, trigger), self.scene.chance(clause.only_if) ** 0.5))
        price = list(bare.effects((do for do in clause.price if do.verb is not Verb.SACRIFICE), trigger))
        if any(do.verb is Verb.REMOVE_TOKENS for do in clause.price):
            return
        if clause.scope is Scope.FACE_UP and (given_up or clause.limit is Limit.GAME):
            yield from gains + price
            return
        gross = _worth(gains, self.scene)
        worth = max(gross + _worth(price, self.scene) - len(given_up), 0.2 * gross, 0)
        yield _flat(Trigger.ON_REVEAL), worth
        yield Extra.INCOME, worth * (clause.scope is Scope.FACE_UP)

    def clause(self, clause: Clause) -> Iterator[Share]:
        return (
            self.used(clause)
            if clause.used
            else self.triggered(clause)
            if clause.moments
            else self.holding(clause)
        )


def _times(shares: Iterable[Share], factor: float) -> Iterator[Share]:
    return ((effect, size * factor) for effect, size in shares)


def _token_worth(clauses: tuple[Clause, ...], scene: Scene) -> float:
    """What a token buys, or adds to an ability that is used."""
    worths = [0.1]
    for clause in clauses:
        if clause.used:
            sketchers = (_Sketcher(scene._replace(tokens=tokens), 0) for tokens in (0, 1))
            none, one = (_worth(each.body(clause, Trigger.SACRIFICE_SELF), scene) for each in sketchers)
            spent = sum(scene.amount(do.amount) for do in clause.price if do.verb is Verb.REMOVE_TOKENS)
            # A bonus that waits for the attack which it turns is worth more than its mean.
            held = 1.25 if any(do.lasts for do in clause.effects) else 0.9
            worths += [one - none, held * none / spent if spent else 0]
    return max(worths)


def purposes_in(clauses: tuple[Clause, ...]) -> int:
    """What the abilities that are used can be good for, as bits of `Purpose`."""
    purposes = 0
    for clause in clauses:
        for do in clause.effects * clause.used:
            span, sides = do.span or THIS_ROUND, Side if do.target.zone is Zone.THAT else _sides(do.target)
            for side in sides:
                purposes |= purposes_of(do.verb, do.stat, do.dealt, bool(side), span.first, span.last)
        # One that is barred after the attack, or takes its place, must be weighed before it.
        if Fact.HAS_ATTACKED in find(clause.only_if, Fact) or any(do.lasts for do in clause.price):
            purposes |= Purpose.SWORD
    return purposes


def _rounded(sizes: dict[Effect, float], scene: Scene) -> tuple[list[Effect], list[Effect], float]:
    """The weightiest effects, the boosts, and the income that the rounding of these has lost."""
    effects, boosts, income = [], [], 0.0
    rest: dict[Effect, float] = defaultdict(float)
    for effect, size in sizes.items():
        amount = round(max(min(size, MAX_STAT), -MAX_STAT))
        if effect.trigger in BOOSTS:
            boosts.append(effect._replace(amount=amount))
            income += _worth([(effect, size - amount)], scene) * (effect.trigger is Trigger.BOOST)
        elif effect.primitive is not Primitive.DAMAGE and amount:
            effects.append(effect._replace(amount=amount))
        else:
            plain = _flat(effect.trigger)._replace(condition=effect.condition, domain=effect.domain)
            rest[plain] += _worth([(effect._replace(condition=When.ALWAYS, domain=ANY_DOMAIN), size)], scene)
    effects += [e._replace(amount=round(max(min(size, MAX_STAT), -MAX_STAT))) for e, size in rest.items()]
    effects.sort(key=lambda effect: -abs(_worth([(effect, effect.amount)], scene)))
    return [effect for effect in effects if effect.amount], boosts, income


@functools.lru_cache(maxsize=4096)
def sketch(clauses: tuple[Clause, ...], scene: Scene) -> Sketch:
    """The mean over the rounds in which the card might be played."""
    built = program(clauses, scene.domain)
    counted = [effect for effect in built.effects if effect.condition >= When.PER_OWN]
    held = [(c.parts[0].condition, do) for c in clauses if not c.moments for do in c.effects]
    exact = frozenset(
        do for condition, do in held if counted and as_effect(Trigger.FIGHTING, condition, do) in counted
    )
    middle = scene._replace(round=scene.rounds // 2)
    token_worth = _token_worth(clauses, middle)
    steady = [(c, do) for c in clauses if not c.moments and c.scope is Scope.FIGHTER for do in c.effects]
    steady = [(c, do) for c, do in steady if do not in exact and foreseen(c, do, scene.domain)]

    sizes: dict[Effect | Extra, float] = defaultdict(float)
    worths, assumed = [], [0.0] * STATS
    for now in (scene._replace(round=number) for number in range(scene.rounds)):
        shares = [share for clause in clauses for share in _Sketcher(now, token_worth, exact).clause(clause)]
        for effect, size in shares:
            sizes[effect] += size / scene.rounds
        own_round = (Trigger.FIGHTING, Trigger.ON_REVEAL, Trigger.ON_HIT, Trigger.ON_BLOCK)
        worths.append(
            _worth((s for s in shares if isinstance(s[0], Effect) and s[0].trigger in own_round), now)
        )
        for clause, do in steady:
            assumed[do.stat] += now.amount(do.amount) * now.chance(clause.parts[0].condition) / scene.rounds
    effects, boosts, income = _rounded(
        {e: size for e, size in sizes.items() if isinstance(e, Effect)}, middle
    )
    # A card that does its owner harm is worth giving up, whatever its ability then does.
    burden = (
        min(sizes[Extra.INCOME], sizes[Extra.LEGACY], _worth(((b, b.amount) for b in boosts), middle)) < 0
    )
    return Sketch(
        tuple(counted + effects)[:MAX_EFFECTS],
        tuple(boosts),
        purposes_in(clauses) | Purpose.PROFIT * burden,
        income + sizes[Extra.INCOME],
        sizes[Extra.LEGACY],
        token_worth,
        any(
            clause.used and clause.limit is Limit.GAME and clause.scope is Scope.FACE_UP for clause in clauses
        ),
        tuple(worth - sum(worths) / len(worths) for worth in worths),
        sum(foreseeable(step) << index for index, step in enumerate(built.unfolded)),
        tuple(map(round, assumed)),
    )


def step_worth(step: Step, usual: Stats, point_worth: Stats) -> tuple[float, float]:
    """What a step is worth to its owner in a round that it lingers: in itself, and by the unit of amount."""
    if step.verb >= Verb.DAMAGE or step.fixed or (step.whose == Whose.ITSELF and step.verb < Verb.NO_DESTROY):
        return 0.0, 0.0
    share = {Whose.OPPOSING: -1, Whose.BOTH: 0}.get(Whose(step.whose), 1) * (0.5 if step.cards else 1)
    at, above = (
        share * sum(worth_of(each, point_worth) for each in same)
        for amount in (step.amount, step.amount + 1)
        for same in [equivalents(step.verb, step.stat, step.detail, step.dealt, amount, usual, usual)]
    )
    return at - (above - at) * step.amount, above - at
