"""D.E.I. as the balance lab sees it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Protocol, get_args

from dei_env.constants import SEATS
from dei_env.content.encode import AUTOMA_NAMES, FIRST_PLAYER_SCRAPPERS
from dei_env.content.phrases import Lasting, parse_ability
from dei_env.content.schema import AutomaDeck
from dei_env.content.validate import Box
from dei_env.events import EventKind
from dei_env.settings import Settings
from game_core.game import Entry, Setup
from game_core.metrics import Ability, Alternative, Axis, Facet, Metrics, Reads, Restriction, item_axis

_RESTRICTIONS = (
    Restriction("never Buy", "buy"),
    Restriction("never Build", "build"),
    Restriction("never Kill", "kill"),
    Restriction("never spend a Candy Boost", "boost"),
)


class _Measured(Protocol):
    """What is read of the setup, which lies above this module."""

    box: Box
    seats: int
    items: Sequence[Entry]
    settings: Mapping[str, Any]
    automas: Sequence[str | None]

    @property
    def decks_in_play(self) -> Sequence[AutomaDeck]: ...

    @property
    def modules(self) -> set[str]: ...

    def with_entry(self, part: str, name: str, values: Mapping[str, Any]) -> Setup: ...


def metrics(setup: _Measured) -> Metrics:
    items, every = setup.items, range(len(setup.items))
    factions = [n for n in every if items[n].kind == "faction" and items[n].name not in AUTOMA_NAMES.values()]
    fixed = [n for n in factions if items[n].name in setup.settings["factions"]]
    drawn = [n for n in factions if n not in fixed] if len(fixed) < setup.automas.count(None) else []
    places = [str(place + 1) for place in range(setup.seats)]
    kinds, priority = [EventKind.PRIORITY], Axis("place", Reads.AMOUNT, places)
    return Metrics(
        bout=EventKind.PHASE,
        fixed=fixed,
        dealt=drawn + [n for n in every if items[n].kind == "Advantage"],
        bannable=[n for n in every if items[n].kind == "Market card"],
        automas={deck.automa: deck.name for deck in setup.decks_in_play},
        facets=[
            Facet(
                "initiative", "Opening Priority", kinds, priority, by_chance=places, fair=True, opening=True
            )
        ],
        restrictions=_RESTRICTIONS,
        abilities=list(_abilities(setup)),
        firings=Facet("firings", "", [EventKind.ABILITY, EventKind.SKILL], item_axis("item", setup, every)),
        alternatives=list(_alternatives(setup)),
        games=60_000,
        expert_games=4000,
        searched_games=200,
    )


def _abilities(setup: _Measured) -> Iterator[Ability]:
    numbers = {(item.kind, item.name): number for number, item in enumerate(setup.items)}
    for kind, part in (
        ("faction", "factions"),
        ("Advantage", "advantages"),
        ("Advantage", "pack_advantages"),
    ):
        for entry in getattr(setup.box, part):
            for place, text in enumerate(entry.abilities if (kind, entry.name) in numbers else ()):
                rest = entry.abilities[:place] + entry.abilities[place + 1 :]
                without = partial(setup.with_entry, part, entry.name, {"abilities": rest})
                lasting = isinstance(parse_ability(text, setup.box.context), Lasting)
                item = numbers[kind, entry.name]
                yield Ability(item, f"ability {place + 1}", text, without, None if lasting else 0)


def _alternatives(setup: _Measured) -> Iterator[Alternative]:
    now, automas, weather = setup.settings, any(setup.automas), "weather" in setup.modules
    for ruling, name, applies in (
        ("Rivals' Constructions", "rival_constructions", True),
        ("Majority on arrival", "tie_is_enough", True),
        ("Buys in a phase", "one_buy_a_phase", True),
        ("Automa Majority", "automa_needs_majority", automas),
        ("Weather and Automas", "weather_binds_automa", automas and weather),
        ("The Automa's Citadel", "automa_holds_citadel", automas and "citadel" in setup.modules),
        ("Vending Machine's Boosts", "boosts_are_held", "equipment" in setup.modules),
    ):
        if applies:
            yield Alternative(ruling, {name: not now[name]})
    for ruling, name, applies in (
        ("Free by Minority", "minority_units", "chrono" in setup.automas),
        ("Weather timing", "weather_strikes", weather),
        ("Automa mission timing", "automa_mission", automas),
        ("Lairs", "fauns_enlist", "fauns" in setup.automas),
        ("Fauns without Technology", "fauns_unpaid_climb", "fauns" in setup.automas),
    ):
        for reading in get_args(Settings.model_fields[name].annotation) if applies else ():
            if reading != now[name]:
                yield Alternative(ruling, {name: reading})
    even = [FIRST_PLAYER_SCRAPPERS] * (SEATS - 1)
    later = [count + (now["later_scrappers"] == even) for count in even]
    yield Alternative("Later seats", {"later_scrappers": ",".join(map(str, later))})
