"""`benchmark`: score an agent on decks that it never saw, by a fixed protocol."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from game_core.chance import MAX_SEED
from game_core.content.files import as_path
from game_core.errors import Faults, InputError, whole_number
from game_core.game import Game, as_game
from game_core.generation import Generator, as_ranges
from game_core.pool import generator_of
from game_core.threads import thread_count
from wildlab.agents.identity import comes_with_game
from wildlab.agents.lineup import Entrant, entrants
from wildlab.agents.policy import Policy
from wildlab.options import Options, verb
from wildlab.output.benchmark import NOTICE, Benchmark
from wildlab.output.training import Training, Trainings
from wildlab.progress import status_bar
from wildlab.runner.games import play
from wildlab.stats import intervals
from wildlab.stats.tally import Measure
from wildlab.verbs.plan import MAX_GAMES, against

PROTOCOL = 1
DECKS, GAMES = 200, 200  # The first decks of the test set, and the games on each.
EXPERT_DECKS = 20  # An expert has to learn each of its decks.
_RATE = ["games", "win_rate", "ci_low", "ci_high"]

Sums = Mapping[str, int]


@verb
def benchmark(
    game: str | Game = "biowild",
    *,
    options: Options,
    decks: object = None,
    opponents: str | Sequence[Any] | None = None,
) -> Benchmark:
    """Play an agent on the test decks against each baseline. Several agents are one method's training seeds.

    `decks`, `opponents`, `games`, `seed` and any setting depart from the protocol.
    """
    played, faults = as_game(game), Faults()
    generator, usual = generator_of(played), ["random", "heuristic", *played.agents, "expert"]
    with faults:
        threads, seed = thread_count(options.threads), whole_number("seed", options.seed, 0, MAX_SEED)
    with faults:
        games = whole_number("games", GAMES if options.games is None else options.games, 2, MAX_GAMES)
        if games % 2:
            raise InputError(f"games must be even, as each deal is played from both seats, not {games}")
    with faults:
        numbers = tuple(generator.test[:DECKS]) if decks is None else generator.numbers(decks)
    with faults:
        players = entrants(played, _seeds_of(options.agents), options.threads)
    with faults:
        rivals = entrants(played, usual if opponents is None else opponents, options.threads)
    faults.raise_any()
    if not (players and rivals):
        raise InputError("benchmark needs an agent and an opponent")
    if given := [name for name in (*generator.options(0), "content") if name in options.setup]:
        raise InputError(f"benchmark plays generated decks, so it takes no {given[0]}. Use simulate for that")
    if options.out is not None and (as_path("out", options.out) / "summary.json").exists():
        raise InputError(f"{options.out} already holds a result. Choose another folder")
    notes = _notes(generator, numbers, players)
    options.announce(notes, notes)

    sums, told = defaultdict[tuple[int, int], dict[int, Sums]](dict), set[str]()
    with status_bar(options.progress) as show:
        for index, number in enumerate(numbers):
            show(index / len(numbers), f"Deck {index + 1:,} of {len(numbers):,}")
            setup = played.setup(**generator.options(number), **options.setup)
            for r, rival in enumerate(rivals):
                for p, player in enumerate(players):
                    table, lineup = against(setup, Entrant("the agent", player.agent), rival)
                    if index >= EXPERT_DECKS and decks is None and lineup.experts:
                        continue
                    options.announce(fresh := [n for n in lineup.notes if n not in told], fresh)
                    told.update(fresh)
                    totals = play(
                        table, lineup, games, (seed + number) % (MAX_SEED + 1), threads, lambda done: None
                    )
                    sums[r, p][number] = totals.of(Measure.PLAYER)
    standard = decks is None and games == GAMES and not seed and not options.setup
    standard &= all(isinstance(own, str) for own in _listed(opponents)) and {
        name for name, _ in rivals
    } <= set(usual)
    names = tuple(name for name, _ in players)
    result = Benchmark(played, names, PROTOCOL if standard else None, seed, *_frames(players, rivals, sums))
    options.on_result(result)
    if options.out is not None:
        result.save(options.out)
    return result


def _listed(given: Any) -> list[Any]:
    return (
        given.split(",") if isinstance(given, str) else list(given) if isinstance(given, list | tuple) else []
    )


def _seeds_of(agents: Any) -> Any:
    """A run with several seeds, or its folder, stands for their policies."""
    if isinstance(agents, Trainings):
        return agents.policies
    found: list[Any] = []
    for agent in _listed(agents) or ([] if isinstance(agents, Mapping | list | tuple) else [agents]):
        kind, _, rest = agent.strip().partition(":") if isinstance(agent, str) else ("", "", "")
        folders = sorted(Path(rest).expanduser().glob("seed-*")) if kind.casefold() == "policy" else []
        found += [f"policy:{path}" for path in folders] or [
            agent.policy if isinstance(agent, Training) else agent
        ]
    return found or agents


def _notes(generator: Generator, numbers: Sequence[int], players: Sequence[Entrant]) -> list[str]:
    notes = []
    if len(players) > 1 and any(isinstance(agent, str) or comes_with_game(agent) for _, agent in players):
        notes.append(
            "Several agents are averaged as one method's seeds. To compare methods, score each alone."
        )
    if others := [number for number in numbers if number not in generator.test]:
        notes.append(f"Decks {as_ranges(others)} are not test decks: agents may have been trained on them.")
    for name, agent in players:
        seen = agent.manifest.get("training", {}).get("test_decks") if isinstance(agent, Policy) else None
        if seen and (both := sorted(set(generator.numbers(seen)) & set(numbers))):
            notes.append(f"{name} was trained on the test decks {as_ranges(both)}, which flatters it here.")
    return notes


def _frames(
    players: Sequence[Entrant], rivals: Sequence[Entrant], sums: Mapping[tuple[int, int], Mapping[int, Sums]]
) -> list[pd.DataFrame]:
    def over_decks(rows: Sequence[Mapping[int, Sums]]) -> tuple[float, ...]:
        shared = [[row[number] for number in min(rows, key=len)] for row in rows]
        return (
            len(shared[0]),
            sum(cell["games"] for row in shared for cell in row),
            *intervals.over_decks(shared),
        )

    named = [(players[p].name, rivals[r].name, row) for (r, p), row in sums.items()]
    scores = [
        (rival.name, len(players), *over_decks([sums[r, p] for p in range(len(players))]))
        for r, rival in enumerate(rivals)
    ]
    by_agent = [(player, rival, *over_decks([row])) for player, rival, row in named]
    by_deck = [
        (player, rival, number, cell["games"], *intervals.win_rate(cell))
        for player, rival, row in named
        for number, cell in row.items()
    ]
    frames = [
        pd.DataFrame(scores, columns=["opponent", "seeds", "decks", *_RATE]),
        pd.DataFrame(by_agent, columns=["agent", "opponent", "decks", *_RATE]),
        pd.DataFrame(by_deck, columns=["agent", "opponent", "deck", *_RATE]),
    ]
    for frame in frames:
        frame.attrs["notice"] = NOTICE
    return frames
