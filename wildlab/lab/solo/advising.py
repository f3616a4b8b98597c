"""`solo`: play the ladder against each Automa at each difficulty, and advise."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from game_core.content.fields import folded, spelt
from game_core.errors import Faults, InputError, whole_number
from game_core.game import Game, Setup, game_of
from game_core.players import AUTOMA
from wildlab.agents.expert.agent import NAME, levels_of
from wildlab.agents.lineup import line_up
from wildlab.lab.solo.cells import Cell, SoloJob
from wildlab.lab.solo.records import Record, Records, automa_names, read_records
from wildlab.lab.solo.result import FAIR, YOU, Solo
from wildlab.lab.solo.skill import Ladder, Posterior, curve
from wildlab.options import Options, verb
from wildlab.progress import status_bar
from wildlab.runner.engine import Engine
from wildlab.runner.runs import MAX_GAMES, Run, Venue, prepared
from wildlab.stats import intervals
from wildlab.stats.intervals import Estimate
from wildlab.stats.jackknife import column_names
from wildlab.storage.chunks import digest
from wildlab.storage.writer import Command

PRECISION = 0.03
_FEWEST_GAMES = 20

Tables: TypeAlias = Mapping[tuple[str, str], Setup]  # By Automa and difficulty.


@verb
def solo(
    game: str | Game | Setup,
    *,
    options: Options,
    automa: str | None = None,
    level: str | None = None,
    record: Records = None,
) -> Solo:
    """A lone player's win rate against each Automa, at each difficulty and level of skill, to ± `precision`.

    `record` has the player's own results, as in "3 of 10 at normal against the Fauns". The advice is then for
    the level that it suggests, and otherwise for `level`.
    """
    played, levels, faults = game_of(game), list(levels_of(game_of(game))), Faults()
    if not (played.difficulties and len(levels) > 1):
        raise InputError(f"{played.title} has no Automa to play against alone")
    with faults:
        focus = levels[1] if level is None else spelt("level", [folded(str(level))], levels)[0]
    if level is not None and record is not None:
        faults.add("give a level or a record, not both: the record tells the level")
    with faults:
        run = prepared(game, replace(options, agents=NAME))
        games = _games_a_cell(run)
        titles = {name: run.setup.automa_title(name) for name in played.automas}
        tables, notes = _tables(run.setup, _asked(automa, titles), "difficulty" in options.setup)
        records = read_records(record, played.difficulties, titles)
        _require_cells(records, tables, notes)
    faults.raise_any()
    first = next(iter(tables.values()))
    if any(len(_keys(own, tables)) > 1 for own in records):
        notes.append("A record that names no Automa is taken to be against each in turn.")
    options.announce((*first.notes, *notes))
    run = replace(
        run, setup=first, lineup=line_up(first, [run.lineup.experts[0], AUTOMA + next(iter(tables))[0]])[1]
    )
    cells = "; ".join(f"{name} {difficulty} {setup.digest}" for (name, difficulty), setup in tables.items())
    arguments = run.described(games) | {"cells_digest": digest(cells.encode())[:16], "level": focus}
    read = "; ".join(own.text(titles) for own in records)
    command = Command("solo", arguments | {"record": read}, {"content": first})
    with Venue.of(options).opened(command, run) as engine, status_bar(options.progress) as show:
        adviser = _Adviser(run, engine, tables, levels, games, show)
        frames, facts = adviser.frames(records, focus)
        result = Solo(
            first, tuple(levels), games, run.seed, frames, (*first.notes, *notes), titles, read, *facts
        )
        engine.finish(result.files)
    return result


def _games_a_cell(run: Run) -> int:
    """As many as give the precision even at a win rate of a half. An even number, for the two seats."""
    games = run.games or math.ceil((intervals.Z / (run.precision or PRECISION)) ** 2 / 4)
    return whole_number("games", games, _FEWEST_GAMES, MAX_GAMES) + games % 2


def _asked(automa: str | None, titles: Mapping[str, str]) -> list[str]:
    if automa is None:
        return []
    word = folded(str(automa)).removeprefix(AUTOMA)
    return list(spelt("Automa", [automa_names(titles).get(word, word)], list(titles)))


def _tables(setup: Setup, asked: Sequence[str], fixed: bool) -> tuple[Tables, list[str]]:
    """An Automa that cannot play is left out with a note, unless it was asked for."""
    game, seated = setup.game, [name for name in setup.automas if name]
    if setup.seats != 2 or len(seated) > 1:
        raise InputError(
            "solo is for one player against one Automa at a time. Give one faction, and no seats"
        )
    tables, problems, handicap = {}, list[str](), 0
    for name in asked or seated or game.automas:
        for difficulty in [setup.settings["difficulty"]] if fixed else game.difficulties:
            try:
                table = setup.with_settings(difficulty=difficulty).seated([None, name])
                handicap = table.settings["handicap"]
                tables[name, difficulty] = table.with_settings(handicap=0) if handicap else table
            except InputError as error:
                problems += error.problems
    if not tables:
        raise InputError(*dict.fromkeys(problems))
    if handicap:
        problems.append(
            f"the handicap {handicap}, since solo finds one. Put any that you played with in your record"
        )
    return tables, [f"Left out: {problem}." for problem in dict.fromkeys(problems)]


def _keys(record: Record, tables: Tables) -> list[tuple[str, str]]:
    return [key for key in tables if key[1] == record.difficulty and record.automa in (None, key[0])]


def _require_cells(records: Sequence[Record], tables: Tables, notes: Sequence[str]) -> None:
    for record in records:
        if not _keys(record, tables):
            against = f" against {record.automa}" * bool(record.automa)
            raise InputError(
                f"a record is of {record.difficulty}{against}, which this table does not have",
                *(notes or ["Name no difficulty and no Automa, so that all are played"]),
            )


def _columns(rate: Estimate, name: str = "win_rate") -> dict[str, float]:
    return dict(zip(column_names(name), rate, strict=True))


@dataclass
class _Adviser:
    run: Run
    engine: Engine
    tables: Tables
    levels: Sequence[str]
    games: int
    show: Callable[[float, str], None]

    def __post_init__(self) -> None:
        self._played, self._expert = 0, self.run.lineup.experts[0]
        self._automas = list(dict.fromkeys(name for name, _ in self.tables))
        self.ladders = {key: [self._cell(*key, level) for level in self.levels] for key in self.tables}

    def _cell(self, automa: str, difficulty: str, level: str, handicap: int = 0) -> Cell:
        setup = self.tables[automa, difficulty]
        if handicap:
            setup = setup.with_settings(handicap=handicap)
        setup, lineup = line_up(setup, [self._expert.at(level), AUTOMA + automa])
        whole, title = (
            (len(self.tables) + len(self._automas)) * len(self.levels),
            f"{automa}, {difficulty}, {level}",
        )

        def report(done: int, wanted: int) -> None:
            self.show((self._played + done / wanted) / whole, f"Playing {title}")

        name = f"{automa}_{difficulty}_{level}" + "_even" * bool(handicap)
        piece = self.engine.run(name, SoloJob(setup, lineup, self.run.seed), self.games, report)
        self._played += 1
        return Cell(automa, difficulty, level, piece.games, piece.sums)

    def _ladders_of(self, automa: str) -> list[Ladder]:
        return [ladder for (name, _), ladder in self.ladders.items() if name == automa]

    def _for_level(self, automa: str, rung: int) -> dict[str, Any]:
        """The handicap is the median margin, and the games are played again with it."""
        cell = min((ladder[rung] for ladder in self._ladders_of(automa)), key=_distance_from_even)
        handicap = self._usable(automa, cell.difficulty, cell.rate.value, -round(np.median(cell.margins)))
        even = self._cell(automa, cell.difficulty, cell.level, handicap) if handicap else cell
        return _advice(automa, cell.level, cell.difficulty, cell.rate, handicap, even.rate)

    def _for_player(self, automa: str, posterior: Posterior) -> dict[str, Any]:
        ladder = min(self._ladders_of(automa), key=lambda own: abs(posterior.weights @ curve(own) - 0.5))
        rate, difficulty = posterior.rate(ladder), ladder[0].difficulty
        handicap = self._usable(automa, difficulty, rate.value, posterior.even_handicap(ladder))
        return _advice(automa, YOU, difficulty, rate, handicap, posterior.rate(ladder, handicap))

    def _usable(self, automa: str, difficulty: str, rate: float, handicap: int) -> int:
        """0 if the game is fair as it is, or if the game allows no handicap of that size."""
        setup = self.tables[automa, difficulty]
        try:
            setup.with_settings(handicap=handicap)
        except InputError:
            return 0
        return handicap if abs(rate - 0.5) > FAIR else 0

    def frames(
        self, records: Sequence[Record], level: str
    ) -> tuple[dict[str, pd.DataFrame], tuple[Any, ...]]:
        """With the last fields of a `Solo`."""
        advice = [self._for_level(name, rung) for name in self._automas for rung in range(len(self.levels))]
        frames, facts, advised = dict[str, pd.DataFrame](), tuple[Any, ...](), level
        if records:
            evidence = [(own, [self.ladders[key] for key in _keys(own, self.tables)]) for own in records]
            posterior = Posterior.given(self.levels, evidence)
            frames["estimate"] = pd.DataFrame({"level": self.levels, "share": posterior.chances})
            facts = posterior.skill, posterior.fits and not posterior.tells, not posterior.fits
            if posterior.tells or not posterior.fits:
                level = advised = posterior.level_at(posterior.skill.value)
            if posterior.tells and posterior.fits:
                advised = YOU
                advice += [self._for_player(name, posterior) for name in self._automas]
        cells = [cell for ladder in self.ladders.values() for cell in ladder]
        odds = [
            dict(zip(Cell._fields[:4], cell, strict=False))
            | _columns(cell.rate)
            | {"mean_margin": cell.margins.mean()}
            for cell in cells
        ]
        wanted = {(row["automa"], row["difficulty"], level) for row in advice if row["level"] == advised}
        origins = list(self.run.setup.game.scores.values())
        points = [
            dict(zip(Cell._fields[:3], cell, strict=False)) | row
            for cell in cells
            if cell[:3] in wanted
            for row in cell.origin_rows(origins)
        ]
        rows = {"odds": odds, "advice": advice, "points": points}
        return {name: pd.DataFrame(own) for name, own in rows.items()} | frames, (level, *facts)


def _distance_from_even(cell: Cell) -> tuple[float, float]:
    """Where every difficulty is always won or always lost, the margin decides."""
    return abs(cell.rate.value - 0.5), abs(float(cell.margins.mean()))


def _advice(
    automa: str, level: str, difficulty: str, rate: Estimate, handicap: int, even: Estimate
) -> dict[str, Any]:
    about = {"automa": automa, "level": level, "difficulty": difficulty}
    return about | _columns(rate) | {"handicap": handicap} | _columns(even, "even")
