"""The interpreter of abilities: it runs their steps, and stops to ask for a choice."""

from biowild_env.constants import DOMAINS, SEATS, Asking, Move, Noted, Phase, Stat, Trigger
from biowild_env.events import EventKind
from biowild_env.rules.board import (
    add_tokens,
    copy_ability,
    flip,
    flip_card,
    hand_over,
    remove,
    revive,
    show,
)
from biowild_env.rules.damage import heal, hurt
from biowild_env.rules.expressions import amount_of, bounded, cards_of, exposed, fighting, passes, seats_of
from biowild_env.rules.history import BOTH_SEATS, note_down
from biowild_env.rules.lines import (
    flip_face_down,
    foremost,
    forget,
    look,
    move,
    put_next,
    shuffle_line,
    swap_places,
)
from biowild_env.rules.lingering import linger
from biowild_env.rules.modifiers import refresh
from biowild_env.rules.picking import ask, first_of, next_effect, payers, pick_cards, step_number, targets
from biowild_env.rules.totals import update_totals
from biowild_env.rules.triggers import (
    ALL_CARDS,
    next_ability,
    note,
    open_chain,
    spend,
    start_ability,
)
from biowild_env.rules.usable import script_to_use, update_usable, usable
from biowild_env.state import (
    Boosts,
    Content,
    State,
    Step,
    controller,
    may_be_sacrificed,
    rival,
    stance_at,
)
from biowild_env.vocabulary import MAX_AMOUNT, Aspect, Moment, Pick, Verb, Whose
from game_core.chance import draw
from game_core.events import NOTHING, Log, report
from game_core.jit import count, inline_rule, lowest, members, noinline_rule, rule
from game_core.jit.hardware import unlikely

__all__ = [
    "announce",
    "answer",
    "destroy",
    "fire",
    "flip",
    "may_be_sacrificed",
    "next_effect",
    "pay",
    "payers",
    "set_off",
    "show",
    "targets",
    "usable",
    "use",
]


@inline_rule
def change(boosts: Boosts, seat: int, stat: int, amount: int) -> None:
    for domain in range(DOMAINS):
        boosts.size[seat, domain, stat] += amount


@inline_rule
def change_stat(state: State, content: Content, log: Log, step: Step, seat: int, amount: int) -> None:
    """A bonus or a penalty for a seat's fighter, in this round or in the next."""
    maker, fighter, stat = state.running.seat, state.fighter[seat], step.stat
    if content.rich and not step.first:
        barred = state.modifiers.no_gains[seat] if amount > 0 else state.modifiers.no_losses[seat]
        if barred >> stat & 1 or not exposed(state, maker) >> fighter & 1:
            return
    if step.first:
        change(state.next_round, seat, stat, amount)
        report(log, EventKind.CHANGE_NEXT_ROUND, seat, NOTHING, amount, stat)
    else:
        change(state.this_round, seat, stat, amount)
        report(log, EventKind.CHANGE, seat, state.card[fighter], amount, stat)
    if content.rich:
        index = step.first, seat, seat ^ maker, int(amount < 0), stat
        state.changes[index] = bounded(state.changes[index] + amount)


@rule
def act_on_card(state: State, content: Content, log: Log, step: Step, place: int, amount: int) -> int:
    """Returns how many cards or tokens it touched."""
    seat, verb, owner = state.running.seat, step.verb, controller(state, place)
    face_down = state.unrevealed[owner] >> place & 1
    if verb == Verb.FLIP and face_down:
        flip_face_down(state, log, place)
    elif verb == Verb.FLIP:
        flip_card(state, content, log, place)
    elif verb == Verb.REVIVE:
        revive(state, content, log, seat, place)
    elif verb == Verb.TAKE or verb == Verb.GIVE:
        hand_over(state, content, log, place)
    elif verb == Verb.COPY:
        copy_ability(state, content, log, seat, place, step.last == 0)
    elif verb == Verb.ADD_TOKENS or verb == Verb.REMOVE_TOKENS:
        return add_tokens(state, log, place, max(amount, 0) * (1 if verb == Verb.ADD_TOKENS else -1))
    elif verb == Verb.LOOK:
        look(state, log, place)
    elif verb == Verb.POSTPONE or verb == Verb.ADVANCE:
        move(state, log, place, content.rounds - 1 if verb == Verb.POSTPONE else state.round + 1)
    return 1


