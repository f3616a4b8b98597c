"""D.E.I. with a box of content, settings, and who sits where."""

from collections.abc import Mapping, Sequence
from typing import Any

from dei_env import drawing, narration, schema
from dei_env.box import FILES, Box, read_box
from dei_env.invariants import check_invariants
from dei_env.packing import AUTOMA_NAMES, Packing
from dei_env.rulings import rulings
from dei_env.settings import RANDOM, Settings
from dei_env.state import State
from dei_env.terms import NONE, SEATS
from game_core.errors import Faults, InputError, unknown
from game_core.files import find_files
from game_core.game import Event, FilePath, Number, Setup
from game_core.jit import Array, row
from game_core.registry import load_game
from game_core.settings import SETTINGS_FILE

# By part of the box: its entries' tunable fields, with their highest values.
_TUNABLE = {
    "markets": {"technology": 20, "energy": 20, "supplies": 30},
    "missions": {"supplies": 30, "late": 30},
}


def load(*, content: FilePath | None = None, **settings: Any) -> "DEI":
    notes: list[str] = []
    faults = Faults()
    found = {} if content is None else find_files(content, (*FILES, SETTINGS_FILE), notes)
    with faults:
        box = read_box(found, notes)
    with faults:
        chosen = Settings.read(found.get(SETTINGS_FILE), settings, notes)
    faults.raise_any()
    seats = chosen.seats or min(max(len(chosen.factions) + len(chosen.automas), 2), SEATS)
    return DEI(box, chosen, [None] * (seats - len(chosen.automas)) + list(chosen.automas), notes)


class DEI(Setup):
    def __init__(
        self, box: Box, settings: Settings, automas: Sequence[str | None], notes: Sequence[str]
    ) -> None:
        self.game = load_game("dei")
        self.box, self._settings, self.notes = box, settings, notes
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
        self.settings = settings.model_dump(mode="json") | {"seats": self.seats}
        self.rules = rulings(settings)

    def _check_automas(self) -> None:
        if not 2 <= self.seats <= SEATS:
            raise InputError(f"D.E.I. seats 2 to {SEATS}, and there are {self.seats} players")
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
        names = [faction.name.casefold() for faction in self.box.factions]
        players, given = self.automas.count(None), list(self._settings.factions)
        valid = [*(faction.name for faction in self.box.factions), RANDOM]
        squeezed = {"".join(filter(str.isalnum, name)): name for name in names}
        given = [
            name if name in names else squeezed.get("".join(filter(str.isalnum, name)), name)
            for name in given
        ]
        if problems := [unknown("faction", name, valid) for name in given if name not in (*names, RANDOM)]:
            raise InputError(*problems)
        if len(given) > players and given != [RANDOM]:
            raise InputError(
                f"{len(given)} factions were given for {players} that can take one; an Automa cannot"
            )
        if players > len(names):
            raise InputError(
                f"{self.box.factions.path}: {players} players need a faction, and there are {len(names)}"
            )
        for name in given:
            if name != RANDOM and given.count(name) > 1:
                raise InputError(f"two players cannot both be {valid[names.index(name)]}")
        chosen = iter(given)
        taken = [RANDOM if automa else next(chosen, RANDOM) for automa in self.automas]
        return [NONE if name == RANDOM else names.index(name) for name in taken]

    def _map(self) -> schema.Map | None:
        maps = {board.name.casefold(): board for board in self.box.maps}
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
        return DEI(self.box, self._settings, automas, self.notes)

    def build(self) -> Array:
        self._records["tuning"][0, :] = [
            0.3,
            0.15,
            0.4,
            0.15,
            0.9,
            1.5,
            1,
            2,
            1,
            0.5,
            0.6,
            0.5,
            0.4,
            4,
            0.6,
            0.15,
            0.1,
            1.2,
            0.12,
            0.1,
            0.25,
            0.4,
            0.1,
            0.2,
            0.3,
            0.5,
            0.5,
            1,
            1,
            0.4,
            1,
            2,
            1,
            0.9,
            0.8,
            0.6,
            1.25,
            2.6,
            0.5,
            0.5,
            0.6,
            2,
            0.4,
            0.5,
            0.7,
            0.1,
            0.8,
            0.5,
        ]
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
        files = {name: part.to_toml() for name, part in zip(FILES, self.box, strict=True)}
        return files | {SETTINGS_FILE: self._settings.to_toml()}

    def numbers(self) -> list[Number]:
        return [
            Number(entry.name, name, getattr(entry, name), 0, high)
            for part, fields in _TUNABLE.items()
            for entry in getattr(self.box, part)
            for name, high in fields.items()
        ]

    def _with_numbers(self, changes: Mapping[tuple[str, str], int]) -> "DEI":
        box = self.box
        for part, fields in _TUNABLE.items():
            by_entry: dict[str, dict[str, int]] = {}
            for (item, name), value in changes.items():
                if name in fields:
                    by_entry.setdefault(item, {})[name] = value
            box = box._replace(**{part: getattr(box, part).changed(by_entry)})
        return DEI(box, self._settings, self.automas, self.notes)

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
        box = self.box._replace(**{part: getattr(self.box, part).changed({entry.name: values})})
        return DEI(box, self._settings, self.automas, self.notes)
