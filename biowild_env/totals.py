"""A fighter's Attack, Defence and Speed with all their bonuses."""

from biowild_env.state import Content, Effect, State, card_at, rival, stance_at, standing
from biowild_env.terms import ANY_DOMAIN, DOMAINS, SEATS, STATS, Condition, Stat, Trigger
from game_core.jit import count, inline_rule, members, rule


@inline_rule
def beats(domain: int, other: int) -> bool:
    return other - domain == 1 or domain - other == DOMAINS - 1


@rule
def counted(state: State, seat: int, effect: Effect) -> int:
    """The face-up cards that a 'per' condition counts."""
    own = state.face_up[seat] if effect.condition != Condition.PER_OPPOSING else 0
    opposing = state.face_up[rival(seat)] if effect.condition != Condition.PER_OWN else 0
    return (own | opposing) & (state.of_domain[effect.domain] if effect.domain != ANY_DOMAIN else -1)


@rule
def times(state: State, content: Content, seat: int, place: int, effect: Effect) -> int:
    """How many times over an effect of the card at `place` applies. 0 if its condition fails."""
    if effect.condition == Condition.ALWAYS:
        return 1
    if effect.condition == Condition.AGAINST:
        return card_at(state, content, state.fighter[rival(seat)]).domain == effect.domain
    if effect.condition == Condition.WHEN_FIRST:
        return state.first == seat
    if effect.condition == Condition.WHEN_SECOND:
        return state.first == rival(seat)
    return count(counted(state, seat, effect) & ~(1 << place))


@inline_rule
def domain_bonuses(state: State, content: Content, seat: int) -> int:
    """How many times a fighter gets the Domain bonus."""
    fighter = state.fighter[seat]
    domain = card_at(state, content, fighter).domain
    if content.kinship:
        return count(state.face_up[seat] & state.of_domain[domain] & ~(1 << fighter))
    return beats(domain, card_at(state, content, state.fighter[rival(seat)]).domain)


@inline_rule
def add_boosts(state: State, content: Content, owner: int, cards: int, trigger: int) -> None:
    """Boosts add up, and never apply to their own card."""
    for place in members(cards & state.face_up[owner] & state.having[trigger]):
        stance = stance_at(state, content, place)
        for index in range(stance.length):
            effect = stance.effects[index]
            seat = owner ^ effect.side
            fighter = state.fighter[seat]
            suits = (effect.domain == ANY_DOMAIN) | (effect.domain == card_at(state, content, fighter).domain)
            state.total[seat, effect.stat] += effect.amount * (
                (effect.trigger == trigger) & (place != fighter) & suits
            )


@inline_rule
def add_own_bonuses(state: State, content: Content, seat: int) -> None:
    fighter = state.fighter[seat]
    if (state.face_up[seat] & state.having[Trigger.FIGHTING]) >> fighter & 1:
        stance = stance_at(state, content, fighter)
        for index in range(stance.length):
            effect = stance.effects[index]
            if effect.trigger == Trigger.FIGHTING:
                state.total[seat, effect.stat] += effect.amount * times(state, content, seat, fighter, effect)


@rule
def update_totals(state: State, content: Content) -> None:
    """Totals stop at 0. A fighter that has left has no Attack or Defence, whatever the bonuses."""
    for seat in range(SEATS):
        base = stance_at(state, content, state.fighter[seat]).base
        bonuses = domain_bonuses(state, content, seat)
        for stat in range(STATS):
            state.total[seat, stat] = (
                base[stat] + state.change[seat, stat] + bonuses * content.domain_bonus[stat]
            )
    for seat in range(SEATS):
        add_own_bonuses(state, content, seat)
        add_boosts(state, content, seat, -1, Trigger.BOOST)
        if state.round > 0:
            add_boosts(state, content, seat, 1 << state.line[seat, state.round - 1], Trigger.NEXT_ROUND)
    for seat in range(SEATS):
        for stat in range(STATS):
            counts = standing(state, seat) | (stat == Stat.SPEED)
            state.total[seat, stat] = max(state.total[seat, stat], 0) * counts
