"""What a column's cells suggest that it holds: abilities, quantities, or neither."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from biowild_env.constants import MAX_CARDS, PLACES
from biowild_env.content.abilities import is_ability
from biowild_env.content.headings import stance_in, understood, words
from game_core.content.cells import is_sheet_error, number_in, plain
from game_core.content.headers import UNCOMPUTED

TIMES = "[x×*]|cop(?:y|ies)|cards?|pcs"  # What may stand beside a quantity.

_PARSED = 20  # The cells of a column that the grammar is asked about, at most.
_LONGEST = 400  # Characters of a cell that are looked at.


def _any_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words of headings.
_NOTES = _any_of("note notes comment comments remark remarks")
_BESIDE_PLAY = _NOTES | _any_of(
    "idea ideas todo feedback playtest playtesting changes changelog history old previous original draft "
    "proposed flavour flavor lore story quote fluff art artist artists artwork illustrator illustration "
    "credit credits designer author image translation faq ruling rulings clarification clarifications "
    "reminder tip tips strategy"
)
_LABELS = _any_of(
    "name title id code ref page icon type kind tag tags class role archetype category family species set "
    "cost price value score rating level tier rank rarity points vp hp health size weight version status "
    "wins losses games plays font colour color"
)
_ABILITY_WORDS = _any_of(
    "ability abilities effect effects skill skills rule rules passive trigger triggers keyword keywords "
    "boost boosts sacrifice bonus"
)
_QUANTITY_WORDS = _any_of("qty quantity quantities copies")
_COUNT_WORDS = _any_of("count counts amount ct q units print prints repeat repeats stock exemplaires")
_COUNTED = _any_of("word words char character characters line lines win play game token tokens damage")
_SWITCHES = _any_of("include included active enabled use used inplay ingame")

# Words of cells.
_STAT = r"(?:attack|atk|defen[cs]e|def|speed|spd|damage|dmg|power|health|hp|life|mana|energy)"
_AMOUNT = r"(?:\d+|one|two|three|four|five|x|double)"
_RULE = re.compile(
    rf"(?<!\w)[+−–-] ?(?:\d+|x) (?:to )?{_STAT}\b|\b{_STAT} (?:[+−–-] ?|by )\d|[+−-]\d/[+−-]\d"
    rf"|\b(?:deals?|takes?|gains?|gets?|loses?|prevents?|pays?) {_AMOUNT} (?:\w+ )?{_STAT}\b"
    rf"|\b(?:heals?|damage) \d|\b(?:draws?|discards?) (?:an?|{_AMOUNT}) cards?\b"
    r"|^(?:boost|sacrifice\b[\w ]{0,30}|next round|passive|on \w+|when \w+) ?:"
)
_ACTION = re.compile(
    r"\b(?:attack|defen[cs]e|speed|damage|destroy|sacrific|heal|flip|reveal|block|swap|cop[yi]|discard|draw"
    r"|ignore|gain|return|boost|immune|prevent|cancel|double|look at|steal|stun|exile|summon|ties|first)"
)
_JARGON = re.compile(
    r"\b(?:(?:your|target|each|an) opponent|opposing|face.(?:up|down)|stances?|tokens?|you may|when revealed"
    r"|(?:this|target|enemy|next|other|another|adjacent) (?:card|creature|fighter|round|turn)s?"
    r"|can(?:not|.t) (?:attack|block|be destroyed)|attacks (?:first|twice)|ignores? defen[cs]e"
    r"|double damage|wins? (?:\w+ ){0,2}ties|(?:goes|strikes) first|can(?:not|.t) be (?:flipped|targeted))\b"
)
_KEYWORD = re.compile(
    r"(?:(?:flying|haste|taunt|trample|lifesteal|lifelink|poison|venom|pierc(?:e|ing)|stealth|ambush|guard"
    r"|regenerat(?:e|ion)|(?:first|double) strike|deathtouch|vigilance|shield|thorns|armou?r|rush)"
    r"(?: \d+)?[,.;]? ?)+"
)
# A trigger, a condition or a target that has a column of its own, apart from the effect.
_PART = re.compile(
    r"(?:boost|passive|ongoing|next round|sacrifice(?: self| other)?|opposing|opponent|enemy"
    r"|(?:on|when|upon) (?:play|reveal|hit|block|attack|sacrifice|destroy|death)\w*"
    r"|(?:if|when) (?:first|second)|(?:vs\.?|against|per(?: \w+)?) (?:air|earth|water))[.:]?"
)
# In any language: '+1 de ataque', 'Bei Treffer: 2 Schaden'.
_SHAPE = re.compile(r"(?<!\S)[+−]\d+ [^\W\d]|^[^\W\d]+ [^\W\d]+: \d+ [^\W\d]")
_OPINION = re.compile(
    r"\?|\b(?:too|maybe|perhaps|was|seems?|feels?|try|needs?|should|nerf\w*|buff\w*|i|we)\b"
)
_SPELT = _any_of("zero one two three four five six")
_OFF = re.compile(r"no?|false|off|0", re.IGNORECASE)
_NOTHING = re.compile(r"\W*|none|n/?a|no|yes|tbd|true|false", re.IGNORECASE)


class Numbers(Enum):
    """What a column under a heading such as # or No. holds."""

    QUANTITIES = auto()
    OTHER = auto()  # Such as the cards' serial numbers.
    UNCLEAR = auto()


