"""A designer's own headings are read, and a column of abilities or quantities is never dropped."""

import io

import pandas as pd
import pytest

from biowild_env.content import deck as deck_module
from biowild_env.setup import load
from tests.biowild.content.decks import as_csv, clean_deck, edited, read, refusal, sample_rows

HEADER, *CARDS = ROWS = sample_rows()
PLAIN = [row[:5] + row[6:9] for row in ROWS]


def headed(form, words=("Attack", "Defence", "Speed", "Ability"), marks="AB"):
    return [["Name", "Domain", *(form.format(word, mark) for mark in marks for word in words)], *CARDS]


def with_column(heading, cells, rows=ROWS):
    """The cells repeat down the column."""
    return [[*rows[0], heading], *([*row, cells[n % len(cells)]] for n, row in enumerate(rows[1:]))]


@pytest.mark.parametrize(
    "form",
    ["{0} {1}", "{1} {0}", "{0}{1}", "{0} ({1})", "Stance {1} {0}", "{0} - side {1}", "<b>{1}.{0}</b>"],
)
@pytest.mark.parametrize("marks", ["AB", "12", ("I", "II"), ("front", "back"), ("top", "bottom")])
def test_a_stance_may_be_marked_in_any_usual_way(tmp_path, form, marks):
    assert read(tmp_path, headed(form, ("ATK", "Defense", "spd", "Effect"), marks)) == (clean_deck(), [])


@pytest.mark.parametrize("word", ["Text", "Rules text", "Power", "Skill", "Special ability", "Card text"])
def test_abilities_go_by_many_headings(tmp_path, word):
    assert read(tmp_path, headed("{} {}", ("Attack", "Def", "Speed", word))) == (clean_deck(), [])


def test_stance_b_may_come_first(tmp_path):
    deck, _ = read(tmp_path, headed("{1} {0}", marks="BA"))
    assert [card.stances[::-1] for card in deck] == [card.stances for card in clean_deck()]


BARE = ["Attack", "Defence", "Speed", "Effect"]


@pytest.mark.parametrize(("marks", "step"), [("AB", 1), ("BA", -1)])
def test_the_stances_may_stand_above_the_headings(tmp_path, marks, step):
    above = ["Name", "Domain", *(cell for mark in marks for cell in (f"Stance {mark}", "", "", ""))]
    deck, notes = read(tmp_path, [above, ["", "", *BARE, *BARE], *CARDS])
    assert ([card.stances[::step] for card in deck], notes) == ([c.stances for c in clean_deck()], [])


def test_the_stats_may_stand_above_the_stances(tmp_path):
    above = ["", "", *(cell for word in BARE for cell in (word, ""))]
    cards = [[row[n] for n in (0, 1, 2, 6, 3, 7, 4, 8, 5, 9)] for row in CARDS]
    assert read(tmp_path, [above, ["Card", "Element", *"AB" * 4], *cards]) == (clean_deck(), [])


@pytest.mark.parametrize(
    ("rows", "guess"),
    [
        (headed("{}"), "column 7 ('Attack') as attack_b"),
        (headed("{1} {0}", marks=("", "Alt")), "column 7 ('Alt Attack') as attack_b"),
        (edited((1, "domain", "Card type")), "column 2 ('Card type') as domain"),
        (headed("{}{}", marks=("", " 2")), "column 3 ('Attack') as attack_a"),
        (headed("{} {}", ("Power", "Defence", "Speed", "Text")), "column 3 ('Power A') as attack_a"),
        (edited((1, "ability_a", "Rules text 1"), (1, "ability_b", "Rules text 2")), "2') as ability_b"),
    ],
)
def test_a_guess_is_noted(tmp_path, rows, guess):
    deck, (note,) = read(tmp_path, rows)
    assert deck == clean_deck() and guess in note


def test_the_headings_that_pandas_gives_to_repeated_ones_keep_their_order():
    frame = pd.read_csv(io.StringIO(as_csv(headed("{}"))))
    assert "Attack.1" in frame and load(deck=frame).deck == clean_deck()


def test_a_columns_own_name_outranks_another_heading(tmp_path):
    deck, (note,) = read(tmp_path, with_column("Title", ["The Bold"], with_column("ATK A", ["1"])))
    assert deck == clean_deck() and "not read: 'ATK A', 'Title'" in note


