"""The workbench's controls. Each button calls one method of `Workbench`."""

import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from game_core.errors import InputError
from game_core.render import html
from wildlab.designing.bench import Workbench
from wildlab.designing.form import CardForm, fault_html, named
from wildlab.designing.rates import WinRates
from wildlab.designing.versions import CURRENT, ORIGINAL
from wildlab.lab.cards.page import CardPage
from wildlab.lab.cards.remedies import REMEDIES
from wildlab.progress import bar_html
from wildlab.verbs.sheets import PAPERS

_REDRAW_SECONDS = 0.25
_PLAIN = '<div style="line-height:1.35;font-size:13px">{}</div>'  # A widget's own lines are very tall.


def _row(*children: Any) -> Any:
    return widgets.HBox(children, layout={"flex_flow": "row wrap"})


class View:
    """Users' text goes only into fields, options and escaped HTML: a label would typeset it."""

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._lock = bench, threading.Lock()
        self._drawn: tuple[WinRates | None, float] = None, 0.0
        self._page: CardPage | None = None
        self._answered: Any = None  # The draft that the page or the comparison below is about.
        self.form = CardForm(bench)
        self.figures, self.activity, self.message, self.answer, self._stale = (
            named(widgets.HTML(), name) for name in ("figures", "activity", "message", "answer", "stale")
        )
        self.buttons: dict[str, Any] = {}
        self.version_name = named(
            widgets.Text(placeholder="A name for this version", layout={"width": "190px"}), "version"
        )
        self.before, self.after = (
            named(widgets.Dropdown(layout={"width": "150px"}), name) for name in ("before", "after")
        )
        self.file = named(widgets.Text(placeholder="File name (optional)", layout={"width": "190px"}), "file")
        self.paper = named(
            widgets.Dropdown(options=[(own.title(), own) for own in PAPERS], layout={"width": "80px"}),
            "paper",
        )
        self.changed = named(
            widgets.Checkbox(description="Only changed cards", indent=False, layout={"width": "160px"}),
            "changed",
        )
        form, button = self.form, self._button
        editing = _row(
            button("Undo", lambda: self._jump(bench.undo)),
            button("Redo", lambda: self._jump(bench.redo)),
            button("Add card", lambda: form.show(bench.index(bench.add()))),
            button("Copy card", lambda: form.show(bench.index(bench.copy(form.name)))),
            button("Cut card", lambda: self._jump(lambda: bench.cut(form.name))),
            button("Why, and what to do", lambda: bench.explain_later(form.name, self._show)),
        )
        keeping = _row(
            self.version_name,
            button("Keep version", self._keep),
            self.before,
            button("Restore", lambda: self._jump(lambda: bench.restore(self.before.value))),
            button(
                "Compare with", lambda: bench.compare_later(self.before.value, self.after.value, self._show)
            ),
            self.after,
        )
        saving = _row(
            self.file,
            button("Save sheet", self._save),
            button("Print PDF", self._print),
            self.paper,
            self.changed,
        )
        self._remedies = [
            button(f"Apply remedy {n}", partial(self._apply, n)) for n in range(1, REMEDIES + 1)
        ]
        notes = widgets.HTML(_PLAIN.format("".join(map(html.remark, bench.notes))))
        self.activity.layout.min_height = "28px"
        middle = _row(form.box, widgets.VBox([self.activity, self.figures], layout={"flex": "1 1 560px"}))
        self.box = widgets.VBox(
            [
                notes,
                editing,
                keeping,
                saving,
                self.message,
                middle,
                _row(*self._remedies),
                self._stale,
                self.answer,
            ]
        )
        bench.listeners.append(self._redraw)
        self.refresh()
        self._redraw()

    def _button(self, label: str, action: Callable[[], str | None]) -> Any:
        def clicked(_: object) -> None:
            try:
                self.message.value = _PLAIN.format(action() or "")
            except InputError as error:
                self.message.value = fault_html(f"{str(error).rstrip('.')}.")

        made = self.buttons[label] = widgets.Button(description=label, layout={"width": "auto"})
        made.on_click(clicked)
        return made

    def _jump(self, step: Callable[[], None]) -> None:
        """Go to the card that a step has changed, if it changed one."""
        before = self._bench.faces
        step()
        changed = [index for index, face in enumerate(self._bench.faces) if face not in before]
        self.form.show(changed[0] if len(changed) == 1 else self.form.index)

    def _told(self, message: str) -> str:
        return message + html.notice("What is in a red field was left out." * bool(self.form.refused))

    def _keep(self) -> str:
        self._bench.keep(self.version_name.value)
        self.version_name.value = ""
        return self._told(html.line(f"Kept as {self._bench.versions[-1]}."))

    def _save(self) -> str:
        name, file = self.file.value.strip(), self._bench.draft.file
        if name and not Path(name).suffix:
            name += file.path.suffix + "x" * (file.path.suffix == ".xls") if file else ".csv"
        return self._told(self._bench.save(name or None)._repr_html_())

    def _print(self) -> str:
        """The name in the field may have been typed for the sheet."""
        name = self.file.value.strip()
        out = Path(name).with_suffix(".pdf") if Path(name).name else None
        return self._told(
            self._bench.print(out, changed=self.changed.value, paper=self.paper.value)._repr_html_()
        )

    def _apply(self, number: int) -> None:
        assert self._page
        self._jump(partial(self._bench.apply, self._page, number))

    def _show(self, result: CardPage | WinRates) -> None:
        self._page, self._answered = result if isinstance(result, CardPage) else None, self._bench.draft
        self.answer.value = _PLAIN.format(result._repr_html_())
        self._mark_answer()

    def _mark_answer(self) -> None:
        stale = self._answered is not None and self._answered.rows != self._bench.draft.rows
        self._stale.value = html.notice("Stale: what follows is from before the last edit." * stale)
        for number, button in enumerate(self._remedies):
            button.layout.display = "" if self._page and number < len(self._page.remedies) else "none"

    def refresh(self) -> None:
        """After a change to the deck or to its versions."""
        bench = self._bench
        self.form.refresh()
        self.buttons["Undo"].disabled, self.buttons["Redo"].disabled = not bench.can_undo, not bench.can_redo
        for menu, first, last in ((self.before, ORIGINAL, CURRENT), (self.after, CURRENT, ORIGINAL)):
            if menu.options != (options := (first, *bench.versions, last)):
                chosen, menu.options = menu.value, options
                menu.value = chosen if chosen in options else first
        self._mark_answer()

    def _redraw(self) -> None:
        """On any thread."""
        with self._lock:
            bench, (drawn, due) = self._bench, self._drawn
            figures, activity = bench.figures, bench.activity
            if figures is not drawn or not figures:
                self.figures.value = _PLAIN.format(
                    figures._repr_html_() if figures else "Playing the first games."
                )
            elif activity and time.monotonic() < due:
                return
            self.activity.value = fault_html(bench.problem) or (bar_html(*activity) if activity else "")
            self._drawn = figures, time.monotonic() + _REDRAW_SECONDS
