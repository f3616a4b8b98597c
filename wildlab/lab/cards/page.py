"""The result of `explain`, and a card's page in a report."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import pandas as pd

from game_core.errors import InputError, whole_number
from game_core.game import Setup
from game_core.metrics import Facet, Reads
from game_core.render import html
from wildlab.lab.cards import verdicts
from wildlab.lab.cards.trials import Patch
from wildlab.lab.study import Section, Statement, Study
from wildlab.lab.wording import shown
from wildlab.output.bars import bar_table
from wildlab.output.figures import RATE, USE, with_interval
from wildlab.stats.intervals import wilson
from wildlab.stats.jackknife import column_names

_ENDS = 3  # Of a ranking of the other cards, a page shows this many at each end.


def require_pages(setup: Setup) -> None:
    if not setup.metrics().removals:
        raise InputError(f"{setup.game.title} has no pages for its items. `balance` has their figures")


def _of_items(setup: Setup) -> list[Facet]:
    """The facets that have a row for each item."""
    names = [item.name for item in setup.items]
    return [facet for facet in setup.metrics().facets if list(facet.rows.labels) == names and facet.columns]


def _against_rivals(facet: Facet) -> bool:
    return bool(facet.columns and facet.columns.reads is Reads.RIVAL)


def _own(frames: Mapping[str, pd.DataFrame], frame: str, name: str, column: str = "name") -> pd.DataFrame:
    whole = frames.get(frame, pd.DataFrame())
    if column not in whole:
        return pd.DataFrame()
    return (
        whole[whole[column] == name]
        .drop(columns=[column, "kind", "source"], errors="ignore")
        .reset_index(drop=True)
    )


def _ranked(frame: pd.DataFrame, by: str) -> pd.DataFrame:
    return frame.sort_values(by, ascending=False, ignore_index=True) if len(frame) else frame


def _worded(setup: Setup, name: str, abilities: pd.DataFrame) -> list[str]:
    """As the card has it, where a side has one ability, and otherwise in the canonical wording."""
    sheet, texts = setup.sheet(), dict[str, list[str]]()
    for face in sheet.faces() if sheet else ():
        for side in face.sides if face.name == name else ():
            texts[side.label] = [side.text] if len(side.understood) == 1 else list(side.understood)
    pairs = zip(abilities["slot"], abilities["text"], strict=True)
    return [f"{slot}: {texts[slot].pop(0) if texts.get(slot) else text}" for slot, text in pairs]


def frames_of(setup: Setup, frames: Mapping[str, pd.DataFrame], name: str) -> dict[str, pd.DataFrame]:
    """One card's rows of a balance's frames."""
    whole, abilities = _own(frames, "removals", name), _own(frames, "abilities", name)
    parts = [whole.assign(part="The whole card", instead="a blank one")] if len(whole) else []
    if len(abilities):
        parts.append(abilities.assign(part=_worded(setup, name, abilities), instead="no ability"))
    parts += [causes] if len(causes := _own(frames, "causes", name)) else []
    kept = ["part", "instead", "games", *column_names("worth"), *column_names("worth_margin")]
    own = {
        "items": frames["items"][frames["items"]["name"] == name].reset_index(drop=True),
        "causes": pd.concat([part[kept] for part in parts], ignore_index=True) if parts else pd.DataFrame(),
        "matchups": _ranked(_own(frames, "matchups", name), "win_rate"),
        "synergies": _ranked(_own(frames, "synergies", name), "synergy_margin"),
    }
    for facet in _of_items(setup):
        rows = _own(frames, facet.name, name, facet.rows.name)
        if _against_rivals(facet):
            rows = _ranked(rows, "lead")
        elif len(rows) and not facet.options:
            plays = int(rows["games"].sum())
            uses = [wilson(games / plays, plays, len(rows)) for games in rows["games"]]
            for place, (column, values) in enumerate(
                zip(column_names("use"), zip(*uses, strict=True), strict=True), 3
            ):
                rows.insert(place, column, values)
        own[facet.name] = rows
    return own | {
        key: _own(frames, key, name) for key in ("steps", "remedies", "remedy_changes", "side_effects")
    }


class Examined(NamedTuple):
    """The fields of a `Study`, with frames like those of `balance`."""

    setup: Setup
    agents: tuple[str, ...]
    games: int
    seed: int
    frames: Mapping[str, pd.DataFrame]
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class CardPage(Study):
    """The result of `explain`. docs/reference/lab.md describes each frame."""

    verb = "explain"
    name: str
    tolerance: float
    verdict: str

    @classmethod
    def of(cls, study: Study | Examined, name: str, tolerance: float) -> Self:
        if not (rows := verdicts.rows_for(study.frames, "items", name)):
            raise InputError(f"nobody was dealt {name} in these {study.games:,} games. Play more")
        edge, low, high = (rows[0][column] for column in column_names("edge"))
        rate = verdicts.record(rows[0]["win_rate"])
        if abs(edge) > tolerance and (low > 0 or high < 0):
            verdict = verdicts.standing(study.frames, name, edge > 0)
        elif abs(edge) <= tolerance and high - low <= 4 * tolerance:
            verdict = f"{name} is about level: {rate}"
        else:
            verdict = f"It takes more games to tell whether {name} is off. So far, {rate}"
        frames = frames_of(study.setup, study.frames, name)
        return cls(
            study.setup, study.agents, study.games, study.seed, frames, study.notes, name, tolerance, verdict
        )

    def patch(self, remedy: int = 1) -> Patch:
        """A remedy's new numbers, as `with_numbers` takes them."""
        if not len(self.remedies):
            raise InputError(f"no remedy was found or needed for {self.name}")
        wanted, rows = (
            whole_number("remedy", remedy, 1, len(self.remedies)),
            self.remedy_changes.to_dict("records"),
        )
        return {(self.name, row["field"]): row["new"] for row in rows if row["remedy"] == wanted}

    def remedied(self, remedy: int = 1) -> Setup:
        return self.setup.with_numbers(self.patch(remedy))

    def facts(self) -> dict[str, Any]:
        return {"card": self.name, "tolerance": self.tolerance, "verdict": self.verdict}

    def statements(self) -> list[Statement]:
        (own,) = self.items.to_dict("records")

        def figure(name: str, unit: str) -> str:
            value, low, high = (own[column] for column in column_names(name))
            return with_interval(value, low, high, unit)

        remark = f"Its holder wins {figure('win_rate', USE)} of {own['games']:,} games."
        if "beginner" in own:
            remark += f" Among beginners that is {figure('beginner', USE)}."
            remark += f" The difference in skilled hands is {figure('skill', RATE)} percentage points."
        return [Statement(self.verdict, remark)]

    def layout(self) -> Iterator[Section]:
        text = "What its holder loses, in percentage points, when a part is taken away on the same deals."
        yield Section("causes", "Cause: what each part is worth", text, None, True, ("worth_margin",))
        for facet in sorted(_of_items(self.setup), key=_against_rivals):
            rival = _against_rivals(facet)
            text = (
                "Lead is the damage that it deals in a round with that card, less what it takes."
                if rival
                else "How it is played, and how its holder then fares. These are correlations."
            )
            yield Section(
                facet.name,
                "What it beats and loses to" if rival else facet.title,
                text,
                None,
                not rival,
                ("lead",) * (not rival),
            )
        yield Section(
            "matchups", "Against each card", "Its holder's win rate when the opponent was dealt that card."
        )
        text = "How much more it is worth in the same hand as that card."
        yield Section("synergies", "Partners", text)
        text = "Its win rate with one number changed, and all else as it is."
        yield Section("steps", "Remedy: one number at a time", text, None, True, ("field",))
        text = "Measured on fresh deals, after practice. Only side effects beyond doubt are named."
        yield Section(
            "remedies", "Remedy: the smallest changes found", text, None, True, ("side_effects", "loses")
        )
        yield Section(
            "side_effects", "Side effects", "The same side effects, with their intervals.", brief=True
        )

    def body(self) -> str:
        """The page without its title, as HTML."""
        ((verdict, remark),), sheet = self.statements(), self.setup.sheet()
        faces = [face for face in sheet.faces() if face.name == self.name] if sheet else []
        opening = html.line(verdict, "font-size:110%") + html.line(remark)
        parts = [f'<div style="display:flex;gap:12px">{html.cards(faces)}<div>{opening}</div></div>']
        sections = sorted(self.sections(), key=lambda section: section.name != "remedies")
        return "".join([*parts, *(self._section(section) for section in sections)])

    def _section(self, section: Section) -> str:
        frame, even = self.frames[section.name], 1 / self.setup.seats
        hidden = ("evidence", *(("loses",) if section.name == "remedies" else section.left_out))
        frame = frame.drop(columns=[column for column in frame if str(column).startswith(hidden)])
        bars = {"worth": 0.0, "use": 0.0, "synergy_margin": 0.0, "lead": 0.0, "win_rate": even}
        bar = next(((name, zero) for name, zero in bars.items() if name in frame), None)
        others = {"against", "beside"} & set(frame.columns)
        if section.name == "side_effects":
            return html.folded(section.text, _table(frame, None))
        head = html.heading(section.title) + html.remark(section.text)
        if section.name == "remedies":
            return head + _table(frame, None)
        if not others or len(frame) <= 2 * _ENDS:
            return head + _table(frame, bar)
        ends = pd.concat([frame[:_ENDS], frame[-_ENDS:]])
        return head + _table(ends, bar) + html.folded(f"All {len(frame)} cards", _table(frame, None))

    def _repr_html_(self) -> str:
        head = html.heading(f"{self.name}: {self.subtitle}") + html.notice(self.notice)
        return f"<div>{head}{self.body()}</div>"

    def report(self) -> str:
        from wildlab.lab.report import page

        return page(self, only_cards=True)

    def card_pages(self) -> Mapping[str, str]:
        return {self.name: self.body()}


def _table(frame: pd.DataFrame, bar: tuple[str, float] | None) -> str:
    headings, rows, numeric, _ = shown(frame)
    cells = [[cell.text for cell in row] for row in rows]
    if bar is None:
        return html.table("", headings, cells, numeric, fold=False)
    figures = frame.reindex(columns=list(column_names(bar[0]))).to_numpy(float)
    return bar_table(headings, cells, numeric, figures, bar[1], shown(frame[[bar[0]]]).headings[0])
