"""What a column's cells suggest that it holds: abilities, quantities, or neither."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from biowild_env.constants import MAX_CARDS, PLACES
from biowild_env.content.abilities import is_ability
from biowild_env.content.headings import understood, words
from game_core.content.cells import number_in, plain

TIMES = "[x×*]|cop(?:y|ies)|cards?|pcs"  # What may stand beside a quantity.

_PARSED = 20  # The cells of a column that the grammar is asked about, at most.
_LONGEST = 400  # Characters of a cell that are looked at.


def _any_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words of headings.
_BESIDE_PLAY = _any_of(
    "note notes comment comments remark remarks idea ideas todo feedback playtest playtesting changes "
    "changelog history old previous original draft proposed flavour flavor lore story quote fluff "
    "art artist artists artwork illustrator illustration credit credits designer author image translation "
    "faq ruling rulings clarification clarifications reminder tip tips strategy"
)
_LABELS = _any_of(
    "name title id code ref page icon type kind tag tags class role archetype category family species set "
    "cost price value score rating level tier rank rarity points vp hp health size weight version status "
    "wins losses games plays font colour color"
)
_ABILITY_WORDS = _any_of(
    "ability abilities effect effects skill skills rule rules passive trigger triggers keyword keywords "
    "boost sacrifice"
)
_QUANTITY_WORDS = _any_of("qty quantity quantities copies")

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
    r"|ignore|gain|return|boost|immune|prevent|cancel|double|look at|steal|stun|exile|summon)"
)
_JARGON = re.compile(
    r"\b(?:(?:your|target|each|an) opponent|opposing|face.(?:up|down)|stances?|tokens?|you may|when revealed"
    r"|(?:this|target|enemy|next|other|another|adjacent) (?:card|creature|fighter|round|turn)s?"
    r"|can(?:not|.t) (?:attack|block|be destroyed)|attacks (?:first|twice)|ignores? defen[cs]e"
    r"|double damage)\b"
)
_KEYWORD = re.compile(
    r"(?:(?:flying|haste|taunt|trample|lifesteal|lifelink|poison|venom|pierc(?:e|ing)|stealth|regenerat\w+"
    r"|(?:first|double) strike|deathtouch|vigilance|shield|thorns|armou?r|ambush|guard|rush)(?: \d+)?[,.;]? ?)+"
)
_OPINION = re.compile(
    r"\?|\b(?:too|maybe|perhaps|was|seems?|feels?|try|needs?|should|nerf\w*|buff\w*|i|we)\b"
)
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
    return [cell[:_LONGEST] for cell in cells if not _NOTHING.fullmatch(cell)]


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
        elif (stated and acts and jargon) or (keywords and _KEYWORD.fullmatch(said)):
            likely += 1
    return (expected and certain > 0) or 3 * (certain + likely) >= len(texts)


def may_be_abilities(cells: Sequence[str]) -> bool:
    """For a heading such as Text: anything but numbers, and sentences of which none is a rule."""
    texts = _texts(cells)
    prose = any(len(text.split()) > 3 for text in texts)
    return not is_numeric(cells) and (not prose or _are_rules(texts, expected=True))


def holds_abilities(heading: str, cells: Sequence[str], alone: bool) -> bool:
    """Of a column that is not read. It is `alone` in a sheet with no column of abilities."""
    said, texts = words(heading), _texts(cells)
    if not texts or is_numeric(texts):
        return False
    if is_beside_play(said):
        return alone and len(texts) > 1 and all(map(is_ability, texts[:_PARSED]))
    labels = not _LABELS.isdisjoint(said)
    if not labels and not _ABILITY_WORDS.isdisjoint(said):
        return True
    return _are_rules(texts, expected=understood(heading).kind in ("text", "power"), keywords=not labels)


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
    return 2 * len(counts) >= len(texts)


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
    if not counts or is_beside_play(said):
        return False
    if read is not None:
        return kind == "copies" and may_be_quantities(heading, cells) and counts != _quantities(read)
    if kind == "number":
        return numbers(cells) is not Numbers.OTHER
    if not _QUANTITY_WORDS.isdisjoint(said) or are_multiples(cells):
        return True
    # Under any other heading, only numbers that make a short list into a whole deck.
    unknown = kind is None and _LABELS.isdisjoint(said) and len(counts) == len(cells) < PLACES
    return unknown and sum(counts) == PLACES
