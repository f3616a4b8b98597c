"""The README and the docs: examples run, links lead somewhere, and reference tables match the code."""

import json
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest

from game_core import load_game
from wildlab.agents.training.config import PPOConfig

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEW_GAME = ROOT / "docs" / "adding-a-game.md"
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def examples(page):
    """Each Python block, padded so that a traceback gives its line in the page."""
    text = page.read_text("utf-8")
    blocks = [block for block in FENCED.finditer(text) if block[1] == "python"]
    return ["\n" * text.count("\n", 0, block.start(2)) + block[2] for block in blocks]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def table(name, first_column):
    """The rows of the table with this first heading, as lists of cells."""
    lines = prose(ROOT / "docs" / name).split(f"\n| {first_column} |")[1].split("\n\n")[0].splitlines()
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines[2:]]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page) and page != NEW_GAME], ids=lambda page: page.name
)
def test_a_pages_examples_run_in_order_with_no_masked_action(page, tmp_path, monkeypatch, recwarn):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for example in examples(page):
        exec(compile(example, str(page), "exec"), names)
    assert not [warning for warning in recwarn if "masked action" in str(warning.message)]


def test_the_docs_new_game_conforms_is_searched_and_is_found_by_its_entry_point(run_cli, monkeypatch):
    *module, trial = examples(NEW_GAME)
    Path("brink.py").write_text("\n".join(module))
    project = next(block[2] for block in FENCED.finditer(NEW_GAME.read_text("utf-8")) if block[1] == "toml")
    (installed := Path("brink-1.dist-info")).mkdir()
    (installed / "METADATA").write_text("Name: brink\nVersion: 1\n")
    entry = tomllib.loads(project)["project"]["entry-points"]["wildlab.games"]["brink"]
    (installed / "entry_points.txt").write_text(f"[wildlab.games]\nbrink = {entry}\n")
    monkeypatch.syspath_prepend(Path.cwd())

    printed = run_cli("simulate", "brink", "--limit", 1, "--games", 100, "--json").out
    assert [player["mean_points"] for player in json.loads(printed)["players"]] == [
        0,
        0,
    ]  # Nobody dares roll.
    exec(compile(trial, str(NEW_GAME), "exec"), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_lead_to_files_and_headings(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


def test_the_table_of_biowilds_rulings_has_their_names_and_sources():
    rulings = [[r.name, r.source] for r in load_game("biowild").setup().rules if r.kind == "ruling"]
    assert [row[:2] for row in table("biowild.md", "Ruling")] == rulings


@pytest.mark.parametrize(
    ("game", "page"),
    [
        ("biowild", "environments.md"),
        ("dei", "dei-environment.md"),
        ("fateforge", "fateforge-environment.md"),
    ],
)
def test_the_table_of_an_observation_has_its_blocks_offsets_and_shapes(game, page):
    observation = load_game(game).observation
    blocks = observation.blocks(np.arange(observation.size()))
    expected = [[name, f"{b.min():.0f}", " × ".join(map(str, b.shape))] for name, b in blocks.items()]
    assert [row[:3] for row in table(page, "Block | Offset")] == expected


def test_the_page_of_v1_has_its_blocks_and_the_codes_of_its_effects():
    from biowild_env.content.describe import EffectRow, Quantity
    from biowild_env.vocabulary import Moment, Verb

    observation = load_game("biowild").layout("v1").observation
    blocks = observation.blocks(np.arange(observation.size()))
    expected = [[name, f"{b.min():.0f}", " × ".join(map(str, b.shape))] for name, b in blocks.items()]
    assert [row[:3] for row in table("v1.md", "Block | Offset")] == expected
    fields = dict(table("v1.md", "Field"))
    assert tuple(fields) == EffectRow._fields
    shown = [verb for verb in Verb if verb not in (Verb.JUMP, Verb.OFFER, Verb.SPEND)]
    for codes, first, text in [
        (shown, 1, fields["verb"]),
        (Moment, 1, fields["moment"]),
        (Quantity, 0, prose(ROOT / "docs" / "v1.md")),
    ]:
        assert ", ".join(f"{first + code} {code.name.lower().replace('_', ' ')}" for code in codes) in text


@pytest.mark.parametrize("game", ["dei", "fateforge"])
def test_the_table_of_settings_names_them_all(game):
    assert [row[0] for row in table(f"{game}.md", "Setting")] == list(load_game(game).settings.model_fields)


def test_the_table_of_ppos_settings_has_their_defaults():
    defaults = [[name, str(value)] for name, value in PPOConfig()]
    assert [row[:2] for row in table("training.md", "Name")] == defaults
