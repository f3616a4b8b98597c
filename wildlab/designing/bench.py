"""The workbench without its widgets: each step is a method."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from game_core.cards import NAME, CardFace
from game_core.content.files import as_path
from game_core.content.originals import Draft, Row
from game_core.errors import InputError, encodable, index_of, quoted
from game_core.game import FilePath, Game, Setup, as_setup, load_game
from game_core.registry import game_names
from game_core.render import html
from wildlab.agents.lineup import Agents
from wildlab.designing.background import Background, Cancelled, Check
from wildlab.designing.measuring import Measurer
from wildlab.designing.rates import FINAL, STAGES, WinRates
from wildlab.designing.versions import CURRENT, ORIGINAL, VersionFolder
from wildlab.lab.cards.page import CardPage
from wildlab.lab.explaining import explain
from wildlab.progress import status_bar, watched
from wildlab.runner.runs import prepare
from wildlab.verbs.sheets import Written, sheet_of, to_print, write_cards, write_sheet

if TYPE_CHECKING:
    import pandas as pd

MAX_UNDO = 500
_PATIENCE = 0.3  # Seconds to wait for the expert, before beginners give the first figures.
_POLL = 0.1


class _State(NamedTuple):
    draft: Draft
    faces: list[CardFace]
    setup: Setup | None  # None while the deck cannot be played.
    problem: str = ""


def _setup_of(deck: Any, options: dict[str, Any]) -> Setup:
    """A deck alone belongs to the first installed game that reads one from a file."""
    if isinstance(deck, Setup | Game) or (isinstance(deck, str) and deck.casefold() in game_names()):
        return as_setup(deck, options)
    game = next(own for own in map(load_game, game_names()) if own.file_option)
    return as_setup(game, options | ({} if deck is None else game.version_options(deck)))


class Workbench:
    """A deck that is being edited. Its win rates are measured in the background, anew after each edit.

    `deck` is a file, a DataFrame, a `Setup` or a shipped deck's name. `folder` keeps the named versions.
    `games` is how many the final figures have. Further keywords are settings.
    """

    def __init__(
        self,
        deck: FilePath | pd.DataFrame | Setup | None = None,
        /,
        *,
        folder: FilePath | None = None,
        agents: Agents = "expert",
        games: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        **options: Any,
    ) -> None:
        given = _setup_of(deck, options)
        self.sheet, self.notes = sheet_of(given), list(given.notes)
        self._run = prepare(given, {}, games=games, agents=agents, seed=seed, threads=threads)
        self.original, file = self._run.setup, self.sheet.draft.file
        usual = f"{file.path}.versions" if file else f"deck-{given.digest[:8]}.versions"
        place = as_path("folder", usual if folder is None else folder).absolute()
        self._versions = VersionFolder(place, given.game.name, self.sheet, self.notes)
        self._path = (file.path if file else Path("deck")).absolute()
        self._state = _State(self.sheet.draft, self.sheet.faces(), self.original)
        self._past, self._future = deque[Draft](maxlen=MAX_UNDO), list[Draft]()
        self._measurer, self._lock = Measurer(self._run), threading.RLock()
        self._working, self._learning = Background(), Background()
        self._learnt = not self._run.lineup.experts
        self._failure: Exception | None = None
        self.figures: WinRates | None = None  # The latest.
        self.activity: tuple[float, str] | None = None  # Of the work in hand: the share done, and what it is.
        self.listeners: list[Callable[[], None]] = []  # Called, on any thread, when those two change.
        self.view: Any = None  # Its widgets, if `workbench` made it.
        self._learning.submit(self._learn)
        self._restart()

    @property
    def setup(self) -> Setup:
        """The deck as it stands, for any other function."""
        return _playable(self._state)

    @property
    def draft(self) -> Draft:
        return self._state.draft

    @property
    def faces(self) -> list[CardFace]:
        """Each card, with how its text was understood."""
        return self._state.faces

    @property
    def problem(self) -> str:
        """Why there will be no new figures, if that is so."""
        return self._state.problem or (f"The figures have stopped: {self._failure}" if self._failure else "")

    @property
    def remarks(self) -> list[str]:
        """What is legal in the deck as it stands, but may not have been meant."""
        return list(self._state.setup.notes) if self._state.setup else []

    def index(self, card: str) -> int:
        return index_of("card", card, [face.name for face in self.faces])

    def edit(self, card: str, /, **columns: object) -> None:
        """Change any of a card's columns. What is not understood raises, and changes nothing."""
        self._go(self.sheet.edited(self.draft, self.index(card), columns))

    def add(self, name: str | None = None, /, **columns: object) -> str:
        """A new card, with the deck's usual stats unless you give others. It returns the name."""
        draft = self.draft.with_rows([*self.draft.rows, Row(self.sheet.plain_card())])
        return self._with_last(draft, {NAME: self._unused("New card") if name is None else name} | columns)

    def copy(self, card: str, name: str | None = None, /, **columns: object) -> str:
        """A new card like this one. For more of the same card, edit its `copies`."""
        row = self.draft.rows[self.index(card)]
        draft = self.draft.with_rows([*self.draft.rows, Row(row.cells, None, row.place or row.like)])
        usual = {NAME: self._unused(row.cells[NAME][:56]) if name is None else name, self.sheet.quantity: 1}
        return self._with_last(draft, usual | columns)

    def _unused(self, name: str) -> str:
        taken = {face.name.casefold() for face in self.faces}
        return next(
            own for n in range(1, len(taken) + 2) if (own := name + f" {n}" * (n > 1)).casefold() not in taken
        )

    def _with_last(self, draft: Draft, columns: dict[str, object]) -> str:
        self._go(self.sheet.edited(draft, len(draft.rows) - 1, columns))
        return self.faces[-1].name

    def cut(self, card: str) -> None:
        """It may leave a deck that cannot be played until another card is added or cut."""
        index = self.index(card)
        self._go(self.draft.with_rows(self.draft.rows[:index] + self.draft.rows[index + 1 :]))

    def apply(self, page: CardPage, remedy: int = 1) -> None:
        """Make the changes of one of a page's remedies."""
        patch, index, then = page.patch(remedy), self.index(page.name), sheet_of(page.setup).faces()
        if self.faces[index].printed not in [face.printed for face in then]:
            raise InputError(f"{page.name} has been edited since that remedy was found. Ask for a new one")
        self._go(sheet_of(self.setup.with_numbers(patch)).draft)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        if not self._past:
            raise InputError("there is nothing to undo")
        self._future.append(self.draft)
        self._enter(self._state_of(self._past.pop()))

    def redo(self) -> None:
        if not self._future:
            raise InputError("there is nothing to redo")
        self._past.append(self.draft)
        self._enter(self._state_of(self._future.pop()))

    def _state_of(self, draft: Draft) -> _State:
        try:
            setup = self.sheet.setup(draft)
        except InputError as error:
            return _State(
                draft, self.sheet.faces(draft), None, f"The deck cannot be played for now: {error}."
            )
        return _State(draft, sheet_of(setup).faces(), setup)

    def _go(self, draft: Draft) -> None:
        if draft.rows != self.draft.rows:
            state = self._state_of(draft)
            self._past.append(self.draft)
            self._future.clear()
            self._enter(state)

    def _enter(self, state: _State) -> None:
        with self._lock:
            self._state, self.figures = state, self.figures and replace(self.figures, stale=True)
            self._restart()
        if self.view:
            self.view.refresh()
        self._tell()

    @property
    def versions(self) -> list[str]:
        """The names of those that were kept, in this or any earlier kernel."""
        return self._versions.names()

    def keep(self, name: str, replace: bool = False) -> None:
        """Keep the deck under a name. It is on disk when this returns."""
        self._versions.keep(name, self.draft, replace)
        if self.view:
            self.view.refresh()

    def _draft_of(self, name: str) -> tuple[str, Draft]:
        names = [ORIGINAL, CURRENT, *self.versions]
        name = names[index_of("version", " ".join(str(name).split()), names)]
        return name, {ORIGINAL: self.sheet.draft, CURRENT: self.draft}.get(name) or self._versions.draft(name)

    def version(self, name: str) -> Setup:
        """A kept version, or `original` or `current`."""
        return _playable(self._state_of(self._draft_of(name)[1]))

    def restore(self, name: str) -> None:
        """Go back to a version. That is an edit, and can be undone."""
        self._go(self._draft_of(name)[1])

    def compare(self, before: str = ORIGINAL, after: str = CURRENT) -> WinRates:
        """Two versions' final figures, on the same deals."""
        with self._alone():
            return self._comparing(before, after)()

    def explain(self, card: str, **options: Any) -> CardPage:
        """A card's page in the deck as it stands, with its remedies. It takes `explain`'s options."""
        with self._alone():
            return self._explaining(card, options)()

    def _comparing(self, before: str, after: str) -> Callable[[], WinRates]:
        titles, setups = (
            (self._draft_of(before)[0], self._draft_of(after)[0]),
            (self.version(before), self.version(after)),
        )
        return lambda: replace(self._measurer.between(*setups), titles=titles)

    def _explaining(self, card: str, options: dict[str, Any]) -> Callable[[], CardPage]:
        setup, name, run = self.setup, self.faces[self.index(card)].name, self._run
        lineup = run.lineup.with_experts(lambda own: own.changed(origin=self.original))
        agents = [agent or own for agent, own in zip(lineup.agents, lineup.names, strict=True)]
        usual = {
            "agents": agents,
            "games": run.games,
            "seed": run.seed,
            "threads": run.threads,
            "progress": True,
        }
        return lambda: explain(setup, name, **usual | options)

    def explain_later(self, card: str, then: Callable[[CardPage], None]) -> None:
        """The same in the background. An edit cancels it, and `then` is not called."""
        self._later(self._explaining(card, {}), then)

    def compare_later(self, before: str, after: str, then: Callable[[WinRates], None]) -> None:
        self._later(self._comparing(before, after), then)

    def save(self, out: FilePath | None = None) -> Written:
        """Write the designer's own sheet with the edits: by default beside it, as NAME-edited."""
        return write_sheet(self.sheet, self.draft, out)

    def print(
        self,
        out: FilePath | None = None,
        *,
        changed: bool = False,
        paper: str = "a4",
        font: FilePath | None = None,
    ) -> Written:
        """A PDF of the cards, or of those that are not in the sheet as it was read."""
        before = self.sheet.faces(self.draft.with_rows(self.draft.original)) if changed else None
        usual = self._path.with_name(f"{self._path.stem}{'-changed' * changed}.pdf")
        return write_cards(self.original.game, to_print(self.faces, before), out, usual, paper, font)

    def wait(self, stage: str = FINAL) -> WinRates:
        """The figures for the deck as it stands, once they are at least `rough`, `adapted` or `final`."""
        wanted, _ = STAGES[index_of("stage", stage, STAGES) :], self.setup
        with status_bar(None) as show:
            while True:
                idle, figures, activity = self._working.wait(0), self.figures, self.activity
                if figures and not figures.stale and figures.stage in wanted:
                    return figures
                if idle and self._failure:
                    raise self._failure
                if idle:
                    raise InputError("this workbench is closed. An edit starts it again")
                show(*activity or (0, "Playing"))
                self._working.wait(_POLL / 10)

    def close(self) -> None:
        """Stop the work in the background."""
        for work in (self._working, self._learning):
            work.submit(None)
        for work in (self._working, self._learning):
            work.wait()

    def _tell(self) -> None:
        for listener in self.listeners:
            listener()

    def _report(self, done: float, status: str) -> None:
        self.activity = done, status
        self._tell()

    @contextmanager
    def _guarded(self, check: Check) -> Iterator[None]:
        """Nobody is there to catch a fault on this thread, so it is kept."""
        try:
            with watched(self._report, check):
                yield
        except Cancelled:
            raise
        except Exception as error:
            self._failure = error
        finally:
            self.activity = None
            self._tell()

    def _learn(self, check: Check) -> None:
        """An edit does not cancel this, since every version starts from the original's expert."""
        with self._guarded(check):
            for expert in self._run.lineup.experts:
                expert.networks(self.original)
            self._learnt = True

    def _await_expert(self, check: Check) -> None:
        while not self._learning.wait(_POLL):
            check()

    def _restart(self) -> None:
        state, self._failure = self._state, None
        if not self._learnt and self._learning.wait(0):
            self._learning.submit(self._learn)
        self._working.submit(lambda check: self._measure(state, check))

    def _measure(self, state: _State, check: Check) -> None:
        def publish(figures: WinRates) -> None:
            with self._lock:
                check()
                self.figures = figures
            self._tell()

        if state.setup:
            with self._guarded(check):
                if not self._learning.wait(_PATIENCE):
                    publish(self._measurer.by_beginners(state.setup))
                    self._await_expert(check)
                for figures in self._measurer.sharpening(state.setup):
                    publish(figures)

    def _later(self, work: Callable[[], Any], then: Callable[[Any], None]) -> None:
        def task(check: Check) -> None:
            with self._guarded(check):
                self._await_expert(check)
                result = work()
                check()
                then(result)
            self._measure(state, check)

        with self._lock:
            state, self._failure = self._state, None
            self._working.submit(task)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """The figures wait, while work in the foreground has the cores."""
        self._working.submit(None)
        try:
            with status_bar(None) as show, watched(show, lambda: None):
                while not (self._learning.wait(_POLL) and self._working.wait(_POLL)):
                    show(*self.activity or (0, "Learning the deck"))
                yield
        finally:
            with self._lock:
                self._restart()

    def _summary(self) -> str:
        size = sum(face.copies for face in self.faces)
        kept = f" Versions: {', '.join(map(quoted, self.versions))}." * bool(self.versions)
        return f"Workbench: {size} cards.{kept} {self.problem}".strip()

    def __repr__(self) -> str:
        return f"{encodable(self._summary())}\n{self.figures or 'No figures yet.'}"

    def _repr_html_(self) -> str:
        """As it stands now: the edited cards, and the latest figures."""
        old = {face.name: face for face in self.sheet.faces()}
        edited = [face for face in self.faces if face != old.get(face.name)]
        figures = self.figures._repr_html_() if self.figures else html.line("No figures yet.")
        return f"<div>{html.heading(self._summary())}{html.cards(edited, old)}{figures}</div>"

    def _repr_mimebundle_(self, **keywords: Any) -> dict[str, Any]:
        widgets = self.view.box._repr_mimebundle_(**keywords) if self.view else {}
        return widgets | {"text/plain": repr(self), "text/html": self._repr_html_()}


def _playable(state: _State) -> Setup:
    if state.setup is None:
        raise InputError(state.problem)
    return state.setup
