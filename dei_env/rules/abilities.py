"""Gaining and losing abilities, and firing them."""

from dei_env.constants import MAX_COLOURS, MAX_FRAMES, NONE, NOWHERE, OUTPOSTS_FOR_ADVANTAGE, Task
from dei_env.events import EventKind
from dei_env.rules.board.places import scope_of
from dei_env.rules.board.regions import controlled, credit, drone_regions, has, marked, only, recount_all
from dei_env.rules.measures import holds
from dei_env.rules.resources import gain
from dei_env.rules.stack import blank, point, push_program
from dei_env.state import Ability, Content, Frame, Pile, State
from dei_env.vocabulary import BOARD_PERKS, LASTING, PARTY, Manner, Perk, Style, Trigger, Where
from game_core.events import Log, report
from game_core.jit import inline_rule, members, rule, scratch

# No content can make a turn endless or overflow the stack: past these, abilities and skills are silent.
FIRINGS_A_TURN = 200
DEEPEST = MAX_FRAMES - 20
_STRENGTH_PERKS = (2 << Perk.ROOF_STRENGTH) - 1 | BOARD_PERKS


@inline_rule
def may_chain(state: State) -> bool:
    return state.firings < FIRINGS_A_TURN and state.depth < DEEPEST


@rule
def under_way(state: State, seat: int, index: int) -> bool:
    """Whether an ability's effects are being taken. It does not fire itself."""
    for depth in range(state.depth):
        frame = state.stack[depth]
        if (
            frame.task == Task.EFFECTS
            and frame.seat == seat
            and frame.what == index
            and frame.style & Style.BEGUN
        ):
            return True
    return False


@inline_rule
def begin_ability(state: State, content: Content, log: Log, frame: Frame) -> None:
    """An ability counts as used only once one of its effects is taken."""
    player = state.players[frame.seat]
    player.spent |= 1 << frame.what
    ability = content.abilities[player.abilities[frame.what]]
    if ability.named and not frame.style & Style.BEGUN:
        report(log, EventKind.SKILL, frame.seat, ability.item)
    frame.style |= Style.BEGUN


@inline_rule
def point_at_bearer(state: State, frame: Frame, figure: int) -> None:
    frame.figure = figure
    if figure != NONE and frame.here == NOWHERE:
        point(frame, state.figure[figure])


@rule
def fire_ability(state: State, content: Content, log: Log, index: int, cause: Frame) -> None:
    seat = cause.seat
    player = state.players[seat]
    ability = content.abilities[player.abilities[index]]
    manner = cause.party | Manner.FIGURE * (
        ability.bearer != NONE and has(cause.party, PARTY + ability.bearer)
    )
    if (ability.once and has(player.spent, index)) or ability.manner & ~manner or state.depth >= DEEPEST:
        return
    if not may_chain(state) or under_way(state, seat, index) if ability.always else cause.quiet:
        return
    frame = push_program(state, content, seat, ability.program, cause.here, True)
    frame.what, frame.card, frame.unit, frame.style = index, cause.card, cause.unit, Style.OFF_CARD
    frame.primitive, frame.whose = cause.primitive, cause.whose
    frame.scope |= cause.scope * ability.always
    point_at_bearer(state, frame, ability.bearer)
    placed = ability.where == Where.ANYWHERE or scope_of(state, content, frame, ability.where) & frame.scope
    if not (placed and holds(state, content, seat, ability.condition, frame.here)):
        state.depth -= 1
        return
    state.firings += ability.always
    if not ability.named:
        report(log, EventKind.ABILITY, seat, ability.item, 0, cause.here)
    program = content.programs[ability.program]
    if ability.penalty and has(player.traits, Perk.WAIVES_PENALTIES):
        frame.style |= Style.WAIVED
        credit(state, log, seat, Perk.WAIVES_PENALTIES)
    elif program.automatic:
        begin_ability(state, content, log, frame)
        for position in range(program.length):
            gain(state, content, log, frame, program.effects[position])
        state.depth -= 1


@rule
def fire_among(state: State, content: Content, log: Log, trigger: int, cause: Frame, among: int) -> None:
    """`cause` has the seat, the Regions, the card and the Unit concerned, and as its party the manner."""
    player = state.players[cause.seat]
    for index in range(player.ability_count - 1, -1, -1):
        ability = player.abilities[index]
        if ability != NONE and content.abilities[ability].trigger == trigger and has(among, index):
            fire_ability(state, content, log, index, cause)


