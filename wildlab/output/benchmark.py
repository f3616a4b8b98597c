"""The result of `benchmark`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import RenderableType

from game_core.content.files import write_files
from game_core.game import FilePath, Game
from wildlab.output.frames import SUMMARY_FORMAT, frame_csv, records
from wildlab.output.notebook import Result
from wildlab.output.terminal import RATE_HEADINGS, rate_cells, rows_of, table, text

NOTICE = "The generated decks are stand-ins. Results describe these, not the published game."


@dataclass(frozen=True, eq=False, repr=False)
class Benchmark(Result):
    """The result of `benchmark`. docs/reference/agents.md describes it."""

    game: Game
    agents: tuple[str, ...]
    protocol: int | None  # Its version, or None if the run departed from it.
    seed: int
    scores: pd.DataFrame
    by_agent: pd.DataFrame
    by_deck: pd.DataFrame

    def _frames(self) -> dict[str, pd.DataFrame]:
        return {"scores": self.scores, "by_agent": self.by_agent, "by_deck": self.by_deck}

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        about = {"format": SUMMARY_FORMAT, "game": self.game.name, "agents": list(self.agents)}
        about |= {"protocol": self.protocol, "seed": self.seed, "stand_ins": True, "notice": NOTICE}
        return about | {name: records(frame) for name, frame in self._frames().items()}

    def save(self, out: FilePath) -> list[Path]:
        """Write `summary.json` and a CSV file for each frame. Another run's files are never replaced."""
        files = {f"{name}.csv": frame_csv(own.assign(stand_ins=True)) for name, own in self._frames().items()}
        return write_files(out, {"summary.json": json.dumps(self.to_dict(), indent=1) + "\n"} | files)

    def tables(self) -> list[RenderableType]:
        """What a terminal shows."""
        several = len(self.agents) > 1
        who = f"the mean of {len(self.agents)} training seeds" if several else self.agents[0]
        how = f"protocol {self.protocol}" if self.protocol else "not the standard protocol"
        scores = [(row.opponent, row.decks, *rate_cells(row)) for row in rows_of(self.scores)]
        each = [(row.agent, row.opponent, *rate_cells(row)) for row in rows_of(self.by_agent)]
        return [
            text(f"{self.game.title} benchmark, {how}: {who}", "bold"),
            text(NOTICE, "yellow"),
            table("", ("Against",), ("Decks", *RATE_HEADINGS), scores),
            *[table("Each seed", ("Agent", "Against"), RATE_HEADINGS, each)] * several,
            text(f"The intervals are over decks{', and in the first table over seeds too' * several}."),
        ]