def is_beside_play(heading: Sequence[str]) -> bool:
    """Whether a heading's words mark notes, flavour or credits."""
    return not _BESIDE_PLAY.isdisjoint(heading)


def is_numeric(cells: Sequence[str]) -> bool:
    return any(cells) and all(re.fullmatch(r"[\W\d]*\d[\W\d]*|\W?", plain(cell)) for cell in cells)


def _texts(cells: Sequence[str]) -> list[str]:
    return [cell[:_LONGEST] for cell in cells if cell == UNCOMPUTED or not _NOTHING.fullmatch(cell)]


def _are_rules(texts: Sequence[str], *, expected: bool, keywords: bool = True) -> bool:
    """Whether a third of the texts have the vocabulary of rules. If `expected`, one plain rule is enough."""
    certain = likely = asked = 0
    for text in texts:
        said = plain(text).casefold()
        acts, jargon = _ACTION.search(said), _JARGON.search(said)
        stated = not _OPINION.search(said)
        if (stated and _RULE.search(said)) or (
            " " in said and (acts or jargon) and (asked := asked + 1) <= _PARSED and is_ability(text)
        ):
            certain += 1
        elif (stated and ((acts and jargon) or _SHAPE.search(said))) or (
            keywords and (_KEYWORD.fullmatch(said) or _PART.fullmatch(said))
        ):
            likely += 1
    return (expected and certain > 0) or 3 * (certain + likely) >= len(texts)


def may_be_abilities(cells: Sequence[str]) -> bool:
    """For a heading such as Text: anything but numbers, and sentences of which none is a rule."""
    texts = _texts(cells)
    prose = any(len(text.split()) > 3 for text in texts)
    return not is_numeric(cells) and (not prose or _are_rules(texts, expected=True))


def holds_abilities(heading: str, cells: Sequence[str], alone: bool) -> bool:
    """Of a column that is not read. It is `alone` in a sheet with no column of abilities."""
    said, texts, meant = words(heading), _texts(cells), understood(heading)
    if not texts:
        return False
    labels, named = not _LABELS.isdisjoint(said), not _ABILITY_WORDS.isdisjoint(said)
    if is_beside_play(said):
        if alone and named and _NOTES.isdisjoint(said):  # Flavour and rules may share a column.
            return _are_rules(texts, expected=True)
        return alone and len(texts) > 1 and all(map(is_ability, texts[:_PARSED]))
    if _PART.fullmatch(" ".join(said).removesuffix(f" {stance_in(heading)}")):
        return True  # A column for each trigger: On hit, Boost A.
    if is_numeric(texts):  # Beside abilities, numbers rate them. Alone, they may be keys to a list.
        return alone and meant.kind == "ability" and not is_rating(heading, texts)
    if named and not labels:
        return True
    if alone and meant.word in ("text", "special", "power", "powers"):
        return True
    expected = meant.kind in ("text", "power") or (alone and not labels)
    return _are_rules(texts, expected=expected, keywords=not labels or named or bool(stance_in(heading)))


