"""Effects at their limits: with nothing to act on, no room, or a thing that is no longer there."""

import pytest

from dei_env.constants import REGIONS, Task
from dei_env.events import EventKind
from game_core.match import Match
from tests.dei.builder import FACES, BaseGame
from tests.dei.pack_builder import Pack

PLAYER, RIVAL, THIRD = range(3)
FIRST, SECOND = (f"effect {n} of the card" for n in range(2))


def test_a_lair_is_a_construction_so_penny_booms_effect_removes_it(tmp_path):
    table = Pack(tmp_path, None, "Fauns", cards=["raze under majority"]).lair(RIVAL, "yard", "lane")
    table.put(PLAYER, "yard", 1).play().do(FIRST)
    assert table.regions(table.state.players[RIVAL].lairs) & {"yard", "lane"} == {"lane"}
    assert (table.supplies(PLAYER), table.boosts(RIVAL)) == (1, 1)


@pytest.mark.parametrize(("held", "offered"), [(0, True), (10, False)])
def test_nothing_is_taken_onto_a_full_pad(tmp_path, held, offered):
    table = (
        Pack(tmp_path, None, None, cards=["take under majority"]).put(PLAYER, "lane", 1).give(PLAYER, held)
    )
    assert (FIRST in table.play().options()) == offered


def test_a_card_that_has_left_the_game_cannot_be_recycled(tmp_path):
    table = Pack(tmp_path, None, None, cards=["remove card, recycle card"]).play()
    assert {FIRST, SECOND} <= set(table.options())
    assert table.do(FIRST).question() == Task.TURN and "card 0" not in table.hand(PLAYER)


def test_a_card_without_a_drone_activates_none(tmp_path):
    table = Pack(tmp_path, None, None, cards=["activate its drone"]).put(PLAYER, "depot", 1)
    assert table.play().question() == Task.TURN and not table.happened(EventKind.DRONE)


def test_without_the_citadel_nobody_has_majority_near_yeager(tmp_path):
    table = Pack(tmp_path, None, None, cards=["must gain 1 supply per yeager majority"])
    for region in table.names:
        table.put(PLAYER, region, 1)
    assert table.play().supplies(PLAYER) == 0


@pytest.mark.parametrize(("outposts", "bases"), [("red blue green", 3), ("red", 1)])
@pytest.mark.parametrize(("automa", "kind"), [("fauns", EventKind.LAIR), ("chrono", EventKind.BUILD)])
def test_an_automa_gets_a_garrisoned_base_on_each_outpost_that_there_is(
    tmp_path, automa, kind, outposts, bases
):
    regions = {"home": "refuge drone > " + outposts} | {colour: colour for colour in outposts.split()}
    deck = {
        "name": automa,
        "automa": automa,
        "difficulty": "normal",
        "cards": [""],
        "bases": 3,
        "garrison": 2,
    }
    setup = BaseGame(tmp_path, regions, players=(None, automa), files={"automas": {"deck": [deck]}}).setup
    events = Match(setup).events
    sites = [event.detail % REGIONS for event in events if event.kind is kind]
    enlisted = [event.detail % REGIONS for event in events if event.kind is EventKind.ENLIST]
    assert (
        sorted(sites) == list(range(1, bases + 1)) and [enlisted.count(site) for site in sites] == [2] * bases
    )


@pytest.mark.parametrize(("card", "bag_is_known"), [("bribe", True), ("enlist", False)])
def test_a_redeal_keeps_the_bag_only_for_a_seat_that_is_looking_into_it(tmp_path, card, bag_is_known):
    table = Pack(tmp_path, None, None, None, cards=[card]).give(PLAYER, 1)
    table.boost(RIVAL, FACES[0]).boost(THIRD, FACES[1]).play().do(*[FIRST] * bag_is_known)
    states = table.redealt(PLAYER)
    assert all(state.bag.tolist() == table.state.bag.tolist() for state in states) == bag_is_known
    assert len({tuple(state.players[RIVAL].boosts) for state in states}) == (
        2 if bag_is_known else len(FACES)
    )
