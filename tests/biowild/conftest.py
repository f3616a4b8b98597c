import pytest

from game_core.jit.mode import in_python


@pytest.fixture(autouse=True)
def unstudied_decks(request, monkeypatch):
    """The rules' tests ask the heuristic nothing, and its study of each deck is slow as plain Python."""
    if in_python() and request.path.name.startswith("test_rules"):
        monkeypatch.setattr("biowild_env.content.encode.appraise_deck", lambda contents: None)
