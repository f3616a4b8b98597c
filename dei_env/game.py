"""D.E.I., as the rest of Wildlab sees it."""

from dei_env import observation, rules, setup
from dei_env.events import EventKind
from dei_env.expertise import EXPERTISE
from dei_env.heuristic import advice
from dei_env.render import narration
from dei_env.rules import scoring
from dei_env.settings import AUTOMAS, DIFFICULTIES, REVISION, Settings
from dei_env.state import State
from game_core.contract import Rules
from game_core.game import Game

GAME = Game(
    name="dei",
    title="D.E.I.",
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
    automas=AUTOMAS,
    seating=("seats", "automas"),
    scores=narration.SCORES,
    featured=("faction", "Market card"),
    chosen=("Market card", "Mission", "Drone"),
    revision=REVISION,
    difficulties=DIFFICULTIES,
    expertise=EXPERTISE,
    variants=(
        {"seats": 3, "modules": "weather", "automas": "chrono", "map": "Crossroads"},
        {"seats": 4, "modules": "weather", "automas": "fauns", "weather_strikes": "phase"},
        {"seats": 4, "modules": "all", "factions": "Psionics, Wild, Fauns, Purebred"},
    ),
)
