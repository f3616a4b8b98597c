"""The options of `reset` that fix a deal."""

import warnings
from collections.abc import Mapping
from typing import Any

from game_core.batch.compiled import CompiledDriver, Seeds, Step
from game_core.errors import InputError, quoted, unknown, whole_number
from game_core.events import NOBODY
from game_core.jit import Array
from game_core.layouts import NATIVE
from game_core.pool import Pool

OPTIONS = ("deal", "deck", "seat", "cards", "opposing_cards")


def reset_with(
    driver: CompiledDriver, seeds: Seeds, options: Mapping[str, Any] | None, which: Array | None = None
) -> Step:
    """Wrappers pass options of their own, so one that is unknown is no error. v0 does not even warn."""
    if not options:
        return driver.reset(seeds, which)
    if not isinstance(options, Mapping):
        raise InputError(f"the options of reset must be a dict, not {quoted(options)}")
    for name in options:
        if name not in (*OPTIONS, "reset_mask") and driver.shown != NATIVE:
            warnings.warn(f"reset ignores an {unknown('option', name, OPTIONS)}", stacklevel=3)
    deal, deck, seat, cards, opposing = map(options.get, OPTIONS)
    setup, variant, script = driver.setup, None, []
    deal = None if deal is None else whole_number("deal", deal, 0, 2**62)
    seat = None if seat is None else whole_number("seat", seat, 0, setup.seats - 1)
    if deck is not None:
        if not isinstance(setup, Pool):
            raise InputError("the option deck picks one of an environment's decks, and this has only one")
        variant = setup.index(deck)
    if cards is not None or opposing is not None:
        if isinstance(setup, Pool) and variant is None:
            raise InputError("cards are those of one deck, so give the option deck too")
        if seat is None:
            usual = int(driver.seating["rotation"].item())
            seat = 0 if usual == NOBODY else usual
        script = setup.variant(variant or 0).dealing(cards, opposing, seat)
    with driver.fixed(seat, variant, script):
        return driver.reset(seeds, which, deal)
