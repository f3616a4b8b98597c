"""The workbench's steps as plain methods."""

import json
import shutil
import sys
import threading
from pathlib import Path

import pytest

import wildlab
from tests.designing import sheets
from wildlab import InputError, Workbench

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheets.book().save("cards.xlsx")
    benches = []

    def open_one(deck="cards.xlsx", make=Workbench, **options):
        benches.append(make(deck, **{"agents": "heuristic", "games": 400} | options))
        return benches[-1]

    yield open_one
    for bench in benches:
        bench.close()


def names(bench):
    return [face.name for face in bench.faces]


def test_the_final_figures_are_those_of_compare(opened):
    bench = opened(seed=5)
    bench.edit("mud ox", attack_a=9, Defense_a=1)
    theirs = wildlab.compare(bench.original, bench.setup, agents="heuristic", games=400, seed=5).items
    assert bench.wait().items.equals(theirs) and bench.figures.edited == {"Mud Ox"}


def test_figures_go_from_stale_through_rough_to_final_and_ignore_the_edits_between(opened):
    bench, seen = opened(agents="expert:0.01", games=24_000), []
    bench.wait()
    bench.listeners.append(lambda: seen.append(bench.figures.status))
    bench.edit("Pike", attack_a=9)
    final = bench.wait()
    stages = list(dict.fromkeys(status.partition(":")[0] for status in seen))
    assert stages == ["Stale", "Rough", "Sharpening", "Final"] and any(
        "not yet practised" in status for status in seen
    )
    other = opened(agents="expert:0.01", games=24_000, threads=1)
    for attack in (1, 2, 9):
        other.edit("Pike", attack_a=attack)
    assert other.wait().items.equals(final.items)
    adapted = wildlab.simulate(bench.setup, agents="expert:0.01", games=24_000).items
    assert final.items["after"].tolist() == pytest.approx(adapted["win_rate"].tolist())


def test_beginners_give_the_first_figures_while_the_expert_learns(opened, monkeypatch):
    allowed, learnt = threading.Event(), wildlab.Expert.learnt
    monkeypatch.setattr(wildlab.Expert, "learnt", lambda *given: allowed.wait() and learnt(*given))
    bench = opened(agents="expert:0.01")
    try:
        assert bench.wait("rough").status.startswith("Rough") and "beginners" in bench.figures.status
    finally:
        allowed.set()
    assert "the expert" in bench.wait().players and "beginners" not in bench.figures.status


def test_an_edit_cancels_the_work_in_hand(opened):
    bench, answers = opened(games=10**9), []
    bench.explain_later("Pike", answers.append)
    bench.edit("Pike", attack_a=1)
    bench.close()  # It would take hours if the billion games went on.
    assert not answers


def test_a_fault_in_the_background_is_told(opened):
    def broken(turn):
        raise ZeroDivisionError("my agent's fault")

    bench = opened(agents=["random", type("Mine", (), {"act": staticmethod(broken)})()])
    with pytest.raises(Exception, match="my agent's fault"):
        bench.wait()
    assert "my agent's fault" in bench.problem


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"ability_a": "Dance a jig."}, "Pike, column ability_a: in 'Dance a jig.'"),
        ({"attack_a": 100}, "from 0 to 99"),
        ({"attack_a": 2.5}, "not a plain whole number"),
        ({"name": "mud ox"}, "is the name of another card"),
        ({"name": ""}, "the name is missing"),
        ({"domain": "Fire"}, "unknown Domain"),
        ({"copies": 0}, "leaves no card"),
        ({"copies": 60}, "a pool holds 60"),
        ({"atack_a": 1}, "Did you mean 'attack_a'"),
    ],
)
def test_a_bad_edit_changes_nothing(opened, columns, cause):
    bench = opened()
    with pytest.raises(InputError, match=cause):
        bench.edit("Pike", **columns)
    assert bench.setup.digest == bench.original.digest and not bench.can_undo


def test_a_cut_waits_for_a_deck_that_can_be_played_and_all_can_be_undone(opened):
    bench = opened()
    bench.wait()
    bench.cut("Kelp Heron")
    assert "5 cards, which two players cannot share" in bench.problem and bench.figures.stale
    with pytest.raises(InputError, match="cannot share"):
        bench.wait()
    assert bench.copy("Pike", attack_a=1) == "Pike 2" and not bench.problem
    assert bench.wait().items["name"][0] == "Pike 2" and "Pike 2 (new)" in repr(bench)
    assert "Cut: Kelp Heron" in repr(bench)
    assert [bench.add(), bench.add()] == ["New card", "New card 2"]
    for _ in range(4):
        bench.undo()
    assert bench.setup.digest == bench.original.digest and (bench.wait().items["change"] == 0).all()
    bench.redo()
    assert "Kelp Heron" not in names(bench)
    bench.edit("Pike", speed_a=1)
    with pytest.raises(InputError, match="nothing to redo"):
        bench.redo()


