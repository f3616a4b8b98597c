"""Whole games as text, for any game, and their comparison with the committed copies.

After a change that is meant to alter play, rewrite the copies and read the diff:

    WILDLAB_REWRITE_TRANSCRIPTS=1 pytest -k transcript
"""

import difflib
import os
import random

import pytest

from game_core.jit import plain_python
from game_core.match import Match

REWRITE = "WILDLAB_REWRITE_TRANSCRIPTS"


def transcript(setup, seed, agent="random", render_every=25):
    """One game: its choices, its events, and now and then the view of the seat to move.

    Choices come from `random.Random.random`, whose sequence Python keeps from version to version.
    """
    generator, match = random.Random(seed), Match(setup, seed)
    settings = ", ".join(f"{name}={value}" for name, value in setup.settings.items())
    lines = [f"{setup.game.title}, seed {seed}, {agent} play", f"Settings: {settings}", ""]
    lines += told(setup, match.events)
    decisions = 0
    while not match.state.finished:
        decisions += 1
        seat, legal = match.state.to_move, match.legal()
        if decisions % render_every == 0:
            lines += framed(match.render(seat))
        scores = {"random": lambda: dict.fromkeys(match.legal(), 0), "heuristic": match.advise}[agent]()
        _, action = max((scores[action] + generator.random(), action) for action in legal)
        lines.append(f"Seat {seat}, of {len(legal)} actions: {setup.game.actions[action].name}")
        lines += told(setup, match.step(action))
    lines += [*framed(match.render()), f"Points {match.points}, rewards {match.rewards}"]
    return "\n".join(lines) + "\n"


def in_each_mode(setup, *arguments, **keywords):
    """The transcript, which must be the same compiled and as plain Python."""
    compiled = transcript(setup, *arguments, **keywords)
    with plain_python():
        assert transcript(setup, *arguments, **keywords) == compiled
    return compiled


def told(setup, events):
    lines = []
    for event in events:
        seats = [seat for seat in range(setup.seats) if event.seen_by(seat)]
        lines.append(f"    {setup.narrate(event)}" + f" Seen by {seats}." * (len(seats) < setup.seats))
    return lines


def framed(rendering):
    return ["", *(f"| {line}".rstrip() for line in rendering.splitlines()), ""]


def assert_as_committed(path, text):
    if os.environ.get(REWRITE) == "1":
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8", newline="\n")
    committed = path.read_text("utf-8") if path.exists() else ""
    if text != committed:
        diff = difflib.unified_diff(committed.splitlines(), text.splitlines(), path.name, "now", lineterm="")
        shown = "\n".join(list(diff)[:60])
        pytest.fail(f"{shown}\n\nIf this change is meant, run again with {REWRITE}=1.", pytrace=False)
