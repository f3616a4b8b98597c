"""How the generalist reads a deck: a vector for each face, from its v1 description and its appraisal."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from biowild_env.constants import DOMAINS, STANCES, STATS, TRIGGERS
from biowild_env.content.describe import EffectRow
from biowild_env.content.encode import ranks_of
from biowild_env.generalist.features import Reading
from game_core.jit import Array

FACE = 32  # The length of a face's vector.
CODES = 128  # Of each field of an effect.
_SIZES = [EffectRow._fields.index(name) for name in ("amount", "threshold")]
_PURPOSES = 8


class Faces(NamedTuple):
    """A row for each."""

    numbers: Any
    codes: Any  # Then by effect and field: a row of the table of codes.
    sizes: Any  # Then by effect. The first says whether there is one.


def _squashed(values: Array) -> Array:
    squashed: Array = values / (1 + np.abs(values) / 4)
    return squashed


def scale_of(content: Any) -> float:
    """It turns damage into the deck's own unit, its mean Attack."""
    attacks = content["deck"]["stances"]["base"][: content["cards"], :, 0]
    return 1 / max(float(attacks.mean()), 1.0)


def _numbers(content: Any) -> Array:
    cards, scale = int(content["cards"]), scale_of(content)
    seen = content["appraisals"][:cards].ravel()
    stats = content["deck"]["stances"]["base"][:cards].reshape(-1, STATS).astype(float)
    shown = {
        name: seen["showings"][name].astype(float).mean(axis=(1, 2)) for name in seen["showings"].dtype.names
    }
    worths = [
        shown.pop("stats") - stats,
        *shown.values(),
        *(3 * seen[name][:, :, :cards].astype(float).mean(axis=2) for name in ("lasting", "next_round")),
        seen["option"][:, 1::4],
        seen["timing"][:, ::2],
        *(seen[name] for name in ("margin", "income", "legacy", "token_worth")),
    ]
    kin = (seen["domain"][:, None] == seen["domain"]).mean(axis=1)
    columns = [
        _squashed(2 * scale * np.column_stack(worths)),
        _squashed(2 * scale * stats - 2),
        np.sign(stats[:, None] - stats).mean(axis=1),
        2 * (stats[:, None, 0] > stats[:, 1]).mean(axis=1) - 1,
        2 * (stats[:, None, 1] >= stats[:, 0]).mean(axis=1) - 1,
        2 * seen["popularity"] - 1,
        DOMAINS * kin - 1,
        seen["once"],
        seen["triggers"][:, None] >> np.arange(TRIGGERS) & 1,
        seen["purposes"][:, None] >> np.arange(_PURPOSES) & 1,
    ]
    return np.column_stack(columns)


def faces_of(content: Any) -> Faces:
    """`content` is one content record."""
    effects = content["descriptions"]["effects"][: content["cards"]].astype(int)
    effects = effects.reshape(-1, *effects.shape[2:])
    amount, threshold = np.moveaxis(effects[..., _SIZES], -1, 0)
    sizes = [effects[..., 0] > 0, _squashed(2 * scale_of(content) * amount), _squashed(threshold / 4)]
    effects[..., _SIZES] = effects[..., _SIZES].clip(-1, 3)
    codes = effects % CODES + CODES * np.arange(effects.shape[-1])
    return Faces(_numbers(content), codes, np.stack(sizes, axis=-1))


def embedded(weights: Mapping[str, Any], faces: Faces) -> Any:
    """Faces × FACE. It takes NumPy's arrays in play, and torch's in training."""
    effects = weights["codes"][faces.codes].sum(-2) + faces.sizes @ weights["sizes"]
    texts = (effects.clip(min=0) * faces.sizes[..., :1]).sum(-2)
    own = (faces.numbers @ weights["numbers"] + texts @ weights["texts"] + weights["bias"]).clip(min=0)
    cards = own.reshape(-1, STANCES, own.shape[-1])
    other = cards[:, [1, 0]].reshape(own.shape)
    return own @ weights["own"] + other @ weights["other"] + own.mean(0) @ weights["deck"]


def read_deck(weights: Mapping[str, Array], content: Any) -> Array:
    """A `Reading`, as an array of one."""
    reading, cards = Reading.zeros(), int(content["cards"])
    reading["ranks"][0, :cards] = ranks_of(content)
    reading["scale"] = scale_of(content)
    reading["faces"][0, : STANCES * cards, :FACE] = embedded(weights, faces_of(content))
    return reading
