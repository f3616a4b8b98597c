"""The result of `sweep`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from game_core.errors import printable
from wildlab.output.notebook import ResultFrame, as_html, picture_html
from wildlab.output.simulation import sweep_table
from wildlab.output.terminal import text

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
