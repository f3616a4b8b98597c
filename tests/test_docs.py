"""The manual: examples run and print what it shows, links lead somewhere, and its tables match the code."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from docs.generate import regenerated

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
REFERENCE, NEW_GAME = ROOT / "docs" / "reference", ROOT / "docs" / "adding-a-game.md"
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^```python\n(.*?)^```$(?:\n\n```text\n(.*?)^```$)?", re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def examples(page):
    """Each Python block, padded so that a traceback gives its line in the page."""
    text = page.read_text("utf-8")
    return ["\n" * text.count("\n", 0, block.start(1)) + block[1] for block in EXAMPLE.finditer(text)]


def check_outputs(page, printed):
    """A block of text right after an example is what that prints."""
    text, outputs = page.read_text("utf-8"), iter(printed)

    def with_output(block):
        output = "".join(line.rstrip() + "\n" for line in next(outputs).splitlines())
        return block[0] if block[2] is None else f"```python\n{block[1]}```\n\n```text\n{output}```"

    if os.environ.get("WILDLAB_REWRITE_TRANSCRIPTS"):
        page.write_text(EXAMPLE.sub(with_output, text), "utf-8")
    else:
        assert text == EXAMPLE.sub(with_output, text)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def table(page, first_column):
    """The rows of the table with this first heading, as lists of cells."""
    lines = prose(page).split(f"\n| {first_column} |")[1].split("\n\n")[0].splitlines()
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines[2:]]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page) and page != NEW_GAME], ids=name_of)
def test_a_pages_examples_run_in_order_with_no_masked_action(page, tmp_path, monkeypatch, recwarn, capsys):
    monkeypatch.chdir(tmp_path)
    names, printed = {"__name__": "__main__"}, []
    for example in examples(page):
        exec(compile(example, str(page), "exec"), names)
        printed.append(capsys.readouterr().out)
    assert not [warning for warning in recwarn if "masked action" in str(warning.message)]
    check_outputs(page, printed)


def test_the_tutorials_game_conforms_and_is_found_by_its_entry_point(tmp_path):
    """In a process of its own, since this one may know the example under the same name."""
    *module, trial = examples(NEW_GAME)
    (tmp_path / "goofspiel.py").write_text("\n".join(module))
    project = next(block[2] for block in FENCED.finditer(NEW_GAME.read_text("utf-8")) if block[1] == "toml")
    (installed := tmp_path / "goofspiel-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: goofspiel\nVersion: 1\n")
    entry = tomllib.loads(project)["project"]["entry-points"]["wildlab.games"]["goofspiel"]
    (installed / "entry_points.txt").write_text(f"[wildlab.games]\ngoofspiel = {entry}\n")

    def run(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, text=True)

    printed = run("-m", "wildlab", "simulate", "goofspiel", "--cards", "2", "--games", "100", "--json")
    assert {row["points"] for row in json.loads(printed)["scores"]} <= {0, 1, 2}  # Nobody can win both.
    check_outputs(NEW_GAME, [""] * len(module) + [run("-c", trial)])


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_relative_links_lead_to_files_and_headings(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "<!-- generated" in page.read_text("utf-8")], ids=name_of
)
def test_the_generated_parts_are_up_to_date(page):
    assert page.read_text("utf-8") == regenerated(page.read_text("utf-8")), "run python docs/generate.py"


def test_the_pages_that_the_code_cites_exist():
    sources = [path for folder in ROOT.glob("[a-z]*/__init__.py") for path in folder.parent.rglob("*.py")]
    cited = {page for path in sources for page in re.findall(r"docs/[\w/-]+\.md", path.read_text("utf-8"))}
    assert len(cited) > 10 and not [page for page in cited if not (ROOT / page).exists()]


def test_the_architecture_page_has_every_package_and_no_other():
    rows = table(ROOT / "docs" / "architecture.md", "Folder")
    listed = {name.strip(" `") for row in rows for name in row[0].split(",")}
    patterns = "[a-z]*/__init__.py", "game_core/*/__init__.py", "wildlab/*/__init__.py"
    packages = {name_of(path.parent) for pattern in patterns for path in ROOT.glob(pattern)}
    assert listed == packages | {"docs", "notebooks"}


def test_the_page_of_v1_has_the_codes_of_its_effects():
    from biowild_env.content.describe import EffectRow, Quantity
    from biowild_env.vocabulary import Moment, Verb

    fields = dict(table(REFERENCE / "biowild-v1.md", "Field"))
    assert tuple(fields) == EffectRow._fields
    shown = [verb for verb in Verb if verb not in (Verb.JUMP, Verb.OFFER, Verb.SPEND)]
    for codes, first, text in [
        (shown, 1, fields["verb"]),
        (Moment, 1, fields["moment"]),
        (Quantity, 0, prose(REFERENCE / "biowild-v1.md")),
    ]:
        assert ", ".join(f"{first + code} {code.name.lower().replace('_', ' ')}" for code in codes) in text
