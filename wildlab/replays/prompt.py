"""`play`: the talk between a person at a terminal and a game."""

import os
import re
import shlex
import sys
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

from game_core.content.fields import folded
from game_core.content.files import as_path
from game_core.errors import InputError, closest, encodable, printable, quoted
from game_core.game import FilePath, Game, Setup, game_of
from wildlab.agents.lineup import Agents
from wildlab.progress import in_notebook
from wildlab.replays.record import Replay, Step, read_replay
from wildlab.replays.table import Table
from wildlab.storage.folder import replace_files

_FEWEST_LETTERS = 3  # In a part of a choice. Less is more likely a slip.
_LONG_BOARD = 60  # Lines. A longer one is not shown again at each part of a person's own turn.
_MOST_ENTRIES = 8
_QUIT = ("quit", "q")
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # The screen, and what has scrolled off it.
_HELP = (
    "Type a choice's number or its words. "
    "Or: rules NAME (of a card, say), board, hint, undo, save, save FILE, quit (which saves), help."
)


def play(
    game: str | Game | Setup,
    *,
    agents: Agents | None = None,
    seat: int | None = None,
    seed: int | None = None,
    save: FilePath | None = None,
    resume: FilePath | None = None,
    **options: Any,
) -> Replay:
    """Play at the keyboard, and get the game back at its end or on leaving. Ctrl-C saves, and is raised."""
    if resume is None:
        table = Table.new(game, options, agents, seat, seed)
    else:
        if options or seat is not None or seed is not None:
            raise InputError("a saved game has its own content, settings, seat and seed. Leave those out")
        saved, wanted = (
            read_replay(as_path("resume", resume)),
            game_of(game),
        )
        if saved.setup.game is not wanted:
            raise InputError(f"{resume} is a game of {saved.setup.game.title}, not of {wanted.title}")
        # A game whose course has changed is saved anew, so that its record stays whole.
        resume = resume if saved.diverges is None else None
        table = Table.resumed(saved, agents)
    sitting = Sitting(table, None if resume is None else as_path("resume", resume))
    if save is not None:
        sitting.choose_file(as_path("save", save))
    sitting.run()
    return table.replay


def _say(*lines: str) -> None:
    print(*(encodable(printable(line)) for text in lines for line in text.split("\n")), sep="\n")


def _clear() -> None:
    if in_notebook():
        sys.modules["IPython"].display.clear_output()
    else:
        print(_CLEAR if sys.stdout.isatty() else "\n" * _LONG_BOARD, end="", flush=True)


