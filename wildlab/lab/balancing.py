"""`balance`: what is off in a game's content, how sure that is, and what it rests on."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from game_core.errors import Faults, InputError, index_of, unknown, whole_number
from game_core.game import Game, Setup, game_of
from wildlab.agents.lineup import Agents, Lineup, digest_of
from wildlab.lab.cards.page import CardPage, require_pages
from wildlab.lab.examination import PARTS, Examination
from wildlab.lab.experts import with_default_agents, with_panel
from wildlab.lab.rivals import one_agent, usual_games
from wildlab.lab.study import Section, Statement, Study
from wildlab.lab.wording import OBSERVED
from wildlab.options import Options, verb
from wildlab.progress import status_bar
from wildlab.replays.recall import REPLAYS, kept_game, recorded
from wildlab.replays.record import Replay
from wildlab.runner.runs import MAX_GAMES, Run, Venue, fraction, prepared
from wildlab.storage.writer import Command

TOLERANCE = 0.015
_RULINGS = {
    "holds": "It holds under every other ruling tried.",
    "unsettled": "Under some other rulings it is unsettled.",
}


def checked_tolerance(value: object) -> float:
    return fraction("tolerance", value, 0.001, 0.25)


@dataclass(frozen=True, eq=False, repr=False)
class Balance(Study):
    """The result of `balance`. docs/reference/lab.md describes each frame."""

    verb = "balance"
    tolerance: float
    stronger: str | None
    total_games: int
    lineup: Lineup
    shown: Sequence[Replay] = ()  # The games of the combos.
    named: Sequence[Sequence[str]] = ()  # For each finding: the items that it is about.

    def card(self, name: str) -> CardPage:
        """A card's page."""
        require_pages(self.setup)
        names = [item.name for item in self.setup.items]
        return CardPage.of(self, names[index_of("card", name, names)], self.tolerance)

    def card_pages(self) -> Mapping[str, str]:
        return {name: self.card(name).body() for name in self.items["name"] if self.setup.metrics().removals}

    def cards_named(self) -> Sequence[Sequence[str]]:
        return self.named or super().cards_named()

    def examples(self) -> list[int | None]:
        return [None if game < 0 else game for game in self.findings["typical_game"].tolist()] or [None]

    def replay(self, game: int) -> Replay:
        """A game of the survey, by its number. Those of the combos come after them."""
        game = whole_number("game", game, 0, self.games + len(self.shown) - 1)
        if game < self.games:
            found = recorded(self.setup, self.lineup, self.seed, game)
        else:
            found = replace(self.shown[game - self.games], notes=[])
        shown = self.findings["text"][self.findings["typical_game"] == game]
        found.notes += [f"This game is typical of a finding: {text}" for text in shown]
        return found

    def files(self) -> dict[str, str | bytes]:
        games = dict.fromkeys(game for game in self.examples() if game is not None)
        pages = {f"{REPLAYS}/game-{game}.html": self.replay(game).html() for game in games}
        # A combo's game is not among the survey's, so it could not be played again from its number.
        combos = range(self.games, self.games + len(self.shown))
        return super().files() | pages | {kept_game(game): self.replay(game).to_json() for game in combos}

    def facts(self) -> dict[str, Any]:
        return {"tolerance": self.tolerance, "stronger": self.stronger, "total_games": self.total_games}

    def statements(self) -> list[Statement]:
        found = [Statement(row["headline"], self._remark(row)) for row in self.findings.to_dict("records")]
        if found:
            return found
        widest = (self.items["edge_high"] - self.items["edge_low"]).max() / 2
        doubt = "But the intervals are wider than that: play more games." * (not widest <= self.tolerance)
        return [
            Statement(
                f"Nothing is shown to be off by more than {100 * self.tolerance:g} percentage points.", doubt
            )
        ]

    def _remark(self, row: dict[Any, Any]) -> str:
        games = f", {row['games']:,} games" * bool(row["games"])
        parts = [row["text"], f"{row['evidence'].capitalize()}{games}."]
        if verdict := row["stronger_agent"]:
            parts.append(f"With {self.stronger} it {'is ' * (verdict == 'unsettled')}{verdict}.")
        if row["rests_on"]:
            parts.append(f"It rests on a ruling: {row['rests_on']}.")
        return " ".join([*parts, _RULINGS.get(row["rulings"], "")]).strip()

    def layout(self) -> Iterator[Section]:
        from wildlab.lab.plots import forest, heat, histogram

        def items(frame: pd.DataFrame) -> Any:
            kinds = self.setup.game.featured
            shown = frame["kind"].isin(kinds) | (frame["evidence"] != OBSERVED) | (not kinds)
            average = 100 * (frame["win_rate"] - frame["edge"]).mean()  # That of the dealt items.
            return forest(frame[shown], "win_rate", ["name"], "The holder's win rate (%)", average)

        def dots(name: str, *names: str) -> Any:
            return partial(forest, name=name, names=names, axis=f"{name.capitalize()} (percentage points)")

        def grid(rows: str, columns: str, name: str, scale: str, centre: float | None) -> Any:
            return partial(heat, rows=rows, columns=columns, name=name, scale=scale, centre=centre)

        even, metrics = 100 / self.setup.seats, self.setup.metrics()
        text = "How the holder of each item fared. The edge is over the average dealt item of its kind."
        with_beginners = "beginner" in self.items
        text += (
            " A beginner is the heuristic, on the same deals, and skill is the difference." * with_beginners
        )
        wide = ("mean_margin", "margin", "source", *("edge", "games") * with_beginners)
        yield Section("items", "Items", text, items, True, wide)
        text = "Items that are far stronger together than apart, when their holder plays for that against an "
        text += (
            "opponent who has practised against it. Together is what they add beyond their separate worth."
        )
        yield Section("combos", "Combos", text)
        text = "Each combo's win rate on the same deals, with one thing changed."
        yield Section("combo_trials", "What a combo needs", text)
        text = "What the holder loses if the item does nothing, or a player loses who may never take it."
        yield Section("removals", "Items taken away", text, dots("worth", "name"))
        yield Section(
            "groups", "Groups", "The edge of a group's items over the average.", dots("edge", "kind", "name")
        )
        text = "The win rate of whoever was dealt one item while a rival was dealt the other."
        yield Section(
            "matchups", "Item against item", text, grid("name", "against", "win_rate", "Win rate (%)", even)
        )
        text = "How much more an item is worth to a player who also has another than to one who has not. "
        text += "Where the two ways round differ in sign, one item counters the other."
        plot = grid("name", "beside", "synergy_margin", "Points of margin", 0)
        yield Section("synergies", "Synergies", text, plot)
        text = "What the holder loses without each ability, and in what share of its games it is used."
        yield Section("abilities", "Abilities", text, dots("worth", "name", "text"))
        yield Section("dominated", "Dominated", "What is no better than another in any printed respect.")
        for facet in metrics.facets:
            text = (
                "How the players concerned fared in the game"
                + ", and the lead that they took in that round" * (not facet.opening)
            )
            plot = None
            if facet.columns:
                scale = (
                    ("use", "Use (%)", None) if facet.options else ("lead", "Lead in the round (points)", 0)
                )
                plot = grid(facet.rows.name, facet.columns.name, *scale)
            yield Section(facet.name, facet.title, f"{text}.", plot)
        yield Section(
            "players", "Agents", "Agents take the seats in rotation.", brief=len(set(self.agents)) > 1
        )
        yield Section("seats", "Seats", "A draw counts as a shared win.")
        text = "A level score leaves the lead where it was."
        yield Section("course", "Draws and lead changes", text, brief=True)
        yield Section("margins", "Margins", "By how much games are won.", histogram)
        text = "The share of the variance that is common to two plays with the same deal, seats and chance."
        yield Section("luck", "Luck: what the deal decides", text, brief=True)
        text = "What one player gains, on the same deals, by handing its seat to another agent."
        yield Section("skill", "Skill", text, brief=True)
        text = "What it costs one player to give up a kind of choice, on the same deals."
        yield Section("restrictions", "Restricted play", text, dots("cost", "restriction"), brief=True)
        text = "Each finding, measured again on fresh deals with a stronger agent and under other rulings."
        yield Section("rechecks", "Do the findings survive?", text)


