"""A fighter's Attack, Defence and Speed, with the bonuses that tables sum up. `modifiers.py` has the rest."""

from biowild_env.constants import ANY_DOMAIN, DOMAINS, SEATS, STATS, Condition, Stat, Trigger
from biowild_env.state import Boosts, Content, Effect, State, rival, stance_at, standing
from game_core.events import NOBODY
from game_core.jit import count, inline_rule, rule


@inline_rule
def beats(domain: int, other: int) -> bool:
    return (other - domain == 1) | (domain - other == DOMAINS - 1)


@rule
def counted(state: State, seat: int, effect: Effect) -> int:
    """The face-up cards that a 'per' condition counts."""
    own = state.face_up[seat] if effect.condition != Condition.PER_OPPOSING else 0
    opposing = state.face_up[rival(seat)] if effect.condition != Condition.PER_OWN else 0
    return (own | opposing) & (state.of_domain[effect.domain] if effect.domain != ANY_DOMAIN else -1)


@inline_rule
def times(state: State, content: Content, seat: int, place: int, effect: Effect) -> int:
    """How many times over an effect of the card at `place` applies. 0 if its condition fails."""
    if effect.condition == Condition.ALWAYS:
        return 1
    if effect.condition == Condition.AGAINST:
        return state.domain[rival(seat)] == effect.domain
    if effect.condition == Condition.WHEN_FIRST:
        return state.first == seat
    if effect.condition == Condition.WHEN_SECOND:
        return state.first == rival(seat)
    return count(counted(state, seat, effect) & ~(1 << place))


@inline_rule
def add_boosts(target: Boosts, boosts: Boosts, owner: int, sign: int) -> None:
    for side in range(SEATS):
        for domain in range(DOMAINS):
            for stat in range(STATS):
                target.size[owner ^ side, domain, stat] += sign * boosts.size[side, domain, stat]


@inline_rule
def count_boosts(state: State, content: Content, owner: int, place: int, sign: int) -> None:
    """Boosts add up. They start (+1) when their card shows, and end (-1) when it leaves or flips."""
    stance = stance_at(state, content, place)
    if stance.triggers & (1 << Trigger.BOOST | 1 << Trigger.NEXT_ROUND):
        add_boosts(state.lasting, stance.lasting, owner, sign)
        if place == state.fighter[owner]:
            add_boosts(state.next_round, stance.next_round, owner, sign)
        else:
            add_boosts(
                state.this_round,
                stance.next_round,
                owner,
                sign * (place == state.line[owner, state.round - 1]),
            )


@rule
def bonus_per_card(state: State, content: Content, seat: int, stat: int) -> int:
    """What a fighter gets for face-up cards: by its own ability, and under kinship for its Domain."""
    fighter = state.fighter[seat]
    stance = stance_at(state, content, fighter)
    kin = count(state.face_up[seat] & state.of_domain[state.domain[seat]] & ~(1 << fighter))
    bonus = content.kinship * kin * content.domain_bonus[stat]
    for index in range(stance.length):
        effect = stance.effects[index]
        if (
            effect.trigger == Trigger.FIGHTING
            and effect.condition >= Condition.PER_OWN
            and effect.stat == stat
        ):
            bonus += effect.amount * times(state, content, seat, fighter, effect)
    return bonus


@inline_rule
def total(state: State, content: Content, seat: int, stat: int) -> int:
    """A total stops at 0."""
    bonus = state.modifiers.bonus[seat, stat] if content.rich else 0
    return max(folded_sum(state, content, seat, stat) + bonus, 0)


@inline_rule
def folded_sum(state: State, content: Content, seat: int, stat: int) -> int:
    """The base stat, the Domain bonus, the fighter's own bonuses and the boosts."""
    stance, domain = stance_at(state, content, state.fighter[seat]), state.domain[seat]
    value = stance.alone[state.domain[rival(seat)], int(state.first == rival(seat)), stat]
    value += state.lasting.size[seat, domain, stat] + state.this_round.size[seat, domain, stat]
    if stance.counts_cards | content.kinship:
        value += bonus_per_card(state, content, seat, stat)
    return value


@inline_rule
def update_speeds(state: State, content: Content) -> None:
    state.total[0, Stat.SPEED] = total(state, content, 0, Stat.SPEED)
    state.total[1, Stat.SPEED] = total(state, content, 1, Stat.SPEED)


@inline_rule
def update_totals(state: State, content: Content) -> None:
    """A fighter that has left has no Attack or Defence, whatever the bonuses. Speed stays as revealed."""
    update_fighter(state, content, 0)
    update_fighter(state, content, 1)


@inline_rule
def update_fighter(state: State, content: Content, seat: int) -> None:
    stands = standing(state, seat)
    attack, defence = total(state, content, seat, Stat.ATTACK), total(state, content, seat, Stat.DEFENCE)
    state.total[seat, Stat.ATTACK], state.total[seat, Stat.DEFENCE] = stands * attack, stands * defence


@inline_rule
def update_revealed(state: State, content: Content) -> None:
    """Until somebody is first, the Speeds too."""
    update_totals(state, content)
    if state.first == NOBODY:
        update_speeds(state, content)
