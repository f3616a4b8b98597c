"""BioWild, as the rest of Wildlab sees it."""

from biowild_env import content, drawing, heuristic, observation, rules
from biowild_env.settings import Settings
from biowild_env.state import State
from biowild_env.terms import Happened
from game_core.contract import Rules
from game_core.game import Game

GAME = Game(
    name="biowild",
    title="BioWild",
    state=State,
    observation=observation.Observation,
    rules=Rules(
        reset=rules.reset,
        legal=rules.legal,
        apply=rules.apply,
        observe=observation.observe,
        redeal=rules.redeal,
        outcome=rules.outcome,
        advise=heuristic.advise,
    ),
    actions=drawing.ACTIONS,
    events=Happened,
    setup=content.load,
    settings=Settings,
    scores={Happened.HIT: "attacks", Happened.DAMAGE: "abilities", Happened.HEALED: "the opponent's healing"},
    variants=({"hands": 2, "domain_mode": "kinship", "sacrifice_limit": 1, "sacrifice_fighter": False},),
)
