"""Decks whose balance is known beforehand."""

from game_core import load_game
from tests.biowild.builder import card, setup_of

ONLY_SURVEY = "removals,abilities,restrictions,luck,stronger,rulings"
HOSTILE = [
    "<script>window.hacked=1</script>",
    "=1+1",
    "$x^{2$ and $y",
    "[bold red]Fox[/]",
    '"><img src=x onerror=alert(1)>',
    "{{ 7*7 }} 猫",
]


def shipped():
    return load_game("biowild").setup()


def plain(**changes):
    return card(**{"attack": 6, "defence": 4, "speed": 4, "b": (5, 5, 5)} | changes)


def plain_deck(*special):
    return setup_of([*special, *[plain()] * (18 - len(special))])


def hostile():
    return setup_of([plain(name=name, attack=4 + n) for n, name in enumerate(HOSTILE)])


def row(frame, **wanted):
    found = frame[(frame[list(wanted)] == list(wanted.values())).all(axis=1)]
    assert len(found) == 1, found
    return next(found.itertuples())
