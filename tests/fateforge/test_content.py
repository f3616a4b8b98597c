"""Fateforge's content files: what is read, how it is labelled, and what is refused."""

import pickle
import tomllib
from pathlib import Path

import pytest
import tomli_w

import wildlab
from fateforge_env.content.validate import FILES
from fateforge_env.setup import load
from game_core import InputError
from tests.fateforge.builder import LINE, Fight, foe, hero, pet, skill

V1 = Path(__file__).parents[1] / "fixtures" / "fateforge-v1"


def tables(name):
    return tomllib.loads((V1 / name).read_text("utf-8"))[FILES[name][0]]


def written(folder, name, /, **changes):
    """The samples, with one entry changed."""
    for file, (key, *_) in FILES.items():
        entries = [tables(file)[0] | changes] if file == name else tables(file)
        (folder / file).write_text(tomli_w.dumps({"partial": True, key: entries}), "utf-8")
    return folder


def refusal(build):
    with pytest.raises(InputError) as caught:
        build()
    return "\n".join(caught.value.problems)


def named(setup, source):
    return [item.name for item in setup.items if item.source == source]


# The samples of format 1 are never edited. A new format adds its own.


@pytest.mark.parametrize("name", FILES)
def test_a_version_1_file_opens_whole(name):
    entries = getattr(load(content=V1).box, name.removesuffix(".toml"))
    read = [
        entry.model_dump(exclude_unset=True, exclude={"source"})
        for entry in entries
        if entry.source == "user"
    ]
    assert read == tables(name)


def test_the_version_1_files_can_be_played_and_exported(tmp_path):
    setup = load(content=V1)
    assert setup.settings == {
        **{"seats": 3, "scene": "", "campaign": "Night Walk", "heroes": ["Tinker", "random", "random"]},
        **{"pets": ["Señor Owl", "none", "none"], "purchases": "Tinker: Spring I, Spring II, Sling, food"},
        **{"one_kind_of_reroll": False, "pets_are_closest": False},
    }
    assert wildlab.simulate(setup, games=50).items.set_index("name").loc["Lich", "uses"] == 50
    wildlab.export(setup, tmp_path)
    assert load(content=tmp_path).digest == pickle.loads(pickle.dumps(setup)).digest == setup.digest


def test_all_the_shipped_content_is_labelled_a_stand_in():
    entries = wildlab.check("fateforge")
    assert set(entries.query("name != 'food'")["source"]) == {"stand-in"}
    assert "not the published game" in entries.attrs["notice"]


def test_a_changed_hero_keeps_the_labels_of_the_skills_left_alone():
    assert named(load().with_numbers({("Rogue: Feint I", "gold"): 1}), "user") == ["Rogue", "Rogue: Feint I"]


def test_only_a_ruling_that_is_moved_becomes_the_users():
    assert named(load(pets_are_closest=False, one_kind_of_reroll=True), "user") == ["Pets as the closest"]


@pytest.mark.parametrize(
    "name", ["Wolf", "Bear: Swipe", "Rogue", "Archer: Skirmish I", "Shield", "Scout", "Pyre"]
)
def test_a_blanked_item_is_the_users_and_changes_the_games(name):
    blank = load().blank(name)
    points = [wildlab.simulate(setup, games=400).players["mean_points"][0] for setup in (blank, load())]
    assert name in named(blank, "user") and points[0] != points[1]


