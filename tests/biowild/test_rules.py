"""The flow of a game without abilities: setup, initiative, combat, Stances, Domains and the result."""

import math
from itertools import product

import pytest

from biowild_env.constants import Move
from biowild_env.events import EventKind
from game_core import Batch
from game_core.match import Match
from tests.biowild.builder import A, B, Duel, card, played, setup_of

BEATS = [("Air", "Earth"), ("Earth", "Water"), ("Water", "Air")]


def dealt(events, seat):
    return sorted(event.item for event in events if event.kind is EventKind.DEAL and event.seat == seat)


def play_out(match):
    while not match.state.finished:
        match.step(match.legal()[0])
    return match


def test_all_eighteen_cards_are_dealt_nine_to_each_player():
    events = Match(setup_of([card()] * 18), seed=3).events
    assert len(dealt(events, 0)) == len(dealt(events, 1)) == 9
    assert sorted(dealt(events, 0) + dealt(events, 1)) == list(range(18))


def test_every_deal_is_equally_likely():
    setup = setup_of([card()] * 4)
    assert Match(setup).draws == [4, 3]
    hands = [tuple(dealt(Match(setup, chance=script).events, 0)) for script in product(range(4), range(3))]
    assert sorted(hands) == sorted([(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] * 2)


def test_seat_0_lays_its_whole_line_and_then_seat_1_each_card_in_either_stance():
    match = Match(setup_of([card()] * 4), chance=[0, 0])
    asked = []
    for action in (3, 0, 4, 7):
        asked.append((match.state.to_move, match.legal()))
        match.step(action)
    assert asked == [(0, [0, 1, 2, 3]), (0, [0, 1]), (1, [4, 5, 6, 7]), (1, [6, 7])]


def test_cards_are_revealed_in_the_order_and_stance_in_which_they_were_laid():
    match = Match(setup_of([card()] * 4), chance=[0, 0])
    for action in (3, 0, 4, 7, Move.KEEP_STANCE, Move.KEEP_STANCE):
        match.step(action)
    reveals = [(e.seat, e.item, e.detail) for e in match.events if e.kind is EventKind.REVEAL]
    assert reveals == [(0, 1, B), (1, 2, A), (0, 0, A), (1, 3, B)]


def test_only_its_owner_sees_a_card_laid_or_a_stance_chosen():
    duel = Duel([card()] * 2, []).step(Move.TURN_TO + B).finish()
    secrets = duel.events(EventKind.PLACE, EventKind.KEEP_STANCE, EventKind.CHANGE_STANCE)
    assert len(secrets) == 6
    assert all(event.seen_by(event.seat) and not event.seen_by(1 - event.seat) for event in secrets)
    assert all(
        event.seen_by(0) and event.seen_by(1) for event in duel.events(EventKind.DEAL, EventKind.REVEAL)
    )


@pytest.mark.parametrize(("cards", "rounds"), [(2, 1), (6, 3), (16, 8), (18, 9), (19, 9), (60, 9)])
def test_a_hand_has_a_round_for_each_pair_of_cards_in_play(cards, rounds):
    assert play_out(Match(setup_of([card(1)] * cards))).points == [rounds, rounds]


def test_a_pool_draws_eighteen_cards_and_keeps_them_for_every_hand():
    match = Match(setup_of([card()] * 30, hands=3), seed=5)
    assert match.draws == [*range(30, 12, -1), *range(18, 9, -1)]
    drawn = dealt(match.events, 0) + dealt(match.events, 1)
    assert len(set(drawn)) == 18
    play_out(match)
    assert sorted(dealt(match.events, 0) + dealt(match.events, 1)) == sorted(drawn * 3)


def test_a_pools_places_follow_the_order_of_the_deck_file():
    # Row 18 is drawn first, instead of row 0, yet takes the last place.
    match = Match(setup_of([card()] * 19), chance=[18] + [0] * 26)
    assert (dealt(match.events, 0), dealt(match.events, 1)) == ([*range(1, 10)], [*range(10, 19)])


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(
    ("winner", "loser", "reason"),
    [
        (card(1, 0, 5), card(9, 9, 4), EventKind.FIRST_BY_SPEED),
        (card(1, 0, 3, "speed +3 against Air"), card(9, 9, 5), EventKind.FIRST_BY_SPEED),
        (card(1, 0, 5, domain="Earth"), card(9, 9, 4), EventKind.FIRST_BY_BASE_SPEED),
        (card(2, 0, 5), card(1, 9, 5), EventKind.FIRST_BY_BASE_ATTACK),
        (card(2, 0, 5), card(1, 9, 5, "attack +9 against Air"), EventKind.FIRST_BY_BASE_ATTACK),
    ],
)
def test_initiative_goes_by_total_speed_then_base_speed_then_base_attack(winner, loser, reason, seat):
    lines = ([winner], [loser]) if seat == 0 else ([loser], [winner])
    duel = played(*lines, coin=1 - seat)
    assert [event.seat for event in duel.events(reason)] == duel.firsts == [seat]
    assert duel.match.draws == []


@pytest.mark.parametrize("coin", [0, 1])
def test_a_fair_coin_settles_a_full_tie_whatever_the_defence(coin):
    duel = played([card(3, 9, 3)], [card(3, 1, 3)], coin=coin)
    assert duel.match.draws == [2]
    assert [event.seat for event in duel.events(EventKind.FIRST_BY_COIN)] == [coin]


def test_base_stats_are_those_of_the_present_stance():
    duel = played([card(9, 0, 5, name="Hare", b=(1, 0, 5))], [card(2, 0, 5)], in_b=["Hare"])
    assert duel.firsts == [1]


def test_initiative_is_decided_anew_each_round_and_the_first_player_attacks_first():
    duel = played([card(1, 0, 9), card(1, 0, 1)], [card(1, 0, 5)] * 2)
    assert duel.firsts == [0, 1]
    assert [event.seat for event in duel.events(EventKind.HIT)] == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("attack", "defence", "damage"), [(6, 5, 6), (5, 5, 0), (4, 5, 0), (1, 0, 1), (0, 0, 0), (99, 98, 99)]
)
@pytest.mark.parametrize("speed", [9, 1], ids=["attack", "counter-attack"])
def test_only_an_attack_above_the_defence_deals_damage_and_deals_all_of_it(attack, defence, damage, speed):
    assert played([card(attack, 0, speed)], [card(0, defence, 5)]).damage == [damage, 0]


