"""An ability in the making."""

from dataclasses import dataclass, field
from typing import Any

from biowild_env.content.language.drafts import (
    Head,
    Window,
)
from biowild_env.content.language.meaning.binding import Settled
from biowild_env.content.language.meaning.references import Context
from biowild_env.content.language.syntax import (
    Cards,
    Zone,
)
from biowild_env.vocabulary import Limit, Moment, Scope, Whose

OWN_TURN = Head(1 << Moment.TURN_START, Cards(Zone.PLAYER, Whose.OWN), Scope.FIGHTER)


@dataclass
class Piece:
    """A `Part` in the making."""

    condition: Any = None
    may: bool = False
    theirs: bool = False
    options: list[list[Settled]] = field(default_factory=lambda: [[]])
    otherwise: list[Settled] = field(default_factory=list)
    lasting: bool = False  # Its condition is meant to be checked all along.

    @property
    def effects(self) -> list[Settled]:
        return [each for option in (*self.options, self.otherwise) for each in option]


@dataclass
class Draft:
    """One ability, or several that hold or happen by default."""

    context: Context
    head: Head | None = None
    pieces: list[Piece] = field(default_factory=list)
    paid: int = 0  # How many of the pieces are its price.
    bought: int = 0  # How many of them stand in the sentence of its price.
    colon: bool = False
    must: bool = False
    window: Window | None = None
    limit: Limit = Limit.NONE
    presence: Scope | None = None
    only_if: Any = None
    each_round: bool = False
    domain_chosen: int | None = None  # After how many pieces.

    @property
    def used(self) -> bool:
        return bool(self.colon or self.window or (self.head is None and (self.paid or self.limit)))

    @property
    def fires(self) -> bool:
        return self.head is not None or self.used
