"""D.E.I. with a box of content, settings, and who sits where."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dei_env import drawing, narration, schema, tunables
from dei_env.box import FILES, Box, read_box
from dei_env.invariants import check_invariants
from dei_env.lens import lens
from dei_env.packing import AUTOMA_NAMES, Packing
from dei_env.rulings import rulings
from dei_env.settings import RANDOM, Settings
from dei_env.state import State
from dei_env.terms import NONE, SEATS
from game_core.errors import Faults, InputError, quoted, unknown
from game_core.files import find_files
from game_core.game import Event, FilePath, Number, Setup, Source
from game_core.jit import Array, row
from game_core.lens import Lens
from game_core.registry import load_game
from game_core.settings import SETTINGS_FILE, folded


def load(*, content: FilePath | None = None, **settings: Any) -> "DEI":
    notes: list[str] = []
    faults = Faults()
    found = {} if content is None else find_files(content, (*FILES, SETTINGS_FILE), notes)
    if settings.pop("deck", None) is not None:
        faults.add("D.E.I. has no deck file. Its content is a folder: give it as content (--content DIR)")
    with faults:
        box = read_box(found, notes)
    with faults:
        chosen = Settings.read(found.get(SETTINGS_FILE), settings, notes)
    faults.raise_any()
    players = (chosen.seats or _implied_seats(chosen)) - len(chosen.automas)
    return DEI(box, chosen, [None] * players + list(chosen.automas), notes)


def _implied_seats(settings: Settings) -> int:
    return min(max(len(settings.factions) + len(settings.automas), 2), SEATS)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, folded(name)))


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
            factions = self._factions()
        with faults:
            self.map = self._map()
        faults.raise_any()
        packing = Packing(box, settings, automas, factions, self.map)
        self._records, self.items = packing.records, packing.items
        self._played = self._as_played(factions)
        self.settings = self._played.model_dump(mode="json") | {"seats": self.seats}
        self.rules = rulings(settings)
        self.notes = [*notes, *self._idle()]

    def _idle(self) -> Iterator[str]:
        """What the user gave that has no part in this game."""
        for board in self.box.maps:
            if self.map is None and board.source is Source.USER:
                yield f"The map {quoted(board.name)} is not in play. Name it in the setting map to use it."
        if "difficulty" in self._settings.model_fields_set and not any(self.automas):
            yield "No Automa is seated, so difficulty changes no game. Add an agent such as automa:fauns."

    def _as_played(self, factions: Sequence[int]) -> Settings:
        """The settings that give this game without a word about agents, with names as the box has them."""
        names = [
            RANDOM if number == NONE else self.box.factions.entries[number].name
            for number, automa in zip(factions, self.automas, strict=True)
            if not automa
        ]
        while names[-1:] == [RANDOM]:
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

    def _factions(self) -> list[int]:
        """By player: a faction's number, or NONE for an Automa and for a faction drawn at random."""
        names = [folded(faction.name) for faction in self.box.factions]
        players = self.automas.count(None)
        valid = [*(faction.name for faction in self.box.factions), RANDOM]
        spellings = {_letters(name): name for name in names if _letters(name)}
        given = [
            name if name in (*names, RANDOM) else spellings.get(_letters(name), name)
            for name in map(folded, self._settings.factions)
        ]
        if problems := [unknown("faction", name, valid) for name in given if name not in (*names, RANDOM)]:
            raise InputError(*problems)
        if len(given) > players and given != [RANDOM]:
            raise InputError(
                f"too many factions: {len(given)} were given, and the limit is {players}, "
                "one for each seat that is not an Automa's"
            )
        if players > len(names):
            raise InputError(
                f"{self.box.factions.path}: {players} players need a faction each, and it has {len(names)}. "
                "Add factions, or name the Automas that play in the setting automas"
            )
        for name in given:
            if name != RANDOM and given.count(name) > 1:
                raise InputError(f"two players cannot both be {valid[names.index(name)]}")
        chosen = iter(given)
        taken = [RANDOM if automa else next(chosen, RANDOM) for automa in self.automas]
        return [NONE if name == RANDOM else names.index(name) for name in taken]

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

    def build(self) -> Array:
        return self._records

    def render(self, state: State, seat: int | None) -> str:
        return drawing.Drawing(row(self.content, 0), self.items, self.map, state, seat).text(
            bool(self.stand_ins)
        )

    def narrate(self, event: Event) -> str:
        return narration.narrate(self.items, self.map, event)

    def check_state(self, state: State) -> None:
        super().check_state(state)
        check_invariants(state, row(self.content, 0))

    def files(self) -> dict[str, str]:
        files = dict(zip(FILES, [part.to_toml() for part in self.box], strict=True))
        return files | {SETTINGS_FILE: self._played.to_toml()}

    def content_files(self) -> dict[str, str]:
        return self.files() | {SETTINGS_FILE: self._settings.to_toml()}

    @property
    def digest(self) -> str:
        """Of what the files say, so that neither comments nor layout count."""
        entries = [[entry.gist() for entry in part] for part in self.box]
        return hashlib.sha256(folded(repr((entries, self.settings))).encode()).hexdigest()[:16]

    @property
    def decks_in_play(self) -> list[schema.AutomaDeck]:
        level = self._settings.difficulty
        return [deck for deck in self.box.automas if deck.automa in self.automas and deck.difficulty == level]

    def lens(self) -> Lens:
        return lens(self)

    def with_settings(self, **settings: Any) -> "DEI":
        chosen = self._settings.changed(settings)
        if (chosen.seats, chosen.automas) != (self._settings.seats, self._settings.automas):
            raise InputError("seats and automas cannot be changed once the game is set up. Name the agents")
        return DEI(self.box, chosen, self.automas, self._file_notes)

    def numbers(self) -> list[Number]:
        return list(tunables.numbers(self.box, self.decks_in_play))

    def _with_numbers(self, changes: Mapping[tuple[str, str], int]) -> "DEI":
        return DEI(tunables.changed(self.box, changes), self._settings, self.automas, self._file_notes)

    def with_entry(self, part: str, name: str, values: Mapping[str, Any]) -> "DEI":
        """The values are not checked."""
        box = self.box._replace(**{part: getattr(self.box, part).changed({name: values})})
        return DEI(box, self._settings, self.automas, self._file_notes)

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
        return self.with_entry(part, entry.name, values)
