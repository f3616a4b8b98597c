"""D.E.I. with a box of content, settings, and who sits where."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from dei_env.constants import MAX_DRONES, SEATS
from dei_env.content import schema, tunables
from dei_env.content.encode import AUTOMA_NAMES, Packing, Seat
from dei_env.content.validate import FILES, Box, read_box
from dei_env.events import EventKind
from dei_env.metrics import metrics
from dei_env.render import narration
from dei_env.render.choices import Choices
from dei_env.render.picture import Illustration
from dei_env.render.text import Drawing
from dei_env.rules.invariants import describe_flaws, first_flaws
from dei_env.rules.rulings import rulings
from dei_env.rules.scoring import scores_if_ended
from dei_env.settings import (
    ALL,
    AUTOMAS,
    BASE,
    DIFFICULTIES,
    EARLIER,
    MODULES,
    OF_AUTOMAS,
    RANDOM,
    REVISION,
    Settings,
)
from dei_env.state import Content, State
from game_core.content.fields import folded, spelt
from game_core.content.files import find_files, text_encoding
from game_core.errors import Faults, InputError, quoted, unknown
from game_core.game import Entry, Event, FilePath, Number, Setup, Source, load_game
from game_core.jit import Array, as_array, row
from game_core.metrics import Metrics
from game_core.render.picture import Picture
from game_core.settings import SETTINGS_FILE

_PACK_BLANKS: dict[str, dict[str, Any]] = {
    "markets": {"effects": "", "supplies": 0, "moment": "", "moment_for": {}, "abilities": []},
    "factions": {"skills": []},
}


def load(*, content: FilePath | None = None, encoding: str | None = None, **settings: Any) -> "DEI":
    notes: list[str] = []
    faults = Faults()
    found = {} if content is None else find_files(content, (*FILES, SETTINGS_FILE), notes)
    if settings.pop("deck", None) is not None:
        faults.add("D.E.I. has no deck file. Its content is a folder: give it as content (--content DIR)")
    with faults, text_encoding(encoding):
        box = read_box(found, notes)
    with faults, text_encoding(encoding):
        chosen = Settings.read(found.get(SETTINGS_FILE), settings, notes)
    faults.raise_any()
    if found.keys() - {SETTINGS_FILE}:
        _whole_pack(box)
        notes += _unknown_moments(box)

    def make(own: Settings) -> DEI:
        players = (own.seats or _implied_seats(own)) - len(own.automas)
        return DEI(box, own, [None] * players + list(own.automas), notes)

    return chosen.applied(make, found.get(SETTINGS_FILE), settings)


def _whole_pack(box: Box) -> Packing:
    """With every faction and module. This also checks the files that have no part in the game at hand."""
    everyone = Seat(factions=frozenset(range(len(box.faction_names))), drawn=True)
    crowded = len(box.drones) == MAX_DRONES  # That rules out Yeager, but is no fault until it is asked for.
    return Packing(box, Settings(modules=(ALL, "citadel") if crowded else (ALL,)), [everyone] * SEATS, None)


def _unknown_moments(box: Box) -> Iterator[str]:
    known = set(map(str.casefold, box.faction_names))
    for card in box.pack_markets:
        for name in card.moment_for if card.source is Source.USER else ():
            if name.casefold() not in known:
                yield f"{quoted(card.name)} has a Moment for {quoted(name)}, which is no faction."


def _implied_seats(settings: Settings) -> int:
    return min(max(len(settings.factions) + len(settings.automas), 2), SEATS)


class DEI(Setup):
    def __init__(
        self, box: Box, settings: Settings, automas: Sequence[str | None], notes: Sequence[str]
    ) -> None:
        self.game = load_game("dei")
        self.box, self._settings, self._file_notes = box, settings, notes
        self.automas, self.seats = tuple(automas), len(automas)
        faults = Faults()
        with faults:
            self._check_automas()
        with faults:
            names = self._faction_names()
            seats = self._seats(names)
        with faults:
            self.map = self._map()
        faults.raise_any()
        packing = Packing(box, settings, seats, self.map)
        self._records, self.items = packing.records, packing.items
        for (kind, name), times in Counter((item.kind, item.name) for item in self.items).items():
            if times > 1:
                faults.add(f"two entries of the kind '{kind}' are in play as {quoted(name)}. Rename one")
        faults.raise_any()
        self._played = self._as_played(names)
        unlisted = set() if any(automas) else OF_AUTOMAS
        self.settings = self._played.model_dump(mode="json", exclude=unlisted) | {"seats": self.seats}
        self.asymmetric = bool(self.settings["factions"])
        seated = [box.faction_names[number] for seat in seats for number in seat.factions]
        self.rules = rulings(settings, settings.possible_modules, seated)
        self.notes = [*notes, *self._idle()]

    def _idle(self) -> Iterator[str]:
        """What the user gave that has no part in this game."""
        for board in self.box.maps:
            if self.map is None and board.source is Source.USER:
                yield f"The map {quoted(board.name)} is not in play. Name it in the setting map to use it."
        for name in sorted(self._settings.model_fields_set & {"difficulty", *OF_AUTOMAS}):
            if not any(self.automas):
                yield (
                    f"No Automa is seated, so {name} changes no game. "
                    "Add an agent such as automa:fauns, or the setting automas."
                )

    def _as_played(self, factions: Sequence[str]) -> Settings:
        """The settings that give this game without a word about agents, with names as the box has them."""
        names = list(factions)
        while names[-2:] == [RANDOM, RANDOM] or (names[-1:] == [BASE] and names[-2:-1] != [RANDOM]):
            names.pop()
        values = {
            "factions": tuple(names),
            "automas": tuple(filter(None, self.automas)),
            "map": self.map.name if self.map else "",
        }
        played = self._settings.model_copy(
            update={name: value for name, value in values.items() if value != getattr(self._settings, name)}
        )
        implied = self.seats == _implied_seats(played)
        return played if implied else played.model_copy(update={"seats": self.seats})

    def _check_automas(self) -> None:
        if not 2 <= self.seats <= SEATS:
            raise InputError(f"D.E.I. seats 2 to {SEATS}, not {self.seats}")
        decks = {deck.automa for deck in self.box.automas if deck.difficulty == self._settings.difficulty}
        for name in dict.fromkeys(filter(None, self.automas)):
            if self.automas.count(name) > 1:
                raise InputError(
                    f"the {AUTOMA_NAMES[name]} has one set of pieces, and so takes one seat. "
                    f"To seat it beside other opponents, use the setting automas={name}"
                )
            if name not in decks:
                raise InputError(
                    f"{self.box.automas.path}: there is no {self._settings.difficulty} deck for {name}"
                )

    def _faction_names(self) -> list[str]:
        """For each player who is no Automa: a faction as the box names it, RANDOM or BASE."""
        given = spelt("faction", self._settings.factions, [*self.box.faction_names, RANDOM, BASE])
        players = self.automas.count(None)
        if len(given) > players and given not in ([RANDOM], [BASE]):
            raise InputError(
                f"too many factions: {len(given)} were given, and the limit is {players}, "
                "one for each seat that is not an Automa's"
            )
        for name in given:
            if name not in (RANDOM, BASE) and given.count(name) > 1:
                raise InputError(f"two players cannot both be {name}")
        return [*given, *[RANDOM if given[-1:] == [RANDOM] else BASE] * players][:players]

    def _seats(self, names: Sequence[str]) -> list[Seat]:
        box, every = self.box, self.box.faction_names
        barred = {f.name: f.automa for f in box.pack_factions if f.automa and f.automa in self.automas}
        for name in barred.keys() & names:
            raise InputError(
                f"the {name} cannot play against the {AUTOMA_NAMES[barred[name]]}: "
                "they share one set of pieces"
            )
        base, unbarred = every[: len(box.factions)], [name for name in every if name not in barred]
        for needed, have in ((sum(name in (*base, BASE) for name in names), base), (len(names), unbarred)):
            if needed > len(have):
                raise InputError(
                    f"{box.factions.path}: {needed} players need a faction each, and it has {len(have)}. "
                    "Add factions, or name the Automas that play in the setting automas"
                )
        pools, chosen = {RANDOM: unbarred, BASE: base}, iter(names)
        seats = [(automa, "" if automa else next(chosen)) for automa in self.automas]
        return [
            Seat(automa)
            if automa
            else Seat(None, frozenset(map(every.index, pools.get(name, [name]))), name in pools)
            for automa, name in seats
        ]

    def _map(self) -> schema.Map | None:
        maps = {folded(board.name): board for board in self.box.maps}
        if self._settings.map and self._settings.map not in maps:
            raise InputError(unknown("map", self._settings.map, [board.name for board in self.box.maps]))
        return maps.get(self._settings.map)

    def seated(self, automas: Sequence[str | None]) -> "DEI":
        """Agents that are named take the place of the `seats` setting's default, and of `automas`."""
        if tuple(automas) == self.automas:
            return self
        if self._settings.seats not in (None, len(automas)):
            raise InputError(f"seats is {self._settings.seats}, but {len(automas)} agents were given")
        if missing := [name for name in self._settings.automas if name not in automas]:
            raise InputError(
                f"the setting automas has {missing[0]}, but automa:{missing[0]} is not among the agents"
            )
        return DEI(self.box, self._settings, automas, self._file_notes)

    def against_each_automa(self) -> list["DEI"]:
        """This table at each difficulty; for a lone player, against either Automa."""
        if not any(self.automas):
            return [self]
        seatings = (
            [(None, name) for name in AUTOMAS]
            if self.automas.count(None) == self.seats - 1 == 1
            else [self.automas]
        )
        tables = []
        for automas, difficulty in product(seatings, DIFFICULTIES):
            with suppress(InputError):
                settings = self._settings.model_copy(update={"difficulty": difficulty, "handicap": 0})
                tables.append(DEI(self.box, settings, automas, ()))
        return tables or [self]

    def automa_title(self, name: str) -> str:
        return AUTOMA_NAMES[name]

    def instruction(self, number: Number, value: int) -> str:
        decks = [deck for deck in self.box.automas if deck.name == number.item]
        return tunables.instruction(decks[0], number.field, value) if decks else ""

    def build(self) -> Array:
        return self._records

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """One that was pickled under revision 1 is made anew, with the settings that it was played under."""
        if attributes["_records"].dtype == Content.dtype:
            super().__setstate__(attributes)
            return
        old = attributes["_settings"]
        settings = Settings(**{name: getattr(old, name) for name in old.model_fields_set})
        anew = DEI(attributes["box"], settings, attributes["automas"], attributes["_file_notes"]).as_of(1)
        vars(self).update(vars(anew), origin=attributes.get("origin"))

    def unpacked(self, state: bytes) -> Array:
        return super().unpacked(state.ljust(State.dtype.itemsize, b"\0"))

    def packed_content(self) -> bytes:
        return super().packed_content()[: Content.dtype.fields["handicap"][1]]  # type: ignore[index]

    def as_of(self, revision: int) -> "DEI":
        earlier = EARLIER.get(revision) if any(self.automas) else None
        return self.with_settings(**earlier) if earlier else self

    @property
    def revised(self) -> int:
        """Revision 2 left the base game alone, unless its content uses the pack's phrases."""
        edited = any(item.source is Source.USER for item in self.items)
        plain = not (any(self.automas) or self.content["pack"][0] or "weather" in self.modules or edited)
        return 1 if plain else REVISION

    def event_kinds(self) -> list[EventKind]:
        handicap = self.content["handicap"][0]
        return [kind for kind in EventKind if handicap or kind is not EventKind.SCORE_HANDICAP]

    @cached_property
    def _title(self) -> str:
        return "D.E.I." + " (stand-in content)" * bool(self.stand_ins)

    def _seen(self, state: State, seat: int | None) -> tuple[Any, Any, Any, State, int | None]:
        return row(self.content, 0), self.items, self.map, state, seat

    def scores_if_ended(self, state: State) -> list[int]:
        """Each seat's Supplies, were the final count made now."""
        scores = np.zeros(SEATS, np.int64)
        self.game.bind(scores_if_ended)(as_array(state), self.content, scores)
        return list(map(int, scores[: self.seats]))

    def render(self, state: State, seat: int | None) -> str:
        return Drawing(*self._seen(state, seat), scores=self.scores_if_ended(state)).text(self._title)

    def draw(self, state: State, seat: int | None) -> Picture:
        return Illustration(*self._seen(state, seat), scores=self.scores_if_ended(state)).picture(self._title)

    def question(self, state: State) -> str:
        return Drawing(*self._seen(state, state.to_move)).question()

    def choice(self, state: State, action: int) -> str:
        return Choices(*self._seen(state, state.to_move)).name(action)

    def narrate(self, event: Event) -> str:
        return narration.narrate(self.items, self.map, event)

    def check_state(self, state: State) -> None:
        super().check_state(state)
        flaws = self.game.bind(first_flaws)(as_array(state), self.content)
        assert not flaws, describe_flaws(flaws)

    def files(self) -> dict[str, str]:
        files = dict(zip(FILES, [part.to_toml() for part in self.box], strict=True))
        return files | {SETTINGS_FILE: self._played.to_toml()}

    def content_files(self) -> dict[str, str]:
        return self.files() | {SETTINGS_FILE: self._settings.to_toml()}

    @property
    def digest(self) -> str:
        """Of what the files say, so that neither comments nor layout count.

        The stand-in decks above `hard` count only when in play: the first release had none.
        """
        later = [deck for deck in self.box.automas if deck.difficulty in DIFFICULTIES[3:]]
        idle = [d for d in later if d.source is Source.STAND_IN and d.difficulty != self._settings.difficulty]
        entries = [[entry.gist() for entry in part if not any(entry is d for d in idle)] for part in self.box]
        return hashlib.sha256(folded(repr((entries, self.settings))).encode()).hexdigest()[:16]

    @property
    def decks_in_play(self) -> list[schema.AutomaDeck]:
        level = self._settings.difficulty
        return [deck for deck in self.box.automas if deck.automa in self.automas and deck.difficulty == level]

    def shelved(self) -> list[Entry]:
        in_play = {(entry.kind, entry.name) for entry in (*self.items, *self.rules)}
        items = [item for item in _whole_pack(self.box).items if item.kind not in ("tile", "Automa card")]
        rules = rulings(self._settings, MODULES, self.box.faction_names)
        rest = [entry for entry in (*rules, *items) if (entry.kind, entry.name) not in in_play]
        return [entry for entry in rest if entry.name not in AUTOMA_NAMES.values()]

    @property
    def modules(self) -> set[str]:
        """Those that a game can have."""
        return self._settings.possible_modules

    def metrics(self) -> Metrics:
        return metrics(self)

    def with_settings(self, **settings: Any) -> "DEI":
        chosen = self._settings.changed(settings)
        if (chosen.seats, chosen.automas) != (self._settings.seats, self._settings.automas):
            raise InputError("seats and automas cannot be changed once the game is set up. Name the agents")
        return DEI(self.box, chosen, self.automas, self._file_notes)

    def numbers(self) -> list[Number]:
        return list(tunables.numbers(self.box, self.decks_in_play, self.items))

    def _with_numbers(self, changes: Mapping[tuple[str, str], int]) -> "DEI":
        return DEI(tunables.changed(self.box, changes), self._settings, self.automas, self._file_notes)

    def with_entry(self, part: str, name: str, values: Mapping[str, Any]) -> "DEI":
        """The values are not checked."""
        box = self.box._replace(**{part: getattr(self.box, part).changed({name: values})})
        return DEI(box, self._settings, self.automas, self._file_notes)

    def _without_token(self, name: str) -> "DEI":
        faction = next(f for f in self.box.pack_factions if name in [token.name for token in f.tokens])
        tokens = [t.model_copy(update={"abilities": []}) if t.name == name else t for t in faction.tokens]
        return self.with_entry("pack_factions", faction.name, {"tokens": tokens})

    def _blank(self, item: int) -> "DEI":
        blanks: dict[str, tuple[str, dict[str, Any]]] = {
            "Market card": ("markets", {"effects": "", "supplies": 0}),
            "Advantage": ("advantages", {"abilities": []}),
            "Mission": ("missions", {"supplies": 0, "late": 0}),
            "Drone": ("drones", {"effects": ""}),
            "faction": ("factions", {"abilities": []}),
        }
        entry = self.items[item]
        if entry.kind not in blanks or entry.name in AUTOMA_NAMES.values():
            raise InputError(f"{entry.name} cannot be blanked. These can: {', '.join(blanks)}")
        part, values = blanks[entry.kind]
        if entry.name not in [each.name for each in getattr(self.box, part)]:
            part, values = f"pack_{part}", _PACK_BLANKS.get(part, values)
        if entry.name not in [each.name for each in getattr(self.box, part)]:  # It is a faction's own token.
            return self._without_token(entry.name)
        return self.with_entry(part, entry.name, values)
