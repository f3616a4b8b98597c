"""The interpreter: which of some effects can be taken, and starting the one that is."""

from dei_env.constants import BOOSTS, BOOSTS_EACH, NONE, Construction, Pick, Play, Task
from dei_env.rules.abilities import begin_ability, fire, may_chain, point_at_bearer
from dei_env.rules.board.regions import has, opposed
from dei_env.rules.board.routes import destinations, movable
from dei_env.rules.expansion.displacing import prepare_second_move
from dei_env.rules.expansion.figures import can_act
from dei_env.rules.expansion.walking import deed_possible, prepare_deed
from dei_env.rules.legal import build_sites, first_options, regions_for, style_for
from dei_env.rules.measures import holds, measure
from dei_env.rules.resources import gain
from dei_env.rules.stack import blank, push, push_deed, top, turn_frame
from dei_env.state import Content, Effect, Frame, State
from dei_env.vocabulary import FIRST_DEED, Measure, Perk, Primitive, Style, Trigger
from game_core.events import Log
from game_core.jit import inline_rule, members, rule, scratch

BOOSTS_A_TURN = BOOSTS * BOOSTS_EACH  # An ability that wins spent Boosts back must not make a turn endless.
ITSELF = 1 << Pick.OPTION  # Among the skills that could replace an action: the action.

# By primitive, up to the deeds.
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
        Task.LOSE_IN,
    )
)


@inline_rule
def is_deed(primitive: int) -> bool:
    return FIRST_DEED <= primitive < Primitive.GAIN_SUPPLIES


@inline_rule
def boost_options(state: State, seat: int) -> int:
    """Any Candy Boost may be spent in one's own turn, even to no effect, so asking betrays no face."""
    player, found = state.players[seat], 0
    for face in range(BOOSTS):
        found |= int(player.boosts[face] > player.held_boosts[face]) << Play.BOOST + face
    return found if state.priority[state.turn] == seat and turn_frame(state).what < BOOSTS_A_TURN else 0


@inline_rule
def moves_a_rival(source: Frame, effect: Effect) -> bool:
    """Whether this is a further Move of the same Unit, and that Unit is a rival's."""
    return effect.style & Style.SAME != 0 and source.whose != NONE


@inline_rule
def possible_now(state: State, content: Content, source: Frame, effect: Effect) -> bool:
    """Whether an effect itself can be had. It stops at the first way that it finds."""
    seat, regions = source.seat, regions_for(state, content, source, effect)
    if effect.primitive in (Primitive.ENLIST, Primitive.COLLECT):
        return regions != 0
    if effect.primitive == Primitive.MOVE:
        if moves_a_rival(source, effect):
            return prepare_second_move(state, content, scratch(Frame), source) != 0
        rivals, style = opposed(state, content, seat), style_for(source, effect)
        for start in members(movable(state, content, seat, regions, style)):
            if destinations(state, content, seat, style, start, rivals):
                return True
        return False
    if effect.primitive == Primitive.BUILD and build_sites(state, seat, Construction.REFUGE, regions):
        return True
    if is_deed(effect.primitive):
        return deed_possible(state, content, source, effect, regions)
    return first_options(state, content, source, effect, regions) != 0


@rule
def possible(state: State, content: Content, source: Frame, effect: Effect) -> bool:
    """The same, for callers that need no copy of their own."""
    return possible_now(state, content, source, effect)


@inline_rule
def replaceable(state: State, source: Frame, effect: Effect) -> bool:
    """Whether the seat has a skill to take instead. Not for a skill's own action, or a given Unit's Move."""
    bound = Style.SKILL | Style.CARRIED | Style.SAME | Style.LED | Style.BORNE
    if effect.primitive > Primitive.MOVE or (source.style | effect.style) & bound:
        return False
    return has(state.players[source.seat].listening, Trigger.INSTEAD_OF_ENLIST + effect.primitive)


@rule
def skill_frame(state: State, content: Content, frame: Frame, seat: int, index: int, style: int = 0) -> Frame:
    """Make the frame of the effects of one of a seat's skills. `style` is the replaced action's."""
    ability = content.abilities[state.players[seat].abilities[index]]
    blank(frame, seat)
    frame.task, frame.what, frame.quiet = Task.EFFECTS, index, True
    frame.style = Style.SKILL | style & Style.OFF_CARD
    frame.program, frame.left = ability.program, (1 << content.programs[ability.program].length) - 1
    point_at_bearer(state, frame, ability.bearer)
    return frame


@rule
def usable_skills(state: State, content: Content, seat: int, primitive: int, style: int = 0) -> int:
    """The places, among a seat's abilities, of the skills that it could take instead of an action."""
    player, places = state.players[seat], 0
    for index in range(player.ability_count if may_chain(state) else 0):
        if player.abilities[index] == NONE:
            continue
        ability = content.abilities[player.abilities[index]]
        if ability.trigger != Trigger.INSTEAD_OF_ENLIST + primitive or (
            ability.once and has(player.spent, index)
        ):
            continue
        if ability.bearer != NONE and not can_act(state, content, seat, ability.bearer, style):
            continue
        frame = skill_frame(state, content, scratch(Frame), seat, index, style)
        for position in members(frame.left * holds(state, content, seat, ability.condition)):
            effect = content.programs[frame.program].effects[position]
            if not effect.needs and possible(state, content, frame, effect):
                places |= 1 << index
                break
    return places


@inline_rule
def available(state: State, content: Content, source: Frame, effect: Effect) -> bool:
    if possible_now(state, content, source, effect):
        return True
    return (
        replaceable(state, source, effect)
        and usable_skills(state, content, source.seat, effect.primitive, source.style) != 0
    )