def test_a_card_is_followed_by_its_row_and_not_by_its_name_or_place(opened):
    bench = opened()
    bench.edit("Mud Ox", name="Bog Ox")
    bench.cut("Sand Viper")
    bench.cut("Pike")
    bench.add("Newt"), bench.add("Toad")
    items, first = bench.wait().items.set_index("name"), bench.compare("original", "original").items
    assert items["before"].isna().tolist() == [True, True, False, False, False, False]
    assert items.loc["Bog Ox", "before"] == first.set_index("name").loc["Mud Ox", "after"]


def test_versions_outlast_the_workbench_and_a_change_to_the_sheet(opened):
    bench = opened()
    bench.edit("Pike", name="Perch", ability_a="Heal two when this hits.")
    bench.keep("../<b>one</b>")
    kept = bench.setup.deck
    bench.edit("Mud Ox", attack_a=20)
    bench.keep("Ox")
    with pytest.raises(InputError, match="already a version"):
        bench.keep("../<B>one</b>")
    with pytest.raises(InputError, match="needs a name"):
        bench.keep("Original")
    book = sheets.book()
    book.active["E4"] = 1
    book.save("cards.xlsx")
    Path("cards.xlsx.versions/broken.json").write_text("{")

    again = opened()
    assert again.versions == ["../<b>one</b>", "Ox"] and "broken.json" in again.notes[-1]
    assert again.version("../<b>one</b>").deck == kept
    rates = again.compare("../<b>one</b>", "ox")
    assert rates.edited == {"Mud Ox"} and rates.items.set_index("name").loc["Mud Ox", "change_low"] > 0
    again.restore("Ox")
    changes = sheets.changed_cells("cards.xlsx", again.save())
    assert changes == {"E4": 6, "E8": 20, "B9": "Perch", "H9": "Heal two when this hits."}


def test_a_version_in_format_1_opens_and_a_later_format_is_left_alone(opened):
    Path("kept").mkdir()
    shutil.copy(FIXTURES / "version-v1.json", "kept")
    later = json.loads((FIXTURES / "version-v1.json").read_text("utf-8")) | {"format": 2, "name": "later"}
    Path("kept/later.json").write_text(json.dumps(later))
    bench = opened(folder="kept")
    assert bench.versions == ["with a calf"] and "format '2' is not known" in bench.notes[-1]
    bench.restore("with a calf")
    assert names(bench)[-2:] == ["Mud Ox", "Mud Calf"] and bench.faces[0].sides[0].stats["Attack"] == 5
    assert sheets.cells(bench.save())["Cards", "C10"] == "Rare"


def test_a_remedy_is_applied_only_to_the_card_that_it_was_found_for(opened):
    bench = opened(games=3000)
    page = bench.explain("Mud Ox")
    bench.apply(page, 2)
    assert bench.setup.digest == page.remedied(2).digest != bench.original.digest
    with pytest.raises(InputError, match="edited since"):
        bench.apply(page)


@pytest.mark.parametrize(
    "deck", [None, "four", "biowild", wildlab.load_game("biowild").setup(deck="six").cards()]
)
def test_a_deck_without_a_file_is_saved_as_csv(opened, deck):
    bench = opened(deck)
    bench.edit("Dusk Owl", speed_a=9)
    assert bench.save().path == Path("deck-edited.csv")
    assert wildlab.load_game("biowild").setup(deck="deck-edited.csv").digest == bench.setup.digest


def test_without_ipywidgets_the_error_has_the_command(opened, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    with pytest.raises(InputError, match=r'pip install .*"\.\[notebook\]"'):
        opened(make=wildlab.workbench)
    assert "Final" in opened().wait()._repr_html_()


def test_the_widgets_follow_the_methods_and_show_a_fault(opened):
    bench = opened(make=wildlab.workbench)
    view = bench.view
    bench.edit("Sand Viper", attack_a=2)
    assert view.form.inputs["attack_a"].value == 2 and not view.buttons["Undo"].disabled
    view.form.inputs["speed_a"].value = 4.5
    assert view.form.inputs["speed_a"].layout.border and bench.faces[0].sides[0].stats["Speed"] == 7
    for label in ("Copy card", "Add card", "Cut card"):
        view.buttons[label].click()
    assert view.form.picker.label == "Sand Viper 2" and "cannot share" in view.activity.value
    assert view.form.inputs["speed_a"].value == 7 and not view.form.inputs["speed_a"].layout.border
    view.file.value = "cards.xlsx"
    view.buttons["Save sheet"].click()
    assert "never overwritten" in view.message.value
