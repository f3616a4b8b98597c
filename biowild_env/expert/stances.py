"""The choice of a Stance: each of the two, against each card and Stance that the opponent may show.

A clash is valued as the position that it would leave if both fighters simply attacked. A second network
adds what abilities and Sacrifices make of it.
"""

import numpy as np

from biowild_env.constants import ROUNDS, SEATS, STANCES, Side, Stat, Trigger
from biowild_env.expert.layout import FIGHTING_ROWS, GAPS, TEXT_ROWS, Net, OfCard, Shared, of_card
from biowild_env.expert.value import (
    LARGEST_INPUT,
    add_card,
    describe_hands,
    describe_line,
    describe_promises,
    describe_table,
    future,
    lead_of,
    rounds_left,
    slope,
    spread_cell,
    steepness,
    utility,
)
from biowild_env.rules.totals import folded_sum
from biowild_env.state import Content, Stance, State, card_at, copy_plain, rival, stance_at
from game_core.events import NOBODY
from game_core.jit import Floats, Ints, Record, Table, copy, field, inline_rule, members, rule, scratch
from game_core.jit.vectors import WIDTH, Vector, load, store
from game_core.network import (
    Inputs,
    Lanes,
    Network,
    activate,
    clipped,
    layer,
    logistic,
    output,
    softmax,
    weight,
)

TEMPERATURE = 0.025  # In units. A Stance that gains this much is taken e times as often as the other.
HALVINGS = 14
FURTHEST_GAP = 12
# By the gap, from -FURTHEST_GAP up. An attack hits from class 8 on.
GAP_CLASS = np.array([0, 1, 1, 1, 1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 13, 14, 14, 14, 14, 15])


class Clash(Record):
    """Two fighters as they would stand at the reveal, by side."""

    text: Ints = field(np.int64, SEATS)  # 2 × card + Stance.
    gap_row: Ints = field(np.int64, SEATS)
    attack: Floats = field(np.float32, SEATS)  # In units.
    hits: int = field(np.int64)  # Which of a fighter's rows stands for who hits.
    turned: bool = field(np.bool_)
    matchup: int = field(np.int64)  # The cell.
    damage: float = field(np.float64)  # The lead from plain attacks.
    value: float = field(np.float64)


class Outlook(Record):
    """A seat's view of the coming round."""

    inputs: Inputs = field(Inputs)
    public: int = field(np.int64)  # Where the inputs start that both seats know.
    rivals: int = field(np.int64)
    place: Ints = field(np.int64, ROUNDS)  # Those that the opponent may reveal.
    chance: Floats = field(np.float32, ROUNDS)
    in_b: Floats = field(np.float32, ROUNDS)
    temptation: Floats = field(np.float32, ROUNDS)  # What Stance B would gain the opponent against this card.
    clashes: Table[Clash] = field(Clash, ROUNDS, STANCES, STANCES)  # Then by the opposing Stance and our own.
    utility: Floats = field(np.float64, STANCES)
    gain: float = field(np.float64)  # Of Stance B over A, in units.
    turning: float = field(np.float64)  # What it adds in itself to turn the card, if abilities ask.


class Afterwards(Record):
    """By own Stance: the value's layer for the next round, but for the opposing fighter."""

    of: Table[Floats] = field(np.float32, STANCES, WIDTH)


class Utilities(Record):
    of: Floats = field(np.float64, STANCES, STANCES)


@inline_rule
def gap_class(gap: int) -> int:
    return int(GAP_CLASS[max(min(gap, FURTHEST_GAP), -FURTHEST_GAP) + FURTHEST_GAP])


@inline_rule
def stat_in(table: State, content: Content, seat: int, own: Stance, other: Stance, stat: int) -> int:
    """The fighters' own boosts are not yet in the table's sums."""
    domain = table.domain[seat]
    boosts = own.lasting.size[Side.OWN, domain, stat] + other.lasting.size[Side.OPPOSING, domain, stat]
    return max(folded_sum(table, content, seat, stat) + boosts, 0)


