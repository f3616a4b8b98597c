"""Files of each released format still open whole. The samples are never edited; a new format adds its own."""

import pytest

from biowild_env.content.abilities import phrase
from biowild_env.setup import load
from tests.biowild.content.decks import FIXTURES, sample_rows, save


@pytest.mark.parametrize("name", ["deck-v1.csv", "deck-v1-unversioned.csv"])
def test_a_version_1_deck_opens_whole(name):
    setup = load(deck=FIXTURES / name)
    cells = [
        [card.name, card.domain.name.title()]
        + [cell for stance in card.stances for cell in (*map(str, stance.stats), phrase(stance.ability))]
        for card in setup.deck
    ]
    assert cells == sample_rows()[1:]
    assert (len(cells), list(setup.notes)) == (18, [])


def test_version_1_settings_open_whole(tmp_path):
    save(tmp_path, (FIXTURES / "settings-v1.toml").read_bytes(), "settings.toml")
    expected = {
        "hands": 2,
        "domain_mode": "kinship",
        "domain_attack": 3,
        "domain_defence": 2,
        "domain_speed": 0,
        "sacrifice_limit": 1,
        "sacrifice_fighter": False,
    }
    assert load(content=tmp_path).settings.items() >= expected.items()
