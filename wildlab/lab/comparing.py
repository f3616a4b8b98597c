"""`compare`: two versions of the content on the same deals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from game_core.errors import Faults, InputError
from game_core.game import FilePath, Game, Setup, as_game, as_setup, game_of
from wildlab.agents.expert import Expert
from wildlab.agents.expert.edits import matched
from wildlab.lab.experts import panel, with_default_agents
from wildlab.lab.rivals import usual_games
from wildlab.lab.standings import Standings
from wildlab.lab.study import Section, Statement, Study
from wildlab.lab.trials import Arm, Versions
from wildlab.lab.wording import DEALT, OBSERVED, span
from wildlab.options import Options, verb
from wildlab.output.figures import RATE, USE, with_interval
from wildlab.progress import progress_bar
from wildlab.runner.chunks import games_per_deal
from wildlab.runner.runs import Run, Venue, prepare
from wildlab.stats.intervals import Estimate
from wildlab.stats.jackknife import Figures, sampling_only
from wildlab.stats.sums import Sums
from wildlab.storage.writer import Command

# A setup, the options that make one, a content folder, or the file or frame of the game's `file_option`.
Version: TypeAlias = Setup | Mapping[str, Any] | FilePath | pd.DataFrame | None
_MOST_STATEMENTS = 20
_RIVALS = {
    "players": "{agent} (player {player})",
    "items": "{name}",
    "seats": "Seat {seat}",
    "draws": "The rate of draws",
}
_PARTNERS = {"players": "The party", "items": "With {name}, it"}
_WIDE = ("change_margin", "before_", "after_")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Study):
    """The result of `compare`. `setup` is the version after."""

    verb = "compare"
    before: Setup

    def versions(self) -> Mapping[str, Setup]:
        return {"Before": self.before, "After": self.setup}

    def facts(self) -> dict[str, Any]:
        return {"before": {"settings": dict(self.before.settings), "content_digest": self.before.digest}}

    def statements(self) -> list[Statement]:
        found, together = [], self.setup.game.cooperative
        for row in self.items[self.items["before"].isna()].to_dict("records"):
            rate = with_interval(row["after"], row["after_low"], row["after_high"], USE)
            found.append(
                Statement(f"{row['name']} is new. Its holder wins {rate} of {row['games']:,} games.")
            )
        for name, who in (_PARTNERS if together else _RIVALS).items():
            frame = self.frames[name].iloc[: 1 if together and name == "players" else None]
            moved = frame[(frame["change_low"] > 0) | (frame["change_high"] < 0)]
            for row in moved.sort_values("change", key=abs, ascending=False).to_dict("records"):
                change = Estimate(row["change"], row["change_low"], row["change_high"])
                words = (
                    f"{who.format_map(row)} {'gains' if change.value > 0 else 'loses'} {span(change, RATE)}"
                )
                remark = "Players choose it, so its holders may have changed too." * (
                    row.get("evidence") == OBSERVED
                )
                found.append(Statement(f"{words}, from {row['before']:.1%} to {row['after']:.1%}.", remark))
        if len(found) > _MOST_STATEMENTS:
            found[_MOST_STATEMENTS:] = [
                Statement(f"The tables have {len(found) - _MOST_STATEMENTS} more changes.")
            ]
        widest = 50 * (self.players["change_high"] - self.players["change_low"]).max()
        doubt = f"An agent's could be {widest:.1f} percentage points off, and an item's more." * bool(
            widest > 0
        )
        return found or [Statement("No win rate is shown to have changed.", doubt)]

    def layout(self) -> Iterator[Section]:
        from wildlab.lab.plots import before_and_after

        def plot(frame: pd.DataFrame) -> Any:
            kinds = self.setup.game.featured
            return before_and_after(frame[frame["kind"].isin(kinds) | (not kinds)])

        yield Section(
            "edits", "What differs", "Items and settings that are not the same in both.", brief=True
        )
        text = "The holder's win rate. A change is measured deal by deal."
        yield Section("items", "Items", text, plot, True, _WIDE)
        yield Section("players", "Agents", "Agents take the seats in rotation.", None, True, _WIDE)
        yield Section("seats", "Seats", "A draw counts as a shared win.")
        yield Section("draws", "Draws", "The share of drawn games, and the change in the winner's margin.")


def version_options(game: Game, version: FilePath | pd.DataFrame) -> dict[str, Any]:
    """The keyword of the game's `setup` that takes this folder, file or frame."""
    return game.version_options(version)


