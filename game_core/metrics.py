"""What a game tells the balance lab about itself, beyond its items and events. All of it is optional."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple, Protocol

from game_core.sources import Entry


class _HasItems(Protocol):
    @property
    def items(self) -> Sequence[Entry]: ...


class Reads(IntEnum):
    """What an axis takes from an event. The first three are looked up in its codes; the rest wrap round."""

    ITEM = 0
    RIVAL = 1  # The item of each like event that another seat had in the same bout. For columns only.
    KIND = 2
    DETAIL = 3
    AMOUNT = 4
    BOUT = 5


class Axis(NamedTuple):
    name: str
    reads: Reads
    labels: Sequence[str]
    codes: Mapping[int, int] = {}  # To a label's number. An event that is not here is not counted.


class Facet(NamedTuple):
    """A table of how the seats fared that had some kind of event."""

    name: str
    title: str
    kinds: Sequence[int]
    rows: Axis
    columns: Axis | None = None
    by_chance: Collection[str] = ()  # The rows that chance alone hands out, whose figures are causal.
    fair: bool = False  # Every row should win equally often.
    opening: bool = False  # Only the events before the first bout count.
    # For a choice among the columns: by row and column, what is chosen. One that nobody takes is a finding.
    options: Sequence[Sequence[str]] = ()


class Restriction(NamedTuple):
    """Never take an action with this tag; or, `at_random`, take a bundle of such actions blindly.

    With `lots` the tag is not used: an action in one of those groups gives way to any legal one of its group.
    """

    name: str
    tag: str
    at_random: bool = False
    bundle: int = 1  # Actions whose numbers are equal when divided by this are one pick.
    lots: Sequence[Sequence[int]] = ()


class Ability(NamedTuple):
    item: int
    slot: str  # Where it stands on the item.
    text: str
    without: Callable[[], Any]  # Gives the `Setup` that lacks it.
    column: int | None = None  # Where `Metrics.firings` count it. None if they do not.


class Removal(NamedTuple):
    """A part of an item other than its abilities, and what takes its place in a trial."""

    part: str
    instead: str
    without: Callable[[], Any]  # Gives the `Setup` that lacks it.
    # Whether something usual takes its place. Only then does its worth say why the item stands out.
    relative: bool = True
    leaves: int | None = None  # If a side of a card is taken away: the one that is left.


class Dominated(NamedTuple):
    """Something that is no better than `by` in any printed respect."""

    item: int
    slot: str
    text: str
    by: str


class Alternative(NamedTuple):
    """Another reading of a ruling."""

    ruling: str
    settings: Mapping[str, Any]


class Combos(NamedTuple):
    """What the search for combos needs. A player plays each dealt item in one bout, with one option."""

    bouts: int
    bout: str  # The game's word for one.
    options: Sequence[str]
    # Gives the `Setup` in which these items are ordinary ones: with no ability, and with numbers that
    # are this many standard deviations above the usual ones.
    ordinary: Callable[[Sequence[int], float], Any]


@dataclass(frozen=True)
class Metrics:
    # The event with which each seat starts a round or the like. The lead is read when one ends.
    bout: int | None = None
    # The items that chance hands out, and those that players choose and can be banned from taking.
    dealt: Sequence[int] = ()
    bannable: Sequence[int] = ()
    fixed: Sequence[int] = ()  # Items that could be dealt, but that one player has in every game.
    # By Automa: the `item` of the numbers that set its strength.
    automas: Mapping[str, str] = field(default_factory=dict)
    # Ways to sort the dealt items: by name, and then by group.
    groups: Mapping[str, Mapping[str, Sequence[int]]] = field(default_factory=dict)
    facets: Sequence[Facet] = ()
    restrictions: Sequence[Restriction] = ()
    abilities: Sequence[Ability] = ()
    firings: Facet | None = None  # Its rows are all the items.
    dominated: Sequence[Dominated] = ()
    alternatives: Sequence[Alternative] = ()
    # How many games take a few seconds between heuristics, and how many a search can be asked for.
    games: int = 100_000
    searched_games: int = 1000
    expert_games: int = 20_000
    combos: Combos | None = None
    # By item. A game that gives these has a page for each dealt item.
    removals: Callable[[int], Sequence[Removal]] | None = None


def item_axis(name: str, setup: _HasItems, items: Sequence[int], reads: Reads = Reads.ITEM) -> Axis:
    labels = [setup.items[item].name for item in items]
    return Axis(name, reads, labels, {item: code for code, item in enumerate(items)})
