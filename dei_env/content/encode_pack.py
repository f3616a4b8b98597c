"""Packing the Candy Boost Pack's files. Their phrases are checked as they are packed.

Figures, factions and skills keep their numbers whatever is in play, so that actions and observations mean
the same with any modules.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar

from dei_env.constants import (
    CARDS_A_PHASE,
    MAX_ABILITIES,
    MAX_COLOURS,
    MAX_DRONES,
    MAX_FIGURES,
    MAX_MARKET,
    MAX_MISSIONS,
    MAX_MOMENTS,
    MAX_OPTIONS,
    MAX_PILE,
    MAX_POWERS,
    MAX_SPARES,
    NONE,
    PACK_ADVANTAGES,
    PACK_FACTIONS,
    PACK_MISSIONS,
    PENALTIES_DRAWN,
    PENALTIES_HELD,
    PHASES,
    ROUNDS,
    SEATS,
    Gait,
    Market,
    Outpost,
    Role,
)
from dei_env.content import pack_schema, phrases
from dei_env.content.pack_schema import MAX_STARTING_CARDS
from dei_env.content.phrases import (
    MOVED,
    Context,
    parse_ability,
    parse_condition,
    parse_effects,
    parse_moment,
)
from dei_env.content.validate import Box, check_faction_name
from dei_env.content.writer import Writer, price_text, write_condition
from dei_env.settings import MODULES
from dei_env.state import ALL_FACTIONS
from dei_env.vocabulary import Primitive
from game_core.content.entries import KEEP_SHIPPED, Entries, Named
from game_core.content.fields import check_count, look_up, tidy
from game_core.errors import Faults, InputError, quoted
from game_core.game import Source
from game_core.jit import count
from game_core.jit.bits import as_bits

N = TypeVar("N", bound=Named)
_MODULE_OF_ROLE = {"machine": "industrial", "mercenary": "mercenaries", "ally": "citadel"}
_MODULE_OF_COLOUR = {"yellow": "informant", "purple": "equipment"}
_YEAGERS = {Primitive.ADVANCE, Primitive.DRIVE, Primitive.KILL_EVERYONE}
_PLACE_OF_MARKET = {market.name.lower(): market for market in Market} | {"industrial": Market.BLACK}


def _parts(entry: Any) -> Iterator[Any]:
    """An entry, and every named thing within it."""
    yield entry
    for key in ("skills", "leaders", "tokens", "figures", "cards", "spares", "missions"):
        for part in getattr(entry, key, ()):
            yield from _parts(part) if isinstance(part, Named) else ()


def _note(part: pack_schema.Noted) -> str:
    return f" ({part.note})" if part.note else ""


def skill_numbers(box: Box) -> dict[tuple[str, str], int]:
    """The answers that take skills instead of an action, from 1, by the skill's name and its phrase."""
    parts = [part for file in box for entry in file for part in _parts(entry)]
    skills = dict.fromkeys(
        (p.name, text) for p in parts for text in getattr(p, "abilities", ()) if "instead of" in tidy(text)
    )
    if len(skills) >= MAX_OPTIONS:
        raise InputError(
            f"{len(skills)} abilities are 'instead of' an action, and the limit is {MAX_OPTIONS - 1}"
        )
    return {skill: number for number, skill in enumerate(skills, 1)}


