"""What a game gives if it can make new content from a number, as BioWild makes decks."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from game_core.errors import InputError, quoted, unknown, whole_number

MAX_DECKS = 2000


class Generator(NamedTuple):
    options: Callable[[int], dict[str, Any]]  # The keywords of `setup` that give a number's content.
    test: range  # Nothing is trained or tuned on these.
    train: range
    last: int  # The highest number.
    # The number of the generated deck that a `Setup` has cards of, if any.
    number_of: Callable[[Any], int | None]

    def numbers(self, decks: object) -> tuple[int, ...]:
        """From "train", "test", a text such as "1000-1099,1500", a number, or numbers."""
        given = self._parsed(decks) if isinstance(decks, str) else decks
        numbers = []
        for number in given if isinstance(given, Iterable) else [given]:
            numbers.append(whole_number("a deck's number", number, 0, self.last))
            if len(numbers) > MAX_DECKS:
                raise InputError(f"decks has more than the limit of {MAX_DECKS:,}")
        if not numbers:
            raise InputError("decks is empty. Give train, test, or some numbers")
        return tuple(dict.fromkeys(numbers))

    def _parsed(self, text: str) -> Iterable[int]:
        named = {"train": self.train, "test": self.test}
        for part in text.casefold().split(","):
            if part.strip() in named:
                yield from named[part.strip()]
            elif match := re.fullmatch(r"\s*([0-9]{1,12})\s*(?:-\s*([0-9]{1,12})\s*)?", part):
                if int(match[2] or match[1]) < int(match[1]):
                    raise InputError(f"decks: {quoted(part)} runs backwards")
                yield from range(int(match[1]), int(match[2] or match[1]) + 1)
            else:
                raise InputError(unknown("decks", part, named) + ", or numbers such as 1000-1099")


def as_ranges(numbers: Sequence[int]) -> str:
    """The text that `Generator.numbers` reads back."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return ",".join("-".join(map(str, run)) for run in runs)
