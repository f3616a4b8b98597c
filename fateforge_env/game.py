"""Fateforge, as the rest of Wildlab sees it."""

from fateforge_env import observation, rules, setup
from fateforge_env.events import EventKind
from fateforge_env.expertise import EXPERTISE
from fateforge_env.heuristic import advice
from fateforge_env.render import narration
from fateforge_env.rules import scoring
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
        advise=advice.advise,
    ),
    actions=narration.ACTION_NAMES,
    events=EventKind,
    setup=setup.load,
    settings=Settings,
    seating=("seats",),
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
    revision=2,  # docs/reference/fateforge.md says what each changed.
    expertise=EXPERTISE,
    variants=(
        {"seats": 4, "campaign": "The Long Hunt"},
        {
            "heroes": "Rogue, random, Archer",
            "pets": "none",
            "purchases": "Rogue: Silent Step I, Shield, food",
        },
    ),
)