def version_of(game: str | Game, version: Version, options: Mapping[str, Any]) -> Setup:
    if isinstance(version, Setup):
        if version.game is not as_game(game):
            raise InputError(f"a version of {version.game.title} cannot be compared in {as_game(game).title}")
        # Its files are already read, so an encoding is for the other version.
        settings = {k: v for k, v in options.items() if k != "encoding" or k in version.settings}
        return version.with_settings(**settings) if settings else version
    if version is None or isinstance(version, Mapping):
        return as_setup(game, {**options, **(version or {})})
    return as_setup(game, {**options, **version_options(as_game(game), version)})


@verb
def compare(
    game: str | Game | Setup,
    *versions: Version,
    options: Options,
    before: Version = None,
    after: Version = None,
) -> Comparison:
    """`compare(GAME, BEFORE, AFTER)`, or `compare(GAME, AFTER)` against the shipped content, or two setups.

    Further keywords are content and settings that hold for both versions.
    """
    played = game_of(game)
    given = [version for version in (game, before, *versions, after) if version is not None]
    given = given if isinstance(game, Setup) else given[1:]
    if not 1 + isinstance(game, Setup) <= len(given) <= 2:
        raise InputError(f"compare takes the version after, or those before and after, not {len(given)}")
    pair: list[Any] = given if len(given) == 2 else [None, *given] if before is None else [*given, None]
    runs = prepare_versions(played, pair, options.setup, with_default_agents(played, options).playing)
    return compared(*runs, Venue.of(options))


def prepare_versions(
    game: str | Game, versions: Sequence[Version], options: Mapping[str, Any], common: Mapping[str, Any]
) -> tuple[Run, Run]:
    faults, runs = Faults(), []
    for version in versions:
        with faults:
            runs.append(prepare(version_of(game, version, options), {}, **common))
    faults.raise_any()
    before, after = runs
    if before.lineup.names != after.lineup.names:
        names = (" and ".join(run.lineup.names) for run in runs)
        raise InputError("both versions need the same players, not {} before and {} after".format(*names))
    return before, replace(after, lineup=before.lineup._replace(notes=after.lineup.notes))


def versions_job(before: Setup, after: Setup, run: Run) -> Versions:
    arms = [Arm(before, run.lineup, label="before"), Arm(after, run.lineup, label="after")]
    return Versions(arms, run.seed, games_per_deal(before, run.lineup))


class Paired:
    """Rows of two `Standings` that stand for the same things."""

    def __init__(self, sums: Sums, seats: int) -> None:
        self.before, self.after = Standings(sums, seats, 0), Standings(sums, seats, 1)

    def change(self, old: Sequence[int], new: Sequence[int]) -> Figures:
        games = np.minimum(self.before.games(old), self.after.games(new))
        return self.after.differences(self.after.rates(new) - self.before.rates(old), games)

    def columns(self, old: Sequence[int], new: Sequence[int]) -> dict[str, Any]:
        change = self.change(old, new)
        margin = Figures.of(
            self.after.margins(new) - self.before.margins(old), change.games, panel=self.after.panel
        )
        rates = self.before.rate(old).columns("before") | self.after.rate(new).columns("after")
        return {"games": change.games} | rates | change.columns("change") | margin.columns("change_margin")


def _setting(value: object) -> str:
    return (",".join(map(str, value)) or "none") if isinstance(value, list) else str(value)


