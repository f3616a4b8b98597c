"""Files of each released format still open whole. The samples are never edited; a new format adds its own."""

import pytest

from biowild_env.content.abilities import parse_ability, phrase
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


def test_a_version_2_deck_opens_whole():
    setup = load(deck=FIXTURES / "deck-v2.csv")
    assert [card.copies for card in setup.deck] == [2, 1, 1, 2, 2, 1, 3, 1, 2, 2, 1] and not setup.notes
    assert all(stance.ability for card in setup.deck if card.name != "Spore Toad" for stance in card.stances)
    assert setup.deck[6].stances == (
        ((8, 3, 3), parse_ability("When revealed, take 2 damage.")),
        ((4, 5, 4), parse_ability("If you have taken 10 or more damage, +3 Attack.")),
    )
    # Digests are of this text, so a change of the canonical wording would strand stored runs.
    assert setup.files()["deck.csv"].splitlines() == (FIXTURES / "deck-v2.csv").read_text().splitlines()


@pytest.mark.parametrize(
    ("columns", "version"),
    [
        ({}, 1),
        ({"ability_a": "Sacrifice: Heal 3 damage."}, 1),
        ({"ability_a": "Cannot attack."}, 2),
        ({"copies": 3}, 2),
    ],
)
def test_a_deck_is_written_in_the_oldest_format_that_holds_it(columns, version):
    rows = load().with_card("Moss Elk", **columns).files()["deck.csv"].splitlines()[1:]
    assert {row.rpartition(",")[2] for row in rows} == {str(version)}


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
