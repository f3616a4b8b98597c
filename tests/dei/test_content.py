"""D.E.I.'s content files and settings: what is read, how it is labelled, and what is refused."""

import pickle
import shutil
import tomllib
import unicodedata
from pathlib import Path

import numpy as np
import pytest
import tomli_w

import wildlab
from dei_env.content.validate import FILES
from dei_env.settings import Settings
from dei_env.setup import load
from game_core.errors import InputError
from game_core.match import Match

V1 = Path(__file__).parents[1] / "fixtures" / "dei-v1"
MARKETS = (V1 / "markets.toml").read_text("utf-8")
ODD_NAMES = ["{item} {0}", "[bold]Owl[/bold]", "%s: 100%. Sure", "Орёл 🦅"]


def tables(name):
    """The entries of a sample file."""
    return tomllib.loads((V1 / f"{name}.toml").read_text("utf-8"))[FILES[f"{name}.toml"][0]]


def sample(file, /, **changes):
    return tables(file)[0] | changes


def many(file, number, /, **changes):
    return [sample(file, name=f"Entry {n}", **changes) for n in range(number)]


def write(folder, partial=True, **files):
    """Each file is given as its entries, its text or its bytes."""
    for name, content in files.items():
        if isinstance(content, list):
            content = tomli_w.dumps({"partial": partial, FILES[f"{name}.toml"][0]: content})
        (folder / f"{name}.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def problems(folder=None, **settings):
    with pytest.raises(InputError) as caught:
        load(content=folder, **settings)
    return caught.value.problems


def shipped(part):
    return [entry.model_dump(mode="json") for entry in getattr(load().box, part)]


def named(setup, source):
    return [item.name for item in setup.items if item.source == source]


def play(setup, seed=0):
    """A random game, checked now and then. Returns its narration and those positions' renderings."""
    match, random, views = Match(setup, seed), np.random.default_rng(seed), []
    low, high = setup.game.observation.bounds()
    while not match.state.finished:
        for _ in range(10):
            if not match.state.finished:
                match.step(int(random.choice(match.legal())))
        setup.check_state(match.state)
        seen = match.observe(0)
        assert ((low <= seen) & (seen <= high)).all()
        views.append(match.render())
    return "\n".join(map(setup.narrate, match.events)), "\n".join(views)


# The samples of format 1 are never edited. A new format adds its own.


def holds(read, written):
    if isinstance(written, dict):
        return all(holds(read[key], value) for key, value in written.items())
    if isinstance(written, list):
        return len(read) == len(written) and all(map(holds, read, written))
    return read == written


@pytest.mark.parametrize("name", [Path(name).stem for name in FILES if (V1 / name).exists()])
def test_a_version_1_file_opens_whole(name):
    entries = getattr(load(content=V1).box, name)
    assert holds([entry.model_dump() for entry in entries if entry.source == "user"], tables(name))


def test_version_1_settings_open_whole():
    written = tomllib.loads((V1 / "settings.toml").read_text("utf-8"))
    del written["format"]
    assert load(content=V1).settings.items() >= written.items()


@pytest.mark.parametrize("board", ["Two Quays", ""])
def test_the_version_1_files_can_be_played(board):
    story, _ = play(load(content=V1, map=board))
    assert "plays Lamplighters" in story and "draws Vespers 1" in story


FORMS = {
    "byte-order mark": MARKETS.encode("utf-8-sig"),
    "utf-16": MARKETS.encode("utf-16"),
    "windows": MARKETS.replace("\n", "\r\n").encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", MARKETS),
    "curly quotes": MARKETS.replace('"red"', "“red”"),
    "no-break spaces": MARKETS.replace(" ", "\xa0"),
    "letter case": MARKETS.replace("market =", "Market =").replace("red", "RED").replace("card", "Card"),
    "numbers as text": MARKETS.replace("= 2", '= "2"').replace("= 4", "= 4.0"),
    "punctuation": MARKETS.replace("kill, ", "kill;  ").replace('per outpost"', 'per outpost."'),
    "effects as a list": MARKETS.replace('"build, green collect"', '["build", "green collect"]'),
    "comments, no format": MARKETS.replace("format = 1", "# My cards"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_gives_the_clean_game(tmp_path, form):
    clean = load(content=write(tmp_path, markets=MARKETS))
    saved = load(content=write(tmp_path, markets=FORMS[form]))
    assert saved.content == clean.content
    assert (saved.digest, named(saved, "user")) == (clean.digest, ["Café Raid", "Odds and Ends"])


def test_an_export_reads_back_with_its_labels(tmp_path):
    wildlab.export("dei", tmp_path)
    again, setup = load(content=tmp_path), load()
    assert (again.digest, again.items, again.rules, again.notes) == (
        setup.digest,
        setup.items,
        setup.rules,
        [],
    )
    assert not named(setup, "user")
    assert {item.kind for item in setup.items if item.source == "published"} == {"weather"}


def test_an_export_of_partial_files_loses_nothing(tmp_path):
    setup = load(content=V1)
    wildlab.export(setup, tmp_path)
    again = load(content=tmp_path)
    assert (again.digest, again.items) == (setup.digest, setup.items)
    assert [part.entries for part in again.box] == [part.entries for part in setup.box]


@pytest.mark.parametrize("players", [[None, "fauns"], ["chrono", None, None], [None] * 4])
def test_the_settings_the_digest_and_an_export_are_of_the_game_as_seated(tmp_path, players):
    setup = load().seated(players)
    automas = [name for name in players if name]
    assert (setup.settings["seats"], setup.settings["automas"]) == (len(players), automas)
    wildlab.export(setup, tmp_path)
    again = load(content=tmp_path)
    assert again.settings == setup.settings
    assert again.digest == setup.digest != load().digest


def test_the_digest_ignores_a_setting_at_its_default_and_follows_any_other():
    assert load().digest == load(difficulty="normal", seats=2, factions="base").digest
    assert load().digest != load(difficulty="hard").digest


def test_a_partial_file_replaces_by_name_and_adds_the_rest(tmp_path):
    before = shipped("missions")
    own = [sample("missions", name=before[1]["name"].upper()), sample("missions")]
    missions = load(content=write(tmp_path, missions=own)).box.missions
    assert [m.name for m in missions] == [before[0]["name"], own[0]["name"]] + [
        mission["name"] for mission in (*before[2:], own[1])
    ]
    assert [m.name for m in missions if m.source == "user"] == [mission["name"] for mission in own]


def test_what_may_be_a_slip_is_noted(tmp_path):
    card = shipped("markets")[0]
    (note,) = load(content=write(tmp_path, markets=[card | {"name": card["name"] + "x"}])).notes
    assert f"is added, and does not replace '{card['name']}'" in note
    (note,) = load(content=write(tmp_path, partial=False, markets=tables("markets"))).notes
    assert "has 2 in place of" in note and "partial = true" in note
    write(tmp_path, markets=[sample("markets", name="Twin")], missions=[sample("missions", name="Twin")])
    assert "'Twin' is a Market card and a Mission" in load(content=tmp_path).notes[-1]


def test_a_file_cannot_claim_a_source(tmp_path):
    card = shipped("markets")[0]
    retyped = card | {"source": "Published", "effects": card["effects"].upper() + "."}
    setup = load(content=write(tmp_path, markets=[retyped, sample("markets", source="published")]))
    assert card["name"] in named(setup, "stand-in") and named(setup, "user") == ["Café Raid"]


def test_shipped_cards_stay_stand_ins_in_a_changed_faction_or_deck(tmp_path):
    faction, deck = shipped("factions")[0], shipped("automas")[0]
    faction["cards"][0]["effects"] = "gain 29 supplies"
    deck["cards"][0] = ", ".join(["collect energy"] * 8)
    write(tmp_path, factions=[faction], automas=[deck])
    setup = load(content=tmp_path, automas=deck["automa"], difficulty=deck["difficulty"])
    assert [item.name for item in setup.items if item.source == "user" and item.kind != "faction"] == [
        f"{faction['name']}: {faction['cards'][0]['name']}",
        f"{deck['name']} 1",
    ]


def test_only_a_ruling_that_is_moved_becomes_the_users():
    rules = load(tie_is_enough=True, one_buy_a_phase=True, modules="weather").rules
    (moved,) = [rule for rule in rules if rule.source == "user"]
    assert moved.kind == "ruling" and "tie_is_enough=true" in moved.text


def test_tuned_and_blanked_entries_are_the_users_and_can_be_exported(tmp_path):
    card, mission = shipped("markets")[0]["name"], shipped("missions")[0]["name"]
    setup = load().with_numbers({(card, "supplies"): 30}).blank(mission)
    wildlab.export(setup, tmp_path)
    assert named(load(content=tmp_path), "user") == [card, mission]
    assert load(content=tmp_path).digest == pickle.loads(pickle.dumps(setup)).digest != load().digest


def quays(*regions, **changes):
    return [sample("maps", regions=[*sample("maps")["regions"], *regions], **changes)]


def card(effects="move", **changes):
    return [sample("markets", effects=effects, **changes)]


def faction(*abilities, **changes):
    cards = [{"name": "Plod", "effects": "move", "copies": 6}]
    return [sample("factions", abilities=list(abilities), cards=cards) | changes]


ISLE = {"name": "Isle", "district": "Sea"}
FAULTS = [
    ("maps", quays(ISLE), "map 'Two Quays': Region 'Isle' is unreachable from 'Slipway'"),
    ("maps", quays(ISLE | {"roof": True, "adjacent": "Silo"}), "Region 'Isle' is unreachable"),
    ("maps", quays(ISLE | {"adjacent": ["Slipway", "Sillo"]}), "nowhere: unknown Region 'Sillo'. Did you"),
    ("maps", quays(ISLE | {"adjacent": ["Slipway", "Isle"]}), "'Isle' cannot be adjacent to itself"),
    ("maps", quays(ISLE | {"energy": 21}), "regions 'Isle', energy: it should be less than or equal to 20"),
    ("maps", quays(ISLE | {"name": "silo", "adjacent": "Slipway"}, elevators=[], bridges=[]), "there twice"),
    ("maps", quays(elevators=[["Slipway", "Moon"]]), "elevators: a link to nowhere"),
    ("maps", quays(elevators=[["Fish Hall", "Silo"]]), "are not a Ground Region and a Roof adjacent"),
    ("maps", quays(elevators=[["Silo"]]), "elevators number 1: there are too few. It needs 2"),
    ("maps", quays(bridges=[["Slipway", "Silo"]]), "are not two Roofs"),
    ("maps", quays(*[ISLE] * 61), "regions: there are too many. The limit is 64"),
    ("tiles", [sample("tiles", seats=4)], "with 4 seats: 17 tiles have seats = 4 or less"),
    ("tiles", [sample("tiles", roofs=[{"faces": "up"}])], "roofs number 1, faces: it should be 'north'"),
    ("markets", card("colect"), "card 'Café Raid', effects: unknown effect 'colect'. Did you mean 'collect'"),
    ("markets", card("move, " * 9), "there are 9 effects, and the limit is 8"),
    ("markets", card("gain 31 supplies"), "the amount '31' must be a whole number from 1 to 30"),
    ("markets", card("gain 1 supply per moon"), "unknown thing to count 'moon'"),
    ("markets", card("collect here"), "'here' is no Region"),
    ("markets", card("activate Dodo"), "unknown Drone 'dodo'"),
    ("markets", card("airlift"), "an airlift starts from one Region"),
    ("markets", card(3), "effects: it should be text in quotes (found '3')"),
    ("markets", card(market="black"), "there are no black Outposts"),
    ("markets", card(copies=48), "too many red cards"),
    ("markets", card(supplies=True), "supplies must be a number, not true"),
    ("markets", card(suplies=1), "unknown key 'suplies'. Did you mean 'supplies'?"),
    ("markets", card(name="x" * 61), "name: it is too long. The limit is 60 characters"),
    ("markets", card(name="\x1b[2J"), "card '\\x1b[2J', name: it contains a control character"),
    ("markets", card() * 2, "card 'Café Raid': the name is there twice"),
    ("markets", many("markets", 257), "there are 257 entries, and a file holds 256"),
    ("markets", MARKETS + "partial = true", "card 'Odds and Ends': partial belongs at the top"),
    ("markets", MARKETS.replace("[[card]]", "[[cards]]"), "Each entry starts with a line [[card]]"),
    ("markets", MARKETS.replace('"red"', "red"), "not valid TOML"),
    ("markets", MARKETS.replace("format = 1", "format = 2"), "format '2' is not known"),
    ("markets", "card = [3]", "card number 1: it should be a table"),
    ("markets", "\n", "the file is empty"),
    ("drones", many("drones", 8), "too many Drones"),
    ("drones", [sample("drones", effects="activate any")], "a Drone cannot activate a Drone"),
    ("drones", [sample("drones", name="Any")], "no card could activate it"),
    ("factions", faction("leader strenght +1"), "abilities: unknown lasting ability 'leader strenght'"),
    ("factions", faction("after move collect"), "needs a colon"),
    ("factions", faction("on reveal: move"), "'on reveal' would never fire"),
    ("factions", faction("end of round on roof: move"), "happens in no Region"),
    ("factions", faction(*["after rival build: move"] * 2), "only one ability may be 'after rival build'"),
    ("factions", faction(*["leader climbs"] * 4), "abilities: there are too many. The limit is 3"),
    ("factions", faction(cards=[]), "faction 'Lamplighters': too few cards"),
    ("factions", faction(name="Random"), "could not be chosen"),
    ("factions", [faction(name=f"Band {n}")[0] for n in range(12)], "too many factions"),
    ("advantages", many("advantages", 48, colour="red"), "too many Advantages"),
    ("missions", many("missions", 32), "too many Missions"),
    (
        "missions",
        [{"name": "Bare", "counts": "outpost", "late": 1}],
        "mission 'Bare', supplies: it is missing",
    ),
    ("missions", (V1 / "missions.toml").read_text("utf-8").replace("partial", "#"), "put partial = true"),
    ("automas", [sample("automas", cards=["buy need"])], "deck 'Thicket', card number 1: unknown order"),
    ("automas", [sample("automas", scrappers=14)], "too many Scrappers at the start: there are 16"),
    (
        "automas",
        [sample("automas")],
        "another deck is also hard fauns. To replace it, use its name, 'Fauns, hard'",
    ),
    ("automas", [sample("automas", cards=["move red"] * 49)], "cards: there are too many. The limit is 48"),
]


@pytest.mark.parametrize(("name", "content", "expected"), FAULTS, ids=[fault[2][:40] for fault in FAULTS])
def test_a_fault_is_given_with_its_file_entry_and_cause(tmp_path, name, content, expected):
    found = problems(write(tmp_path, **{name: content}))
    assert all(problem.startswith(str(tmp_path / f"{name}.toml")) for problem in found)
    assert expected in "\n".join(found)


def test_all_faults_come_at_once(tmp_path):
    cards = card("hop, skip") + card(name="Dear", energy=99) + card(name="Odd", cost=1, worth=2)
    write(tmp_path, markets=cards, maps=quays(ISLE), missions="[[", settings="seats = 9")
    found = problems(tmp_path, modules="fog")
    words = ["'hop'", "'skip'", "'99'", "'cost'", "'worth'", "'Isle'", "TOML", "seats cannot", "'fog'"]
    assert [sum(word in problem for problem in found) for word in words] == [1] * len(found)


def test_an_entry_that_cannot_be_read_causes_no_further_faults(tmp_path):
    missions = [*many("missions", 7), sample("missions", late=-1)]
    write(tmp_path, partial=False, missions=missions, drones=[{"name": "Magpie"}])
    first, second = problems(tmp_path)
    assert "drone 'Magpie', effects: it is missing" in first and "mission 'Head Count', late" in second


def test_a_map_full_of_bad_links_gives_only_the_first(tmp_path):
    lost = [ISLE | {"name": f"Isle {n}", "adjacent": [f"Reef {k}" for k in range(64)]} for n in range(60)]
    assert sum("nowhere" in problem for problem in problems(write(tmp_path, maps=quays(*lost)))) == 20


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"deck": "deck.csv"}, "D.E.I. has no deck"),
        ({"modules": "wether"}, "Did you mean 'weather'?"),
        ({"modules": "none,weather"}, "'none' cannot be combined"),
        ({"modules": True}, "it should be a list"),
        ({"difficulty": "absurd"}, "'brutal' or 'nightmare'"),
        ({"difficulty": "brutal"}, "there is no brutal deck for chrono"),
        ({"difficulty": "easy"}, "automas.toml: there is no easy deck for chrono"),
        ({"automas": "fauns,fauns"}, "one set of pieces"),
        ({"factions": "Lamplihgters"}, "Did you mean 'Lamplighters'?"),
        ({"factions": "Lamplighters,lamplighters"}, "two players cannot both be Lamplighters"),
        ({"factions": "Lamplighters,random,random"}, "3 were given, and the limit is 2"),
        ({"map": "Two Keys"}, "Did you mean 'Two Quays'?"),
        ({"seats": 5}, "less than or equal to 4"),
        ({"later_scrappers": "3,3"}, "it takes 3 numbers"),
        ({"later_scrappers": "3,3,16"}, "less than or equal to 15"),
    ],
)
def test_a_bad_setting(settings, expected):
    (problem,) = problems(V1, **settings)
    assert expected in problem


