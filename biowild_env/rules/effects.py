"""The interpreter of abilities: paying for them, running their effects, and stopping to ask for a choice."""

from biowild_env.constants import DOMAINS, TRIGGERS, Asking, Phase, Primitive, Trigger
from biowild_env.events import EventKind
from biowild_env.rules.totals import count_boosts, times, update_totals
from biowild_env.state import Boosts, Content, Effect, State, rival, stance_at, standing
from game_core.events import NOTHING, Log, report
from game_core.jit import count, inline_rule, lowest, rule


@inline_rule
def show(state: State, content: Content, seat: int) -> None:
    """A fighter's present Stance comes into play."""
    fighter = state.fighter[seat]
    triggers = stance_at(state, content, fighter).triggers
    state.triggers[seat] = triggers
    for trigger in range(Trigger.SACRIFICE_SELF, TRIGGERS):
        state.having[trigger] = state.having[trigger] & ~(1 << fighter) | (triggers >> trigger & 1) << fighter
    count_boosts(state, content, seat, fighter, 1)


@inline_rule
def may_be_sacrificed(state: State, content: Content, seat: int) -> int:
    return state.face_up[seat] & ~(0 if content.sacrifice_fighter else 1 << state.fighter[seat])


@inline_rule
def update_usable(state: State, content: Content, seat: int) -> None:
    """Find the face-up cards with a Sacrifice ability that this seat could pay for."""
    payers = may_be_sacrificed(state, content, seat)
    # A card cannot be its own "other".
    funded = state.face_up[seat] & (-(count(payers) > 1) | ~payers) & -(payers != 0)
    having = state.having
    state.usable[seat, 0] = having[Trigger.SACRIFICE_SELF] & payers | having[Trigger.SACRIFICE_OTHER] & funded
    state.usable[seat, 1] = having[Trigger.ANSWER_SELF] & payers | having[Trigger.ANSWER_OTHER] & funded


@inline_rule
def usable(state: State, content: Content, seat: int, answering: bool) -> int:
    """The Sacrifice abilities that a seat may use now, in its own turn or in answer."""
    return state.usable[seat, int(answering)] & -(state.sacrifices[seat] < content.sacrifice_limit)


@inline_rule
def payers(state: State, content: Content) -> int:
    return may_be_sacrificed(state, content, state.running.seat) & ~(1 << state.running.place)


@inline_rule
def next_effect(state: State, content: Content) -> Effect:
    running = state.running
    return content.deck[state.card[running.place]].stances[running.stance].effects[running.step]


@rule
def targets(state: State, content: Content) -> int:
    """What the Destroy in progress may hit."""
    victim = rival(state.running.seat)
    fighter = 1 << state.fighter[victim]
    primitive = next_effect(state, content).primitive
    if primitive == Primitive.DESTROY_FIGHTER:
        return state.face_up[victim] & fighter
    return state.face_up[victim] & (~fighter if primitive == Primitive.DESTROY_SUPPORT else -1)


@inline_rule
def ask(state: State, asking: int) -> None:
    state.running.asking = asking
    state.to_move = state.running.seat


@inline_rule
def remove(state: State, content: Content, log: Log, kind: int, by: int, owner: int, place: int) -> None:
    state.face_up[owner] &= ~(1 << place)
    state.triggers[owner] *= place != state.fighter[owner]
    count_boosts(state, content, owner, place, -1)
    report(log, kind, by, state.card[place])


@rule
def flip(state: State, content: Content, log: Log, seat: int) -> None:
    if standing(state, seat):
        fighter = state.fighter[seat]
        count_boosts(state, content, seat, fighter, -1)
        state.stance[fighter] ^= 1
        show(state, content, seat)
        report(log, EventKind.FLIP, seat, state.card[fighter], 0, state.stance[fighter])


@inline_rule
def change(boosts: Boosts, seat: int, stat: int, amount: int) -> None:
    for domain in range(DOMAINS):
        boosts.size[seat, domain, stat] += amount