@inline_rule
def stand(table: State, content: Content, seat: int, place: int, face_up: int) -> None:
    table.fighter[seat], table.domain[seat] = place, card_at(table, content, place).domain
    table.face_up[seat] = face_up | 1 << place


@inline_rule
def foresee(table: State, content: Content, network: Network, seat: int, clash: Clash) -> None:
    """From the bonuses that the content's tables sum up. The network has to learn any others."""
    other = rival(seat)
    mine, theirs = table.fighter[seat], table.fighter[other]
    own, opposing = stance_at(table, content, mine), stance_at(table, content, theirs)
    table.first = NOBODY
    race = stat_in(table, content, seat, own, opposing, Stat.SPEED)  # Then base Speed, then base Attack.
    race = 256 * (race - stat_in(table, content, other, opposing, own, Stat.SPEED))
    race = 256 * (race + own.base[Stat.SPEED] - opposing.base[Stat.SPEED])
    first = race + own.base[Stat.ATTACK] - opposing.base[Stat.ATTACK] > 0
    table.first = other ^ first
    attack = stat_in(table, content, seat, own, opposing, Stat.ATTACK)
    counter = stat_in(table, content, other, opposing, own, Stat.ATTACK)
    gap = attack - stat_in(table, content, other, opposing, own, Stat.DEFENCE)
    counter_gap = counter - stat_in(table, content, seat, own, opposing, Stat.DEFENCE)
    scale = 1 / network.unit
    clash.text[0] = STANCES * table.card[mine] + table.stance[mine]
    clash.text[1] = STANCES * table.card[theirs] + table.stance[theirs]
    clash.gap_row[0] = Shared.GAP + first * GAPS + gap_class(gap)
    clash.gap_row[1] = Shared.GAP + (2 + first) * GAPS + gap_class(counter_gap)
    clash.attack[0], clash.attack[1] = min(attack * scale, LARGEST_INPUT), min(counter * scale, LARGEST_INPUT)
    clash.hits = 1 + (gap > 0) + 2 * (counter_gap > 0)
    clash.damage = (attack * (gap > 0) - counter * (counter_gap > 0)) * scale
    row = of_card(table.card[mine], OfCard.MATCHUP + TEXT_ROWS * table.stance[mine])
    clash.matchup = row * WIDTH + clash.text[1]


@inline_rule
def fighting_row(text: int, side: int) -> int:
    return of_card(text >> 1, OfCard.FIGHTING + FIGHTING_ROWS * (side * STANCES + (text & 1)))


@inline_rule
def turned_row(clash: Clash) -> int:
    return of_card(clash.text[0] >> 1, OfCard.TURNED + (clash.text[0] & 1))


@inline_rule
def describe_clash(clash: Clash, inputs: Inputs) -> None:
    """These rows are `Net.CLASH`'s alone. `clash_layer` sums the same ones."""
    for side in range(SEATS):
        activate(inputs, fighting_row(clash.text[side], side) - Net.CLASH, 1.0)
        activate(inputs, fighting_row(clash.text[side], side) + clash.hits - Net.CLASH, 1.0)
        activate(inputs, clash.gap_row[side] - Net.CLASH, 1.0)
        activate(inputs, Shared.ATTACK + side - Net.CLASH, clash.attack[side])
    if clash.turned:
        activate(inputs, turned_row(clash) - Net.CLASH, 1.0)


@inline_rule
def clash_layer(network: Network, clash: Clash, position: Lanes) -> Vector:
    hidden = load(position.of)
    for side in range(SEATS):
        hidden += load(network.rows[fighting_row(clash.text[side], side)])
        hidden += load(network.rows[fighting_row(clash.text[side], side) + clash.hits])
        hidden += load(network.rows[clash.gap_row[side]])
        hidden += load(network.rows[Shared.ATTACK + side]) * clash.attack[side]
    return hidden + load(network.rows[turned_row(clash)]) if clash.turned else hidden