@rule
def act_on_cards(state: State, content: Content, log: Log, step: Step, cards: int, amount: int) -> None:
    running, verb, touched, left = state.running, step.verb, 0, cards
    if cards and verb <= Verb.TURN_DOWN:
        leaving = Moment.SACRIFICED if verb == Verb.SACRIFICE else Moment.DESTROYED
        note(
            state,
            content,
            1 << (Moment.TURNED_DOWN if verb == Verb.TURN_DOWN else leaving),
            running.seat,
            cards,
            0,
        )
    while left:
        place = first_of(state, content, left) if left & left - 1 else lowest(left)
        left ^= 1 << place
        if verb <= Verb.TURN_DOWN:
            owner = controller(state, place)
            kind = EventKind.DESTROY if verb == Verb.DESTROY else EventKind.TURN_DOWN
            if verb == Verb.SACRIFICE:
                remove(state, content, log, EventKind.SACRIFICE, owner, owner, place)
            else:
                remove(state, content, log, kind, running.seat, owner, place)
            touched += 1
        else:
            touched += act_on_card(state, content, log, step, place, amount)
    if verb == Verb.FLIP and cards & (state.face_up[0] | state.face_up[1]):
        note(
            state,
            content,
            1 << Moment.FLIPPED,
            running.seat,
            cards & (state.face_up[0] | state.face_up[1]),
            0,
        )
    if verb == Verb.SWAP_PLACES and touched == 2:
        swap_places(state, log, lowest(cards), lowest(cards & cards - 1))
    wanted = step.detail if verb == Verb.REMOVE_TOKENS else step.number * (step.pick != Pick.UP_TO)
    running.that, running.that_many, running.done = cards, touched, touched >= max(wanted, 1)


@rule
def reorder(state: State, content: Content, log: Log, step: Step) -> None:
    running, cards = state.running, targets(state, content)
    if running.position == 0 and step.whose:
        left = cards
        while left:
            look(state, log, foremost(state, content, left))
            left ^= 1 << foremost(state, content, left)
    elif running.position == 0 and count(cards) > 1:
        forget(state, cards)
    running.offered = cards
    if count(cards) > 1:
        ask(state, Asking.ORDER)
    else:
        running.position = 0


@rule
def steer(state: State, content: Content, log: Log, step: Step, amount: int) -> None:
    """The steps that ask, spend or toss, and those that are done to a whole line."""
    running, verb = state.running, step.verb
    if verb == Verb.OFFER:
        ask(state, Asking.CONSENT)
        state.to_move ^= step.pick == Pick.OPPONENT
    elif verb == Verb.JUMP:
        running.step += amount
    elif verb == Verb.SPEND:
        spend(state, content, running.script, running.place)
    elif verb == Verb.TOSS:
        running.done = draw(state.chance, log, 2) == 1
        if state.remembers:
            note_down(state, BOTH_SEATS, running.seat, Noted.TAILS - running.done, 1 + running.place)
        report(log, EventKind.TOSS, running.seat, state.card[running.place], 0, running.done)
    else:
        running.done = True
        if verb == Verb.REORDER:
            reorder(state, content, log, step)
        else:
            for seat in members(seats_of(running.seat, step.whose)):
                shuffle_line(state, content, log, seat)


@inline_rule
def hurt_or_heal(state: State, content: Content, log: Log, verb: int, seat: int, amount: int) -> None:
    if amount > 0 and verb == Verb.DAMAGE:
        hurt(state, content, log, seat, amount)
    elif amount > 0:
        heal(state, content, log, seat, amount)


@inline_rule
def act_on_one(state: State, content: Content, log: Log, step: Step) -> None:
    """Flip or Destroy, in a deck of shorthand: it takes one card, and nothing watches or forbids it."""
    running = state.running
    cards = running.picked
    if not cards:
        cards = cards_of(state, content, step, running.seat, running.place)
        cards &= state.face_up[0] | state.face_up[1]
    running.picked = 0
    if cards & cards - 1:
        running.offered = cards
        ask(state, Asking.TARGET)
    elif cards and step.verb == Verb.FLIP:
        flip_card(state, content, log, lowest(cards))
    elif cards:
        remove(state, content, log, EventKind.DESTROY, running.seat, rival(running.seat), lowest(cards))


