"""A pool of generated decks, from which a batch draws one for each game."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import inspect
import logging
import uuid
import weakref
import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from game_core.errors import InputError, whole_number
from game_core.game import Event, Game, Setup, as_game, as_setup
from game_core.generation import Generator, as_ranges
from game_core.jit import Array
from game_core.layouts import NATIVE
from game_core.render import html
from game_core.render.picture import Picture

_WORTH_A_NOTICE = 50  # Decks to make.
_logger = logging.getLogger("wildlab")
_IN_USE: weakref.WeakValueDictionary[object, Pool] = weakref.WeakValueDictionary()


class Pool(Setup):
    """Its `content` has a record for each deck, and a state's `variant` says which is in play."""

    def __init__(self, game: Game, decks: tuple[int, ...], options: Mapping[str, Any]) -> None:
        self.game, self.decks, self._options = game, decks, dict(options)
        self._members: Callable[[int], Setup] = functools.lru_cache(maxsize=64)(self._made)
        first = self.variant(0)
        self.seats, self.settings, self.items, self.rules = first.seats, first.settings, (), first.rules
        self.notes = [f"Each game draws one of {len(decks):,} generated decks. Their cards are stand-ins."]

    def _made(self, index: int) -> Setup:
        return self.game.setup(**generator_of(self.game).options(self.decks[index]), **self._options)

    def variant(self, number: int) -> Setup:
        return self._members(int(number))

    def index(self, deck: object) -> int:
        if (number := whole_number("deck", deck, 0)) not in self.decks:
            raise InputError(f"deck {number} is not among this environment's decks, {as_ranges(self.decks)}")
        return self.decks.index(number)

    @property
    def content(self) -> Array:
        """It is large, so it is made read-only where it lies."""
        if "_records" not in vars(self):
            self._records = self.build()
            self._records.flags.writeable = False
        return self._records

    @content.setter
    def content(self, records: Array) -> None:
        raise AttributeError("a pool's content is read-only")

    def build(self) -> Array:
        records = np.zeros(len(self.decks), self.variant(0).content.dtype)
        self.fill(records, range(len(records)), "content", lambda setup: setup.content)
        return records

    def fill(self, records: Array, indices: Iterable[int], kind: str, make: Callable[[Any], Array]) -> None:
        """Write what `make` gives for some decks. Reading a deck is slow, so each is kept in the cache."""
        rows, folder, missing = records.view(np.uint8).reshape(len(records), -1), self._folder / kind, []
        for index in indices:
            try:
                stored = (folder / str(self.decks[index])).read_bytes()
                rows[index] = np.frombuffer(zlib.decompress(stored), np.uint8)
            except (OSError, ValueError, zlib.error):
                missing.append(index)
        if len(missing) >= _WORTH_A_NOTICE:
            _logger.warning("Making %s decks. Later runs load them from the cache.", f"{len(missing):,}")
        for index in missing:
            rows[index] = make(self.variant(index)).view(np.uint8)
            with contextlib.suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                partial = folder / uuid.uuid4().hex
                partial.write_bytes(zlib.compress(rows[index].tobytes(), 1))
                partial.replace(folder / str(self.decks[index]))

    @functools.cached_property
    def _folder(self) -> Path:
        from game_core.jit.native.cache import cache_folder

        key = repr((_source_digest(self.game), sorted(self.settings.items())))
        return cache_folder() / "decks" / hashlib.sha256(key.encode()).hexdigest()[:32]

    def render(self, state: Any, seat: int | None) -> str:
        return self.variant(state.variant).render(state, seat)

    def draw(self, state: Any, seat: int | None) -> Picture:
        return self.variant(state.variant).draw(state, seat)

    def question(self, state: Any) -> str:
        return self.variant(state.variant).question(state)

    def choice(self, state: Any, action: int) -> str:
        return self.variant(state.variant).choice(state, action)

    def narrate(self, event: Event) -> str:
        raise InputError("an event of a pool does not say which deck it is from")

    def files(self) -> dict[str, str]:
        return {"decks": as_ranges(self.decks)}

    def restored(self, states: Array) -> Array:
        return self.variant(0).restored(states)

    @property
    def stand_ins(self) -> list[Any]:
        return self.variant(0).stand_ins

    @property
    def stand_in_notice(self) -> str:
        decks = f"{len(self.decks):,} generated deck{'s' * (len(self.decks) > 1)}"
        return f"Stand-ins in use: {decks}. Results describe these, not the published game."

    def __reduce__(self) -> tuple[Any, ...]:
        return pooled, (self.game, self.decks, self._options)

    def _repr_html_(self) -> str:
        return html.heading(repr(self).strip("<>")) + html.notice(self.stand_in_notice)

    def __repr__(self) -> str:
        return f"<{self.game.title}: decks {as_ranges(self.decks)}, {dict(self.settings)}>"


@functools.cache
def _source_digest(game: Game) -> str:
    """Of the code and the data of the game's package."""
    package, digest = Path(inspect.getfile(game.state)).parent, hashlib.sha256()
    for path in sorted(package.rglob("*.*")):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(path.read_bytes())
    return digest.hexdigest()


def generator_of(game: Game) -> Generator:
    if game.generator is None:
        raise InputError(f"{game.title} has no generated decks")
    return game.generator


def pooled(game: str | Game | Setup, decks: object, options: Mapping[str, Any]) -> Setup:
    """`as_setup`, or with `decks` a pool of those. Environments that ask for one pool share it."""
    if decks is None:
        return as_setup(game, dict(options))
    if isinstance(game, Setup):
        raise InputError("this game is already set up, so decks cannot be given with it")
    game = as_game(game)
    generator = generator_of(game)
    numbers = generator.numbers(decks)
    if given := [name for name in (*generator.options(numbers[0]), "content") if name in options]:
        raise InputError(f"decks draws a generated deck for each game, so {given[0]} cannot be given too")
    pool = Pool(game, numbers, options)
    return _IN_USE.setdefault((game, numbers, repr(sorted(pool.settings.items()))), pool)


def default_layout(game: Game, decks: object) -> str:
    """With many decks a learner has to read the cards, which takes the newest layout."""
    return game.layouts[-1].name if game.layouts and decks is not None else NATIVE


def held_out_decks(setup: Setup) -> list[int]:
    """The numbers of the decks of the test set that a setup has."""
    if (generator := setup.game.generator) is None:
        return []
    numbers = setup.decks if isinstance(setup, Pool) else [generator.number_of(setup)]
    return [number for number in numbers if number is not None and number in generator.test]
