"""Source labels, content folders, export, and changed copies of a setup."""

import codecs

import pytest

from biowild_env.setup import load
from game_core.errors import InputError
from game_core.game import Source
from tests.biowild.content.decks import SAMPLE, clean_deck, edited, rows_of, sample_rows, save
from wildlab import export


def sources(setup):
    return [item.source for item in setup.items]


def test_shipped_cards_stay_stand_ins_through_a_file(tmp_path):
    export("biowild", tmp_path)
    again = load(content=tmp_path)
    assert sources(load()) == sources(again) == [Source.STAND_IN] * 18
    assert (again.digest, again.rules) == (load().digest, load().rules)
    assert "18 cards" in again.stand_in_notice


def test_an_edited_card_becomes_the_users(tmp_path):
    number = load().numbers()[0]
    export(load().with_numbers({(number.item, number.field): (number.value + 1) % 100}), tmp_path)
    assert sources(load(content=tmp_path)) == [Source.USER] + [Source.STAND_IN] * 17


def test_a_file_cannot_claim_a_source(tmp_path):
    path = save(tmp_path, edited((2, "source", "published"), rows=sample_rows(12)))
    assert sources(load(deck=path)) == [Source.USER] * 18


def rule_sources(**options):
    return {rule.name: rule.source for rule in load(**options).rules}


def test_a_ruling_that_the_user_moves_is_the_users():
    default = rule_sources()
    assert (default["Domain bonus"], default["What may be Sacrificed"]) == (Source.STAND_IN, Source.INFERRED)
    assert rule_sources(domain_speed=2) == default | {"Domain bonus": Source.USER}
    assert rule_sources(sacrifice_limit=1) == default | {"What may be Sacrificed": Source.USER}


def test_a_setting_at_its_default_or_in_the_rulebook_changes_no_source():
    assert rule_sources(domain_speed=1, sacrifice_fighter=True, hands=3) == rule_sources()


def test_the_domain_cycle_is_a_stand_in_wherever_it_is_in_force():
    assert rule_sources(domain_speed=2)["Domain cycle"] is Source.STAND_IN
    assert "Domain cycle" not in rule_sources(domain_mode="kinship")


@pytest.mark.parametrize(("cards", "source"), [(18, Source.PUBLISHED), (6, Source.USER), (19, Source.USER)])
def test_only_a_deck_of_18_has_the_published_size(tmp_path, cards, source):
    assert rule_sources(deck=save(tmp_path, rows_of(cards)))["Deck size"] is source


def test_a_folder_is_read_in_any_letter_case_and_stray_files_are_noted(tmp_path):
    save(tmp_path, sample_rows(), "Deck.CSV")
    save(tmp_path, "hands = 2", "settings.toml.txt")
    setup = load(content=tmp_path)
    assert (setup.deck, setup.settings["hands"]) == (clean_deck(), 1)
    assert "Should it be named settings.toml?" in setup.notes[0]


def test_a_deck_overrules_the_folder(tmp_path):
    save(tmp_path, "not read")
    assert load(content=tmp_path, deck=SAMPLE).deck == clean_deck()


def test_a_folder_without_content_is_refused(tmp_path):
    with pytest.raises(InputError, match="none of the content files"):
        load(content=tmp_path)
    with pytest.raises(InputError, match="cannot be read as a content folder"):
        load(content=SAMPLE)


def test_export_can_be_repeated(tmp_path):
    out = tmp_path / "new" / "folder"
    assert export("biowild", out) == export("biowild", out) == [out / "deck.csv", out / "settings.toml"]
    assert sorted(out.iterdir()) == [out / "deck.csv", out / "settings.toml"]


@pytest.mark.parametrize("name", ["deck.csv", "settings.toml"])
def test_export_writes_nothing_if_it_would_replace_a_file(tmp_path, name):
    mine = save(tmp_path, "my work", name)
    with pytest.raises(InputError, match=f"{name} exists and differs"):
        export("biowild", tmp_path)
    assert (list(tmp_path.iterdir()), mine.read_text()) == ([mine], "my work")


def test_export_refuses_a_file_as_its_folder(tmp_path):
    mine = save(tmp_path, "my work")
    with pytest.raises(InputError, match="cannot be written"):
        export("biowild", mine)
    assert mine.read_text() == "my work"


def test_an_export_with_accents_is_marked_for_excel_and_reads_back(tmp_path):
    setup = load(deck=save(tmp_path, edited((2, "name", "Épervier"))), hands=3)
    deck, _ = export(setup, tmp_path / "out")
    assert deck.read_bytes().startswith(codecs.BOM_UTF8)
    assert load(content=tmp_path / "out").digest == setup.digest


def values(setup):
    return {(number.item, number.field): number.value for number in setup.numbers()}


def test_with_numbers_changes_those_numbers_of_a_copy():
    setup = load(deck=SAMPLE, hands=2)
    before, changes = values(setup), {("Clay Ram", "speed_b"): 11, ("Salt Newt", "attack_a"): 0}
    changed = setup.with_numbers(changes)
    assert (len(before), values(setup), values(changed)) == (18 * 6 + 28, before, before | changes)
    assert changed.deck[6].stances[1] == ((4, 7, 11), setup.deck[6].stances[1].ability)
    assert changed.settings == setup.settings and changed.digest != setup.digest


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        (("Clay Rum", "speed_b"), 1, "Did you mean 'Clay Ram'"),
        (("Clay Ram", "sped_b"), 1, "Did you mean 'speed_b'"),
        *((("Clay Ram", "speed_b"), value, "from 0 to 99") for value in (-1, 100, 1.5, True, None)),
    ],
)
def test_with_numbers_refuses(key, value, expected):
    with pytest.raises(InputError, match=expected):
        load(deck=SAMPLE).with_numbers({key: value})


def test_a_blank_card_stays_in_the_deck_and_does_nothing():
    setup = load(deck=SAMPLE)
    blanked = setup.blank("Paper Swift").deck
    assert blanked[0] == setup.deck[0]._replace(stances=(((0, 0, 0), ()),) * 2)
    assert blanked[1:] == setup.deck[1:]
    with pytest.raises(InputError, match="Did you mean 'Paper Swift'"):
        setup.blank("Paper Swfit")


@pytest.mark.parametrize("spread", [0, 1, 3])
def test_varied_content_stays_near_and_within_bounds(spread):
    setup = load(deck=SAMPLE)
    before, after = values(setup), values(setup.varied(5, spread))
    assert max(abs(after[key] - before[key]) for key in before) == spread
    assert min(after.values()) >= 0 and max(after.values()) <= 99


def test_varied_content_depends_on_its_seed_alone():
    setup = load(deck=SAMPLE)
    assert setup.varied(1).digest == setup.varied(1).digest != setup.varied(2).digest