@inline_rule
def is_due(state: State, content: Content, frame: Frame, effect: Effect) -> bool:
    """Whether what comes before an effect has been taken, and it has repeats left if it goes by a count."""
    if effect.needs & frame.left:
        return False
    repeated = effect.per != Measure.ONE and effect.primitive < Primitive.GAIN_SUPPLIES
    return not repeated or frame.times < measure(state, content, frame.seat, effect.per, frame.here)


@rule
def effect_options(state: State, content: Content, frame: Frame) -> int:
    """A seat cannot be done while an effect that it must take can be had."""
    program = content.programs[frame.program]
    if not frame.left:
        return 1 << Play.DONE
    found, tried, bound = 0, 0, False
    for index in members(frame.left):
        effect = program.effects[index]
        if not has(tried, effect.action) and (program.simple or is_due(state, content, frame, effect)):
            tried |= 1 << effect.action
            if available(state, content, frame, effect):
                found |= 1 << effect.action
                bound |= effect.must
    # A skill that was chosen is not then left.
    if (bound and not frame.style & Style.WAIVED) or (
        found and frame.style & (Style.SKILL | Style.BEGUN) == Style.SKILL
    ):
        return found
    found |= 1 << Play.DONE
    return found | boost_options(state, frame.seat) if not frame.quiet else found


@rule
def ask_where_to_lose(state: State, frame: Frame, victim: int) -> None:
    """The target of a Kill says where it takes a Scrapper back, unless it declines a Drone's effect."""
    frame.task, frame.seat = Task.LOSE_IN, victim
    if frame.style & Style.DRONE and has(state.players[victim].traits, Perk.DRONE_IMMUNITY):
        push_deed(state, victim, Primitive.SHIELD, frame.scope)


@rule
def kill_each(state: State, content: Content, source: Frame, regions: int, everyone: bool) -> None:
    """The targets answer in Priority order. A Kill on everyone is nobody's."""
    for turn in range(content.seats - 1, -1, -1):
        if everyone or state.priority[turn] != source.seat:
            frame = push(state, Task.LOSE_IN, source.seat, 0)
            frame.what = NONE if everyone else source.seat
            frame.scope, frame.quiet, frame.style = regions, source.quiet, source.style
            ask_where_to_lose(state, frame, state.priority[turn])


@rule
def start_effect(state: State, content: Content, log: Log, source: Frame, effect: Effect) -> None:
    """`source` is the frame of the effects that it is among."""
    seat, primitive = source.seat, effect.primitive
    if primitive >= Primitive.GAIN_SUPPLIES:
        gain(state, content, log, source, effect)
        return
    regions = regions_for(state, content, source, effect)
    if primitive >= FIRST_DEED:
        prepare_deed(push(state, 0, seat, 0), source, effect, regions)
    elif moves_a_rival(source, effect):
        prepare_second_move(state, content, push(state, 0, seat, 0), source)
    elif primitive in (Primitive.KILL_EACH, Primitive.KILL_EVERYONE):
        kill_each(state, content, source, regions, primitive == Primitive.KILL_EVERYONE)
    else:
        frame = push(
            state, FIRST_TASK[primitive], seat, first_options(state, content, source, effect, regions)
        )
        frame.primitive, frame.style, frame.figure = primitive, style_for(source, effect), source.figure
        frame.scope, frame.quiet = regions, source.quiet
        if replaceable(state, source, effect):
            push_deed(state, seat, Primitive.INSTEAD, 0).amount = primitive


@rule
def skill_options(state: State, content: Content, frame: Frame) -> int:
    """The frame of the action itself lies just under this one."""
    player, action = state.players[frame.seat], state.stack[state.depth - 2]
    found = ITSELF * (action.options != 0)
    for index in members(usable_skills(state, content, frame.seat, frame.amount, action.style)):
        found |= ITSELF << content.abilities[player.abilities[index]].option
    return found


@rule
def skill_named(state: State, content: Content, frame: Frame, choice: int) -> int:
    """Its place among the seat's abilities. NONE for the action itself."""
    player = state.players[frame.seat]
    for index in range(player.ability_count if choice != Pick.OPTION else 0):
        if (
            player.abilities[index] != NONE
            and content.abilities[player.abilities[index]].option == choice - Pick.OPTION
        ):
            return index
    return NONE


@rule
def take_skill(state: State, content: Content, log: Log, frame: Frame, choice: int) -> None:
    """The skill's effects replace the action's frame. A Boost is spent at its bearer, or where it acts."""
    seat, index = frame.seat, skill_named(state, content, frame, choice)
    state.depth -= 1
    if index == NONE:
        return
    state.firings += 1
    boosted, quiet = top(state).style & Style.BOOST, top(state).quiet
    skill = skill_frame(state, content, top(state), seat, index, top(state).style)
    skill.style |= Style.IN_PLACE * (not quiet)
    if boosted and skill.figure != NONE:
        fire(state, content, log, seat, Trigger.AFTER_BOOST, skill.here, quiet)
    else:
        skill.style |= boosted


@inline_rule
def take_effect(state: State, content: Content, log: Log, frame: Frame, choice: int) -> None:
    program = content.programs[frame.program]
    for index in members(frame.left):
        effect = program.effects[index]
        if effect.action == choice and (program.simple or is_due(state, content, frame, effect)):
            repeated = effect.per != Measure.ONE and effect.primitive < Primitive.GAIN_SUPPLIES
            frame.times += repeated
            frame.left &= ~effect.excludes
            if not repeated and effect.primitive != Primitive.DEMOLISH:
                frame.left &= ~(1 << index)
            if frame.what != NONE:
                begin_ability(state, content, log, frame)
            start_effect(state, content, log, frame, effect)
            break