@pytest.mark.parametrize(
    ("file", "changes", "cause"),
    [
        ("dice.toml", {"faces": ["hit"] * 5}, "too few. It needs 6"),
        ("dice.toml", {"faces": ["hit"] * 5 + ["hti"]}, "face 6: unknown result 'hti'. Did you mean 'hit'?"),
        ("dice.toml", {"faces": ["9 hits, hit"] * 6}, "the limit is 9"),
        ("heroes.toml", {"dice": ["Combat die"] * 3}, "too few. It needs 4"),
        ("heroes.toml", {"dice": ["Combat"] * 4}, "unknown die 'Combat'"),
        ("heroes.toml", {"skills": [{"name": "s", "gold": 1, "upgrades": "t"}]}, "no skill above it"),
        ("heroes.toml", {"skills": [{"name": "Shield", "gold": 1}]}, "has that name"),
        (
            "heroes.toml",
            {"skills": [{"name": "s", "gold": 1, "cost": "block"}]},
            "skill 's', cost: unknown result",
        ),
        ("heroes.toml", {"skills": [{"name": "s", "gold": 13}]}, "less than or equal to 12"),
        ("pets.toml", {"morale": 3}, "add up to 10, and there are 9 tokens"),
        ("pets.toml", {"skills": [{"name": "s", "on_panic": "strike 2"}]}, "nobody chooses one"),
        ("pets.toml", {"skills": [{"name": "s", "effects": "hit, pet skill"}]}, "could go on for ever"),
        ("pets.toml", {"name": "None"}, "could not be chosen"),
        ("equipment.toml", {"effects": "sweep to ally"}, "cannot be given to anybody"),
        ("equipment.toml", {"effects": "10 moves"}, "from 1 to 9"),
        ("equipment.toml", {"traits": "flying"}, "unknown trait"),
        ("equipment.toml", {"cost": "miss"}, "unknown result 'miss'"),
        ("equipment.toml", {"effects": ""}, "a cost pays for effects"),
        ("equipment.toml", {"effects": "health to pet"}, "a pet has no health"),
        ("equipment.toml", {"effects": "stun 3"}, "takes no amount"),
        ("enemies.toml", {"same_zone": "hit -1"}, "from 1 to 9"),
        ("henchmen.toml", {"results": "block"}, "unknown result"),
        ("enemies.toml", {"leader": False}, "only a leader casts spells"),
        ("enemies.toml", {"white": True}, "only a minion can be white"),
        ("enemies.toml", {"range": 0}, "needs a range"),
        ("enemies.toml", {"same_zone": "hit 2"}, "is unclear"),
        ("enemies.toml", {"same_zone": "move +1"}, "only an attack takes a bonus"),
        ("spells.toml", {"effects": "move"}, "unknown action 'move'"),
        ("scenes.toml", {"enemies": [{"name": "Lich", "zone": "Atic"}]}, "unknown zone 'Atic'"),
        ("scenes.toml", {"enemies": [{"name": "Lich", "zone": "Hole"}]}, "cannot start in a warren"),
        ("scenes.toml", {"enemies": [{"name": "Scout", "zone": "Hall", "count": 13}] * 2}, "the limit is 24"),
        ("scenes.toml", {"per_extra_hero": {"leaders": 1}}, "leaders = 2 cannot be reached: 3 heroes"),
        ("campaigns.toml", {"scenes": ["Nowhere"]}, "unknown scene 'Nowhere'"),
    ],
)
def test_a_fault_is_given_with_its_file_and_cause(tmp_path, file, changes, cause):
    problems = refusal(lambda: load(content=written(tmp_path, file, **changes)))
    assert file in problems and cause in problems


@pytest.mark.parametrize(
    ("zones", "cause"),
    [
        ("a > b; b exit", "too few start zones"),
        ("a start", "too few exit zones"),
        ("a start > b; b > x; c exit", "zone 'b', adjacent: unknown zone 'x'"),
        ("a start exit; A", "two zones are named"),
        ("a start exit blockade=b; b", "must point from an adjacent zone"),
        ("a start > b; b warren exit", "heroes cannot enter a warren"),
        ("a start exit trap; b trap; c trap; d trap; e trap", "too many Traps"),
        ("a start; b exit", "no exit can be reached"),
        ("a start > b; b warren > c; c exit", "no exit can be reached"),
        ("a start > b; b exit blockade=a", "no exit can be reached"),
    ],
)
def test_a_faulty_map_is_refused(tmp_path, zones, cause):
    assert cause in refusal(lambda: Fight(tmp_path, zones))


FETCHING = hero(pet=pet("miss", skill("Fetch", traits="fetches")))


@pytest.mark.parametrize(
    ("zones", "objective", "more", "enough", "too_little"),
    [
        ("a start exit > b; b warren rune", "runes", {}, hero(pet=pet()), hero()),
        ("a start exit > b; b warren gems=1", "gems", {}, FETCHING, hero(pet=pet())),
        ("a start exit > b; b warren exploration", "explored", {}, None, FETCHING),
        ("a start exit; b rune", "runes", {}, None, FETCHING),
        ("a start exit; b", "enemies", {"enemies": [foe("b")]}, None, FETCHING),
        (LINE, "enemies", {"enemies": [foe("b", round=4)]}, None, FETCHING),
        (LINE, "leaders", {"enemies": [foe("b")]}, None, FETCHING),
        (LINE, "escorted", {}, None, FETCHING),
        ("a start exit > b; b warren > c; c", "enemies", {"enemies": [foe("c")]}, hero(pet=pet()), hero()),
        ("a start exit > b; b warren > c; c door=d; d rune", "runes", {}, None, FETCHING),
        ("a start exit blockade=b > b; b gems=1", "gems", {}, FETCHING, hero()),
        (
            "a start exit",
            "escorted",
            {"henchmen": [{"zone": "a", "health": 1, "results": "hit"}]},
            None,
            hero(),
        ),
        (
            "a start > b; b exit difficult",
            "escorted",
            {"henchmen": [{"zone": "a", "health": 1, "results": "move"}]},
            None,
            hero(),
        ),
    ],
)
def test_an_objective_that_cannot_be_reached_is_refused(tmp_path, zones, objective, more, enough, too_little):
    def build(party):
        return Fight(tmp_path, zones, party, objectives={objective: 1}, **more)

    assert f"objective {objective} = 1 cannot be reached" in refusal(lambda: build(too_little))
    assert enough is None or build(enough).result() is None


def test_an_enemy_with_a_heros_name_is_tuned_apart_from_it(tmp_path):
    (tmp_path / "enemies.toml").write_text('partial = true\n[[enemy]]\nname = "Shaman"\nhealth = 2')
    box = load(content=tmp_path).with_numbers({("Shaman", "health"): 9}).box
    assert (box.heroes.entries[-1].health, box.enemies.entries[-1].health) == (9, 2)