@inline_rule
def perform(state: State, content: Content, log: Log, effect: Effect, amount: int) -> None:
    seat = state.running.seat
    affected = seat ^ effect.side
    card = state.card[state.running.place]
    if effect.primitive == Primitive.CHANGE:
        change(state.this_round, affected, effect.stat, amount)
        report(log, EventKind.CHANGE, affected, state.card[state.fighter[affected]], amount, effect.stat)
    elif effect.primitive == Primitive.CHANGE_NEXT_ROUND:
        change(state.next_round, affected, effect.stat, amount)
        report(log, EventKind.CHANGE_NEXT_ROUND, affected, NOTHING, amount, effect.stat)
    elif effect.primitive == Primitive.DAMAGE:
        state.damage_dealt[seat] += amount
        report(log, EventKind.DAMAGE, seat, card, amount)
    elif effect.primitive == Primitive.HEAL:
        healed = min(amount, state.damage_dealt[rival(seat)])
        state.damage_dealt[rival(seat)] -= healed
        report(log, EventKind.HEAL, seat, card, healed)
        report(log, EventKind.HEALED, rival(seat), NOTHING, -healed)
    elif effect.primitive == Primitive.FLIP:
        flip(state, content, log, affected)
    else:
        exposed = targets(state, content)
        if count(exposed) > 1:
            ask(state, Asking.TARGET)
        elif exposed:
            remove(state, content, log, EventKind.DESTROY, seat, rival(seat), lowest(exposed))


@rule
def resolve(state: State, content: Content, log: Log) -> None:
    """Run the rest of the ability in progress, left to right, unless a Destroy must wait for its target."""
    running = state.running
    running.asking = Asking.NOTHING
    while running.step < content.deck[state.card[running.place]].stances[running.stance].length:
        effect = next_effect(state, content)
        if effect.trigger == running.trigger:
            repeats = times(state, content, running.seat, running.place, effect)
            if repeats:
                perform(state, content, log, effect, effect.amount * repeats)
                if running.asking:
                    break
        running.step += 1
    update_totals(state, content)
    update_usable(state, content, 0)
    update_usable(state, content, 1)


@inline_rule
def start_ability(state: State, log: Log, kind: int, seat: int, place: int, trigger: int) -> None:
    running = state.running
    running.seat = seat
    running.place = place
    running.stance = state.stance[place]
    running.trigger = trigger
    running.step = 0
    report(log, kind, seat, state.card[place], 0, running.stance)


@inline_rule
def fire(state: State, content: Content, log: Log, seat: int, trigger: int) -> bool:
    """Run a standing fighter's ability, if it has one for this trigger. True if it now waits for a choice."""
    if state.triggers[seat] >> trigger & 1:
        start_ability(state, log, EventKind.ABILITY, seat, state.fighter[seat], trigger)
        resolve(state, content, log)
        return state.running.asking != Asking.NOTHING
    return False


@rule
def pay(state: State, content: Content, log: Log, place: int) -> None:
    """The Sacrifice comes first, and then the effects."""
    seat = state.running.seat
    state.sacrifices[seat] += 1
    remove(state, content, log, EventKind.SACRIFICE, seat, seat, place)
    resolve(state, content, log)


@rule
def use(state: State, content: Content, log: Log, seat: int, place: int) -> None:
    """Use the Sacrifice ability of a face-up card."""
    if state.phase == Phase.ANSWER:
        itself = state.having[Trigger.ANSWER_SELF] >> place & 1
        trigger = Trigger.ANSWER_SELF if itself else Trigger.ANSWER_OTHER
        start_ability(state, log, EventKind.ANSWER, seat, place, trigger)
    else:
        itself = state.having[Trigger.SACRIFICE_SELF] >> place & 1
        trigger = Trigger.SACRIFICE_SELF if itself else Trigger.SACRIFICE_OTHER
        start_ability(state, log, EventKind.ABILITY, seat, place, trigger)
    candidates = 1 << place if itself else payers(state, content)
    if count(candidates) > 1:
        ask(state, Asking.PAYMENT)
    else:
        pay(state, content, log, lowest(candidates))


@rule
def destroy(state: State, content: Content, log: Log, place: int) -> None:
    """The chosen target leaves, and its own Sacrifice ability is lost with it."""
    seat = state.running.seat
    remove(state, content, log, EventKind.DESTROY, seat, rival(seat), place)
    state.running.step += 1
    resolve(state, content, log)
