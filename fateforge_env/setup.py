"""Fateforge with a box of content, settings and a party."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from fateforge_env.constants import SEATS
from fateforge_env.content import tunables
from fateforge_env.content.encode import Packing
from fateforge_env.content.party import gather, implied_seats
from fateforge_env.content.validate import FILES, Box, read_box
from fateforge_env.metrics import metrics
from fateforge_env.render import narration, text
from fateforge_env.render.picture import Illustration
from fateforge_env.rules.invariants import check_invariants
from fateforge_env.rules.rulings import rulings
from fateforge_env.settings import NOTHING, RANDOM, Settings
from fateforge_env.state import State
from game_core.content.fields import folded
from game_core.content.files import find_files, text_encoding
from game_core.errors import Faults, InputError
from game_core.game import Entry, Event, FilePath, Number, Setup, load_game
from game_core.jit import Array, row
from game_core.metrics import Metrics
from game_core.render.picture import Picture
from game_core.settings import SETTINGS_FILE


def load(*, content: FilePath | None = None, encoding: str | None = None, **settings: Any) -> "Fateforge":
    notes: list[str] = []
    faults = Faults()
    found = {} if content is None else find_files(content, (*FILES, SETTINGS_FILE), notes)
    if settings.pop("deck", None) is not None:
        faults.add("Fateforge has no deck file. Its content is a folder: give it as content (--content DIR)")
    with faults, text_encoding(encoding):
        box = read_box(found, notes)
    with faults, text_encoding(encoding):
        chosen = Settings.read(found.get(SETTINGS_FILE), settings, notes)
    faults.raise_any()

    def make(own: Settings) -> Fateforge:
        return Fateforge(Packing(box), own, own.seats or implied_seats(box, own), notes)

    return chosen.applied(make, found.get(SETTINGS_FILE), settings)


class Fateforge(Setup):
    rules = ()  # They are among the items.

    def __init__(self, packing: Packing, settings: Settings, seats: int, notes: Sequence[str]) -> None:
        self.game = load_game("fateforge")
        self._packing, self._settings, self.seats, self.notes = packing, settings, seats, notes
        self.box = packing.box
        self.party = gather(self.box, settings, seats)
        self.settings = settings.model_dump(mode="json") | self._as_played()

    @cached_property
    def items(self) -> Sequence[Entry]:  # type: ignore[override]
        return [*rulings(self._settings), *self._packing.packed().items]

    def _as_played(self) -> dict[str, Any]:
        """With names as the box has them, so that equal games have equal settings."""
        party = self.party
        scene = party.scenes[0].name if self._settings.scene not in ("", RANDOM) else ""
        lists = [f"{hero}: {', '.join(wares) or NOTHING}" for hero, wares in party.purchases.items()]
        return {
            "seats": self.seats,
            "scene": scene,
            "campaign": party.campaign.name if party.campaign else "",
            "heroes": party.heroes,
            "pets": party.pets,
            "purchases": NOTHING if RANDOM in party.purchases else "; ".join(lists),
        }

    def seated(self, automas: Sequence[str | None]) -> "Fateforge":
        """Agents that are named take the place of the `seats` setting's default."""
        if len(automas) == self.seats:
            return self
        if self._settings.seats is not None:
            raise InputError(f"seats is {self._settings.seats}, but {len(automas)} agents were given")
        if not 2 <= len(automas) <= SEATS:
            raise InputError(f"Fateforge seats 2 to {SEATS}, not {len(automas)}")
        return Fateforge(self._packing, self._settings, len(automas), self.notes)

    def build(self) -> Array:
        return self._packing.packed().records(self._settings, self.party)

    def unpacked(self, state: bytes) -> Array:
        return super().unpacked(state.ljust(State.dtype.itemsize, b"\0"))

    def render(self, state: State, seat: int | None) -> str:
        """Nothing is hidden from any seat."""
        return text.Drawing(self, state).text()

    def draw(self, state: State, seat: int | None) -> Picture:
        return Illustration(self, state).picture()

    def question(self, state: State) -> str:
        return text.Drawing(self, state).prompt()

    def choice(self, state: State, action: int) -> str:
        return text.Drawing(self, state).explained(action)

    def narrate(self, event: Event) -> str:
        return narration.narrate(self.box, self.items, event)

    def check_state(self, state: State) -> None:
        super().check_state(state)
        check_invariants(state, row(self.content, 0))

    def files(self) -> dict[str, str]:
        seated = self._settings.model_copy(update={"seats": self.seats})
        played = self._settings if self.seats == implied_seats(self.box, self._settings) else seated
        return self.content_files() | {SETTINGS_FILE: played.to_toml()}

    def content_files(self) -> dict[str, str]:
        files = dict(zip(FILES, [part.to_toml() for part in self.box], strict=True))
        return files | {SETTINGS_FILE: self._settings.to_toml()}

    @property
    def digest(self) -> str:
        """Of what the files say, so that neither comments nor layout count."""
        entries = [[entry.gist() for entry in part] for part in self.box]
        return hashlib.sha256(folded(repr((entries, self.settings))).encode()).hexdigest()[:16]

    def metrics(self) -> Metrics:
        return metrics(self)

    def with_settings(self, **settings: Any) -> "Fateforge":
        chosen = self._settings.changed(settings)
        return Fateforge(
            self._packing,
            chosen,
            chosen.seats or max(self.seats, implied_seats(self.box, chosen)),
            self.notes,
        )

    def in_each_scene(self) -> list["Fateforge"]:
        """One for each scene that may be played: with a party drawn at random, or else with this one."""
        setups = []
        for scene in {scene.name: scene for scene in self.party.scenes}.values():
            own = self._settings.model_copy(update={"scene": folded(scene.name), "campaign": ""})
            drawn = own.model_copy(update={"heroes": (), "pets": (), "purchases": ""})
            for settings in (drawn, own):
                with suppress(InputError):
                    setups.append(Fateforge(self._packing, settings, self.seats, ()))
                    break
        return setups or [self]

    def with_box(self, box: Box) -> "Fateforge":
        return Fateforge(Packing(box), self._settings, self.seats, self.notes)

    def numbers(self) -> list[Number]:
        return list(tunables.numbers(self.box, self.party.scenes))

    def _with_numbers(self, changes: Mapping[tuple[str, str], int]) -> "Fateforge":
        return self.with_box(tunables.changed(self.box, changes))

    def _blank(self, item: int) -> "Fateforge":
        return self.with_box(tunables.blanked(self.box, self.items[item]))
