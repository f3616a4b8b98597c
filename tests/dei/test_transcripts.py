"""Committed games, so that a change of rule, content or heuristic is a diff. See tests/transcript.py."""

from pathlib import Path

import pytest

from game_core import load_game
from tests.transcript import assert_as_committed, in_each_mode

GAMES = {
    "fauns-heuristic": (1, "heuristic", {"automas": "fauns", "modules": "weather"}),
    "chrono-map-random": (2, "random", {"automas": "chrono", "seats": 3, "map": "Crossroads"}),
}


@pytest.mark.parametrize("name", GAMES)
def test_a_game_goes_as_its_transcript(name):
    seed, agent, settings = GAMES[name]
    text = in_each_mode(load_game("dei").setup(**settings), seed, agent, render_every=150)
    assert_as_committed(Path(__file__).parent / "transcripts" / f"{name}.txt", text)