@pytest.mark.parametrize("other", ["B Attack", "Attack 2", "Atack B", "Attack C", "Attack", "Defence A"])
def test_a_hint_never_names_another_stance_or_stat(tmp_path, other):
    problems = refusal(tmp_path, edited((1, "attack_a", "Oomph"), rows=with_column(other, ["1"])))
    assert any("column attack_a: the column is missing. Add it" in problem for problem in problems)


def test_a_slip_is_hinted_at_in_any_order_of_words(tmp_path):
    (problem,) = refusal(tmp_path, edited((1, "attack_b", "B Atack")))
    assert "column attack_b: the column is missing. Is 'B Atack' meant to be it?" in problem


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Ability", ["Howl"]),
        ("Keywords", ["", "Burrow"]),
        ("Passive A", ["Burrow"]),
        ("Power", ["on hit: heal 1", "", ""]),
        ("Text", ["It sleeps all day long."] * 8 + ["Pay 2 mana: scry."]),
        ("Fähigkeit", ["boost: speed +1"]),
        ("Does", ["Draw two cards.", "Your opponent discards a card."]),
        ("Extra", ["Flying", "Poison 2"]),
        ("Bonus", ["<b>+1</b> {attack} at night"]),
        ("", ["Exile target creature."]),
        ("Description", ["Wins all ties.", "It sleeps all day long."]),
        ("Habilidad", ["Al golpear: 2 de daño", "+1 de ataque"]),
        ("Boost A", ["+1", "", "+2"]),
        ("On hit", ["2", ""]),
        ("Timing", ["On reveal", "Next round"]),
        ("Cost B", ["Sacrifice self", ""]),
        ("Condition", ["vs. Water", "if first"]),
    ],
)
@pytest.mark.parametrize("rows", [PLAIN, [[*row, "."] for row in ROWS]], ids=["alone", "third"])
def test_an_unread_column_of_abilities_is_refused_with_the_cure(tmp_path, heading, cells, rows):
    (problem,) = refusal(tmp_path, with_column(heading, cells, rows))
    column = f"'{heading}'" if heading else f"{len(rows[0]) + 1} (no heading)"
    assert f"row 1, column {column}: it seems to hold abilities" in problem and "put 'notes'" in problem
    assert len(read(tmp_path, with_column(f"{heading} notes", cells, with_column("Art", ["Kim"])))[0]) == 18


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Text A", ["Never tires of the chase."]),
        ("Special", ["Burrow"]),
        ("Ability", ["4", "7"]),
        ("Flavour / rules", ["A small beast.", "on hit: heal 1"]),
        ("Misc", ["A small beast."] * 8 + ["on hit: heal 1"]),
    ],
)
def test_less_evidence_is_needed_where_the_deck_would_have_no_ability(tmp_path, heading, cells):
    (problem,) = refusal(tmp_path, with_column(heading, cells, PLAIN))
    assert f"column '{heading}': it seems to hold abilities" in problem
    assert read(tmp_path, with_column(heading, cells[:1]))[0] == clean_deck()


@pytest.mark.parametrize("separator", ";\t")
def test_every_heading_may_take_two_lines(tmp_path, separator):
    rows = edited((1, "Name", "Card\nname"), (1, "Domain", "Card\ndomain"), rows=headed("{}\n{}"))
    assert read(tmp_path, as_csv(rows, separator)) == (clean_deck(), [])


def test_a_line_of_many_amounts_is_no_swallowed_row(tmp_path, monkeypatch):
    monkeypatch.setattr(deck_module, "parse_ability", lambda text: ())
    monkeypatch.setattr(deck_module, "doubt", lambda text: None)
    text = "On hit: heal 1.\nPay 1 : +1 Attack, +2 Defence, +3 Speed, and deal 4 damage."
    assert len(read(tmp_path, edited((2, "ability_a", text)))[0]) == 18


def test_a_templates_guidance_is_no_part_of_a_heading(tmp_path):
    rows = edited(
        (1, "domain", "Domain (Air/Earth/Water)"),
        (1, "speed_b", "Speed B (0-9)"),
        (1, "ability_a", "Effect A (optional)"),
    )
    assert read(tmp_path, rows) == (clean_deck(), [])


def test_a_column_of_other_domains_does_not_stand_in_for_the_cards_own(tmp_path):
    (problem,) = refusal(tmp_path, edited((1, "domain", "Weak to")))
    assert "column domain: the column is missing" in problem


@pytest.mark.parametrize("heading", ["Effect B", "Passive B", "Stance B trigger"])
def test_the_cure_keeps_the_stance(tmp_path, heading):
    (problem,) = refusal(tmp_path, with_column(heading, ["on hit: heal 1"]))
    assert "Move its text into ability_b" in problem and "ability_a" not in problem


