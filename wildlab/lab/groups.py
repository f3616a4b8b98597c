"""Groups of items that the designer's own columns make, such as the rare cards."""

from collections import Counter

from game_core.content.cells import clean, plain
from game_core.errors import InputError, quoted
from game_core.game import Setup

_FEW = 5
_LONGEST = 40  # A longer cell is a remark, and names no group.


class Groups:
    """A group is named by a cell's text, as `rare`, or with its column, as `Rarity:rare`."""

    def __init__(self, setup: Setup) -> None:
        self._found: dict[tuple[str, str], list[str]] = {}
        sheet = setup.sheet()
        for item, row in zip(setup.items, sheet.draft.rows, strict=True) if sheet else ():
            assert sheet
            chosen = {field.label: row.cells[field.column] for field in sheet.fields if field.choices}
            for heading, cell in (sheet.draft.unread(row) | chosen).items():
                if 0 < len(text := plain(clean(cell)).casefold()) <= _LONGEST:
                    self._found.setdefault((heading, text), []).append(item.name)

    def names(self) -> list[str]:
        """Those worth suggesting: words from columns with few different cells."""
        kinds = Counter(heading for heading, _ in self._found)
        return [text for heading, text in self._found if kinds[heading] <= _FEW and text[0].isalpha()]

    def items(self, name: str) -> list[str]:
        """Empty if it names no group."""
        key = name.strip().casefold()
        for wanted in (key, key.removesuffix("s")):
            fitting = [own for own in self._found if wanted in (own[1], *_with_column(*own))]
            if len({tuple(self._found[own]) for own in fitting}) > 1:
                raise InputError(
                    f"{quoted(name)} is ambiguous. Write {' or '.join(f'{h}:{t}' for h, t in fitting)}"
                )
            if fitting:
                return self._found[fitting[0]]
        return []


def _with_column(heading: str, text: str) -> list[str]:
    return [f"{heading.casefold()}{mark}{text}" for mark in (":", ": ", "=")]
