"""The workbench's section: how soon its controls and figures answer, a card's page, and its memory."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

from benchmarks.lab import timed
from benchmarks.processes import peak_megabytes
from benchmarks.report import Row
from benchmarks.timing import Schedule
from biowild_env.setup import load
from wildlab import Expert, explain, simulate, workbench

# The shipped deck, the notebook's sheet in card English, and a generated deck whose games are slow.
_DECKS: tuple[Any, ...] = None, Path(__file__).parents[1] / "notebooks" / "cards.xlsx", "random:4"
_TEXTS = ("If you have taken {} or more damage, +2 Attack.", "When this creature hits, heal {}.")
_EDITING = """
import sys, wildlab
bench = wildlab.workbench(folder=sys.argv[2])
for edit in range(int(sys.argv[1])):
    face = bench.faces[edit % 3]
    bench.edit(face.name, speed_a=edit % 50, attack_b=2 + edit // 50)
    bench.wait("rough" if edit % 10 else "adapted")
"""


def _seconds(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def answering(schedule: Schedule) -> Iterator[Row]:
    """Edits pile up, each on another card, and each comes while the figures of the last are sharpening."""
    numbers, texts, others, first, adapted = (list[float]() for _ in range(5))
    for deck in _DECKS:
        with tempfile.TemporaryDirectory() as folder:
            bench = workbench(deck, folder=folder)
            form, buttons = bench.view.form, bench.view.buttons
            form.inputs["ability_b"].value = _TEXTS[0].format(1)  # Loads the grammar.
            bench.undo()
            bench.wait()
            for turn in range(min(schedule.rounds, len(bench.faces))):
                others.append(_seconds(partial(setattr, form.picker, "value", turn)))
                worded, started = turn % 2, perf_counter()
                field = form.inputs["ability_b" if worded else "attack_a"]
                field.value = _TEXTS[turn // 2 % 2].format(turn + 1) if worded else field.value + 1
                (texts if worded else numbers).append(perf_counter() - started)
                for stage, seconds in (("rough", first), ("adapted", adapted)):
                    bench.wait(stage)
                    seconds.append(perf_counter() - started)
            others += [_seconds(buttons[label].click) for label in ("Undo", "Redo", "Copy card", "Cut card")]
            bench.close()
    yield timed("Changing a number", numbers, 0.1)
    yield timed("Entering a new text", texts, 0.1)
    yield timed("Picking, undoing, copying or cutting", others, 0.1)
    yield timed("From an edit to the first figures", first, 1)
    yield timed("To the adapted expert's, within ±1.5 points", adapted, 10)


def pages(schedule: Schedule) -> Iterator[Row]:
    """For each deck's strongest and weakest card. An expert that learns afresh checks the first remedy."""
    seconds, misses, games = [], [], 40_000
    for setup in (load(deck=deck) for deck in _DECKS):
        ranked = simulate(setup, agents="expert", games=10_000).items.sort_values("win_rate")["name"]
        for name in (ranked.iloc[-1], ranked.iloc[0]):
            started = perf_counter()
            page = explain(setup, name)
            page.report()
            seconds.append(perf_counter() - started)
            items = simulate(page.remedied(), agents=Expert(seed=5).afresh(), games=games, seed=5).items
            rates = (
                page.items["win_rate"][0],
                page.remedies["win_rate"][0],
                items.set_index("name")["win_rate"][name],
            )
            misses.append(f"{100 * rates[0]:.1f} → {100 * rates[1]:.1f} → {100 * rates[2]:.1f}")
    yield timed("A card's page", seconds, 30)
    yield Row(f"Win rates (%): before, as promised, and in a new expert's {games:,} games", "; ".join(misses))


def memory(schedule: Schedule) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        few, many = (peak_megabytes([sys.executable, "-c", _EDITING, str(n), folder]) for n in (40, 200))
    if few and many:
        beside, ratio = f"40 edits: {few:.0f} MB", f"{many / few:.2f}×"
        yield Row(
            "Peak memory over 200 edits", f"{many:.0f} MB", beside, ratio, "within 10%", many <= 1.1 * few
        )
