"""The interpreter of abilities: paying for them, running their effects, and stopping to ask for a choice."""

from biowild_env.state import Content, Effect, State, rival, stance_at, standing
from biowild_env.terms import TRIGGERS, Asking, Happened, Phase, Primitive, Trigger
from biowild_env.totals import times, update_totals
from game_core.events import NOTHING, Log, report
from game_core.jit import count, inline_rule, lowest, rule


@inline_rule
def note_triggers(state: State, content: Content, place: int) -> None:
    stance = stance_at(state, content, place)
    for index in range(stance.length):
        state.having[stance.effects[index].trigger] |= 1 << place


@inline_rule
def may_be_sacrificed(state: State, content: Content, seat: int) -> int:
    return state.face_up[seat] & ~(0 if content.sacrifice_fighter else 1 << state.fighter[seat])


@inline_rule
def usable(state: State, content: Content, seat: int, answering: bool) -> int:
    """The face-up cards with a Sacrifice ability that this seat could pay for, in its turn or in answer."""
    payers = may_be_sacrificed(state, content, seat)
    selves = state.having[Trigger.ANSWER_SELF if answering else Trigger.SACRIFICE_SELF] & payers
    others = (
        state.having[Trigger.ANSWER_OTHER if answering else Trigger.SACRIFICE_OTHER] & state.face_up[seat]
    )
    # A card cannot be its own "other".
    others &= -1 if count(payers) > 1 else ~payers if payers else 0
    return selves | others if state.sacrifices[seat] < content.sacrifice_limit else 0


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
def remove(state: State, log: Log, kind: int, by: int, owner: int, place: int) -> None:
    state.face_up[owner] &= ~(1 << place)
    report(log, kind, by, state.card[place])


@rule
def flip(state: State, content: Content, log: Log, seat: int) -> None:
    if standing(state, seat):
        fighter = state.fighter[seat]
        state.stance[fighter] ^= 1
        for trigger in range(TRIGGERS):
            state.having[trigger] &= ~(1 << fighter)
        note_triggers(state, content, fighter)
        report(log, Happened.FLIP, seat, state.card[fighter], 0, state.stance[fighter])


@rule
def perform(state: State, content: Content, log: Log, effect: Effect, amount: int) -> None:
    seat = state.running.seat
    affected = seat ^ effect.side
    card = state.card[state.running.place]
    if effect.primitive == Primitive.CHANGE:
        state.change[affected, effect.stat] += amount
        report(log, Happened.CHANGE, affected, state.card[state.fighter[affected]], amount, effect.stat)
    elif effect.primitive == Primitive.CHANGE_NEXT_ROUND:
        state.next_change[affected, effect.stat] += amount
        report(log, Happened.CHANGE_NEXT_ROUND, affected, NOTHING, amount, effect.stat)
    elif effect.primitive == Primitive.DAMAGE:
        state.damage_dealt[seat] += amount
        report(log, Happened.DAMAGE, seat, card, amount)
    elif effect.primitive == Primitive.HEAL:
        healed = min(amount, state.damage_dealt[rival(seat)])
        state.damage_dealt[rival(seat)] -= healed
        report(log, Happened.HEAL, seat, card, healed)
    elif effect.primitive == Primitive.FLIP:
        flip(state, content, log, affected)
    else:
        exposed = targets(state, content)
        if count(exposed) > 1:
            ask(state, Asking.TARGET)
        elif exposed:
            remove(state, log, Happened.DESTROY, seat, rival(seat), lowest(exposed))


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
def fire(state: State, content: Content, log: Log, seat: int, trigger: int) -> None:
    """Run a standing fighter's ability, if it has one for this trigger."""
    fighter = state.fighter[seat]
    if (state.face_up[seat] & state.having[trigger]) >> fighter & 1:
        start_ability(state, log, Happened.ABILITY, seat, fighter, trigger)
        resolve(state, content, log)


@rule
def pay(state: State, content: Content, log: Log, place: int) -> None:
    """The Sacrifice comes first, and then the effects."""
    seat = state.running.seat
    state.sacrifices[seat] += 1
    remove(state, log, Happened.SACRIFICE, seat, seat, place)
    resolve(state, content, log)


@rule
def use(state: State, content: Content, log: Log, seat: int, place: int) -> None:
    """Use the Sacrifice ability of a face-up card."""
    if state.phase == Phase.ANSWER:
        itself = state.having[Trigger.ANSWER_SELF] >> place & 1
        trigger = Trigger.ANSWER_SELF if itself else Trigger.ANSWER_OTHER
        start_ability(state, log, Happened.ANSWER, seat, place, trigger)
    else:
        itself = state.having[Trigger.SACRIFICE_SELF] >> place & 1
        trigger = Trigger.SACRIFICE_SELF if itself else Trigger.SACRIFICE_OTHER
        start_ability(state, log, Happened.ABILITY, seat, place, trigger)
    candidates = 1 << place if itself else payers(state, content)
    if count(candidates) > 1:
        ask(state, Asking.PAYMENT)
    else:
        pay(state, content, log, lowest(candidates))


@rule
def destroy(state: State, content: Content, log: Log, place: int) -> None:
    """The chosen target leaves, and its own Sacrifice ability is lost with it."""
    seat = state.running.seat
    remove(state, log, Happened.DESTROY, seat, rival(seat), place)
    state.running.step += 1
    resolve(state, content, log)