def test_an_exported_settings_file_names_every_setting_and_sets_none():
    text = load().files()["settings.toml"]
    assert [name for name in Settings.model_fields if f"\n# {name} = " not in text] == []


@pytest.mark.parametrize(("name", "typed"), [("Café № 5 🦅", "café № 5 🦅"), ("Pier 9", "PIER  9")])
def test_a_faction_and_a_map_are_chosen_by_name_and_exported_so(tmp_path, name, typed):
    write(tmp_path, factions=faction(name=name), maps=quays(name=name))
    setup = load(content=tmp_path, factions=[typed], map=typed)
    wildlab.export(setup, tmp_path / "out")
    for settings in (setup.settings, load(content=tmp_path / "out").settings):
        assert (settings["factions"], settings["map"]) == ([name], name)


def test_a_drone_may_have_a_name_that_is_also_a_word_of_the_phrases(tmp_path):
    write(tmp_path, drones=[sample("drones", name="Boost")], markets=card("activate Boost"))
    assert named(load(content=tmp_path), "user") == ["Café Raid", "Boost"]


def test_names_are_shown_as_typed(tmp_path):
    shutil.copytree(V1, tmp_path, dirs_exist_ok=True)
    cards = [{"name": name, "effects": "move, enlist", "copies": 2} for name in ODD_NAMES]
    shore = ISLE | {"name": "{to} {here}", "adjacent": "Slipway", "refuge": True}
    write(tmp_path, factions=faction(name="{seat}", cards=cards), maps=quays(shore))
    story, views = play(load(content=tmp_path, factions="{seat}"))
    assert "{to} {here}" in views
    for name in ODD_NAMES:
        assert f"has {{seat}}: {name}." in story and f" {name}: move, enlist\n" in views