@inline_rule
def left_by(
    table: State, content: Content, network: Network, place: int, side: int, inputs: Inputs
) -> Vector:
    """What a fighter adds to the layer of `Net.VALUE` for the round after its own."""
    inputs.count = 0
    add_card(inputs, table.card[place], OfCard.FACE_UP, side * STANCES + table.stance[place])
    add_card(inputs, table.card[place], OfCard.IN_HAND, side, -1.0)
    if stance_at(table, content, place).triggers >> Trigger.NEXT_ROUND & 1:
        describe_promises(stance_at(table, content, place).next_round, network, side, inputs)
    return layer(network, inputs, Net.VALUE)


@rule
def describe(state: State, content: Content, network: Network, seat: int, outlook: Outlook) -> None:
    inputs = outlook.inputs
    inputs.count = 0
    describe_line(state, content, seat, state.round, inputs)
    outlook.public = inputs.count
    describe_hands(state, content, seat, state.round, 0, inputs)
    describe_table(state, content, network, seat, inputs)
    describe_promises(state.next_round, network, seat, inputs)


@inline_rule
def add_last_fighter(state: State, seat: int, inputs: Inputs) -> None:
    """It tells something of the card that follows it."""
    if state.round:
        add_card(inputs, state.card[state.line[rival(seat), state.round - 1]], OfCard.FOUGHT_LAST, 1)


@rule
def expect(state: State, network: Network, seat: int, outlook: Outlook) -> None:
    """The cards that the opponent may reveal, for all that a seat knows. `in_b` is left as a logit."""
    coming = 1 << state.line[rival(seat), state.round]
    places = coming if state.seen & coming else state.unrevealed[rival(seat)] & ~state.seen
    cards, stances, inputs, count = scratch(Lanes).of, scratch(Lanes).of, outlook.inputs, outlook.inputs.count
    add_last_fighter(state, seat, inputs)
    store(cards, layer(network, inputs, Net.NEXT_CARD, outlook.public))
    store(stances, layer(network, inputs, Net.NEXT_STANCE, outlook.public))
    inputs.count, outlook.rivals = count, 0
    for place in members(places):
        index = outlook.rivals
        outlook.place[index], outlook.rivals = place, index + 1
        outlook.chance[index], outlook.in_b[index] = cards[state.card[place]], stances[state.card[place]]
        if state.seen_stance >> place & 1 and state.locked >> rival(seat) & 1:
            outlook.in_b[index] = 60.0 if state.stance[place] else -60.0
    softmax(outlook.chance, outlook.rivals)


@rule
def worth_of_turning(network: Network, coming: int, outlook: Outlook, position: Lanes) -> float:
    """To the Stance that it serves more. One clash stands for all."""
    clash, worth = scratch(Clash), -np.inf
    for stance in range(STANCES):
        copy(clash, outlook.clashes[0, 0, stance])
        clash.turned = True
        turned = output(network, Shared.CLASH_HEAD + 2 * coming, clash_layer(network, clash, position))
        clash.turned = False
        kept = output(network, Shared.CLASH_HEAD + 2 * coming, clash_layer(network, clash, position))
        worth = max(worth, turned - kept)
    return worth


