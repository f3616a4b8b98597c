"""The headings that designers give a deck's columns: `ATK A`, `Stance 2 Speed`, `Rules text (B)`, `Qty`."""

import functools
import re
import unicodedata
from difflib import SequenceMatcher
from typing import NamedTuple

from game_core.content.cells import plain

_WORDS = {
    # Where a sheet has several for the name or the Domain, the earliest here is taken.
    "name": "name cardname creaturename cardtitle title card creature fighter animal monster",
    "domain": "domain carddomain domaintype element habitat biome",
    "attack": "attack atk att atck attk",
    "defence": "defence defense def dfn dfs",
    "speed": "speed spd initiative init",
    "ability": "ability abilities abil effect effects skill skills rule rules specialability specialrule "
    "specialrules specialeffect specialpower gametext",
    # These may head abilities, or something else. Their cells tell.
    "text": "text description desc special trait traits",
    "power": "power powers pow pwr",
    "copies": "copies copy qty quantity quantities qnt qnty quant count amount amt howmany indeck x times "
    "cnt frequency freq duplicates dupes instances multiplicity numcards numberofcards noofcards ofcards "
    "numberindeck numindeck anzahl menge cantidad quantité aantal",
    "number": "number num no nr nb n cards",
}
SPELLINGS = {kind: words.split() for kind, words in _WORDS.items()}
STATS = ("attack", "defence", "speed")

_NAMED_MARKS = ("a", "b", "front", "back", "top", "bottom", "alt")
# What a template adds to a heading: (0-9), (optional), (Air/Earth/Water).
_GUIDANCE = re.compile(r"\((?:\d+ ?(?:-|–|to) ?\d+|optional|required|\w+/\w+/\w+)\)\s*$", re.IGNORECASE)
_KINDS = {word: kind for kind, words in SPELLINGS.items() for word in words}
_MARKS = {
    **dict.fromkeys(("a", "1", "i", "one", "1st", "first", "front", "top"), "a"),
    **dict.fromkeys(("b", "2", "ii", "two", "2nd", "second", "back", "bottom", "alt"), "b"),
}
_SIDE = "(?:stance|side|face|mode|form)"
_MARK = rf"(?:{_SIDE}|s(?=\d))?({'|'.join(_MARKS)}){_SIDE}?"
_STANCED = "|".join(word for kind in (*STATS, "ability", "text", "power") for word in SPELLINGS[kind])
_OF_STANCE = re.compile(
    rf"(?:{_MARK})?(?:base|card)?({_STANCED})(?:text|description|value|stat)?(?:{_MARK})?"
)
_OF_COPIES = re.compile(
    rf"(?:(?:number|num|no|nr|n)?(?:of)?|cards?|deck|print)(?:{'|'.join(SPELLINGS['copies'])})"
    r"(?:(?:in|per)(?:the)?(?:deck|game|box|set)|ofcards|toprint)?"
)


class Heading(NamedTuple):
    kind: str | None = None  # A key of `SPELLINGS`.
    stance: str | None = None  # "a" or "b".
    word: str = ""  # The spelling of its kind.
    numbered: bool = False  # Its Stance is given by a number, which could also count something else.


def words(heading: str) -> list[str]:
    text = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", plain(heading[:200])))
    return re.findall(r"[^\W\d_]+|\d+(?:st|nd)?", text.casefold().replace("×", "x"))


@functools.lru_cache(maxsize=4096)
def understood(heading: str) -> Heading:
    key = "".join(words(_GUIDANCE.sub("", heading[:200])))
    if heading.strip() in ("#", "№"):
        return Heading("number")
    if (found := _OF_STANCE.fullmatch(key)) and not (found[1] and found[3]):
        mark = found[1] or found[3]
        if heading.endswith(".1"):  # What pandas makes of a heading that comes a second time.
            mark = None
        return Heading(_KINDS[found[2]], _MARKS.get(mark), found[2], mark not in (None, *_NAMED_MARKS))
    if _OF_COPIES.fullmatch(key) or ("#" in heading and key in ("cards", "deck")):
        return Heading("copies", word=key)
    return Heading(_KINDS.get(key), word=key)


def stance_in(heading: str) -> str | None:
    """The Stance that any heading names by its letter, as `Passive B` does."""
    said = words(heading)
    letters = {"a", "b"}.intersection(said[:1] + said[-1:] if len(said) < 3 else said[1:])
    return letters.pop() if len(letters) == 1 else None


def is_slip_for(heading: str, name: str) -> bool:
    """Whether a heading is a column's name misspelt. One for another Stance or another stat never is."""
    kind, _, stance = name.partition("_")
    parts = [word for word in words(heading) if not re.fullmatch(_SIDE, word)]
    if [_MARKS[word] for word in parts if word in _MARKS] != ([stance] if stance else []):
        return False
    rest = "".join(word for word in parts if word not in _MARKS)
    spellings = [word for word in SPELLINGS[kind] if len(word) > 3]
    return rest not in _KINDS and any(SequenceMatcher(None, rest, word).ratio() >= 0.75 for word in spellings)