@rule
def fire_each(
    state: State,
    content: Content,
    log: Log,
    seat: int,
    trigger: int,
    region: int,
    quiet: bool,
    manner: int,
    also: int,
    subject: int,
) -> None:
    cause = blank(scratch(Frame), seat)
    cause.here, cause.scope, cause.quiet, cause.party = region, only(also), quiet, manner
    if trigger == Trigger.AFTER_BUY:
        cause.card = subject
    else:
        cause.unit = subject
    fire_among(state, content, log, trigger, cause, -1)


@inline_rule
def fire(
    state: State,
    content: Content,
    log: Log,
    seat: int,
    trigger: int,
    region: int = NOWHERE,
    quiet: bool = False,
    manner: int = 0,
    also: int = NOWHERE,
    subject: int = NONE,
) -> None:
    """Offer a seat its abilities for this trigger, the oldest first.

    `also` is a second Region that the action took place in. `subject` is the card bought, or the lone Unit.
    """
    if has(state.players[seat].listening, trigger):
        fire_each(state, content, log, seat, trigger, region, quiet, manner, also, subject)


@rule
def fire_for_rivals(
    state: State, content: Content, log: Log, builder: int, region: int, to: int, quiet: bool
) -> None:
    """Rivals answer in Priority order. An Elevator stands on the Ground, and a Bridge at both ends."""
    if has(state.board.ground, to):
        region, to = to, region
    also = to if has(state.board.roofs, region) else NOWHERE
    for turn in range(content.seats - 1, -1, -1):
        if state.priority[turn] != builder:
            fire(state, content, log, state.priority[turn], Trigger.AFTER_RIVAL_BUILD, region, quiet, 0, also)


@rule
def change_perk(state: State, content: Content, seat: int, ability: Ability, amount: int) -> None:
    player, perk = state.players[seat], ability.perk
    player.perks[perk] += amount
    player.traits = marked(player.traits, perk, player.perks[perk] > 0)
    if amount > 0:
        player.perk_items[perk] = ability.item
    if has(_STRENGTH_PERKS, perk):
        drones = drone_regions(state, content) * (perk == Perk.DRONE_STRENGTH)
        recount_all(state, content, seat, player.present | drones)


@rule
def grant(state: State, content: Content, seat: int, abilities: Pile) -> int:
    """Returns the places that the triggered ones take among the seat's abilities."""
    player, places = state.players[seat], 0
    for number in range(abilities.first, abilities.first + abilities.length):
        ability = content.abilities[number]
        if ability.trigger == LASTING:
            change_perk(state, content, seat, ability, ability.amount)
            continue
        index = 0
        while index < player.ability_count and player.abilities[index] != NONE:
            index += 1
        player.abilities[index] = number
        player.ability_count = max(player.ability_count, index + 1)
        player.listening |= 1 << ability.trigger
        places |= 1 << index
    player.spent &= ~places
    return places


@rule
def revoke(state: State, content: Content, seat: int, abilities: Pile) -> None:
    player = state.players[seat]
    for number in range(abilities.first, abilities.first + abilities.length):
        ability = content.abilities[number]
        if ability.trigger == LASTING:
            change_perk(state, content, seat, ability, -ability.amount)
        for index in range(player.ability_count):
            if player.abilities[index] == number:
                player.abilities[index] = NONE
                break
    # What a lost ability has given stays to be taken, but is no longer that ability's.
    for depth in range(state.depth):
        frame = state.stack[depth]
        if (
            frame.task == Task.EFFECTS
            and frame.seat == seat
            and frame.what != NONE
            and player.abilities[frame.what] == NONE
        ):
            frame.what = NONE


@rule
def earned_advantages(state: State, content: Content, seat: int) -> int:
    """The colours of the face-down tokens that would turn up now: as a rule, for a pair of their Outposts."""
    player, earned = state.players[seat], 0
    for colour in members(~player.revealed & (1 << MAX_COLOURS) - 1):
        if player.advantage[colour] != NONE:
            condition = content.advantages[player.advantage[colour]].reveal
            if condition.length:
                earned |= int(holds(state, content, seat, condition)) << colour
            else:
                earned |= int(controlled(state, seat, colour) >= OUTPOSTS_FOR_ADVANTAGE) << colour
    return earned


@rule
def reveal_advantages(state: State, content: Content, log: Log, seat: int) -> None:
    """A token stays up for good."""
    player, places = state.players[seat], 0
    for colour in members(earned_advantages(state, content, seat)):
        player.revealed |= 1 << colour
        token = content.advantages[player.advantage[colour]]
        report(log, EventKind.ADVANTAGE, seat, token.item, 0, colour)
        places |= grant(state, content, seat, token.abilities)
    if places:
        fire_among(state, content, log, Trigger.ON_REVEAL, blank(scratch(Frame), seat), places)
