"""The interpreter: a stack of questions, the effects that ask them, and the abilities that actions fire."""

from dei_env.board import gain_resource, has, pad_room, recount
from dei_env.options import first_options, possible, regions_for, scope_of
from dei_env.scoring import measure, score
from dei_env.state import Content, Effect, Frame, Powers, State
from dei_env.terms import BOOSTS, BOOSTS_EACH, NONE, NOWHERE, PERKS, Happened, Play, Primitive, Task, Where
from game_core.chance import draw
from game_core.events import NOTHING, Log, report
from game_core.jit import clear, copy, inline_rule, members, rule

BOOSTS_A_TURN = BOOSTS * BOOSTS_EACH  # An ability that wins spent Boosts back must not make a turn endless.

# By primitive, up to the gains, which ask nothing.
FIRST_TASK = tuple(
    int(task)
    for task in (
        Task.ENLIST,
        Task.MOVE_FROM,
        Task.COLLECT_IN,
        Task.BUILD_WHAT,
        Task.BUY,
        Task.KILL_WHOM,
        Task.DRONE_WHICH,
        Task.LOSE_IN,
        Task.AIRLIFT_TO,
    )
)


@inline_rule
def top(state: State) -> Frame:
    return state.stack[state.depth - 1]


@inline_rule
def turn_frame(state: State) -> Frame:
    """It lies under all else while a seat plays its cards, and its `what` counts the Candy Boosts spent."""
    return state.stack[0]


@inline_rule
def push(state: State, task: int, seat: int, options: int) -> Frame:
    state.depth += 1
    frame = top(state)
    clear(frame)
    frame.task, frame.seat, frame.options = task, seat, options
    frame.here = frame.to = NOWHERE
    return frame


@inline_rule
def ask(frame: Frame, task: int, options: int) -> None:
    """The next question of the same action."""
    frame.task, frame.options = task, options


@inline_rule
def push_program(state: State, content: Content, seat: int, program: int, here: int, quiet: bool) -> None:
    """Its effects may be taken in any order, and any may be left."""
    frame = push(state, Task.EFFECTS, seat, 0)
    frame.program, frame.left = program, (1 << content.programs[program].length) - 1
    frame.here, frame.quiet = here, quiet
    frame.what = NONE  # The ability that gives these effects, if one does.


@inline_rule
def boost_options(state: State, seat: int) -> int:
    """Any Candy Boost may be spent in one's own turn, even to no effect, so asking betrays no face."""
    found = 0
    for face in range(BOOSTS):
        found |= int(state.players[seat].boosts[face] > 0) << Play.BOOST + face
    return found if state.priority[state.turn] == seat and turn_frame(state).what < BOOSTS_A_TURN else 0


@rule
def effect_options(state: State, content: Content, frame: Frame) -> int:
    found, tried = 1 << Play.DONE, 0
    for index in members(frame.left):
        effect = content.programs[frame.program].effects[index]
        if not has(tried, effect.action):
            tried |= 1 << effect.action
            regions = regions_for(state, content, frame.seat, effect, frame.here)
            found |= int(possible(state, content, frame.seat, effect, regions)) << effect.action
    return found | boost_options(state, frame.seat) if frame.left and not frame.quiet else found


@rule
def draw_boost(state: State, log: Log) -> int:
    """Take a Candy Boost blind from the bag. -1 if it is empty."""
    left = 0
    for face in range(BOOSTS):
        left += state.bag[face]
    drawn = draw(state.chance, log, left) if left else 0
    for face in range(BOOSTS):
        drawn -= state.bag[face]
        if drawn < 0:
            state.bag[face] -= 1
            return face
    return -1


@rule
def gain(state: State, content: Content, log: Log, seat: int, effect: Effect) -> None:
    player = state.players[seat]
    amount = effect.amount * measure(state, content, seat, effect.per)
    if effect.primitive == Primitive.GAIN_SUPPLIES:
        score(state, log, Happened.SCORE_EFFECT, seat, amount)
    elif effect.primitive == Primitive.GAIN_BOOST:
        for _ in range(amount):
            face = draw_boost(state, log)
            if face < 0:
                break
            player.boosts[face] += 1
            report(log, Happened.GAIN_BOOST, seat, NOTHING, 1)
            report(log, Happened.BOOST_FACE, seat, NOTHING, 1, face, 1 << seat)
    else:
        resource, amount = effect.primitive - Primitive.GAIN_TECHNOLOGY, min(amount, pad_room(player))
        gain_resource(state, seat, resource, amount)
        report(log, Happened.GAIN_RESOURCE, seat, NOTHING, amount, resource)


@rule
def start_effect(
    state: State, content: Content, log: Log, seat: int, effect: Effect, here: int, quiet: bool
) -> None:
    if effect.primitive >= Primitive.GAIN_SUPPLIES:
        gain(state, content, log, seat, effect)
        return
    regions = regions_for(state, content, seat, effect, here)
    options = first_options(state, content, seat, effect, regions)
    if effect.primitive == Primitive.KILL_EACH:
        # Each rival says where it loses a Scrapper, the first in Priority first.
        for turn in range(content.seats - 1, -1, -1):
            victim = state.priority[turn]
            if victim != seat:
                frame = push(state, Task.LOSE_IN, victim, 0)
                frame.what, frame.scope, frame.quiet = seat, regions, quiet
    else:
        frame = push(state, FIRST_TASK[effect.primitive], seat, options)
        frame.colour, frame.scope, frame.quiet = effect.colour, regions, quiet


@rule
def fire_ability(state: State, content: Content, log: Log, seat: int, index: int, region: int) -> None:
    player = state.players[seat]
    ability = player.abilities[index]
    if ability.once and has(player.spent, index):
        return
    if ability.where != Where.ANYWHERE and not (
        region != NOWHERE and has(scope_of(state, seat, ability.where, region), region)
    ):
        return
    if measure(state, content, seat, ability.measure) >= ability.at_least:
        report(log, Happened.ABILITY, seat, ability.item, 0, region)
        push_program(state, content, seat, ability.program, region, True)
        top(state).what = index


@inline_rule
def fire(
    state: State, content: Content, log: Log, seat: int, trigger: int, region: int, first: int = 0
) -> None:
    """Offer a seat its abilities for this trigger, the oldest first."""
    player = state.players[seat]
    if has(player.listening, trigger):
        for index in range(player.ability_count - 1, first - 1, -1):
            if player.abilities[index].trigger == trigger:
                fire_ability(state, content, log, seat, index, region)


@rule
def grant(state: State, content: Content, seat: int, powers: Powers) -> None:
    player = state.players[seat]
    for perk in range(PERKS):
        player.perks[perk] += powers.perks[perk]
    for index in range(powers.length):
        copy(player.abilities[player.ability_count], powers.abilities[index])
        player.ability_count += 1
        player.listening |= 1 << powers.abilities[index].trigger
    for region in members(player.present):
        recount(state, content, seat, region)