def test_a_fighter_that_was_hit_still_counter_attacks_in_full():
    assert played([card(99, 2, 9)], [card(3, 0, 1)]).damage == [99, 3]


def test_a_fighter_remains_face_up_after_its_round():
    duel = Duel([card(name="One"), card(name="Two"), card(name="Three")], [])
    assert duel.face_up(0) == ["One"]
    assert duel.to_round(2).face_up(0) == ["One", "Two"]


def test_both_players_choose_a_stance_before_every_round_but_the_first():
    duel = played([card()] * 9, [])
    kinds = [(event.kind, event.seat) for event in duel.events(EventKind.KEEP_STANCE, EventKind.REVEAL)]
    choices, reveals = ([(kind, 0), (kind, 1)] for kind in (EventKind.KEEP_STANCE, EventKind.REVEAL))
    assert kinds == reveals + (choices + reveals) * 8


@pytest.mark.parametrize(("in_b", "option"), [([], "turn to B"), (["Next"], "turn to A")])
def test_a_stance_is_kept_or_turned_to_the_other(in_b, option):
    assert Duel([card(), card(name="Next")], [], in_b=in_b).offered == (0, ["keep", option])


@pytest.mark.parametrize(("action", "damage"), [(Move.KEEP_STANCE, 2 + 10), (Move.TURN_TO + B, 7 + 20)])
def test_each_stance_has_its_own_stats_and_ability(action, damage):
    two_faced = card(2, 0, 0, "on reveal: damage 10", b=(7, 0, 0, "on reveal: damage 20"))
    assert Duel([card(), two_faced], []).step(action).finish().damage == [damage, 0]


def test_a_stance_change_turns_the_next_card_alone():
    line = [card(1, 0, 0, "boost: attack +10", b=(2, 0, 0)), *[card(1, b=(2, 0, 0))] * 2]
    assert Duel(line, []).step(Move.TURN_TO + B).finish().attacks(0) == [1, 12, 11]


