"""Errors that a user's input causes, and help in wording them."""

import difflib
import numbers
import sys
import unicodedata
from collections.abc import Iterable, Sequence

MOST_FAULTS = 20  # Of one entry or file of settings, so that a huge file is refused quickly.


class InputError(ValueError):
    """Bad input. `problems` has one message for each fault found, naming its place and cause."""

    def __init__(self, *problems: str) -> None:
        self.problems = tuple(printable(problem) for problem in problems)
        super().__init__(*self.problems)

    def __str__(self) -> str:
        return "\n".join(self.problems)


class Faults:
    """Gathers the faults of several checks, so that a user hears of them all at once.

    Each `with faults:` block swallows its `InputError`; `raise_any` then raises them together.
    """

    def __init__(self) -> None:
        self.problems: list[str] = []

    def add(self, problem: str) -> None:
        self.problems.append(problem)

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, InputError):
            self.problems += error.problems
        return isinstance(error, InputError)

    def raise_any(self) -> None:
        if self.problems:
            raise InputError(*dict.fromkeys(self.problems))


def is_control(character: str) -> bool:
    """Whether a character would steer a terminal, or reorder the text around it, rather than show."""
    reorders = "\u202a" <= character <= "\u202e" or "\u2066" <= character <= "\u2069"
    return reorders or unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")


def printable(text: str) -> str:
    """Also without the two code points that XML bars, and so workbooks and SVG."""
    return "".join(ascii(c)[1:-1] if is_control(c) or c in "\ufffe\uffff" else c for c in text)


def output_encoding() -> str:
    return getattr(sys.stdout, "encoding", None) or "utf-8"


def encodable(text: str) -> str:
    """With an escape for each character that standard output cannot take, as under Windows' cp1252."""
    return text.encode(output_encoding(), "backslashreplace").decode(output_encoding())


def quoted(value: object) -> str:
    """A user's value as a message shows it."""
    try:
        text = str(value)
    except (ValueError, RecursionError):
        return "a value too large to show"
    return f"'{text if len(text) <= 60 else text[:57] + '...'}'"


def closest(word: str, valid: Iterable[str]) -> str | None:
    by_folded = {name.casefold(): name for name in valid}
    found = difflib.get_close_matches(word.casefold()[:100], by_folded, n=1)
    return by_folded[found[0]] if found else None


def unknown(what: str, word: object, valid: Iterable[str]) -> str:
    """'unknown agent 'rnadom'. Did you mean 'random'? Valid: random, heuristic'"""
    names = list(valid)
    near = closest(str(word), names)
    hint = f" Did you mean '{near}'?" if near else ""
    return f"unknown {what} {quoted(word)}.{hint} Valid: {', '.join(names) or 'none'}"


def index_of(what: str, name: object, names: Sequence[str]) -> int:
    """Where a name stands among these, whatever its letter case."""
    folded, key = (
        [own.casefold() for own in names],
        unicodedata.normalize("NFC", str(name)).strip().casefold(),
    )
    if key not in folded:
        raise InputError(unknown(what, name, names))
    return folded.index(key)


def whole_number(name: str, value: object, low: int, high: int | None = None) -> int:
    """An argument as an `int`, or an error that gives its range."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        number = int(value)
        if low <= number and (high is None or number <= high):
            return number
    allowed = f"of {low:,} or more" if high is None else f"from {low:,} to {high:,}"
    raise InputError(f"{name} must be a whole number {allowed}, not {quoted(value)}")


def one_of(name: str, value: object, valid: Sequence[str]) -> str:
    if value not in valid:
        raise InputError(unknown(name, value, valid))
    return str(value)