def _edits(before: Setup, after: Setup) -> pd.DataFrame:
    pairs = matched(before, after)
    rows = [
        (new.name, new.kind, f"{old.name}: " * (old.name != new.name) + old.text, new.text)
        for old, new in ((before.items[i], after.items[j]) for i, j in pairs)
        if (old.name, old.text) != (new.name, new.text)
    ]
    told, numbers = {row[0] for row in rows}, {number[:2]: number.value for number in before.numbers()}
    rows += [
        (item, "number", f"{name} {numbers[item, name]}", f"{name} {value}")
        for item, name, value, *_ in after.numbers()
        if numbers.get((item, name), value) != value and item not in told
    ]
    kept, came = ({pair[side] for pair in pairs} for side in range(2))
    rows += [(item.name, item.kind, item.text, "") for n, item in enumerate(before.items) if n not in kept]
    rows += [(item.name, item.kind, "", item.text) for n, item in enumerate(after.items) if n not in came]
    rows += [
        (k, "setting", _setting(v), _setting(after.settings[k]))
        for k, v in before.settings.items()
        if after.settings[k] != v
    ]
    return pd.DataFrame(rows, columns=["name", "kind", "old", "new"])


def _held(both: Paired, kept: Sequence[tuple[int, int]]) -> tuple[list[int], list[int], list[int]]:
    """The items that were held in both versions, and their rows in each."""
    pairs = [(j, *both.before.items([i]), *both.after.items([j])) for i, j in kept]
    pairs = [pair for pair in pairs if both.before.games([pair[1]]) and both.after.games([pair[2]])]
    return [p[0] for p in pairs], [p[1] for p in pairs], [p[2] for p in pairs]


def item_changes(both: Paired, new: Setup, kept: Sequence[tuple[int, int]]) -> pd.DataFrame:
    """New items come first, and have only the figure `after`. `kept` pairs old and new items."""
    (items, *rows), dealt = _held(both, kept), set(new.metrics().dealt)

    def about(items: Sequence[int]) -> pd.DataFrame:
        entries = [(new.items[n].name, new.items[n].kind, DEALT if n in dealt else OBSERVED) for n in items]
        return pd.DataFrame(entries, columns=["name", "kind", "evidence"])

    frame, known = about(items).assign(**both.columns(*rows)), {j for _, j in kept}
    added = [n for n in range(len(new.items)) if n not in known and both.after.games(both.after.items([n]))]
    if not added:
        return frame
    rates = both.after.rate(both.after.items(added))
    first = about(added).assign(games=rates.games, **rates.columns("after", len(items) + len(added)))
    return pd.concat([first, frame], ignore_index=True)[frame.columns]


def compared(before: Run, after: Run, venue: Venue) -> Comparison:
    old, new, seats = before.setup, after.setup, before.setup.seats

    def continued(expert: Expert) -> Expert:
        return panel(expert.changed(origin=old.edit_of(expert.origin) if expert.origin else old), new.game)

    after = replace(after, lineup=after.lineup.with_experts(continued))
    dealt, kept = set(new.metrics().dealt), matched(old, new)

    def half_width(sums: Sums) -> float:
        both = Paired(sampling_only(sums), seats)
        (items, *rows), players = _held(both, kept), both.before.players
        own = both.change(*rows).half_width()[[item in dealt for item in items]]
        return float(np.nanmax([*own, *both.change(players, players).half_width()]))

    games = usual_games(new.metrics(), after.lineup) // 2
    command = Command("compare", after.described(games), {"content/before": old, "content/after": new})
    with venue.opened(command, after) as engine, progress_bar(venue.progress) as advance:
        piece = after.play(engine, "games", versions_job(old, new, after), games, half_width, advance)
        both = Paired(piece.sums, seats)
        table = both.before
        players = {"player": range(seats), "agent": after.lineup.names}
        frames = {
            "edits": _edits(old, new),
            "items": item_changes(both, new, kept),
            "players": pd.DataFrame(players | both.columns(table.players, table.players)),
            "seats": pd.DataFrame({"seat": range(seats)} | both.columns(table.seats, table.seats)),
            "draws": pd.DataFrame(both.columns(table.DRAWS, table.DRAWS)),
        }
        notes = [*dict.fromkeys((*before.notes, *after.notes))]
        if old.digest == new.digest:
            notes.append("The two versions are the same.")
        elif len(old.items) != len(new.items) or any(i != j for i, j in kept):
            notes.append(
                "The items differ in number or order, so the deals may too. Changes are then less sure."
            )
        result = Comparison(new, after.lineup.names, piece.games, after.seed, frames, tuple(notes), old)
        engine.finish(result.files)
    return result
