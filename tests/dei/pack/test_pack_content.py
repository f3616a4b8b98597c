"""The pack's content files and settings: what is read, how it is labelled, and what is refused."""

import re
import tomllib

import pytest

import wildlab
from dei_env.content.phrases import ACTIONS_BY_NAME
from dei_env.content.validate import FILES
from dei_env.setup import load
from dei_env.vocabulary import Measure, Perk, Trigger, Where
from game_core.content.fields import words
from tests.dei.test_content import V1, holds, named, play, problems, shipped, write

PACK_V1 = V1.with_name("dei-pack-v1")
SAMPLES = [name for name in FILES if (PACK_V1 / name).exists()]
EVERYTHING = {"modules": "all", "factions": "random"}


def tables(name):
    return tomllib.loads((PACK_V1 / name).read_text("utf-8"))[FILES[name][0]]


def sample(file, /, **changes):
    return [tables(f"{file}.toml")[0] | changes]


def test_every_file_has_a_sample_of_version_1():
    assert {*SAMPLES, *(path.name for path in V1.iterdir())} == {*FILES, "settings.toml"}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_version_1_file_opens_whole(name):
    entries = load(content=PACK_V1).box[list(FILES).index(name)]
    assert holds([entry.model_dump() for entry in entries if entry.source == "user"], tables(name))


@pytest.mark.sampled
def test_the_version_1_files_can_be_played_and_exported(tmp_path):
    setup = load(content=PACK_V1)
    assert "plays Bellringers" in play(setup)[0]
    wildlab.export(setup, tmp_path)
    assert load(content=tmp_path).digest == setup.digest


def test_a_changed_faction_keeps_the_labels_of_the_parts_left_alone(tmp_path):
    wild = next(faction for faction in shipped("pack_factions") if faction["name"] == "Wild")
    wild["cards"][0]["effects"] = "enlist, enlist, enlist"
    setup = load(content=write(tmp_path, **{"pack-factions": [wild]}), factions="Wild")
    assert named(setup, "user") == ["Wild", f"Wild: {wild['cards'][0]['name']}"]
    assert {"Howl", "Wild: Fury", "Tolstoy"} <= set(named(setup, "published"))


@pytest.mark.parametrize(
    ("file", "changes", "expected"),
    [
        ("pack-markets", {"moment": "if sunshine: move"}, "unknown thing to count"),
        ("pack-markets", {"market": "industrial"}, "no Industrial Outposts"),
        ("pack-markets", {"effects": "use card"}, "only an ability may"),
        ("pack-markets", {"abilities": ["no pad limit"]}, "cannot be lost again"),
        ("pack-markets", {"effects": "place here"}, "'here' is no Region"),
        ("pack-advantages", {"abilities": ["levitates"]}, "is a figure's"),
        ("pack-advantages", {"colour": "red"}, "'yellow' or 'purple'"),
        ("pack-missions", {"condition": "1 refuge or 1 bridge or 1 elevator"}, "more than two"),
        ("pack-factions", {"cards": [{"name": "c", "effects": "move"}]}, "too few cards"),
        ("pack-factions", {"missions": [{"name": "m", "figure": "Bob", "effects": ""}]}, "unknown figure"),
        ("pack-factions", {"name": "Random"}, "cannot be 'random'"),
        ("figures", {"role": "leader"}, "is a faction's"),
        ("figures", {"effects": "activate any"}, "nor can a figure"),
        ("ahab", {"effects": "swim"}, "unknown effect 'swim'"),
        ("yeager", {"effects": "collect"}, "no player takes its effects"),
        ("retribution", {"abilities": ["no building"]}, "cannot be lasting"),
    ],
)
def test_a_fault_is_given_with_its_file_and_entry_even_if_that_is_not_in_play(
    tmp_path, file, changes, expected
):
    entries = sample(file, **changes)
    (problem,) = problems(write(tmp_path, **{file: entries}))
    assert f"{file}.toml" in problem and entries[0]["name"] in problem and expected in problem


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"factions": "Fauns", "automas": "fauns"}, "share one set of pieces"),
        ({"modules": "industrial,black"}, "two Markets for one place"),
        ({"modules": "citadel,yeager"}, "no ordinary Drone"),
        ({"factions": "Wild,wild"}, "cannot both be Wild"),
    ],
)
def test_a_combination_that_the_rules_forbid_is_refused_with_the_reason(settings, reason):
    (problem,) = problems(**settings)
    assert reason in problem


@pytest.mark.sampled
def test_a_random_faction_is_never_the_fauns_against_their_automa():
    items = wildlab.simulate("dei", games=400, agents="random,automa:fauns", factions="random").items
    factions = items.query("kind == 'faction' and games > 0")["name"]
    assert len(factions) == 8 and "Fauns" not in set(factions)


def test_the_packs_numbers_can_be_tuned_when_they_are_in_play():
    changes = {("Banner", "supplies"): 9, ("Alliance", "late"): 7, ("Wild", "copies of Lope"): 2}
    assert not changes.keys() & {(n.item, n.field) for n in load().numbers()}
    tuned = load(**EVERYTHING).with_numbers(changes)
    assert changes.items() <= {(n.item, n.field): n.value for n in tuned.numbers()}.items()
    assert {"Banner", "Alliance", "Wild"} <= set(named(tuned, "user"))


@pytest.mark.parametrize("name", ["Banner", "Spy Network", "Howl", "Psionics", "Fauns", "Alliance"])
@pytest.mark.sampled
def test_a_game_with_a_blanked_item_of_the_pack_can_be_played(name):
    setup = load(modules="all,citadel", factions="Psionics,Wild,Fauns").blank(name)
    assert named(setup, "user") and play(setup)[0]


def test_the_docs_name_every_word_of_the_phrases():
    text = (V1.parents[2] / "docs" / "reference" / "dei-content.md").read_text("utf-8")
    phrases = " | ".join(re.findall("`([^`\n]+)`", text))
    colours = ("red", "blue", "green", "tactic", "logistic", "machinery")
    known = [words(m) for kind in (Perk, Trigger) for m in kind] + [words(m) for m in (*Where, *Measure) if m]
    known += [name for name in ACTIONS_BY_NAME if not name.startswith(colours)]
    assert [word for word in known if word not in phrases] == []
