"""What holds in all seeded play with the shipped content, whatever that content is."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import wildlab
from dei_env.constants import BLOCK, NONE, Play, Resource
from dei_env.events import EventKind
from dei_env.vocabulary import LASTING, Perk
from game_core import Batch, load_game
from game_core.jit import row
from game_core.match import Match
from tests.dei.builder import CITY, COLOURS, BaseGame, Table, ware
from tests.dei.extremes import write_extreme_box
from tests.dei.soak import soak
from wildlab import simulate

MAX_DECISIONS = 20_000
DONE = BLOCK + Play.DONE
LINEUPS = [
    (2, ()),
    (3, ()),
    (4, ()),
    (2, ("fauns",)),
    (2, ("chrono",)),
    (3, ("fauns", "chrono")),
    (4, ("chrono", "fauns")),
]
everywhere = pytest.mark.parametrize(
    ("seats", "automas", "modules"),
    [(seats, automas, modules) for seats, automas in LINEUPS for modules in ("none", "weather", "all")],
    ids=lambda value: "+".join(value) or "players" if isinstance(value, tuple) else None,
)


def table_of(seats, automas, modules):
    """With all modules, the pack's factions play too."""
    factions = "random" if modules == "all" else "base"
    return load_game("dei").setup(seats=seats, automas=automas, modules=modules, factions=factions)


def positions(match, seed):
    """Play to the end, mostly as advised for an odd seed. Gives the events that led to each position."""
    rng = np.random.default_rng(seed)
    yield match.events
    for _ in range(MAX_DECISIONS):
        legal = match.legal()
        assert legal, "there is no legal action"
        advice = match.advise() if seed % 2 and rng.random() < 0.9 else None
        yield match.step(max(advice, key=advice.get) if advice else rng.choice(legal))
        if match.state.finished:
            return
    pytest.fail("the game does not end")


@everywhere
def test_every_position_is_sound_and_every_game_ends(seats, automas, modules):
    setup = table_of(seats, automas, modules)
    for seed in range(2):
        match = Match(setup, seed)
        for _ in positions(match, seed):
            setup.check_state(match.state)
            assert match.state.finished or match.state.players[match.state.to_move].automa == NONE
        assert (match.state.round, match.state.phase, match.legal()) == (3, 2, [])


def spoil(name, change):
    """A change to a field of the state, or of seat 0's player or the board, named as in `player.reserve`."""

    def apply(state):
        part, _, field = name.rpartition(".")
        record = {"": state, "player": state.players[0], "board": state.board}[part]
        setattr(record, field, change(getattr(record, field)))

    return apply


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (spoil("to_move", lambda seat: 2), "is to move"),
        (spoil("player.reserve", lambda n: -1), "Scrappers is negative"),
        (spoil("player.reserve", lambda n: n - 1), "a Scrapper is made or lost"),
        (spoil("player.leader", lambda region: 3), "presence is out of date"),
        (spoil("board.ground", lambda regions: 1), "off the board"),
        (spoil("player.strength", lambda values: values * 2), "Majority value is out of date"),
        (spoil("player.majority", lambda regions: 0), "Majority is out of date"),
        (spoil("player.built", lambda built: built + 4), "too many Constructions"),
        (spoil("player.built", lambda built: built + 1), "a Construction is made or lost"),
        (spoil("player.resources", lambda pad: pad - 1), "a pad holds less than nothing"),
        (spoil("player.resources", lambda pad: pad + 6), "over its limit"),
        (spoil("player.resources", lambda pad: pad + 1), "a Resource is made or lost"),
        (spoil("player.supplies", lambda n: -1), "Supplies are negative"),
        (spoil("board.resources", lambda stock: stock - 1), "a Region holds less than nothing"),
        (spoil("board.stocked", lambda regions: regions * 0), "stock is out of date"),
        (spoil("player.boosts", lambda boosts: boosts + 1), "a Candy Boost is made or lost"),
        (spoil("player.face_up", lambda places: 1), "a card is in two places"),
        (spoil("player.hand", lambda places: places - 1), "a card is made or lost"),
        (spoil("market_deck", lambda decks: decks * 0), "a card is made or lost"),
    ],
)
def test_the_invariants_can_fail(tmp_path, damage, message):
    table = BaseGame(tmp_path, wares=[ware("Saw", copies=4)]).put(0, "yard", 2).start_turn(0)
    table.setup.check_state(table.state)
    damage(table.state)
    with pytest.raises(AssertionError, match=message):
        table.setup.check_state(table.state)


