"""BioWild, as the rest of Wildlab sees it."""

from typing import Any

from biowild_env import observation, rules, setup, v1
from biowild_env.events import EventKind
from biowild_env.expert import play, practice, weights
from biowild_env.heuristic import advice
from biowild_env.render import questions
from biowild_env.settings import Settings
from biowild_env.state import State
from game_core.contract import Rules
from game_core.expert.expertise import Expertise
from game_core.game import FileOption, Game


def _generalist(threads: int | None) -> Any:
    from biowild_env.generalist.agent import Generalist

    return Generalist(threads)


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
        advise=advice.advise,
    ),
    actions=questions.ACTIONS,
    events=EventKind,
    setup=setup.load,
    settings=Settings,
    file_option=FileOption("deck", "A deck, as CSV, xlsx, ods or xls; or level, tuned, four, six, random:N."),
    scores={
        EventKind.HIT: "attacks",
        EventKind.DAMAGE: "abilities",
        EventKind.HEALED: "the opponent's healing",
    },
    variants=({"hands": 2, "domain_mode": "kinship", "sacrifice_limit": 1, "sacrifice_fighter": False},),
    layouts=(v1.LAYOUT,),
    generator=setup.GENERATOR,
    agents={"generalist": _generalist},
    expertise=Expertise(
        play.weigh, practice.rehearse, weights.untrained, weights.carry, work=400_000_000, games=24_000
    ),
)
