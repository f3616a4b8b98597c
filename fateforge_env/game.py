"""Fateforge, as the rest of Wildlab sees it."""

from fateforge_env import content, heuristic, narration, observation, rules, scoring
from fateforge_env.happenings import Happened
from fateforge_env.settings import Settings
from fateforge_env.state import State
from game_core.contract import Rules
from game_core.game import Game

GAME = Game(
    name="fateforge",
    title="Fateforge",
    state=State,
    observation=observation.Observation,
    rules=Rules(
        reset=rules.reset,
        legal=rules.legal,
        apply=rules.apply,
        observe=observation.observe,
        redeal=rules.redeal,
        outcome=scoring.outcome,
        advise=heuristic.advise,
    ),
    actions=narration.ACTION_NAMES,
    events=Happened,
    setup=content.load,
    settings=Settings,
    cooperative=True,
    scores=scoring.SCORES,
    featured=("scene", "hero", "pet", "equipment", "skill"),
    plurals={
        "hero": "heroes",
        "equipment": "equipment",
        "henchman": "henchmen",
        "enemy": "enemies",
        "die": "dice",
    },
    variants=(
        {"seats": 4, "campaign": "The Long Hunt"},
        {
            "heroes": "Rogue, random, Archer",
            "pets": "none",
            "purchases": "Rogue: Silent Step I, Shield, food",
        },
    ),
)