class Ledger:
    """The Resources of the board and of each pad, kept from the events alone."""

    def __init__(self, match):
        self.content = content = row(match.setup.content, 0)
        self.board, self.pads = np.zeros((64, 2), int), np.zeros((content.seats, 2), int)
        self.tiles = {content.tiles[n].item: content.tiles[n] for n in range(content.tile_count)}
        cards = [content.cards[p.first + n] for p in content.markets for n in range(p.length)]
        self.costs = {card.item: card.cost.tolist() for card in cards}
        self.rebates = Counter()
        for ability in content.abilities:
            if (ability.trigger, ability.perk) == (LASTING, Perk.TECHNOLOGY_DISCOUNT):
                self.rebates[ability.item] += ability.amount
        self.discounts = Counter()

    def enter(self, event):
        kind, seat, amount, detail = event.kind, event.seat, event.amount, event.detail
        if kind is EventKind.TILE:
            self.board[3 * detail : 3 * detail + 3] = [
                plot.resources for plot in self.tiles[event.item].plots
            ]
        elif kind in (EventKind.FACTION, EventKind.ADVANTAGE):
            self.discounts[seat] += self.rebates[event.item]
        elif kind is EventKind.COLLECT:
            taken, kept = [(0, 0), (1, 1), (0, 1)][amount]
            self.board[detail, taken] -= 1
            self.pads[seat, kept] += 1
        elif kind is EventKind.GAIN_RESOURCE:
            self.pads[seat, detail] += amount
        elif kind in (EventKind.BUY, EventKind.CAPTURE):
            technology, energy = self.costs[event.item]
            self.pads[seat] -= max(technology - self.discounts[seat], 0), energy
        elif kind is EventKind.PAY_TO_CLIMB:
            self.pads[seat, Resource.TECHNOLOGY] -= 1
        elif kind is EventKind.PAY_RESOURCE:
            self.pads[seat, detail] -= amount
        elif kind in (EventKind.SOLAR_FLARE, EventKind.SPOIL):
            self.board[detail, amount] -= 1


@everywhere
def test_resources_and_supplies_change_only_as_the_events_say(seats, automas, modules):
    setup = table_of(seats, automas, modules)
    for seed in range(2, 6):
        match = Match(setup, seed)
        ledger, scores = Ledger(match), [0] * seats
        players = [match.state.players[seat] for seat in range(seats)]
        for events in positions(match, seed):
            for event in events:
                ledger.enter(event)
                if event.kind in setup.game.scores:
                    scores[event.seat] += event.amount
            assert (ledger.board == match.state.board.resources).all()
            assert ledger.pads.tolist() == [player.resources.tolist() for player in players]
            assert scores == [player.supplies for player in players]
        assert scores == match.points and sum(scores) > 0


def sweep():
    """Mixed company at each difficulty, and then random play with free cards, so that each gets played."""
    for difficulty in ("easy", "normal", "hard"):
        for agents in ("heuristic,random,heuristic,random", "heuristic,automa:fauns,automa:chrono"):
            yield simulate(
                "dei", games=600, agents=agents, modules="weather", difficulty=difficulty, threads=1
            )
    setup = load_game("dei").setup(seats=4)
    prices = {(n.item, n.field): 0 for n in setup.numbers() if n.field in ("technology", "energy")}
    yield simulate(setup.with_numbers(prices), games=10_000, agents="random", threads=1)
    yield simulate("dei", games=2000, agents="heuristic,random,heuristic", modules="all", factions="random")


def test_a_sweep_fires_every_kind_of_event_and_uses_every_item():
    fired, uses = set(), Counter()
    for result in sweep():
        fired |= set(result.events.query("count > 0")["event"])
        for item in result.items.itertuples() if result.setup.settings["modules"] != ["all"] else ():
            uses[item.kind, item.name] += item.uses  # The next test has the pack's.
    handicapped = simulate("dei", agents="random,automa:fauns", games=2, handicap=1)
    fired |= set(handicapped.events.query("count > 0")["event"])
    assert fired == {kind.name.lower() for kind in EventKind}
    assert [item for item, number in uses.items() if not number] == []


def test_all_modules_and_random_factions_use_everything_that_the_rules_list():
    options = {"modules": "all", "factions": "random", "seats": 4}
    result = simulate("dei", games=20_000, agents="heuristic,heuristic,heuristic,random", **options)
    uses = {(item.kind, item.name): item.uses for item in result.items.itertuples()}
    listed = wildlab.rules("dei").query("not in_play and kind not in ('rule', 'ruling')")
    assert len(listed) > 200
    assert [item.name for item in listed.itertuples() if not uses[item.kind, item.name]] == []