def is_rating(heading: str, cells: Sequence[str]) -> bool:
    return understood(heading).word == "skill" and is_numeric(cells)


def leaves_cards_out(heading: str, cells: Sequence[str]) -> bool:
    """Whether a column such as Include has a No for some card."""
    return "".join(words(heading)) in _SWITCHES and any(map(_OFF.fullmatch, cells))


def _quantities(cells: Sequence[str]) -> list[int] | None:
    """The filled cells as quantities, if they can all be such."""
    found = [number_in(cell, TIMES) for cell in cells if cell]
    counts = [number for number in found if number is not None and number >= 0]
    return counts if found and len(counts) == len(found) else None


def may_be_quantities(heading: str, cells: Sequence[str]) -> bool:
    """For a heading such as Count. Under Qty or Copies, a cell that is no quantity is a fault."""
    if not _QUANTITY_WORDS.isdisjoint(words(heading)):
        return True
    texts = _texts(cells)
    counts = [number for cell in texts if (number := number_in(cell, TIMES)) is not None]
    if understood(heading).word == "x" and max(counts, default=0) > PLACES:  # A place on a sheet of art.
        return False
    faulty = [
        text for text in texts if text == UNCOMPUTED or is_sheet_error(text) or text.casefold() in _SPELT
    ]
    return 2 * (len(counts) + len(faulty)) >= len(texts)


def are_multiples(cells: Sequence[str]) -> bool:
    """Whether the cells are such as x2 and 3×."""
    return bool(_quantities(cells)) and any(cell and number_in(cell) is None for cell in cells)


def numbers(cells: Sequence[str]) -> Numbers:
    counts = _quantities(cells)
    if counts is None or any(re.match(r"0\d", cell) for cell in cells):
        return Numbers.OTHER
    if are_multiples(cells):
        return Numbers.QUANTITIES
    total = sum(counts) + len(cells) - len(counts)
    if total > MAX_CARDS and max(counts) > 5:
        return Numbers.OTHER
    if len(set(counts)) < len(counts):
        restarting = counts[-1] > 1 and all(b == a + 1 or (b == 1 < a) for a, b in pairwise([0, *counts]))
        return (Numbers.OTHER if counts[-1] > 2 else Numbers.UNCLEAR) if restarting else Numbers.QUANTITIES
    rising, run = counts == sorted(counts), max(counts) - min(counts) < len(counts)
    if total == PLACES:
        return Numbers.UNCLEAR if rising or run else Numbers.QUANTITIES
    return Numbers.OTHER if len(counts) == len(cells) and (rising or run) else Numbers.UNCLEAR


def holds_quantities(heading: str, cells: Sequence[str], read: Sequence[str] | None) -> bool:
    """Of a column that is not read. `read` has the cells of the column of quantities, if there is one."""
    said, counts, kind = words(heading), _quantities(cells), understood(heading).kind
    if not counts or not _NOTES.isdisjoint(said):
        return False
    if read is not None:
        return kind == "copies" and may_be_quantities(heading, cells) and counts != _quantities(read)
    if kind == "number":
        return numbers(cells) is not Numbers.OTHER
    if not _QUANTITY_WORDS.isdisjoint(said) or are_multiples(cells):
        return True
    if not (_LABELS - {"set"}).isdisjoint(said) or not _COUNTED.isdisjoint(said):
        return False
    if not _COUNT_WORDS.isdisjoint(said) or said == ["total", "cards"]:
        return max(counts) <= PLACES and set(counts) != {1}
    # Under any other heading, only numbers that make the list into a whole deck.
    whole = len(counts) == len(cells) != PLACES and sum(counts) == PLACES
    return whole and kind is None and not is_beside_play(said)
