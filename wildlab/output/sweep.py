"""The result of `sweep`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd
from rich.table import Table

from game_core.errors import printable
from wildlab.output.notebook import ResultFrame, as_html, picture_html
from wildlab.output.terminal import RATE_HEADINGS, number, rate_cells, rows_of, table, text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Sweep(ResultFrame):
    def curve(self) -> Figure:
        """Win rates against the first thing swept. Each player or item, at each other value, has a line."""
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        along, *others = self.attrs["swept"]
        who = ["agent", "player"] if "agent" in self else ["name"]
        keys = [name for name in (*who, *others) if (name, along) != ("agent", "agents")]
        places = {value: place for place, value in enumerate(dict.fromkeys(self[along]))}
        numeric = pd.api.types.is_numeric_dtype(self[along])
        with rc_context({"text.parse_math": False}):
            figure = Figure(figsize=(7.5, 3.6), layout="constrained")
            axes, lines, labels = figure.subplots(), [], []
            for values, rows in self.groupby(keys, sort=False):
                rows = rows.sort_values(along) if numeric else rows
                rate, low, high = (
                    100 * rows[name].to_numpy(float) for name in ("win_rate", "ci_low", "ci_high")
                )
                at = rows[along].to_numpy(float) if numeric else rows[along].map(places).to_numpy(float)
                lines.append(axes.errorbar(at, rate, [rate - low, high - rate], fmt="o-", markersize=4)[0])
                words = (
                    f"{key} " * (key not in ("agent", "name")) + str(v)
                    for key, v in zip(keys, values, strict=True)
                )
                labels.append(printable(", ".join(words))[:40])
            ticks = [float(value) for value in places] if numeric else list(places.values())
            axes.set_xticks(ticks, [printable(str(value))[-30:] for value in places])
            axes.set(xlabel=printable(along), ylabel="Win rate (%), with 95% intervals")
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(alpha=0.25)
            figure.legend(lines, labels, loc="outside right upper", frameon=False, fontsize=9)
            stand_ins = "Stand-ins in use: not the published game." * bool(self.attrs["notice"])
            figure.supxlabel(stand_ins, fontsize=8, color="0.4")
        return figure

    def _shown(self) -> str:
        return as_html([text(self.attrs["notice"], "yellow"), sweep_table(self)]) + (
            "" if "agent" in self else picture_html(self.curve(), "The table as a curve")
        )


def sweep_origins(frame: pd.DataFrame) -> Table:
    """A line for each agent at each point: where its points came from, the largest source first."""
    swept, origins, rows = frame.attrs["swept"], frame.attrs["origins"], []
    for row in frame.to_dict("records"):
        means = sorted(((row[column], origin) for column, origin in origins.items()), reverse=True)
        sources = "; ".join(f"{origin} {mean:.1f}" for mean, origin in means if abs(mean) >= 0.05)
        rows.append((*(row[name] for name in swept), row["agent"], sources))
    return table("Where the points came from", (*swept, "Agent", "Mean points"), (), rows)


def sweep_table(frame: pd.DataFrame) -> Table:
    """Rows are in the order of the players, or of the items whose numbers were swept."""
    swept, who = frame.attrs["swept"], "agent" if "agent" in frame else "name"
    rows = [
        (*values, getattr(row, who), *rate_cells(row), number(row.mean_points, ".2f"))
        for values, row in zip(frame[swept].itertuples(index=False), rows_of(frame), strict=True)
    ]
    return table("", (*swept, who.capitalize()), (*RATE_HEADINGS, "Points"), rows)
