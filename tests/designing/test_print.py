"""The PDF, as a PDF reader sees it."""

import json
import math
from contextlib import ExitStack

import numpy as np
import pypdfium2 as pdfium
import pytest

import wildlab
from wildlab import InputError, print_cards

MM = 72 / 25.4
WIDTH, HEIGHT = 2.5 * 72, 3.5 * 72  # A poker card.
DECK = wildlab.load_game("biowild").setup()
FOUR = wildlab.load_game("biowild").setup(deck="four")
LONG = " ".join(f"If you have taken {n} or more damage, this creature gets +1 Attack." for n in range(2, 10))


@pytest.fixture
def pages():
    with ExitStack() as opened:
        yield lambda written: list(opened.enter_context(pdfium.PdfDocument(written.path)))


def corner(page, place):
    """The left and the bottom of a card."""
    width, height = page.get_size()
    return (width - 3 * WIDTH) / 2 + place % 3 * WIDTH, (height + HEIGHT) / 2 - place // 3 * HEIGHT


def letters(page, place):
    """Each letter on a card: itself, whether it is upside down, and its box from the card's corner."""
    text, (x, y), found = page.get_textpage(), corner(page, place), []
    for index in range(text.count_chars()):
        left, bottom, right, top = np.subtract(text.get_charbox(index), (x, y, x, y))
        letter = chr(pdfium.raw.FPDFText_GetUnicode(text, index))
        if letter.strip() and 0 < left < WIDTH and 0 < bottom < HEIGHT:
            turned = abs(pdfium.raw.FPDFText_GetCharAngle(text, index) - math.pi) < 0.1
            found.append((letter, turned, (left, bottom, right, top)))
    return found


def side(page, place, turned):
    return "".join(letter for letter, own, _ in letters(page, place) if own == turned)


@pytest.mark.parametrize(("paper", "size"), [("a4", (210 * MM, 297 * MM)), ("Letter", (612, 792))])
def test_nine_poker_cards_to_a_page_with_cut_marks(pages, tmp_path, paper, size):
    both = pages(print_cards(DECK, tmp_path / "cards.pdf", paper=paper))
    assert len(both) == 2 and both[0].get_size() == pytest.approx(size, abs=0.1)
    for number, card in enumerate(DECK.deck):
        text = side(both[number // 9], number % 9, False)
        assert text.startswith(card.name.replace(" ", "")) and "stand-in" in text
    dark, (left, bottom) = (
        both[0].render(scale=4, grayscale=True).to_numpy().squeeze() < 160,
        corner(both[0], 6),
    )
    above, beside = dark[round(4 * (bottom - 3 * MM))], dark[:, round(4 * (size[0] - left + 3 * MM))]
    for marks, first, step in ((above, left, WIDTH), (beside, bottom, HEIGHT)):
        assert {round((at / 4 - first) / step, 2) + 0 for at in np.flatnonzero(marks)} == {0, 1, 2, 3}


def test_turning_a_card_round_shows_its_other_stance(pages, tmp_path):
    (page,) = pages(print_cards(FOUR, tmp_path / "cards.pdf"))
    upright, turned = side(page, 0, False), side(page, 0, True)[::-1]  # It is read from the left.
    assert upright.startswith(
        "GlassHornetAirstand-inAStance5Attack2Defence6SpeedWhenthiscreaturehits,destroy"
    )
    assert turned.endswith("Speed8Defence4Attack4StanceBstand-inAirGlassHornet") and "Inyourturn" in turned
    assert all((box[1] > HEIGHT / 2) != turned for _, turned, box in letters(page, 0))


@pytest.mark.parametrize(
    "name",
    ["W" * 60, "Élan Żółw Đức", "Дракон Δράκος", "龍のこども 호랑이", "<b>{nb}</b> **x** =A1 $y$", "竜" * 60],
)
def test_any_name_and_a_long_text_are_whole_and_on_the_card(pages, tmp_path, name):
    written = print_cards(FOUR.with_card("Glass Hornet", name=name, ability_a=LONG), tmp_path / "cards.pdf")
    (page,) = pages(written)
    text, own = side(page, 0, False), letters(page, 0)
    assert (
        text.startswith(name.replace(" ", ""))
        and text.endswith(LONG.replace(" ", ""))
        and "stand-in" not in text
    )
    boxes = np.array([box for *_, box in own])
    assert (
        boxes[:, :2].min() > 2 * MM
        and boxes[:, 2].max() < WIDTH - 2 * MM
        and boxes[:, 3].max() < HEIGHT - 2 * MM
    )
    assert min(box[1] for _, turned, box in own if not turned) > max(
        box[3] for _, turned, box in own if turned
    )
    assert not any("No font" in note for note in written.notes)


def test_a_letter_that_no_font_has_draws_a_note(pages, tmp_path):
    written = print_cards(FOUR.with_card("Dusk Owl", name="Owl \U0010fffd"), tmp_path / "cards.pdf")
    assert "No font here" in written.notes[0] and side(pages(written)[0], 1, False).startswith("Owl□")


def test_only_changed_cards_and_further_copies(pages, tmp_path):
    edited = DECK.with_card("Moss Elk", attack_a=6).with_card("Reef Crab", copies=3)
    edited = edited.with_card(
        "Thunder Roc", ability_b="Sacrifice: Deal 3 damage."
    )  # The same, in other words.
    (page,) = pages(print_cards(edited, tmp_path / "cards.pdf", changed_from=DECK))
    assert [side(page, place, False)[:7] for place in range(4)] == ["MossElk", "ReefCra", "ReefCra", ""]
    with pytest.raises(InputError, match="nothing to print"):
        print_cards(DECK, tmp_path / "none.pdf", changed_from=DECK)


def test_the_command(run_cli, tmp_path):
    done = run_cli("print", "biowild", "--deck", "six", "--changed-from", "four", "--paper", "letter")
    assert done.code == 0 and "cards.pdf: 3 cards on 1 page" in done.out and "stand-in" in done.err
    assert json.loads(run_cli("print", "biowild", "--json").out)["file"] == "cards-2.pdf"
    (tmp_path / "no.ttf").write_text("no font")
    for options, cause in [
        (("biowild", "--paper", "a5"), "Valid: a4, letter"),
        (("biowild", "--out", "cards.pdf"), "exists and differs"),
        (("biowild", "--out", "cards.png"), "must end in .pdf"),
        (("biowild", "--font", "no.ttf"), "cannot be read as a font"),
        (("dei",), "not a sheet of cards"),
    ]:
        done = run_cli("print", *options)
        assert done.code == 2 and cause in done.err