@verb
def balance(
    game: str | Game | Setup,
    *,
    options: Options,
    tolerance: float | str = TOLERANCE,
    stronger: Agents | None = None,
    stronger_games: int | None = None,
    skip: str | Collection[str] = (),
) -> Balance:
    """The full analysis. `games` or `precision` sizes the survey, and the other parts follow from that."""
    run = prepared(game, with_default_agents(game_of(game), options))
    options.announce(run.notes)
    return balanced(run, Venue.of(options), tolerance, stronger, stronger_games, skip)


def _skipped(skip: str | Collection[str]) -> list[str]:
    names = {
        str(name).strip().casefold() for name in (skip.split(",") if isinstance(skip, str) else skip)
    } - {""}
    if problems := [unknown("part to skip", name, PARTS) for name in sorted(names - set(PARTS))]:
        raise InputError(*problems)
    return sorted(names)


def balanced(
    run: Run,
    venue: Venue,
    tolerance: float | str,
    stronger: Agents | None,
    stronger_games: int | None,
    skip: str | Collection[str],
) -> Balance:
    faults, run = Faults(), with_panel(run)
    with faults:
        limit = checked_tolerance(tolerance)
    with faults:
        rival = None if stronger is None else one_agent(run, "stronger", stronger)
    with faults:
        games = (
            None if stronger_games is None else whole_number("stronger_games", stronger_games, 1, MAX_GAMES)
        )
    with faults:
        skipped = _skipped(skip)
    faults.raise_any()
    arguments = run.described(usual_games(run.setup.metrics(), run.lineup)) | {
        "tolerance": limit,
        "stronger": rival and rival.name,
        "stronger_digest": rival and digest_of(rival.agent, run.setup),
        "stronger_games": games,
        "skip": ",".join(skipped),
    }
    command = Command("balance", arguments, {"content": run.setup})
    with venue.opened(command, run) as engine, status_bar(venue.progress) as show:
        done = Examination(run, engine, show, limit, skipped, rival, games)
        used = done.stronger.name if done.stronger and "stronger" not in skipped else None
        about = (
            run.setup,
            run.lineup.names,
            done.survey.games,
            run.seed,
            done.frames,
            (*run.notes, *done.notes),
        )
        result = Balance(*about, limit, used, done.played, run.lineup, done.shown, done.named)
        engine.finish(result.files)
    return result
