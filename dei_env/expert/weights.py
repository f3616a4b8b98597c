"""The expert's first weights."""

from typing import Any

import numpy as np

from dei_env.expert import layout
from game_core.deep_set import first_weights
from game_core.expertise import Untrained


def untrained(setup: Any, random: np.random.Generator) -> Untrained:
    return first_weights(
        random, layout.HEAD, slice(layout.TIME, layout.MID_TURN), slice(layout.FORCES, layout.MARK)
    )
