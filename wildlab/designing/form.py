"""The workbench's fields for one card."""

import re
from functools import partial
from typing import Any

import ipywidgets as widgets

from game_core.cards import Field
from game_core.errors import InputError
from game_core.render import html
from wildlab.designing.bench import Workbench

_RED = "#c62828"
_PLACE = re.compile(r"^.*?, column \w+: ")


def fault_html(text: str) -> str:
    return html.line(text, f"color:{_RED};line-height:1.3")


def named(widget: Any, name: str) -> Any:
    """With a class by which a style sheet or a test can find it."""
    widget.add_class(f"wildlab-{name}")
    return widget


class CardForm:
    """A field that is not understood keeps its text and shows the cause. The deck stays as it was."""

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._filling = bench, False
        self.index, self._first = 0, bench.sheet.faces()
        self.picker = named(
            widgets.Dropdown(
                description="Card", layout={"width": "340px"}, style={"description_width": "60px"}
            ),
            "card",
        )
        self.picker.observe(self._pick, "value")
        fields, sides = bench.sheet.fields, bench.faces[0].sides
        self.inputs = {field.column: self._input(field) for field in fields}
        self._faults = {field.column: named(widgets.HTML(), f"{field.column}-fault") for field in fields}
        self.refused: set[str] = set()  # The columns whose text is not in the deck.
        self._readings = [named(widgets.HTML(), "understood") for _ in sides]
        self._preview = named(widgets.HTML(), "preview")
        rows = [
            self.picker,
            *(w for f in fields if f.side is None for w in (self.inputs[f.column], self._faults[f.column])),
        ]
        for number, side in enumerate(sides):
            own = [field for field in fields if field.side == number]
            rows += [
                widgets.HTML(html.heading(side.label)),
                widgets.HBox([self.inputs[f.column] for f in own if f.limits]),
            ]
            rows += [self.inputs[field.column] for field in own if not field.limits]
            rows += [*(self._faults[field.column] for field in own), self._readings[number]]
        self.box = widgets.VBox([*rows, self._preview], layout={"width": "390px", "flex": "none"})

    def _input(self, field: Field) -> Any:
        look: dict[str, Any] = {
            "description": field.label,
            "style": {"description_width": "60px"},
            "layout": {"width": "340px"},
        }
        if field.choices:
            made = widgets.Dropdown(options=field.choices, **look)
        elif field.limits:  # IntText would take 4.5 for 4, without a word.
            made = widgets.FloatText(step=1, **look | {"layout": {"width": "122px"}})
        elif field.side is None:
            made = widgets.Text(continuous_update=False, **look)
        else:
            hint = "No ability. Type one, and then click elsewhere."
            made = widgets.Textarea(
                continuous_update=False, rows=3, placeholder=hint, **look | {"layout": {"width": "374px"}}
            )
        made.observe(partial(self._changed, field.column), "value")
        return named(made, field.column)

    @property
    def name(self) -> str:
        return self._bench.faces[self.index].name

    def show(self, index: int) -> None:
        self.index = index
        for column in self.refused:
            self._mark(column, "")
        self.refresh()

    def _pick(self, change: Any) -> None:
        if not self._filling and change.new is not None:
            self.show(change.new)

    def _changed(self, column: str, change: Any) -> None:
        if self._filling:
            return
        self._mark(column, "")
        try:
            self._bench.edit(self.name, **{column: change.new})
        except InputError as error:
            self._mark(column, " ".join(_PLACE.sub("", problem) for problem in error.problems))
        self.refresh()

    def _mark(self, column: str, fault: str) -> None:
        self.refused = self.refused | {column} if fault else self.refused - {column}
        self._faults[column].value = fault_html(
            fault and f"{fault[0].upper()}{fault[1:].rstrip('.')}. The deck is unchanged."
        )
        self.inputs[column].layout.border = f"2px solid {_RED}" if fault else ""

    def refresh(self) -> None:
        bench = self._bench
        self.index = min(self.index, len(bench.faces) - 1)
        face, row = bench.faces[self.index], bench.draft.rows[self.index]
        self._filling = True
        try:
            options = tuple((own.name, index) for index, own in enumerate(bench.faces))
            if self.picker.options != options:
                self.picker.options = options
            self.picker.value = self.index
            for field in bench.sheet.fields:
                if field.column not in self.refused:
                    self.inputs[field.column].value = self._value(field)
        finally:
            self._filling = False
        for reading, side in zip(self._readings, face.sides, strict=True):
            reading.value = html.line(
                f"Understood as: {' '.join(side.understood) or 'no ability.'}", "line-height:1.3;opacity:0.7"
            )
        before = {
            own.place: old for own, old in zip(bench.sheet.draft.rows, self._first, strict=True) if own.place
        }
        remarks = [note for note in bench.remarks if note.startswith(f"{face.name}, column ")]
        self._preview.value = "".join(html.notice(_PLACE.sub("", note)) for note in remarks) + html.card(
            face, before.get(row.place) if row.place else None
        )

    def _value(self, field: Field) -> object:
        face = self._bench.faces[self.index]
        if field.limits:
            return face.copies if field.side is None else face.sides[field.side].stats[field.label]
        return face.group if field.choices else self._bench.draft.rows[self.index].cells[field.column]
