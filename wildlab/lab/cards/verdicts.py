"""What a designer would say of a finding or a card, before any figure with an interval."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from wildlab.lab import claims
from wildlab.lab.claims import Claim

_FOR_A_CAUSE, _FOR_A_REMEDY = 1000, 2400  # The fewest games on which a verdict states one as a fact.
Frames = Mapping[str, pd.DataFrame]


def rows_for(frames: Frames, frame: str, name: str) -> list[dict[Any, Any]]:
    own = frames.get(frame)
    return [] if own is None or not len(own) else own[own["name"] == name].to_dict("records")


def cause(frames: Frames, name: str, strong: bool) -> str:
    """The part that does most to set it apart, if any surely does."""
    parts = [(row, f"its {row['part']}") for row in rows_for(frames, "causes", name) if row["relative"]] + [
        (row, f"its ability in {row['slot']}") for row in rows_for(frames, "abilities", name)
    ]
    sure = [
        (abs(row["worth"]), words)
        for row, words in parts
        if row["games"] >= _FOR_A_CAUSE and (row["worth_low"] > 0 if strong else row["worth_high"] < 0)
    ]
    return f"It {'gains most from' if strong else 'is held back most by'} {max(sure)[1]}." if sure else ""


def cure(frames: Frames, name: str) -> str:
    if not (remedies := rows_for(frames, "remedies", name)):
        return ""
    first = remedies[0]
    if first["games"] < _FOR_A_REMEDY:
        return f"Try {first['changes']}; but {first['games']:,} games are too few to tell if that levels it."
    return (
        f"To level it: {first['changes']}."
        + f" But then its {first['loses']} is hardly played." * bool(first["loses"])
        if first["level"]
        else f"No small change was found to level it. The nearest is {first['changes']}."
    )


def record(rate: float) -> str:
    return f"whoever gets it wins {100 * rate:.0f} games in 100."


def standing(frames: Frames, name: str, strong: bool) -> str:
    (own, *_) = rows_for(frames, "items", name)
    verdict = f"{name} is too {'strong' if strong else 'weak'}: {record(own['win_rate'])}"
    return " ".join(filter(None, (verdict, cause(frames, name, strong), cure(frames, name))))


def headline(claim: Claim, effect: float, frames: Frames, names: list[str]) -> str:
    """`names` are those of the claim's items."""
    more, first = effect > 0, "".join(names[:1])
    if claim.scarce:
        if claim.kind == claims.IDLE:
            return f"{first} would hardly miss its ability in {claim.slot}."
        what = (
            f"{first}'s ability in {claim.slot}"
            if claim.kind.endswith("ability")
            else f"{first} in {claim.slot}"
        )
        return f"Hardly anyone {'gets to use' if claim.kind.endswith('ability') else 'plays'} {what}."
    known = {
        claims.COMBO: f"{' and '.join(names)} together are far too good.",
        claims.SKILL: f"{first} "
        + ("is better in skilled hands." if more else "looks better to beginners than it is."),
        claims.SYNERGY: f"{first} is {'better' if more else 'worse'} in one hand with {''.join(names[1:2])}.",
        claims.LOPSIDED: f"The {claim.subject} is too {'hard' if more else 'easy'} to beat.",
    }
    if claim.kind in known:
        return known[claim.kind]
    if [claim.subject] == names:
        return standing(frames, first, more)
    subject = claim.subject[0].upper() + claim.subject[1:]
    return f"{subject} {'has an edge' if more else 'is at a disadvantage'}."