@pytest.mark.parametrize(("better", "worse"), BEATS)
def test_the_better_domain_gets_one_speed_and_nothing_else(better, worse):
    waiting = card(3, 3, 3, "sacrifice self: damage 1", domain=better)
    duel = Duel([waiting], [card(3, 3, 3, domain=worse)])
    assert (duel.totals(0), duel.totals(1)) == ((3, 3, 4), (3, 3, 3))


@pytest.mark.parametrize(
    ("domain", "totals"), [("Earth", (5, 8, 10)), ("Air", (3, 3, 3)), ("Water", (3, 3, 3))]
)
def test_the_size_of_the_domain_bonus_is_a_setting_for_each_stat(domain, totals):
    mine, theirs = card(3, 3, 3, "sacrifice self: damage 1"), card(domain=domain)
    assert Duel([mine], [theirs], domain_attack=2, domain_defence=5, domain_speed=7).totals(0) == totals


def test_a_domain_bonus_of_zero_leaves_initiative_to_the_cards():
    lines = [card(1, 0, 3)], [card(2, 0, 3, domain="Earth")]
    assert played(*lines).firsts == [0]
    assert played(*lines, domain_speed=0).firsts == [1]


def test_kinship_counts_other_own_face_up_cards_of_the_fighters_domain():
    mine = [card(1, domain=domain) for domain in ("Air", "Air", "Water", "Air")]
    theirs = [card(domain=domain) for domain in ("Earth", "Air", "Air", "Earth")]
    assert played(mine, theirs, domain_mode="kinship", domain_attack=10).attacks(0) == [1, 11, 1, 21]


def test_kinship_stops_counting_a_card_that_leaves():
    mine = [card(0, 0, 0, "sacrifice self: heal 1", name="Kin"), card(1)]
    duel = Duel(mine, [], domain_mode="kinship", domain_attack=10).to_round(2)
    assert duel.totals(0)[0] == 11
    assert duel.use("Kin").attacks(0) == [0, 1]


@pytest.mark.parametrize(("last", "rewards"), [(1, [1, -1]), (2, [0, 0]), (3, [-1, 1])])
def test_the_greater_total_damage_wins_and_equal_damage_is_a_draw(last, rewards):
    duel = played([card(6), card(), card()], [card(2), card(2), card(last)])
    assert duel.state.finished
    assert (duel.damage, duel.match.rewards) == ([6, 4 + last], rewards)


@pytest.mark.parametrize("hands", [1, 2, 3])
def test_a_long_game_adds_up_the_damage_of_its_hands(hands):
    duel = played([card(3)], [card(2)], hands=hands)
    for _ in range(hands - 1):
        assert not duel.state.finished
        duel.lay().finish()
    assert duel.state.finished
    assert duel.damage == [3 * hands, 2 * hands]


def test_each_hand_is_dealt_afresh_and_only_the_total_decides():
    match = Match(setup_of([card(5, b=(9, 0, 0)), card(1)], hands=2), chance=[0])
    match.step(Move.PLACE + B)
    events = match.step(Move.PLACE + 2, chance=[1])
    assert (dealt(events, 0), dealt(events, 1)) == ([1], [0])
    play_out(match)
    assert (match.points, match.rewards) == ([9 + 1, 1 + 5], [1, -1])


@pytest.mark.parametrize(
    "ability", ["boost: attack +5", "next round: attack +5", "on hit: attack +5 next round"]
)
def test_only_damage_carries_over_to_the_next_hand(ability):
    duel = played([card(1), card(1, 0, 0, ability, name="Last")], [], hands=2)
    assert duel.face_up(0) == []
    assert duel.lay().finish().attacks(0) == [1, 1, 1, 1]


@pytest.mark.parametrize("placed", [1, 3])
def test_a_redeal_gives_every_order_and_stance_of_the_rivals_face_down_cards(placed):
    """Seat 0 has laid some of its three cards, and seat 1 knows which three those are."""
    batch = Batch(setup_of([card(name=name) for name in "abcdef"]), 1, seed=0)
    for _ in range(placed):
        batch.step(batch.masks().argmax(axis=1))
    guesses, seen = batch.copy([0] * 600), batch.observe(1)
    guesses.redeal(1, seed=0)
    lines = [(state["line"][0, :placed], state["stance"]) for state in guesses._driver.states]
    found = {(*line, *stance[line]) for line, stance in lines}
    assert len(found) == math.perm(3, placed) * 2**placed and (guesses.observe(1) == seen).all()
