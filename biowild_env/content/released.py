"""The records' layouts in release 7619c7f. OpenSpiel saves a state as bare bytes, and a game by a digest."""

from typing import Any

import numpy as np


def _record(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


def _bytes(names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), "i1")


_STREAM = _record(position="u8", ready="u8")
_BOOSTS = _record(size="(2,3,3)i4")
STATE = _record(
    **_bytes("to_move finished rotation"),
    chance=_STREAM,
    next_deal=_STREAM,
    **_bytes("phase hand round first attacker"),
    running=_record(**_bytes("asking seat place stance trigger step")),
    card="18i1",
    stance="18i1",
    line="(2,9)i1",
    placed="2i1",
    fighter="2i1",
    triggers="2i2",
    domain="2i1",
    sacrifices="2i1",
    **dict.fromkeys(("unplaced", "unrevealed", "face_up", "damage_dealt"), "2i4"),
    total="(2,3)i4",
    **dict.fromkeys(("lasting", "this_round", "next_round"), _BOOSTS),
    of_domain="3i4",
    having="10i4",
    usable="(2,2)i4",
    marker="i1",
)

_STANCE = _record(
    base="3i1",
    length="i1",
    effects=(_record(**_bytes("trigger primitive side stat amount condition domain")), 4),
    triggers="i2",
    counts_cards="i1",
    alone="(3,2,3)i2",
    lasting=_BOOSTS,
    next_round=_BOOSTS,
)
_SHOWING = _record(stats="3f4", hindrance="3f4", reveal="f4", hit="f4", block="f4", stun="f4", rage="f4")
_APPRAISAL = _record(
    domain="i1",
    triggers="i2",
    purposes="i1",
    tie_break="f4",
    showings=(_SHOWING, (3, 2)),
    margin="f4",
    popularity="f4",
    lasting="(2,60)f4",
    next_round="(2,60)f4",
    option="10f4",
)
CONTENT = _record(
    **_bytes("seats cards rounds hands kinship"),
    domain_bonus="3i4",
    **_bytes("sacrifice_limit sacrifice_fighter"),
    deck=(_record(domain="i1", stances=(_STANCE, 2), features="10f4"), 60),
    features="(18,10)f4",
    point_worth="3f4",
    card_worth="f4",
    receives="(60,2,60)f4",
    appraisals=(_APPRAISAL, (60, 2)),
)
