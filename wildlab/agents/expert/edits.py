"""How one setup differs from another, and so which expert can continue from which."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from game_core.game import Game, Setup

_MOST_CHANGES = 4
_A_SETTING = 2  # Counts as this many items.


def matched(before: Setup, after: Setup) -> list[tuple[int, int]]:
    """Items by name; or, where an item has taken the very place of one that is gone, by place."""
    old, new = (
        {(item.kind, item.name.casefold()): n for n, item in enumerate(s.items)} for s in (before, after)
    )
    gone = {(key[0], n) for key, n in old.items() if key not in new}
    return [(old.get(key, n), n) for key, n in new.items() if key in old or (key[0], n) in gone]


class Edit(NamedTuple):
    before: Setup
    kept: Mapping[int, int]  # From an item's old number to its new one.
    items: Sequence[int]  # Those that are new or changed, by their new numbers.
    settings: int  # How many have changed.

    @classmethod
    def between(cls, before: Setup, after: Setup) -> Edit:
        kept = dict(matched(before, after))
        same = {new for old, new in kept.items() if before.items[old].text == after.items[new].text}
        settings = sum(value != before.settings.get(name) for name, value in after.settings.items())
        return cls(before, kept, [item for item in range(len(after.items)) if item not in same], settings)

    @property
    def size(self) -> int:
        return len(self.items) + len(self.before.items) - len(self.kept) + _A_SETTING * self.settings

    @property
    def small(self) -> bool:
        return self.size <= min(_MOST_CHANGES, len(self.before.items) // 4)


@functools.cache
def _shipped(game: Game) -> Setup:
    return game.setup()


def small_edit(setup: Setup, named: Setup | None) -> Edit | None:
    """The edit that leads here from the setup `named`, or else from its origin or from the shipped content.

    It follows from the setup alone, and never from what a cache happens to hold.
    """
    shipped = _shipped(setup.game)
    if setup.digest == shipped.digest:
        return None
    for before in filter(None, (named, setup.origin, shipped)):
        if before.digest == setup.digest:
            return small_edit(before, None)
        if (edit := Edit.between(before, setup)).small:
            return edit
    return None
