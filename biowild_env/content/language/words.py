"""From the text of a sentence to the grammar's words."""

import functools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from biowild_env.constants import Domain
from biowild_env.content.language.drafts import Signed
from biowild_env.content.language.syntax import AbilityError
from game_core.errors import quoted

SYNONYMS = Path(__file__).parents[2] / "data" / "synonyms.txt"
MAX_NUMBER = 999

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_CARDINALS = {word: n for n, word in enumerate(f"{_UNITS} sixteen seventeen eighteen nineteen".split())}
_CARDINALS |= {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_ORDINALS = ("third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_PIECE = re.compile(
    r"""(?P<number>(?:(?<![\d+])\+\s?|(?<!\d)-)?\d+(?:[.,]\d+)?(?:st|nd|rd|th|x\b)?)
    |can't|won't|[^\W\d_]+n't|'(?:s|re|ve|m|d)\b|[^\W\d_]+|->|=>|\S""",
    re.VERBOSE | re.IGNORECASE,
)
_MARKS = {
    "—": ":",
    "–": ":",
    "->": ":",
    "=>": ":",
    "→": ":",
    "?": ":",
    "(": ",",
    "×": "x",
    "*": "x",
    "’": "'",
}


class Word(NamedTuple):
    text: str
    typed: str  # In lower case.
    start: int
    end: int
    kind: str = ""  # The terminal, for a word that has a value.
    value: object = None
    also: bool = False


@functools.cache
def synonyms() -> dict[tuple[str, ...], tuple[str, ...]]:
    table = {}
    for line in SYNONYMS.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            meant, others = f" {line}".split(" = ", 1)
            for other in (meant, *re.split(r"(?<=\S), ", others)):
                table[tuple(word for word in other.split() if word != "the")] = tuple(meant.split())
    return table


def _number(text: str, start: int, end: int) -> Iterator[Word]:
    digits = re.sub(r"[^\d.,]", "", text)
    if not digits.isascii() or not digits.isdecimal() or len(digits) > 3:
        raise AbilityError(f"the amount {quoted(text)} must be a whole number, up to {MAX_NUMBER}")
    if text in ("1st", "2nd", "1x"):
        yield Word(text, text, start, end)
    elif text[0] in "+-":
        yield Word(text, text, start, end, "SIGNED", Signed(int(digits) * (-1 if text[0] == "-" else 1)))
    elif text.endswith("x"):
        yield from (Word(digits, text, start, end, "CARDINAL", int(digits)), Word("times", text, start, end))
    else:
        yield Word(text, text, start, end, "CARDINAL" if text == digits else "ORDINAL", int(digits))


def _pieces(text: str) -> Iterator[Word]:
    for match in _PIECE.finditer(text):
        piece, (start, end) = match[0].casefold(), match.span()
        before, after = text[start - 1 : start], text[end : end + 1]
        if match["number"]:
            if piece[0] == "-" and before.isalpha() and text[:start].casefold().endswith("round"):
                piece = piece[1:]
            yield from _number(piece, start, end)
        elif piece in "-–" and text[:start].rstrip()[-1:].isdecimal() and text[end:].lstrip()[:1].isdecimal():
            if " " not in before + after or re.search(r"(?i)rounds? +\d+ *$", text[:start]):
                yield Word("to", piece, start, end)
            else:
                yield Word(":", piece, start, end)
        elif piece == "-" and before == " " == after:
            yield Word(":", piece, start, end)
        elif piece == "r" and after.isdecimal():
            yield Word("round", piece, start, end)
        elif not (piece in ')"“”\ufe0f' or (piece == "-" and before.isalpha() and after.isalpha())):
            yield Word(_MARKS.get(piece, piece), piece, start, end)


def _valued(word: Word) -> Word:
    if word.kind:
        return word
    if word.text in _CARDINALS:
        return word._replace(kind="CARDINAL", value=_CARDINALS[word.text])
    if word.text in _ORDINALS:
        return word._replace(kind="ORDINAL", value=_ORDINALS.index(word.text) + 3)
    if word.text.upper() in Domain.__members__:
        return word._replace(kind="A_DOMAIN", value=Domain[word.text.upper()])
    return word


def _replaced(pieces: list[Word]) -> list[Word]:
    table, words, at = synonyms(), [], 0
    texts = tuple(piece.text for piece in pieces)
    while at < len(pieces):
        length = next((n for n in range(min(10, len(pieces) - at), 0, -1) if texts[at : at + n] in table), 0)
        if length and (meant := table[texts[at : at + length]]) != texts[at : at + length]:
            first, end = pieces[at], pieces[at + length - 1].end
            words += [Word(word, first.typed, first.start, end) for word in meant]
        else:
            words += pieces[at : at + (length or 1)]
        at += length or 1
    return words


@functools.lru_cache(maxsize=16)
def words_of(text: str) -> Sequence[Word]:
    """Synonyms are replaced twice over, since a phrase may have a synonym within it."""
    words = _replaced(_replaced([piece for piece in _pieces(text) if piece.text != "the"]))
    while words and words[-1].text in ",:":
        words.pop()
    also = any(word.text == "also" for word in words)
    return [_valued(word)._replace(also=also) for word in words if word.text != "also"]
