"""The layout of BioWild-v1: the cards' abilities, perfect recall, and an action for each kind of choice."""

from biowild_env.v1 import actions, observation
from game_core.layouts import Layout

LAYOUT = Layout(
    "v1",
    observation.Observation,
    actions.ACTIONS,
    (observation.show, actions.to_layout, actions.to_rules),
    remembers=True,
)