def largest(folder):
    """Every limit at once, with a program for each card and ability."""
    busy = "move, collect, build, kill, buy, activate any, gain 30 technology, gain 30 supplies per resource"
    abilities = [f"after {action}: {busy}" for action in ("build", "rival build", "buy")]
    starters = [{"name": f"Card {n}", "effects": busy} for n in range(12)]
    full = {"technology": 20, "energy": 20, "outposts": ["red", "blue", "green"]}
    full |= {"refuge": True, "drone": True, "altar": True}
    regions = [
        {"name": f"R{n}", "district": f"D{n}", "roof": n % 2 == 0, "adjacent": ["R63"] * (n < 63)} | full
        for n in range(64)
    ]
    markets, colours = ["red"] * 48 + ["blue"] * 48 + ["green"] * 16, ["red", "blue", "green"] * 16
    tokens = [abilities, ["pad size +30"] * 3, ["leader strength +30"] * 3, ["drone range +30"] * 3] * 12
    return write(
        folder,
        partial=False,
        maps=[
            {"name": "Sprawl", "regions": regions, "elevators": [["R63", "R62"]], "bridges": [["R0", "R62"]]}
        ],
        drones=many("drones", 8, effects="airlift here, kill each here, gain 30 candy boosts"),
        factions=many("factions", 12, abilities=abilities, cards=starters),
        markets=[
            card(busy, name=f"Ware {n}", market=market, supplies=30)[0] for n, market in enumerate(markets)
        ],
        advantages=[
            {"name": f"Token {n}", "colour": colour, "abilities": powers}
            for n, (colour, powers) in enumerate(zip(colours, tokens, strict=True))
        ],
        missions=many("missions", 32, counts="outpost", every=1, supplies=30),
        automas=[deck | {"cards": ["move red, " * 8] * 48} for deck in tables("automas")],
    )


