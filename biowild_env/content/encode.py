"""From a deck and settings to the content record."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from biowild_env.constants import (
    ANY_DOMAIN,
    DOMAINS,
    MAX_CARDS,
    PLACES,
    SEATS,
    Condition,
    Domain,
    Side,
    Trigger,
)
from biowild_env.content.abilities import Effect, abilities_of, shorthand_of
from biowild_env.content.deck import Card, Deck, Stance
from biowild_env.content.describe import described
from biowild_env.content.expressions import Terms
from biowild_env.content.guesses import Scene
from biowild_env.content.language.lifting import trigger_of
from biowild_env.content.language.syntax import HIDDEN, WINDOWS, Cards, Tallied, find
from biowild_env.content.program import Program, Script, Step, program
from biowild_env.content.sketch import Sketch, purposes_in, sketch, step_worth
from biowild_env.heuristic.card_values import appraise_deck
from biowild_env.observation import STAT_UNIT
from biowild_env.settings import Settings
from biowild_env.state import Content
from biowild_env.vocabulary import Moment, Scope, Tally
from game_core.jit import Array, row


def encode(deck: Deck, settings: Settings, orderless: bool = False) -> Array:
    """Further copies of a card come after the last card, so that a card's row is its row in the deck.

    The heuristic's appraisals sample the rows, and so vary with their order, unless they are `orderless`.
    """
    records = Content.zeros()
    content = row(records, 0)
    rows = [*range(len(deck)), *(index for index, card in enumerate(deck) for _ in range(card.copies - 1))]
    content.seats = SEATS
    content.cards = len(rows)
    content.rounds = min(len(rows), PLACES) // SEATS
    content.hands = settings.hands
    content.kinship = settings.domain_mode == "kinship"
    content.domain_bonus = settings.domain_attack, settings.domain_defence, settings.domain_speed
    content.sacrifice_limit = settings.sacrifice_limit
    content.sacrifice_fighter = settings.sacrifice_fighter
    _write_flags(content, deck)
    code = _Code(records)
    for index, card in enumerate(deck):
        _write_card(content, index, card, code)
    records["deck"][0, : len(rows)] = records["deck"][0, rows]
    content.features = records["deck"]["features"][0, :PLACES]
    order = np.argsort(ranks_of(records[0])[rows], kind="stable") if orderless else None
    if content.rich:
        _appraise_sketches(records, [deck[index] for index in rows], code.written, order)
    else:
        _appraise(records, order)
    _appraise_copies(records, rows)
    return records


def ranks_of(content: Any) -> Array:
    """For each card of one content record, its rank in an order that rows and names do not change."""
    described = content["descriptions"][: content["cards"]]
    keys = [
        (domain, card.tobytes()) for domain, card in zip(content["deck"]["domain"], described, strict=False)
    ]
    return np.array([sorted(keys).index(key) for key in keys])


def _appraise(records: Array, order: Array | None) -> None:
    """As if the cards lay in this order."""
    if order is None:
        appraise_deck(records)
        return
    cards, back = len(order), order.argsort()
    deck, appraisals, receives = (records[name][0] for name in ("deck", "appraisals", "receives"))
    deck[:cards], appraisals[:cards] = deck[order], appraisals[order]
    appraise_deck(records)
    for table in (deck, appraisals, receives):
        table[:cards] = table[back]
    for table in (appraisals["lasting"], appraisals["next_round"], receives):
        table[..., :cards] = table[..., back]


def _appraise_sketches(
    records: Array, cards: Sequence[Card], steps: Sequence[Step], order: Array | None
) -> None:
    """The heuristic studies a like deck that is all shorthand, and its findings stand for the real one."""
    sketches = records.copy()
    content = row(sketches, 0)
    # Whole numbers, so that a change to one card seldom changes the sketches of the others.
    usual = tuple(
        np.mean([stance.stats for card in cards for stance in card.stances], axis=0).round().tolist()
    )
    purposes = {}
    for index, card in enumerate(cards):
        for side, stance in enumerate(card.stances):
            if shorthand_of(stance.ability) is None:
                scene = Scene(card.domain, stance.stats, usual, int(content.rounds))
                drawn = sketch(abilities_of(stance.ability), scene)
                sketches["deck"]["stances"][0, index, side] = 0
                _write_sketch(content, index, side, card, drawn)
                purposes[0, index, side] = drawn.purposes
            else:
                purposes[0, index, side] = purposes_in(abilities_of(stance.ability))
    _appraise(sketches, order)
    for name in ("point_worth", "card_worth", "receives", "appraisals"):
        records[name] = sketches[name]
    for where, purpose in purposes.items():
        records["appraisals"]["purposes"][where] = purpose
    point_worth = records["point_worth"][0].tolist()
    records["step_worths"][0, : len(steps)] = [step_worth(step, usual, point_worth) for step in steps]


def _write_sketch(content: Any, index: int, side: int, card: Card, drawn: Sketch) -> None:
    record, appraisal = content.deck[index].stances[side], content.appraisals[index, side]
    write_effects(record, drawn.effects)
    write_tables(content, record, card.stances[side], card.domain, drawn.boosts)
    for effect in drawn.effects:
        record.triggers |= 1 << effect.trigger
    record.triggers |= (drawn.income != 0) << Trigger.BOOST
    for name in ("income", "legacy", "token_worth", "once", "foreseeable", "assumed"):
        setattr(appraisal, name, getattr(drawn, name))
    appraisal.timing[: len(drawn.timing)] = drawn.timing


def _appraise_copies(records: Array, rows: Sequence[int]) -> None:
    """In play all the copies of a card have the first one's row, so it needs what they are to each other."""
    appraisals = records["appraisals"][0]
    for further, first in enumerate(rows):
        if further != first:
            for table in (appraisals["lasting"], appraisals["next_round"], records["receives"][0]):
                table[first, ..., first] = table[first, ..., further]


