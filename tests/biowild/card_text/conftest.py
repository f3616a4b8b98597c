import pytest


@pytest.fixture(autouse=True)
def unstudied_decks(monkeypatch):
    """These tests ask the heuristic nothing that depends on its study of the deck, which takes time."""
    monkeypatch.setattr("biowild_env.content.encode.appraise_deck", lambda contents: None)
