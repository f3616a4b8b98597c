"""Committed games, so that a change of rule, deck or heuristic is a diff. See tests/transcript.py."""

from pathlib import Path

import pytest

from game_core import load_game
from tests.biowild.content.decks import rows_of, save
from tests.transcript import REWRITE, assert_as_committed, in_each_mode

FOLDER = Path(__file__).parent / "transcripts"

# Seed, agent, cards and settings. With a number of cards, they are the sample deck's and not the shipped.
GAMES = {
    "shipped-heuristic": (1, "heuristic", None, {}),
    "shipped-random": (2, "random", None, {}),
    "sample-kinship": (3, "random", 18, {"domain_mode": "kinship", "domain_attack": 1, "domain_defence": 1}),
    "short-three-hands": (4, "random", 6, {"hands": 3}),
    "pool-few-sacrifices": (5, "random", 24, {"sacrifice_limit": 1, "sacrifice_fighter": False}),
}


@pytest.mark.parametrize("name", GAMES)
def test_a_game_goes_as_its_transcript(name, tmp_path):
    seed, agent, cards, settings = GAMES[name]
    setup = load_game("biowild").setup(deck=cards and save(tmp_path, rows_of(cards)), **settings)
    assert_as_committed(FOLDER / f"{name}.txt", in_each_mode(setup, seed, agent))


def test_no_transcript_is_left_over():
    assert {path.stem for path in FOLDER.iterdir()} == set(GAMES)


def test_a_transcript_that_differs_fails_with_the_diff_and_is_kept(tmp_path, monkeypatch):
    monkeypatch.delenv(REWRITE, raising=False)
    path = save(tmp_path, "same\nold\n", "game.txt")
    with pytest.raises(pytest.fail.Exception, match=r"-old\n\+new"):
        assert_as_committed(path, "same\nnew\n")
    assert path.read_text() == "same\nold\n"