def _write_flags(content: Any, deck: Deck) -> None:
    abilities = [stance.ability for card in deck for stance in card.stances]
    clauses = sum((abilities_of(ability) for ability in abilities if shorthand_of(ability) is None), ())
    content.rich = bool(clauses)
    waits = any(clause.moments >> Moment.FLIPPED & 1 for clause in clauses)
    content.asks_turns = waits or any(each.tally is Tally.TURNS for each in find(clauses, Tallied))
    content.moves_cards = any(cards.zone in HIDDEN for cards in find(clauses, Cards))


class _Code:
    """The tables of scripts, steps and terms, as they fill up."""

    def __init__(self, records: Array) -> None:
        self.tables = {name: records[name][0] for name in ("scripts", "steps", "terms")}
        self.scripts = self.steps = 0
        self.terms = 1
        self.written: list[Step] = []
        self.starts: dict[Terms, int] = {(): 0}

    def expression(self, terms: Terms) -> int:
        if terms not in self.starts:
            self.starts[terms] = self.terms
            self.tables["terms"][self.terms : self.terms + len(terms)] = list(map(tuple, terms))
            self.terms += len(terms) + 1
        return self.starts[terms]

    def _write(self, table: str, index: int, **values: Any) -> None:
        record = self.tables[table][index]
        for name, value in values.items():
            record[name] = self.expression(value) if isinstance(value, tuple) else value

    def add_steps(self, steps: Iterable[Step]) -> int:
        """Returns where they end."""
        for step in steps:
            self._write("steps", self.steps, **step._asdict())
            self.written.append(step)
            self.steps += 1
        return self.steps

    def add_script(self, script: Script, bit: int) -> None:
        clause = script.clause
        self._write(
            "scripts",
            self.scripts,
            moments=clause.moments,
            subject=script.subject,
            guard=script.guard,
            first=self.steps,
            length=len(script.steps),
            whose=clause.subject.whose if clause.subject else 0,
            scope=clause.scope,
            limit=clause.limit,
            bit=bit,
        )
        self.scripts += 1
        self.add_steps(script.steps)


def _write_card(content: Any, index: int, card: Card, code: _Code) -> None:
    record = content.deck[index]
    record.domain, record.row = card.domain, index
    stats = np.ravel([stance.stats for stance in card.stances]) / STAT_UNIT
    record.features = [*stats, *(card.domain is domain for domain in Domain), (index + 1) / MAX_CARDS]
    for side, stance in enumerate(card.stances):
        built = program(abilities_of(stance.ability), card.domain)
        description = content.descriptions[index]
        description.stances[side], description.effects[side] = described(stance)
        counted = [effect for effect in built.effects if effect.condition >= Condition.PER_OWN]
        write_effects(record.stances[side], shorthand_of(stance.ability) or counted)
        write_tables(content, record.stances[side], stance, card.domain, built.effects)
        _write_program(record.stances[side], built, code)


def write_effects(record: Any, effects: Sequence[Effect]) -> None:
    record.length = len(effects)
    for step, effect in enumerate(effects):
        for name, value in effect._asdict().items():
            setattr(record.effects[step], name, value)


def write_tables(
    content: Any, record: Any, stance: Stance, domain: Domain, effects: Iterable[Effect]
) -> None:
    """Sum up the bonuses and boosts that need no interpreter."""
    record.base = record.alone = stance.stats
    for effect in effects:
        record.triggers |= 1 << effect.trigger
        if effect.trigger in (Trigger.BOOST, Trigger.NEXT_ROUND):
            boosts = record.lasting if effect.trigger is Trigger.BOOST else record.next_round
            domains = slice(None) if effect.domain == ANY_DOMAIN else effect.domain
            boosts.size[effect.side, domains, effect.stat] += effect.amount
        elif effect.trigger is Trigger.FIGHTING:
            if effect.condition is Condition.ALWAYS:
                record.alone[:, :, effect.stat] += effect.amount
            elif effect.condition is Condition.AGAINST:
                record.alone[effect.domain, :, effect.stat] += effect.amount
            elif effect.condition in (Condition.WHEN_FIRST, Condition.WHEN_SECOND):
                record.alone[:, effect.condition - Condition.WHEN_FIRST, effect.stat] += effect.amount
            else:
                record.counts_cards = True
    record.alone -= record.lasting.size[Side.OWN, domain]  # A boost never applies to its own card.
    if not content.kinship:
        record.alone[(domain + 1) % DOMAINS] += content.domain_bonus


def _write_program(record: Any, built: Program, code: _Code) -> None:
    record.first_script = code.scripts
    for index, script in enumerate(built.scripts):
        clause, trigger = script.clause, trigger_of(script.clause)
        record.moments |= clause.moments & ~WINDOWS
        if clause.used:
            record.script_for[Trigger.SACRIFICE_SELF] = code.scripts
        alone = sum(other.clause.moments & clause.moments != 0 for other in built.scripts) == 1
        if trigger is not None and alone:
            record.triggers |= 1 << trigger
            record.script_for[trigger] = code.scripts
        elif clause.used:
            record.guarded = clause.moments >> Moment.OWN_TURN
        else:
            record.watches |= clause.moments
            record.watches_later |= clause.moments * (clause.scope is not Scope.FIGHTER)
        code.add_script(script, 1 << index)
    record.last_script = code.scripts
    record.first_step = code.steps
    record.folded = code.add_steps(built.unfolded)
    record.last_step = code.add_steps(built.folded)
    record.lasts = any(step.scope != Scope.FIGHTER for step in built.unfolded)
    record.rich = bool(built.unfolded or record.watches or record.guarded)
