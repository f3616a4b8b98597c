import numpy as np
import pytest

from biowild_env.settings import Settings
from biowild_env.setup import load
from game_core.errors import InputError
from tests.biowild.content.decks import FIXTURES, edited, save

TEXT = (FIXTURES / "settings-v1.toml").read_text("utf-8")


def read(folder, content, **given):
    return Settings.read(save(folder, content, "settings.toml"), given, [])


def problems(folder, content, **given):
    with pytest.raises(InputError) as caught:
        read(folder, content, **given)
    return caught.value.problems


FORMS = {
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "crlf": TEXT.replace("\n", "\r\n"),
    "windows comment": ("# Réglages\n" + TEXT).encode("cp1252"),
    "no-break spaces": TEXT.replace(" ", "\xa0"),
    "curly quotes": TEXT.replace('"kinship"', "“kinship”"),
    "letter case": TEXT.replace("hands", "Hands").replace("kinship", "KINSHIP").replace("format", "Format"),
    "hyphens and defense": TEXT.replace("_", "-").replace("defence", "defense"),
    "values as text": TEXT.replace("= 2", '= "2"').replace("false", '"no"'),
    "2.0": TEXT.replace("= 2", "= 2.0").replace("= 1", "= 1.0"),
    "no format": TEXT.replace("format = 1", ""),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_gives_the_clean_settings(tmp_path, form):
    assert read(tmp_path, FORMS[form]) == read(tmp_path, TEXT)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hnads = 2", f"Did you mean 'hands'? Valid: {', '.join(Settings.model_fields)}"),
        ("hands = 4", "hands cannot be '4': it should be less than or equal to 3"),
        ("hands = 1.5", "hands cannot be '1.5'"),
        ("hands = [1]", "hands cannot be '[1]'"),
        ("domain_speed = -1", "greater than or equal to 0"),
        ("sacrifice_limit = false", "it should be a number"),
        ('sacrifice_fighter = "maybe"', "valid boolean"),
        ('domain_mode = "kin"', "'advantage' or 'kinship'"),
        ("hands = 2\nHands = 3", "'hands' and 'Hands' are one setting"),
        ("hands = 2\nhands = 3\n", "in 'hands = 3'. Write each name once"),
        ("hands = 2\ndomain_mode = kinship\n", "line 2, column 15), in 'domain_mode = kinship'"),
        ("format = 2", "format '2' is not known"),
        pytest.param("hands = " + "9" * 5000, "too long", id="huge number"),
        pytest.param("hands = " + "[" * 5000, "too deeply nested", id="deep list"),
        pytest.param("#" * 1_000_001, "over the limit of 1 MB", id="huge file"),
    ],
)
def test_a_bad_file(tmp_path, text, expected):
    (problem,) = problems(tmp_path, text)
    assert problem.startswith(str(tmp_path / "settings.toml")) and expected in problem


def test_faults_of_the_file_and_of_the_caller_come_at_once(tmp_path):
    assert len(problems(tmp_path, "hands = 9\nspeed = 1", domain_mode="x")) == 3
    assert len(problems(tmp_path, "hands = ", domain_mode="x")) == 2


def test_faults_of_deck_and_settings_come_at_once(tmp_path):
    save(tmp_path, edited((2, "domain", "Fire")))
    save(tmp_path, "hands = 9", "settings.toml")
    with pytest.raises(InputError, match=r"deck\.csv, row 2.*\n.*settings\.toml: setting hands"):
        load(content=tmp_path)


def test_the_caller_overrules_the_file(tmp_path):
    chosen = read(tmp_path, TEXT, hands=np.int64(3), **{"Domain Speed": " 4 "})
    assert (chosen.hands, chosen.domain_speed, chosen.domain_attack) == (3, 4, 3)


@pytest.mark.parametrize("given", [{}, {"domain_mode": "kinship", "sacrifice_fighter": False}])
def test_written_settings_read_back_and_only_those_set_count_as_set(tmp_path, given):
    again = read(tmp_path, Settings(**given).to_toml())
    assert (again, again.model_fields_set) == (Settings(**given), set(given))