class BoostPack:
    def __init__(self, writer: Writer, box: Box, modules: Collection[str], factions: Collection[int]) -> None:
        self._writer, self._content, self._box = writer, writer.content, box
        self._modules, self._factions, self._faults = modules, factions, Faults()
        self._moments = self._goals = 0
        self._tokens = len(box.advantages) + len(box.pack_advantages)
        self._most_abilities = MAX_POWERS  # Of any faction.
        self._other_abilities = MAX_POWERS * (MAX_COLOURS + PENALTIES_HELD)

    @cached_property
    def _context(self) -> Context:
        drones = [*self._box.drones, *self._box.pack_drones]
        figures = list(self._box.figures)[:MAX_FIGURES]
        named = [tuple((e.name.casefold(), n) for n, e in enumerate(each)) for each in (drones, figures)]
        return Context(drones=named[0], figures=named[1], passing=True)

    @cached_property
    def _shipped(self) -> dict[tuple[type, str], Source]:
        files = self._box.pack_factions, self._box.figures
        parts = [part for file in files for entry in file.shipped.values() for part in _parts(entry)]
        return {(type(part), part.gist()): part.source for part in parts}

    def _labelled(self, part: N) -> N:
        """A part of an entry keeps its shipped label for as long as it is unchanged."""
        return part.model_copy(update={"source": self._shipped.get((type(part), part.gist()), Source.USER)})

    def _each(self, file: Entries[N], pack: Callable[[int, N], None]) -> None:
        for index, entry in enumerate(file):
            with file.checking(self._faults, entry):
                pack(index, entry)

    def _within(self, file: Entries[Any], what: str, number: int, low: int, high: int) -> bool:
        with file.checking(self._faults):
            check_count(what, number, low, high, KEEP_SHIPPED)
        return low <= number <= high

    def finish(self) -> None:
        """All but the Markets."""
        box, modules = self._box, self._modules
        figures = len(box.figures) + sum(len(faction.figures) for faction in box.pack_factions)
        tokens = self._within(box.pack_advantages, "Advantages", len(box.pack_advantages), 0, PACK_ADVANTAGES)
        if self._within(box.figures, "figures, with the factions'", figures, 0, MAX_FIGURES):
            self._each(box.figures, self._module_figure)
            if tokens and self._within(
                box.pack_factions, "factions", len(box.pack_factions), 0, PACK_FACTIONS
            ):
                self._each(box.pack_factions, self._faction)
        for colour, module in _MODULE_OF_COLOUR.items():
            number = sum(token.colour == colour for token in box.pack_advantages)
            tokens &= module not in modules or self._within(
                box.pack_advantages, f"{colour} Advantages", number, SEATS, 99
            )
        if tokens:
            self._each(box.pack_advantages, self._advantage)
        if "informant" in modules:
            self._each(box.pack_markets, self._starter)
        if "yeager" in modules:
            self._drones()
        if "citadel" in modules:
            self._citadel()
        if "retribution" in modules:
            self._retribution()
        self._content.scavenging = self._writer.effects("take here", MOVED)
        self._check_totals()
        self._faults.raise_any()

    def _check_totals(self) -> None:
        most = self._most_abilities + self._other_abilities
        if most > MAX_ABILITIES:
            self._faults.add(
                f"a player could come to have {most} triggered abilities, and the limit is {MAX_ABILITIES}"
            )

    # Markets.

    def market(self, market: Market) -> None:
        def pack(_: int, card: pack_schema.MarketCard) -> None:
            if _PLACE_OF_MARKET.get(card.market) is market:
                self._card(self._content.markets[market], card, market)

        self._each(self._box.pack_markets, pack)
        cards = self._content.markets[market].length
        self._within(
            self._box.pack_markets, f"{market.name.lower()} cards, with the base game's", cards, 0, MAX_MARKET
        )

    def _starter(self, _: int, card: pack_schema.MarketCard) -> None:
        if card.market == "starter":
            self._card(self._content.starters, card, NONE)

    def _module_of(self, card: pack_schema.MarketCard) -> str:
        if card.market not in ("red", "blue", "green"):
            return "informant" if card.market == "starter" else card.market
        effects = parse_effects(card.effects, self._context)
        added = any(e.primitive is Primitive.ACTIVATE and e.amount >= len(self._box.drones) for e in effects)
        return "yeager" if added else "boost-market"

    def _card(self, pile: Any, card: pack_schema.MarketCard, market: int) -> None:
        module, writer = self._module_of(card), self._writer
        if module not in self._modules:
            return
        if pile.length + card.copies > MAX_MARKET:
            raise InputError(f"with it, its deck has more than {MAX_MARKET} cards")
        if card.market == "industrial" and card.outposts:
            raise InputError("there are no Industrial Outposts, so nobody could buy this card")
        moments = {"Moment": card.moment} | {
            f"Moment for {name}": text for name, text in card.moment_for.items()
        }
        sentences = [card.effects, *(f"{label}: {text}" for label, text in moments.items() if text)]
        sentences += [f"While face up: {'; '.join(card.abilities)}"] * bool(card.abilities)
        if market != NONE:
            sentences.append(
                price_text(card, card.market) + " (stand-in numbers)" * (card.source is Source.PUBLISHED)
            )
        item = writer.item(
            card.name, "Market card" if market != NONE else "starter card", card.source, ". ".join(sentences)
        )
        first, *others = writer.cards(pile, item, card, self._context, market)
        writer.abilities(first.abilities, item, card.abilities, self._context, named=True)
        self._other_abilities += card.copies * writer.triggered(first.abilities)
        moment = self._moment(card) if card.moment or card.moment_for else NONE
        for record in (first, *others):
            record.module, record.moment = 1 << MODULES.index(module), moment
            record.abilities.first, record.abilities.length = first.abilities.first, first.abilities.length

    def _moment(self, card: pack_schema.MarketCard) -> int:
        """A faction with no Moment on the card has its plain effects as one."""
        check_count("cards with a Moment", self._moments + 1, 0, MAX_MOMENTS)
        own = {name.casefold(): text for name, text in card.moment_for.items()}
        for text in own.values():
            parse_moment(text, self._context)
        for number, name in enumerate(self._box.faction_names[:ALL_FACTIONS]):
            condition, effects = parse_moment(
                own.get(name.casefold(), card.moment or card.effects), self._context
            )
            record = self._content.moments[self._moments, number]
            record.program = self._writer.program(effects)
            write_condition(record.condition, condition)
        self._moments += 1
        return self._moments - 1

    # Factions and figures.

    def _skills(
        self, pile: Any, skills: Sequence[pack_schema.Skill], owner: str, context: Context, bearer: int = NONE
    ) -> None:
        for skill in map(self._labelled, skills):
            with _naming("skill", skill.name):
                item = self._writer.item(
                    skill.name, "skill", skill.source, f"{owner}{_note(skill)}: {'; '.join(skill.abilities)}"
                )
                self._writer.abilities(pile, item, skill.abilities, context, named=True, bearer=bearer)

    def _figure(self, index: int, figure: pack_schema.Figure, context: Context) -> int:
        """Returns how many triggered abilities it brings."""
        record, figure = self._content.figures[index], self._labelled(figure)
        facts = [f"{figure.role.title()} of strength {figure.strength}"]
        if figure.role in ("machine", "companion"):
            facts.append(
                f"A card moves it {figure.range} ({figure.gait})"
                + f": {figure.effects}" * bool(figure.effects)
            )
        if figure.role == "mercenary":
            facts.append(f"Hired with {figure.hire or 'nothing'}. {figure.supplies} Supplies")
        record.powers.item = self._writer.item(figure.name, "figure", figure.source, ". ".join(facts))
        record.strength, record.range, record.supplies = figure.strength, figure.range, figure.supplies
        record.gait, record.program = Gait[figure.gait.upper()], self._writer.effects(figure.effects, MOVED)
        write_condition(record.hire, parse_condition(figure.hire))
        self._content.roles[Role[figure.role.upper()]] |= 1 << index
        self._skills(record.powers.abilities, figure.skills, figure.name, context._replace(borne=True), index)
        return self._writer.triggered(record.powers.abilities)

    def _module_figure(self, index: int, figure: pack_schema.Figure) -> None:
        if figure.role not in _MODULE_OF_ROLE:
            raise InputError(
                f"a {figure.role} is a faction's. Put it among the figures of one in pack-factions.toml"
            )
        if _MODULE_OF_ROLE[figure.role] in self._modules:
            self._other_abilities += self._figure(index, figure, self._context)

    def _faction(self, index: int, faction: pack_schema.Faction) -> None:
        box, writer, before = self._box, self._writer, self._box.pack_factions.entries[:index]
        if len(box.factions) + index not in self._factions:
            return
        check_faction_name(faction.name)
        check_count(
            "cards", sum(card.copies for card in faction.cards), CARDS_A_PHASE * PHASES, MAX_STARTING_CARDS
        )
        check_count("spare cards", sum(card.copies for card in faction.spares), 0, MAX_SPARES)
        record = self._content.factions[len(box.factions) + index]
        first = len(box.figures) + sum(len(other.figures) for other in before)
        figures = {figure.name.casefold(): number for number, figure in enumerate(faction.figures, first)}
        context = box.context._replace(figures=tuple(figures.items()))
        leaders = faction.leader or ", ".join(e.name for e in faction.leaders or faction.figures)
        facts = [f"Leader: {leaders}"] * bool(leaders) + [skill.name for skill in faction.skills]
        record.powers.item = writer.item(faction.name, "faction", faction.source, "; ".join(facts))
        record.scrappers, record.figures = faction.scrappers, as_bits(figures.values())
        self._skills(record.powers.abilities, faction.skills, faction.name, context)
        abilities = writer.triggered(record.powers.abilities)
        for number, figure in enumerate(faction.figures, first):
            with _naming("figure", figure.name):
                if figure.role in _MODULE_OF_ROLE:
                    raise InputError(f"a {figure.role} is a module's. Put it in figures.toml")
                abilities += self._figure(number, figure, context)
        for pile, cards in ((record.cards, faction.cards), (record.spares, faction.spares)):
            for card in map(self._labelled, cards):
                with _naming("card", card.name):
                    item = writer.item(
                        f"{faction.name}: {card.name}", "faction card", card.source, card.effects
                    )
                    writer.cards(pile, item, card, context)
        column = len(box.advantages) + len(box.pack_advantages) + sum(len(other.tokens) for other in before)
        abilities += self._own_tokens(record, faction, column, context)
        self._most_abilities = max(self._most_abilities, abilities)
        record.goals.first, record.goals.length = self._goals, len(faction.missions)
        for number, goal in enumerate(map(self._labelled, faction.missions)):
            with _naming("mission", goal.name):
                self._goal(number, goal, figures, context)

    def _own_tokens(self, record: Any, faction: pack_schema.Faction, column: int, context: Context) -> int:
        """Its Advantages and its Leaders. Returns the most triggered abilities that a Leader has."""
        record.tokens.first, record.tokens.length = self._tokens, len(faction.tokens)
        for number, token in enumerate(map(self._labelled, faction.tokens)):
            with _naming("token", token.name):
                text = faction.name + f", with {token.reveal}" * bool(token.reveal) + _note(token)
                written = self._writer.advantage(
                    self._tokens + number, column + number, token, text, context, named=True
                )
                write_condition(written.reveal, parse_condition(token.reveal))
        record.leaders.first, record.leaders.length = self._tokens + len(faction.tokens), len(faction.leaders)
        self._tokens += len(faction.tokens) + len(faction.leaders)
        abilities = [0]
        for number, leader in enumerate(map(self._labelled, faction.leaders), record.leaders.first):
            written = self._content.advantages[number]
            if leader.without:
                written.barred = 1 << MODULES.index(leader.without)
            text = f"One of the {faction.name}'s" + f", but not with {leader.without}" * bool(leader.without)
            written.item = self._writer.item(leader.name, "Leader", leader.source, text + _note(leader))
            self._skills(written.abilities, leader.skills, leader.name, context)
            abilities.append(self._writer.triggered(written.abilities))
        return max(abilities)

    def _goal(
        self, number: int, goal: pack_schema.Goal, figures: Mapping[str, int], context: Context
    ) -> None:
        record = self._content.goals[self._goals]
        self._goals += 1
        record.figure = look_up("figure", goal.figure.casefold(), figures) if goal.figure else NONE
        if goal.figure:
            self._content.figures[record.figure].goals |= 1 << number
        effects = parse_effects(goal.effects, context._replace(placed=bool(goal.figure)))
        record.item = self._writer.item(goal.name, "faction mission", goal.source, goal.effects)
        record.program = self._writer.program(effects)
        for effect in reversed(effects):
            if effect.primitive is Primitive.GAIN_SUPPLIES:
                usual = (
                    (effect.steps >> 8 * (effect.amount - 1)) / effect.amount
                    if effect.steps
                    else effect.amount
                )
                record.measure, record.rate = effect.per, usual / effect.every

    # The other modules.

    def _advantage(self, index: int, token: pack_schema.Advantage) -> None:
        if _MODULE_OF_COLOUR[token.colour] in self._modules:
            index += len(self._box.advantages)
            self._writer.advantage(index, index, token, token.colour.title(), self._box.context, named=True)
            self._content.advantages_of[Outpost[token.colour.upper()]] |= as_bits([index])

    def _drones(self) -> None:
        box = self._box
        if self._within(
            box.pack_drones,
            "Drones, with the base game's",
            len(box.drones) + len(box.pack_drones),
            0,
            MAX_DRONES,
        ):
            self._content.pack_drones = len(box.pack_drones)
            self._each(
                box.pack_drones, lambda index, drone: self._writer.drone(len(box.drones) + index, drone)
            )

    def _citadel(self) -> None:
        box, writer, content = self._box, self._writer, self._content
        self._within(box.figures, "allies", sum(figure.role == "ally" for figure in box.figures), 1, 1)

        def mission(index: int, entry: pack_schema.Mission) -> None:
            writer.mission(MAX_MISSIONS + index, entry, entry.late_every, entry.condition)

        def ahab(index: int, card: pack_schema.AhabCard) -> None:
            record, text = (
                content.ahab_cards[index],
                f"if {card.condition}: " * bool(card.condition) + card.effects,
            )
            record.item = writer.item(card.name, "Ahab card", card.source, text)
            record.program = writer.effects(card.effects, box.context._replace(allied=True))
            write_condition(record.condition, parse_condition(card.condition))
            content.ahab_decks[int(card.rounds == "late")] |= 1 << index

        def yeager(_: int, card: pack_schema.YeagerCard) -> None:
            if {effect.primitive for effect in parse_effects(card.effects, MOVED)} - _YEAGERS:
                raise InputError(
                    "no player takes its effects, so they can only be advance, drive and kill everyone"
                )
            item = writer.item(card.name, "Yeager card", card.source, card.effects)
            for _ in range(card.copies):
                record = content.yeager_cards[count(content.yeager_deck)]
                record.item, record.program = (
                    item,
                    writer.effects(card.effects, MOVED._replace(compulsory=True)),
                )
                content.yeager_deck = content.yeager_deck << 1 | 1

        if self._within(box.pack_missions, "Missions", len(box.pack_missions), ROUNDS, PACK_MISSIONS):
            content.citadel_missions.first, content.citadel_missions.length = (
                MAX_MISSIONS,
                len(box.pack_missions),
            )
            self._each(box.pack_missions, mission)
        if self._within(box.ahab, "cards", len(box.ahab), 0, MAX_PILE):
            self._each(box.ahab, ahab)
        if self._within(box.yeager, "cards", sum(card.copies for card in box.yeager), 1, MAX_PILE):
            self._each(box.yeager, yeager)

    def _retribution(self) -> None:
        box, writer, content = self._box, self._writer, self._content

        def penalty(_: int, card: pack_schema.Penalty) -> None:
            if not all(
                isinstance(parse_ability(text, box.context), phrases.Ability) for text in card.abilities
            ):
                raise InputError(
                    "a penalty cannot be lasting, or the Purebred could not decline it. Give it a trigger"
                )
            item = writer.item(
                card.name, "Retribution card", card.source, f"Rank {card.rank}: {'; '.join(card.abilities)}"
            )
            for _ in range(card.copies):
                record = content.penalties[count(content.penalty_deck)]
                record.item, record.rank = item, card.rank
                writer.abilities(
                    record.abilities, item, card.abilities, box.context, named=True, penalty=True
                )
                content.penalty_deck = content.penalty_deck << 1 | 1

        fewest = SEATS * PENALTIES_HELD + PENALTIES_DRAWN
        if self._within(
            box.retribution, "cards", sum(card.copies for card in box.retribution), fewest, MAX_PILE
        ):
            self._each(box.retribution, penalty)


@contextmanager
def _naming(kind: str, name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(*(f"{kind} {quoted(name)}: {problem}" for problem in error.problems)) from None