def test_two_numbered_abilities_beside_one_stance_are_not_shared_out(tmp_path):
    rows = [[*row[:6], row[9], *row[6:9]] for row in ROWS]
    rows[0][5:7] = "Ability 1", "Ability 2"
    (problem,) = refusal(tmp_path, rows)
    assert "column 'Ability 2': it seems to hold abilities" in problem


def test_notes_that_are_a_sheets_only_abilities_are_refused(tmp_path):
    (problem,) = refusal(tmp_path, with_column("Notes", ["on hit: heal 1"], PLAIN))
    assert "column 'Notes'" in problem and "add an empty column ability_a" in problem


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Flavour text", ["It attacks first, and its opponent never sees it."]),
        ("Description", ["It attacks with great speed.", "No fighter dares to enter its domain."]),
        ("Description A", ["The river remembers what the sea forgets."]),
        ("Ability points", ["1", "2.5"]),
        ("Skill", ["1", "3"]),
        ("Weak to", ["Air", "Water"]),
        ("Habitat range", ["Forest: 20 km"]),
        ("Active", ["TRUE"]),
        ("Artist", ["Dee Fence", "A. Tack"]),
        ("Notes", ["+1 attack, for now", "Too strong against Air"]),
        ("Kim says", ["attack +1 maybe?"]),
        ("Type", ["Flying", "Beast"]),
        ("Power", ["3", "7.5"]),
        ("Cost", ["1", "2"]),
        ("Effect", ["", "-"]),
        ("Copy", ["A bird of the high moors"]),
        ("Word count", ["2", "5"]),
    ],
)
@pytest.mark.parametrize("rows", [PLAIN, ROWS], ids=["alone", "beside abilities"])
def test_other_columns_are_only_noted(tmp_path, heading, cells, rows):
    deck, notes = read(tmp_path, with_column(heading, cells, rows))
    assert deck == read(tmp_path, rows)[0] and f"columns not read: '{heading}'" in notes[0]


def test_an_ability_reaches_the_parser_with_its_line_breaks_and_markup(tmp_path, monkeypatch):
    seen = []
    monkeypatch.setattr(deck_module, "parse_ability", lambda text: seen.append(text) or ())
    monkeypatch.setattr(deck_module, "doubt", lambda text: None)
    read(tmp_path, edited((2, "ability_a", " <b>One:</b>  {attack} \r\n\r\n:def:\\ntwo ")))
    assert seen[0] == "<b>One:</b> {attack}\n:def:\\ntwo"


@pytest.mark.parametrize(
    "cell",
    [
        "<b>5</b>",
        '<font color="red">5</font>',
        "[b]5[/b]",
        "**5**",
        "{5}",
        "5 {attack}",
        ":atk: 5",
        "5&nbsp;",
    ],
)
def test_markup_round_a_number_is_ignored(tmp_path, cell):
    assert read(tmp_path, edited((2, "attack_b", cell)))[0][0].stances[1].stats[0] == 5


@pytest.mark.parametrize("cell", ["5 {speed}", "<s>4</s>", "1<br>2", "5<sup>2</sup>", "5*", "<b></b>"])
def test_markup_that_may_mean_something_is_refused(tmp_path, cell):
    (problem,) = refusal(tmp_path, edited((2, "attack_b", cell)))
    assert f"row 2, column attack_b: '{cell}' is not a plain whole number" in problem


@pytest.mark.parametrize(
    "cell", ["{water}", ":water:", "[WATER]", "<i>Water</i>", "{water} Water", "💧 Water"]
)
def test_a_domain_may_be_a_symbol(tmp_path, cell):
    card = read(tmp_path, edited((2, "domain", cell), (2, "name", "Max")))[0][0]
    assert (card.name, card.domain.name) == ("Max", "WATER")


@pytest.mark.parametrize(
    ("cell", "meant"), [("Aer", "Air"), ("Ar", "Air"), ("Watr", "Water"), ("Wat", "Water"), ("erth", "Earth")]
)
def test_a_misspelt_domain_is_offered_the_right_one(tmp_path, cell, meant):
    (problem,) = refusal(tmp_path, edited((2, "domain", cell)))
    assert f"unknown Domain '{cell}'. Did you mean '{meant}'?" in problem


def test_two_domains_are_refused(tmp_path):
    (problem,) = refusal(tmp_path, edited((2, "domain", "{air}{water}")))
    assert "unknown Domain '{air}{water}'" in problem
