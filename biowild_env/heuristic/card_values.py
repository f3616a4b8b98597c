"""The heuristic's homework: what each card of a deck is worth, worked out once from the deck alone."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from biowild_env.constants import (
    ANY_DOMAIN,
    DOMAINS,
    ROUNDS,
    SEATS,
    STANCES,
    STATS,
    Condition,
    Primitive,
    Side,
    Stat,
    Trigger,
)
from biowild_env.rules.totals import beats
from biowild_env.state import Appraisal, Content, Effect, Showing
from game_core.chance import Stream, below, fraction, start
from game_core.jit import (
    Array,
    Floats,
    Record,
    clear,
    copy,
    field,
    inline_rule,
    kernel,
    row,
    rule,
    scratch,
    writes,
)

CRUSHING = 1000.0  # What Destroying a fighter takes off its stats.
SAMPLES = 512
PASSES = 3  # The worth of a Stance depends on which Stances are popular, and so on round.
KEPT_LEGACY = 0.85  # How much of what a card promises for the end is counted.
SACRIFICES = sum(1 << trigger for trigger in Trigger if trigger >= Trigger.SACRIFICE_SELF)
ANSWERS = 1 << Trigger.ANSWER_SELF | 1 << Trigger.ANSWER_OTHER
REPEATABLE = 1 << Trigger.SACRIFICE_OTHER | 1 << Trigger.ANSWER_OTHER


class Purpose(IntEnum):
    """What a Sacrifice ability can do for its owner."""

    SWORD = 1  # Change how the own attack goes.
    SHIELD = 2  # Change how the opposing attack goes.
    PROFIT = 4  # Something that does not hang on an attack.
    SABOTAGE = 8  # Destroy an earlier card.
    UPSET = 16  # Perhaps turn an own attack that would miss. Only a sketch gives this.


class Bonus(Record):
    stats: Floats = field(np.float32, STATS)


class Samples(Record):
    gain: Floats = field(np.float32, SAMPLES)


@inline_rule
def duel(own: Appraisal, own_bonus: Floats, other: Appraisal, other_bonus: Floats) -> float:
    """The lead that one fighter can expect from a round against another, if nothing is Sacrificed."""
    mine, theirs = own.showings[other.domain, 0], other.showings[own.domain, 0]
    speed = max(mine.stats[Stat.SPEED] + own_bonus[Stat.SPEED] - theirs.hindrance[Stat.SPEED], 0.0)
    rival_speed = max(theirs.stats[Stat.SPEED] + other_bonus[Stat.SPEED] - mine.hindrance[Stat.SPEED], 0.0)
    if speed + own.tie_break >= rival_speed + other.tie_break:
        return exchange(mine, own_bonus, other.showings[own.domain, 1], other_bonus)
    return -exchange(theirs, other_bonus, own.showings[other.domain, 1], own_bonus)


@inline_rule
def exchange(first: Showing, first_bonus: Floats, second: Showing, second_bonus: Floats) -> float:
    attack = first.stats[Stat.ATTACK] + first_bonus[Stat.ATTACK] - second.hindrance[Stat.ATTACK]
    wall = second.stats[Stat.DEFENCE] + second_bonus[Stat.DEFENCE] - first.hindrance[Stat.DEFENCE]
    counter = second.stats[Stat.ATTACK] + second_bonus[Stat.ATTACK] - first.hindrance[Stat.ATTACK]
    guard = first.stats[Stat.DEFENCE] + first_bonus[Stat.DEFENCE] - second.hindrance[Stat.DEFENCE]
    hits = attack > max(wall, 0.0)
    counter += second.rage - hits * (first.stun + second.rage)
    lands = counter > max(guard, 0.0)
    blocks = (counter > -CRUSHING / 2) * first.block
    gained = first.reveal + hits * (attack + first.hit + second.block) - second.block
    return gained - second.reveal - lands * (counter + second.hit + blocks) + blocks


@rule
def mean_margin(content: Content, card: int, stance: int, bonus: Floats) -> float:
    """A fighter's lead against the rest of the deck. Small boosts on either side smooth the thresholds."""
    total = 0.0
    noise = scratch(Bonus).stats
    for other in range(content.cards * STANCES):
        rival = content.appraisals[other // STANCES, other % STANCES]
        if other // STANCES != card:
            for stat in range(STATS + 1):
                for index in range(STATS):
                    noise[index] = (index == stat) - (index == Stat.DEFENCE and stat == Stat.SPEED)
                total += rival.popularity * duel(content.appraisals[card, stance], bonus, rival, noise)
    return total / ((content.cards - 1) * (STATS + 1))


@rule
def expected_times(content: Content, effect: Effect, rival_domain: int, order: int) -> float:
    """How many times over an effect applies. A count of face-up cards is taken at mid-game."""
    if effect.condition == Condition.ALWAYS:
        return 1.0
    if effect.condition == Condition.AGAINST:
        return effect.domain == rival_domain
    if effect.condition <= Condition.WHEN_SECOND:
        return order == (effect.condition == Condition.WHEN_SECOND)
    cards = 0.35 * content.rounds * (2 if effect.condition == Condition.PER_ANY else 1)
    return cards if effect.domain == ANY_DOMAIN else cards / DOMAINS


@rule
def plain_worth(content: Content, effect: Effect) -> float:
    """What an effect is worth apart from what it does to this round's comparisons."""
    if effect.primitive == Primitive.DAMAGE:
        return effect.amount
    if effect.primitive == Primitive.HEAL:
        return 0.9 * effect.amount
    if effect.primitive == Primitive.CHANGE_NEXT_ROUND:
        return (1 - 2 * effect.side) * effect.amount * content.point_worth[effect.stat]
    if effect.primitive == Primitive.DESTROY_FIGHTER:
        return content.card_worth
    if effect.primitive >= Primitive.DESTROY_CARD:
        return 1.6 * content.card_worth
    if effect.primitive == Primitive.FLIP and effect.side == Side.OPPOSING:
        return 0.5 * content.card_worth
    return 0.0


@rule
def purposes(effect: Effect) -> int:
    if effect.primitive == Primitive.CHANGE:
        shields = effect.stat == (Stat.ATTACK if effect.side == Side.OPPOSING else Stat.DEFENCE)
        return Purpose.SHIELD if shields else Purpose.SWORD
    if effect.primitive < Primitive.FLIP:
        return Purpose.PROFIT
    sabotage = Purpose.SABOTAGE if effect.primitive >= Primitive.DESTROY_CARD else 0
    return Purpose.SWORD | Purpose.SHIELD | Purpose.PROFIT | sabotage


@rule
def add_effect(content: Content, showing: Showing, effect: Effect, repeats: float) -> None:
    """Fold an ability that needs no Sacrifice into how its card fights."""
    worth = repeats * plain_worth(content, effect)
    change = repeats * effect.amount if effect.primitive == Primitive.CHANGE else 0.0
    crush = repeats * CRUSHING if effect.primitive == Primitive.DESTROY_FIGHTER else 0.0
    opposing = effect.side == Side.OPPOSING
    if effect.primitive == Primitive.DESTROY_CARD:
        crush, worth = repeats * CRUSHING, repeats * content.card_worth
    shields = purposes(effect) == Purpose.SHIELD
    favour = -change if opposing else change
    if effect.trigger == Trigger.ON_HIT:
        showing.hit += worth
        showing.stun += crush + favour * shields
    elif effect.trigger == Trigger.ON_BLOCK:
        showing.block += worth
        showing.rage += favour * (not shields)
    else:
        showing.reveal += worth
        showing.hindrance[Stat.ATTACK] += crush
        showing.hindrance[Stat.DEFENCE] += crush
        showing.hindrance[effect.stat] += favour * opposing
        showing.stats[effect.stat] += favour * (not opposing)


@rule
def sketch(content: Content, card: int, index: int) -> None:
    """How a card fights on an empty board. Bonuses per face-up card are added when the board is known."""
    stance, own = content.deck[card].stances[index], content.appraisals[card, index]
    own.domain, own.triggers = content.deck[card].domain, stance.triggers
    own.tie_break = stance.base[Stat.SPEED] / 128 + stance.base[Stat.ATTACK] / 128**2
    for domain in range(DOMAINS):
        for order in range(SEATS):
            showing = own.showings[domain, order]
            clear(showing)
            favoured = beats(own.domain, domain) and not content.kinship
            for stat in range(STATS):
                showing.stats[stat] = stance.base[stat] + favoured * content.domain_bonus[stat]
            for step in range(stance.length):
                effect = stance.effects[step]
                if effect.trigger == Trigger.BOOST:
                    if effect.side == Side.OPPOSING and effect.domain in (ANY_DOMAIN, domain):
                        add_effect(content, showing, effect, 1.0)
                elif effect.trigger >= Trigger.SACRIFICE_SELF:
                    own.purposes |= purposes(effect)
                elif effect.trigger >= Trigger.ON_REVEAL or (
                    effect.trigger == Trigger.FIGHTING and effect.condition < Condition.PER_OWN
                ):
                    add_effect(content, showing, effect, expected_times(content, effect, domain, order))


@rule
def influence(content: Content, giver: int, index: int, trigger: int, side: int, card: int) -> float:
    """What it is worth to the giver's owner that it is face up while `card` fights on this side."""
    stance, domain = content.deck[giver].stances[index], content.deck[giver].domain
    boosts, bonus = scratch(Bonus).stats, scratch(Bonus).stats
    lasting = trigger == Trigger.BOOST
    for stat in range(STATS):
        boosts[stat] = (stance.lasting if lasting else stance.next_round).size[
            side, content.deck[card].domain, stat
        ]
    if lasting and content.kinship and side == Side.OWN and domain == content.deck[card].domain:
        for stat in range(STATS):
            boosts[stat] += content.domain_bonus[stat]
    gain = 0.0
    for other in range(STANCES):
        copy(bonus, boosts)
        fighter = content.deck[card].stances[other]
        for step in range(fighter.length if lasting else 0):
            effect = fighter.effects[step]
            counts = effect.condition in (Condition.PER_OWN + side, Condition.PER_ANY)
            if counts and effect.trigger == Trigger.FIGHTING and effect.domain in (ANY_DOMAIN, domain):
                bonus[effect.stat] += effect.amount
        if bonus[Stat.ATTACK] or bonus[Stat.DEFENCE] or bonus[Stat.SPEED]:
            helped = content.appraisals[card, other]
            gain += helped.popularity * (mean_margin(content, card, other, bonus) - helped.margin)
    return gain if side == Side.OWN else -gain


@rule
def draw_fighter(content: Content, stream: Stream) -> int:
    card = below(stream, content.cards)
    return STANCES * card + (fraction(stream) < content.appraisals[card, 1].popularity)


@inline_rule
def dealt(attack: float, defence: float) -> float:
    return attack if attack > max(defence, 0.0) else 0.0


class Pair(Record):
    """Two fighters, the own one first."""

    stats: Floats = field(np.float32, SEATS, STATS)


@rule
def sample_gain(content: Content, card: int, index: int, stream: Stream) -> float:
    """What a Sacrifice ability would gain in a round between two fighters drawn at random."""
    stance, before, after = content.deck[card].stances[index], scratch(Pair).stats, scratch(Pair).stats
    fighters = draw_fighter(content, stream), draw_fighter(content, stream)
    for side in range(SEATS):
        base = content.deck[fighters[side] // STANCES].stances[fighters[side] % STANCES].base
        for stat in range(STATS):
            before[side, stat] = after[side, stat] = base[stat] + fraction(stream) // 0.7
    first = before[0, Stat.SPEED] + fraction(stream) > before[1, Stat.SPEED] + 0.5
    gain = 0.0
    for step in range(stance.length):
        effect = stance.effects[step]
        if effect.trigger >= Trigger.SACRIFICE_SELF:
            repeats = expected_times(content, effect, content.deck[fighters[1] // STANCES].domain, not first)
            gain += repeats * plain_worth(content, effect)
            side = effect.side
            if effect.primitive == Primitive.CHANGE:
                after[side, effect.stat] += repeats * effect.amount
            elif effect.primitive == Primitive.FLIP and repeats:
                stances = content.deck[fighters[side] // STANCES].stances
                now = fighters[side] % STANCES
                for stat in range(STATS):
                    after[side, stat] += stances[now ^ 1].base[stat] - stances[now].base[stat]
            elif effect.primitive in (Primitive.DESTROY_FIGHTER, Primitive.DESTROY_CARD) and repeats:
                after[side, Stat.ATTACK] = after[side, Stat.DEFENCE] = -CRUSHING
    answers = content.appraisals[card, index].triggers & ANSWERS != 0
    for side in range(SEATS):
        # It is too late to change an attack that came in the earlier turn.
        if first != answers or answers == side:
            change = dealt(after[side, Stat.ATTACK], after[side ^ 1, Stat.DEFENCE])
            change -= dealt(before[side, Stat.ATTACK], before[side ^ 1, Stat.DEFENCE])
            gain += (1 - 2 * side) * change
    return gain


@rule
def price_option(content: Content, card: int, index: int) -> None:
    """With n chances left, the ability is used where it beats keeping it for the other n - 1."""
    own, gains, stream = content.appraisals[card, index], scratch(Samples).gain, scratch(Stream)
    start(stream, np.uint64(0), 0, 0)
    for sample in range(SAMPLES):
        gains[sample] = sample_gain(content, card, index, stream)
    for chances in range(1, ROUNDS + 1):
        kept = own.option[chances - 1]
        total = 0.0
        for sample in range(SAMPLES):
            total += kept + max(gains[sample], 0.0) if own.triggers & REPEATABLE else max(gains[sample], kept)
        own.option[chances] = total / SAMPLES


@rule
def measure_margins(content: Content) -> None:
    bonus = scratch(Bonus).stats
    clear(content.point_worth)
    for card in range(content.cards):
        for index in range(STANCES):
            own = content.appraisals[card, index]
            clear(bonus)
            own.margin = mean_margin(content, card, index, bonus)
            for stat in range(STATS):
                clear(bonus)
                bonus[stat] = 2
                gain = mean_margin(content, card, index, bonus) - own.margin
                content.point_worth[stat] += own.popularity * gain / (2 * content.cards)


@rule
def later_worth(content: Content, card: int, index: int) -> float:
    """Fill in what a Stance does for later rounds. Returns its worth in the middle of a hand."""
    own = content.appraisals[card, index]
    if own.triggers & SACRIFICES:
        price_option(content, card, index)
    worth = 0.0
    for side in range(SEATS):
        for other in range(content.cards):
            if other != card:
                own.lasting[side, other] = influence(content, card, index, Trigger.BOOST, side, other)
                if own.income and side == Side.OWN:
                    own.lasting[side, other] += own.income
                own.next_round[side, other] = influence(content, card, index, Trigger.NEXT_ROUND, side, other)
                worth += own.lasting[side, other] * (content.rounds - 1) / 2 + own.next_round[side, other]
    return worth / (content.cards - 1) + own.option[(content.rounds + 1) // 2] + KEPT_LEGACY * own.legacy


@inline_rule
def preference(lead: float) -> float:
    """How often a good player picks the option that leads the other by this much."""
    return 0.5 + 0.5 * lead / (1.0 + abs(lead))


@kernel("the heuristic's study of the deck")
def study(contents: Annotated[Array, writes(Content, 1)]) -> None:
    content = row(contents, 0)
    for card in range(content.cards):
        for index in range(STANCES):
            content.appraisals[card, index].popularity = 1 / STANCES
    for _ in range(PASSES):
        for card in range(content.cards):
            for index in range(STANCES):
                sketch(content, card, index)
        measure_margins(content)
        card_worth = 0.0
        for card in range(content.cards):
            a, b = content.appraisals[card, 0], content.appraisals[card, 1]
            later_a, later_b = later_worth(content, card, 0), later_worth(content, card, 1)
            b.popularity = preference(b.margin + later_b - a.margin - later_a)
            a.popularity = 1 - b.popularity
            card_worth += (a.popularity * later_a + b.popularity * later_b) / content.cards
        content.card_worth = 0.5 * card_worth
    for giver in range(content.cards):
        a, b = content.appraisals[giver, 0], content.appraisals[giver, 1]
        for card in range(content.cards):
            for side in range(SEATS):
                gift = a.popularity * a.lasting[side, card] + b.popularity * b.lasting[side, card]
                content.receives[card][side, giver] = gift


def appraise_deck(contents: Array) -> None:
    study.bind("BioWild")(contents)