@inline_rule
def perform(state: State, content: Content, log: Log, effect: Step, amount: int) -> None:
    """In a deck of shorthand each step is for one player or one card."""
    running, verb = state.running, effect.verb
    if content.rich and effect.racing and state.phase <= Phase.BEFORE_ATTACK and not state.stage:
        state.racing = True
    if verb >= Verb.SACRIFICE:
        if not content.rich:
            act_on_one(state, content, log, effect)
            return
        pick_cards(state, content, log, effect)
        if not running.asking:
            cards, running.picked, running.passed = running.picked, 0, 0
            act_on_cards(state, content, log, effect, cards, amount)
        return
    if verb < Verb.DAMAGE and not content.rich:
        if amount:
            change_stat(state, content, log, effect, running.seat ^ (effect.whose == Whose.OPPOSING), amount)
    elif verb < Verb.DAMAGE:
        cards = cards_of(state, content, effect, running.seat, running.place)
        if effect.touches != Aspect.STATS:
            cards = cards if effect.fixed else running.that * effect.recalls
            linger(state, content, log, step_number(state, content), cards, amount)
        elif amount:
            for seat in members(fighting(state, cards)):
                change_stat(state, content, log, effect, seat, amount)
    elif verb == Verb.DAMAGE or verb == Verb.HEAL:
        running.that_much = 0
        if content.rich and effect.whose == Whose.BOTH:
            for order in range(SEATS):
                hurt_or_heal(state, content, log, verb, state.first ^ order, amount)
        else:
            hurt_or_heal(state, content, log, verb, running.seat ^ effect.whose, amount)
    elif not content.rich:
        running.step += amount  # A jump.
    else:
        steer(state, content, log, effect, amount)
        return
    running.done = True


@inline_rule
def run_steps(state: State, content: Content, log: Log) -> None:
    """Left to right, unless a step must wait for a choice. Each sees what those before it did."""
    running = state.running
    first, length = content.scripts[running.script].first, content.scripts[running.script].length
    while running.step < length:
        step = content.steps[first + running.step]
        begun = content.rich and running.picked | running.passed | running.position != 0
        if begun or passes(state, content, step.guard, running.seat, running.place):
            perform(state, content, log, step, amount_of(state, content, step, running.seat, running.place))
            if running.asking:
                return
            if content.rich:
                refresh(state, content, step.touches)
        running.step += 1


@rule
def resolve(state: State, content: Content, log: Log) -> None:
    """Run the rest of the ability in progress, and then each that it sets off."""
    if unlikely(content.rich):  # As in `flow.apply`, the second copy loses all that only such decks need.
        resolve_rich(state, content, log)
    else:
        run_chain(state, content, log)


@noinline_rule
def resolve_rich(state: State, content: Content, log: Log) -> None:
    run_chain(state, content, log)


@inline_rule
def run_chain(state: State, content: Content, log: Log) -> None:
    state.running.asking = Asking.NOTHING
    while True:
        run_steps(state, content, log)
        if state.running.asking or not (
            content.rich and state.chain.length and next_ability(state, content, log)
        ):
            break
    if not content.rich:
        update_totals(state, content)
    update_usable(state, content, 0)
    update_usable(state, content, 1)


@rule
def set_off(
    state: State, content: Content, log: Log, moments: int, seat: int, cards: int, amount: int, among: int
) -> bool:
    """Run the abilities, `among` these cards, that wait for a moment. True if one now waits for a choice."""
    open_chain(state, content, moments, seat, cards, amount, among)
    if state.chain.length and next_ability(state, content, log):
        resolve(state, content, log)
    return state.running.asking != Asking.NOTHING


@inline_rule
def announce(state: State, content: Content, log: Log, moments: int, seat: int) -> bool:
    """A moment of a seat's turn, or of the game. Returns as `set_off`."""
    return state.watched & moments != 0 and set_off(
        state, content, log, moments, seat, 1 << state.fighter[seat], 0, ALL_CARDS
    )