@pytest.mark.parametrize("automas", ["", "fauns,chrono"])
def test_the_largest_content_fits_and_can_be_played(tmp_path, automas):
    setup = load(content=largest(tmp_path), map="Sprawl", seats=4, automas=automas, difficulty="hard")
    assert sum(item.kind in ("faction card", "Market card") for item in setup.items) == 256
    story, views = play(setup)
    assert "R63" in story and "Won by seat" in views


def test_one_card_more_than_the_largest_is_refused(tmp_path):
    with (largest(tmp_path) / "markets.toml").open("a", encoding="utf-8") as file:
        file.write('\n[[card]]\nname = "Straw"\nmarket = "black"\neffects = ""\n')
    assert problems(tmp_path)[0].endswith("with the factions': there are 257, and the limit is 256")


def test_the_smallest_content_can_be_played(tmp_path):
    regions = [ISLE | {"refuge": True, "drone": True}, ISLE | {"name": "Rock", "adjacent": "Isle"}]
    write(
        tmp_path,
        partial=False,
        maps=[{"name": "Speck", "regions": regions}],
        factions=faction(),
        markets=[],
        automas=[deck | {"cards": [""]} for deck in tables("automas")],
    )
    _, views = play(load(content=tmp_path, map="Speck", automas="fauns,chrono", seats=3, difficulty="hard"))
    assert "Won by seat" in views