@rule
def value_clashes(state: State, content: Content, network: Network, seat: int, outlook: Outlook) -> None:
    table, inputs, mine = scratch(State), scratch(Inputs), state.line[seat, state.round]
    position, after, theirs = scratch(Lanes), scratch(Afterwards).of, scratch(Lanes).of
    copy_plain(table, state)
    copy(table.this_round, state.next_round)
    stand(table, content, seat, mine, state.face_up[seat])
    store(position.of, layer(network, outlook.inputs, Net.CLASH))
    coming, lead = state.round + 1, lead_of(state, network, seat)
    if coming < content.rounds:
        inputs.count = 0
        describe_line(state, content, seat, coming, inputs)
        describe_hands(state, content, seat, coming, 0, inputs)
        describe_table(state, content, network, seat, inputs)
        store(theirs, layer(network, inputs, Net.VALUE))
        for stance in range(STANCES):
            table.stance[mine] = stance
            store(after[stance], load(theirs) + left_by(table, content, network, mine, Side.OWN, inputs))
    for index in range(outlook.rivals):
        place = outlook.place[index]
        stand(table, content, rival(seat), place, state.face_up[rival(seat)])
        for its in range(STANCES):
            table.stance[place] = its
            if coming < content.rounds:
                store(theirs, left_by(table, content, network, place, Side.OPPOSING, inputs))
            for stance in range(STANCES):
                clash, table.stance[mine] = outlook.clashes[index, its, stance], stance
                foresee(table, content, network, seat, clash)
                clash.turned = content.asks_turns and state.round > 0 and stance != state.stance[mine]
                value = lead + clash.damage + weight(network, clash.matchup)
                if coming < content.rounds:
                    value += future(network, coming, load(after[stance]) + load(theirs))
                head = Shared.CLASH_HEAD + 2 * state.round
                clash.value = value + output(network, head, clash_layer(network, clash, position))
    if content.asks_turns:
        outlook.turning = worth_of_turning(network, state.round, outlook, position)


@rule
def look_ahead(state: State, content: Content, network: Network, seat: int, outlook: Outlook) -> None:
    describe(state, content, network, seat, outlook)
    expect(state, network, seat, outlook)
    value_clashes(state, content, network, seat, outlook)
    reading = weight(network, Shared.READING * WIDTH + state.round)
    for index in range(outlook.rivals):
        lost = 0.0
        for stance in range(STANCES):
            lost += outlook.clashes[index, 0, stance].value - outlook.clashes[index, 1, stance].value
        outlook.temptation[index] = clipped(lost, 1.0)
        outlook.in_b[index] = logistic(outlook.in_b[index] + reading * outlook.temptation[index])
    weigh_clashes(state, content, network, outlook)


@rule
def equilibrium(outlook: Outlook, steep: float) -> float:
    """The opponent's chance of Stance B in the last round, where each knows the other's card.

    It is that of the quantal response equilibrium, by bisection. A learnt belief is never so exact, and the
    best answer to it would be a pure one, which could be read.
    """
    utilities, value = scratch(Utilities).of, 0.0
    for its in range(STANCES):
        for stance in range(STANCES):
            utilities[its, stance] = utility(outlook.clashes[0, its, stance].value, steep)
            value += outlook.clashes[0, its, stance].value / 4
    sharpness, low, high = 1 / (TEMPERATURE * slope(value, steep)), 0.0, 1.0
    for _ in range(HALVINGS):
        theirs = (low + high) / 2
        gain = (1 - theirs) * (utilities[0, 1] - utilities[0, 0]) + theirs * (
            utilities[1, 1] - utilities[1, 0]
        )
        ours = logistic(sharpness * gain)
        loss = (1 - ours) * (utilities[0, 0] - utilities[1, 0]) + ours * (utilities[0, 1] - utilities[1, 1])
        low, high = (theirs, high) if logistic(sharpness * loss) > theirs else (low, theirs)
    return (low + high) / 2


@rule
def weigh_clashes(state: State, content: Content, network: Network, outlook: Outlook) -> None:
    steep = steepness(network, spread_cell(rounds_left(state, content, state.round), True))
    if state.round + 1 == content.rounds and not state.locked:
        outlook.in_b[0] = equilibrium(outlook, steep)
    in_a = in_b = value = 0.0
    for index in range(outlook.rivals):
        for its in range(STANCES):
            chance = outlook.chance[index] * (outlook.in_b[index] if its else 1 - outlook.in_b[index])
            with_a, with_b = outlook.clashes[index, its, 0].value, outlook.clashes[index, its, 1].value
            in_a += chance * utility(with_a, steep)
            in_b += chance * utility(with_b, steep)
            value += chance * (with_a + with_b) / 2
    outlook.utility[0], outlook.utility[1] = in_a, in_b
    outlook.gain = (in_b - in_a) / slope(value, steep)