@inline_rule
def fire(state: State, content: Content, log: Log, seat: int, trigger: int) -> bool:
    """Run a standing fighter's ability for a moment that no other waits for. Returns as `set_off`."""
    if state.triggers[seat] >> trigger & 1:
        fighter = state.fighter[seat]
        script = stance_at(state, content, fighter).script_for[trigger]
        start_ability(state, log, EventKind.ABILITY, seat, fighter, script)
        if content.rich and trigger == Trigger.ON_HIT:
            state.running.that_much = min(state.total[seat, Stat.ATTACK], MAX_AMOUNT)
        resolve(state, content, log)
        return state.running.asking != Asking.NOTHING
    return False


@inline_rule
def costs_one_card(step: Step) -> bool:
    """The commonest price, which `use` and `pay` settle without the interpreter."""
    return step.price and (step.whose == Whose.ITSELF or step.number == 1)


@rule
def use(state: State, content: Content, log: Log, seat: int, place: int) -> None:
    """Use the ability of a face-up card. Its first steps are its price."""
    if unlikely(content.rich):
        use_rich(state, content, log, seat, place)
    else:
        start_use(state, content, log, seat, place)


@noinline_rule
def use_rich(state: State, content: Content, log: Log, seat: int, place: int) -> None:
    start_use(state, content, log, seat, place)


@inline_rule
def start_use(state: State, content: Content, log: Log, seat: int, place: int) -> None:
    answering = state.phase == Phase.ANSWER
    script = script_to_use(state, content, seat, place, answering)
    start_ability(state, log, EventKind.ANSWER if answering else EventKind.ABILITY, seat, place, script)
    step = next_effect(state, content)
    if content.rich and not costs_one_card(step):
        state.uses[seat] += not step.price
        resolve(state, content, log)
        return
    if step.whose == Whose.ITSELF:
        cards = 1 << place
    elif content.rich:
        cards = targets(state, content)
    else:
        cards = may_be_sacrificed(state, content, seat) & ~(1 << place)
    if count(cards) > 1:
        state.running.offered = cards
        ask(state, Asking.PAYMENT)
    else:
        pay(state, content, log, lowest(cards))


@rule
def pay(state: State, content: Content, log: Log, place: int) -> None:
    """The Sacrifice comes first, and then the effects."""
    running = state.running
    note(state, content, 1 << Moment.SACRIFICED, running.seat, 1 << place, 0)
    remove(state, content, log, EventKind.SACRIFICE, running.seat, running.seat, place)
    running.step += 1
    if content.rich:
        running.that, running.that_many, running.done = 1 << place, 1, True
        refresh(state, content, Aspect.BOARD)
    resolve(state, content, log)


@inline_rule
def destroy(state: State, content: Content, log: Log, place: int) -> None:
    """Pick a card for the step at hand, whether that Destroys it or does something else."""
    state.running.picked |= 1 << place
    resolve(state, content, log)


@rule
def answer(state: State, content: Content, log: Log, action: int) -> None:
    """Answer the question of the ability in progress."""
    running = state.running
    if running.asking == Asking.PAYMENT and costs_one_card(next_effect(state, content)):
        pay(state, content, log, action - Move.PAY)
        return
    if running.asking == Asking.ORDER:
        put_next(state, log, action >> 1)
    elif running.asking == Asking.CONSENT:
        running.done = action != Move.PASS
        report(
            log,
            EventKind.ACCEPT if running.done else EventKind.DECLINE,
            state.to_move,
            state.card[running.place],
        )
        running.step += 1 + (0 if running.done else next_effect(state, content).amount)
    elif running.asking == Asking.POSITION:
        card = 1 << foremost(state, content, running.offered)
        running.picked |= card * (action != Move.PASS)
        running.passed |= card * (action == Move.PASS)
    elif action == Move.PASS:
        running.passed = ALL_CARDS
    else:
        running.picked |= 1 << (action - (Move.PAY if action < Move.DESTROY else Move.DESTROY))
    resolve(state, content, log)