def secrets(state, seat):
    player = state.players[seat]
    return player.boosts.tolist(), player.advantage.tolist()


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("viewer", [0, 1])
def test_a_redeal_changes_the_rivals_secrets_and_nothing_that_the_seat_sees(tmp_path, seats, viewer):
    """Seat 0 is in the middle of a card. Each seat holds Boosts, and has revealed its red Advantage."""
    table = BaseGame(tmp_path, seats=seats, cards=["enlist"])
    for seat in range(seats):
        table.boost(seat, "Move", "Build").state.players[seat].revealed = 0b001
    table.play()
    batch = Batch(table.setup, 32, seed=0)
    batch._driver.states[:] = table.match._driver.states[0]
    view, text = table.match.observe(viewer), table.match.render(viewer)
    batch.redeal(viewer, seed=0)
    states = [row(batch._driver.states, game) for game in range(32)]
    assert (batch.observe(viewer) == view).all()
    for game, state in enumerate(states):
        table.setup.check_state(state)
        assert batch.render(game, viewer) == text
        assert secrets(state, viewer) == secrets(table.state, viewer)
        assert len({token for seat in range(seats) for token in secrets(state, seat)[1][:3]}) == 3 * seats
    if viewer == 0:
        assert all(np.flatnonzero(mask).tolist() == table.match.legal() for mask in batch.masks())
    for rival in set(range(seats)) - {viewer}:
        boosts, tokens = zip(*(secrets(state, rival) for state in states), strict=True)
        assert set(map(sum, boosts)) == {2} and np.all(np.any(boosts, axis=0))
        red, blue, green, *_ = map(set, zip(*tokens, strict=True))
        assert red == {table.state.players[rival].advantage[0]} and len(blue) > 1 and len(green) > 1
        assert len(np.unique(batch.observe(rival), axis=0)) > 1


@pytest.mark.parametrize("redeal", [False, True])
def test_a_redeal_changes_what_every_deck_turns_up(tmp_path, redeal):
    """Copies of a game are played alike into round 2, with a gap in each Market and blank Automa cards."""
    cards = {
        "automas": {"deck": [{"name": "d", "automa": "chrono", "difficulty": "normal", "cards": [""] * 12}]}
    }
    wares = [ware(f"{market} {n}", market) for market in (*COLOURS, "black") for n in range(12)]
    files = cards | {"markets": {"card": wares}}
    table = Table(
        tmp_path,
        CITY,
        players=(None, "chrono"),
        cards=["gain 4 candy boosts"],
        files=files,
        modules="weather",
    )
    table.put(0, "home", leader=True).put(1, "yard", leader=True).start_turn(0).do("card 0")
    table.state.market[:12:3] = NONE
    batch = Batch(table.setup, 32, seed=0, illegal="raise")
    states = batch._driver.states
    states[:] = table.match._driver.states[0]
    batch.redeal(0, seed=0)
    if not redeal:
        states[:] = states[0]
    batch.step(np.full(32, table.options()["effect 0 of the card"]))
    while (states["round"] == 0).any():
        masks = batch.masks()
        batch.step(np.where(masks[:, DONE], DONE, masks.argmax(axis=1)))
    drawn = [
        *states["market"][:, :12:3].T,
        states["forecast"],
        states["need"],
        states["players"]["boosts"][:, 0],
        states["players"]["automa_deck"][:, 1],
    ]
    assert [len(np.unique(cards, axis=0)) > 1 for cards in drawn] == [redeal] * len(drawn)


@pytest.mark.parametrize("seed", [3, 10])
def test_extreme_positions_are_sound_and_can_be_shown(tmp_path, seed):
    setup = load_game("dei").setup(content=write_extreme_box(tmp_path, seed), map="largest", seats=4)
    match, (low, high) = Match(setup, seed), setup.game.observation.bounds()
    for step, events in enumerate(positions(match, 0)):
        assert all(map(setup.narrate, events))
        if step % 10 == 0:
            setup.check_state(match.state)
            seen = match.observe(step // 10 % 4)
            assert ((low <= seen) & (seen <= high)).all() and match.render()
    assert any(event.kind is EventKind.ENLIST and event.detail == 63 for event in match.events)


def test_a_few_games_of_extreme_content_stay_in_bounds():
    """As plain Python, which makes the same checks without compiling the game again."""
    run = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-m", "tests.dei.extremes"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr


def test_random_tables_keep_the_invariants_and_reach_their_end():
    assert soak(games=6000, seed=0) == 6000


@pytest.mark.long
def test_shipped_and_extreme_content_stays_in_bounds():
    """Checked kernels raise on a bad index, on a number too large for its field, and on a division by 0."""
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-W", "error::RuntimeWarning", "tests/dei/extremes.py"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
