"""The text of a table's cell: its spacing, its markup, its number, and the guard against formulas."""

import html
import re
import unicodedata
from decimal import Decimal

_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
_SHEET_ERROR = re.compile(r"#[A-Z/0]+[?!]|#N/A|Err:\d+")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\xad\u200e\u200f"))
# Tags that only style a text. One that strikes it out is not among them.
_STYLES = "b|i|u|em|strong|span|font|colou?r|size|big|small|center|div|p|br|mark|nobr|align"
_TAG = re.compile(rf"</?(?:{_STYLES})\b[^<>]{{0,200}}>|\[/?(?:{_STYLES})=[^\]]{{1,40}}\]|\\n", re.IGNORECASE)
_BRACKET_TAGS = re.compile(r"\[(\w+)\](?=.*\[/\1\])|\[/\w+\]")
_EMPHASIS = re.compile(r"(?<!\w)(\*{1,3}|_{1,2}|`)(?=\S)(.+?)\1(?!\w)")
_SYMBOL = re.compile(r"\{\{?([\w ]+)\}\}?|\[\[?([\w ]+)\]\]?|:([^\W\d]\w*):|<([^\W\d]{3,}) ?/?>(?!.*</)")
_MAX_MARKED = 1000  # Characters of a cell in which markup is looked for.


def clean(cell: str, *, lines: bool = False) -> str:
    """A cell without its padding, invisible characters and guard. With `lines`, it keeps its line breaks."""
    text = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    parts = (" ".join(part.split()) for part in (text.splitlines() if lines else [text]))
    text = "\n".join(filter(None, parts))
    return text[1:] if text.startswith("'") and _needs_guard(text) else text


def plain(text: str) -> str:
    """A text without the markup of a card-layout program: `<b>5</b>` is 5, and `{air}` or `:air:` is air."""
    if len(text) > _MAX_MARKED or text.isalnum():
        return text
    text = _BRACKET_TAGS.sub(" ", _TAG.sub(" ", html.unescape(text)))
    text = _SYMBOL.sub(lambda symbol: f" {symbol[symbol.lastindex or 0]} ", _EMPHASIS.sub(r" \2 ", text))
    return " ".join(text.split())


def integer(text: str) -> int | None:
    # "3.000" is left out: in much of the world it means three thousand.
    if match := re.fullmatch(r"([+-]?[0-9]{1,12})(?:[.,](?:0{0,2}|0{4,}))?", text):
        return int(match[1])
    if re.fullmatch(r"[+-]?[0-9](?:[.,][0-9]{1,15})?[Ee]\+?0?[0-9]", text):
        number = Decimal(text.replace(",", "."))
        # So is "1E+01", which may be 12 rounded.
        if int(number.as_tuple().exponent) <= 0 and number == int(number):
            return int(number)
    return None


def number_in(cell: str, unit: str = "") -> int | None:
    """The whole number that a cell shows. `unit` is a pattern for a word that may stand beside it."""
    text = unicodedata.normalize("NFKC", plain(cell)).replace("−", "-").lstrip("'")
    if unit:
        text = re.sub(rf"^(?:{unit}):? ?(?=\d)|(?<=\d) ?(?:{unit})$", "", text, count=1, flags=re.IGNORECASE)
    return integer(text)


def is_sheet_error(cell: str) -> bool:
    """Whether this is what a spreadsheet shows for a formula that failed."""
    return bool(_SHEET_ERROR.fullmatch(cell))


def starts_with_hash(cell: str) -> bool:
    """As a comment does. '#1 Wolf' is a name, and '#REF!' a fault."""
    return cell.startswith("#") and not cell[1:2].isdecimal() and not is_sheet_error(cell)


def _needs_guard(text: str) -> bool:
    text = text.lstrip("'")
    return text.startswith(_FORMULA_STARTS) or starts_with_hash(text)


def guarded(text: str) -> str:
    """A cell that is taken neither for a formula nor for a remark. Digests depend on which are guarded."""
    return f"'{text}" if _needs_guard(text) else text