class Sitting:
    def __init__(self, table: Table, file: Path | None) -> None:
        self.table, self.file = table, file
        self._news: list[str] = []  # What has happened since the last question.
        self._shown: int | None = None  # The events before the board was last shown. None asks for it.
        self._at_screen: int | None = None  # Among rivals: the seat whose secrets may be showing.
        self._heard: dict[int, int] = {}  # By seat: how many steps it had been told of when it left.
        self._asked = 0  # The steps before the last question.

    def choose_file(self, path: Path) -> None:
        if os.path.lexists(path) and not (self.file and path.resolve() == self.file.resolve()):
            raise InputError(f"{path} exists, and is not this game's file. Choose another name, or resume it")
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}")
        self.file = path

    def save(self) -> None:
        names = (Path(f"{self.table.setup.game.name}-game-{number}.json") for number in count(1))
        self.file = self.file or next(name for name in names if not os.path.lexists(name))
        replace_files(self.file.parent, {self.file.name: self.table.replay.to_json().encode()})
        resume = f"go on: wildlab play {self.table.setup.game.name} --resume"
        advice = "see it again: wildlab replay" if self.table.replay.result else resume
        _say(f"Saved. To {advice} {shlex.quote(str(self.file))}")

    def run(self) -> None:
        table = self.table
        try:
            if table.hot_seat:
                self._heard = dict.fromkeys(table.people, max(len(table.replay.steps) - 1, 0))
            else:
                _say(*table.replay.heading(table.viewer), _HELP, "")
                self._tell(table.replay.steps[-1:])
            while self._turn():
                pass
        except BaseException as stop:  # Ctrl-C, the end of the input, or an agent's fault.
            _say("")
            self.save()
            if not isinstance(stop, EOFError):
                raise

    def _tell(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self._news += [line for line in step.lines(self.table.viewer) if line.startswith(" ")]

    def _hand_over(self) -> None:
        """Clear the screen, wait for the seat to move, and tell it all that it has missed."""
        table, steps = self.table, self.table.replay.steps
        if self._at_screen is not None:
            self._heard[self._at_screen] = self._asked
        _clear()
        if (
            input(f"Seat {table.viewer}'s turn. The others look away; then press Enter. ").strip().casefold()
            in _QUIT
        ):
            raise EOFError
        self._at_screen, self._news, self._shown = table.viewer, [], None
        _say(*table.replay.heading(table.viewer), _HELP)
        self._tell(steps[self._heard[table.viewer] :])

    def _turn(self) -> bool:
        """Up to the next change of position. False once the sitting is over."""
        table = self.table
        self._tell(table.replies())
        match = table.match
        if table.hot_seat and match.state.finished:
            _clear()
            self._news, self._shown = [], None
            last = table.replay.steps[min(self._heard.values()) :]
            self._news = [
                f"  {text}"
                for step in last
                for text, seen in step.told
                if all(seen >> s & 1 for s in table.people)
            ]
        elif table.hot_seat and self._at_screen != table.viewer:
            self._hand_over()
        self._asked = len(table.replay.steps)
        question = table.replay.result or table.setup.question(match.state)
        board = table.setup.render(match.state, table.viewer).removesuffix(question).rstrip()
        others = any(event.seat not in table.people for event in match.events[self._shown :])
        if self._shown is None or others or match.state.finished or board.count("\n") < _LONG_BOARD:
            _say("", board)
            self._shown = len(match.events)
        _say("", *self._news, *[""] * bool(self._news), question)
        self._news = []
        if match.state.finished:
            if self.file:
                self.save()
            return False
        choices = {action: table.setup.choice(match.state, action) for action in match.legal()}
        menu = [f"{number:3}. {words}" for number, words in enumerate(choices.values(), 1)]
        _say(*menu)
        while True:
            typed = input("> ").strip()
            command, _, rest = typed.partition(" ")
            command = command.casefold()
            try:
                if typed.casefold() in _QUIT:
                    if table.hot_seat:
                        _clear()
                    self.save()
                    return False
                if typed.casefold() in ("undo", "u"):
                    if undone := table.undo():
                        self._news, self._shown = [f"Taken back: {undone.choice}"], None
                        return True
                    _say(
                        "There is nothing to take back"
                        + " since the screen changed hands" * table.hot_seat
                        + "."
                    )
                elif typed.casefold() in ("hint", "h"):
                    who, best, reasons = table.explained_hint()
                    _say(f"{who} suggests {list(choices).index(best) + 1}: {choices[best]}", *reasons)
                elif command in ("rules", "rule", "card"):
                    _say(*_looked_up(table.setup, rest))
                elif command == "save":
                    if rest.strip():
                        self.choose_file(as_path("the file", rest.strip()))
                    self.save()
                elif typed.casefold() in ("board", "b"):
                    self._shown = None
                    return True
                elif typed.casefold() in ("help", "?", ""):
                    _say(_HELP, *menu)
                else:
                    self._tell([table.take(_chosen(typed, choices))])
                    return True
            except InputError as error:
                _say(str(error))


def _looked_up(setup: Setup, typed: str) -> list[str]:
    """The items and rules of that name, or else those that have the words in their name or their text."""
    wanted, entries = folded(typed), (*setup.items, *setup.rules)
    found = [entry for entry in entries if wanted == folded(entry.name)]
    found = found or [entry for entry in entries if wanted in folded(entry.name)]
    found = found or [entry for entry in entries if wanted in folded(entry.text)]
    if not (wanted and found):
        raise InputError("Type rules and the name of a card, a piece or a rule of this game.")
    lines = [f"{entry.name} ({entry.kind}, {entry.source}): {entry.text}" for entry in found]
    return lines[:_MOST_ENTRIES] + [f"And {len(lines) - _MOST_ENTRIES} more."] * (len(lines) > _MOST_ENTRIES)


def _chosen(typed: str, choices: dict[int, str]) -> int:
    """By its number, its exact words, or words that only one choice has."""
    if re.fullmatch(r"[0-9]{1,9}\.?", typed):
        number = int(typed.rstrip("."))
        if not 1 <= number <= len(choices):
            raise InputError(f"There is no choice {number}. They go from 1 to {len(choices)}.")
        return list(choices)[number - 1]
    wanted = folded(typed)
    exact = [
        action
        for action, words in choices.items()
        if wanted in (folded(words), folded(words).partition(":")[0])
    ]
    telling = sum(map(str.isalpha, wanted)) >= _FEWEST_LETTERS
    named = [
        action
        for action, words in choices.items()
        if telling and set(wanted.split()) <= set(folded(words).partition(":")[0].split())
    ]
    found = exact or named or [a for a, words in choices.items() if telling and wanted in folded(words)]
    if len({choices[action] for action in found}) == 1:
        return found[0]
    if found:
        numbers = ", ".join(str(list(choices).index(action) + 1) for action in found)
        raise InputError(f"{quoted(typed)} fits choices {numbers}. Type one of those numbers.")
    near = closest(typed, [*choices.values(), "undo", "hint", "save", "quit", "board", "help", "rules"])
    raise InputError(
        f"{quoted(typed)} is no choice."
        + f" Did you mean '{near}'?" * bool(near)
        + " Type help for the list, or rules and a name to read about it."
    )
