"""`rules`, `export` and `check`: what is in a game, and whether a user's version of it is sound."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from game_core.content.files import write_files
from game_core.errors import printable
from game_core.game import Entry, FilePath, Game, Setup, as_setup
from game_core.render import html
from wildlab.options import Options
from wildlab.output.notebook import ResultFrame


class Entries(ResultFrame):
    """The result of `rules` or `check`."""

    def _shown(self) -> str:
        names = [name for name in self.columns if name != "text" or "wording" not in self]
        headings = [name.replace("_", " ").capitalize() for name in names]
        table = html.table("", headings, self[names].to_numpy().tolist(), [False] * len(names))
        return html.notice(self.attrs["notice"]) + "".join(map(html.remark, self.attrs["notes"])) + table


class Files(list[Path]):
    """The result of `export`."""

    def _repr_html_(self) -> str:
        return "".join(html.line(f"Wrote {path}") for path in self)


def rules(game: str | Game | Setup, **options: Any) -> pd.DataFrame:
    """Every rule, ruling and item: its name, kind, source and text, and whether it is in play."""
    setup = as_setup(game, options)
    in_play = (*setup.rules, *setup.items)
    frame = _frame(setup, (*in_play, *setup.shelved()))
    frame["in_play"] = frame.index < len(in_play)
    return frame


def check(game: str | Game | Setup, **options: Any) -> pd.DataFrame:
    """The items as they were understood, with any notes in `attrs["notes"]`. Faults raise `InputError`."""
    setup = as_setup(game, options)
    items = [number for number, item in enumerate(setup.items) if not item.is_rule]
    frame = _frame(setup, (setup.items[item] for item in items))
    frame["wording"] = ["\n".join(map(printable, setup.reading(item))) for item in items]
    return frame


def export(game: str | Game | Setup, out: FilePath, **options: Any) -> list[Path]:
    """Write the content into a folder for editing, with a copy of any workbook. No other file is replaced."""
    setup = as_setup(game, options)
    files: dict[str, str | bytes] = {**setup.editable_files()}
    if (sheet := setup.sheet()) and sheet.draft.file and not sheet.draft.file.encoding:
        book = sheet.written(notes := list[str]())
        files[book.path.name] = book.data
        Options().announce((), notes)
    return Files(write_files(out, files))


def _frame(setup: Setup, entries: Iterable[Entry]) -> pd.DataFrame:
    rows = [(entry.name, entry.kind, entry.source.value, entry.text) for entry in entries]
    frame = Entries(rows, columns=["name", "kind", "source", "text"])
    frame.attrs.update(notice=setup.stand_in_notice, notes=list(setup.notes))
    return frame
