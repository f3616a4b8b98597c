"""The stack of questions that wait for their answers."""

from dei_env.constants import NONE, Pick, Task
from dei_env.rules.board.regions import only
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import Primitive
from game_core.jit import clear, inline_rule, rule

_DISPLACING = (Task.WHOSE, Task.SOURCE, Task.UNIT, Task.TARGET)
# What each deed asks, in order. One that is not here has a single OPTION, which may be no choice at all.
_ASKS = {
    **dict.fromkeys(range(Primitive.CONTROL_MOVE, Primitive.RETREAT + 1), _DISPLACING),
    Primitive.HOWL: (Task.SOURCE, Task.TARGET),
    Primitive.FLEE: (Task.TARGET, Task.UNIT),
    Primitive.BANISH: (Task.SOURCE, Task.WHOSE),
    Primitive.SIGNAL: (Task.TARGET,),
    Primitive.SHIFT_SIGNAL: (Task.SOURCE, Task.OPTION, Task.TARGET),
    Primitive.HACK: (Task.OPTION, Task.CARD),
    Primitive.OPERATE: (Task.TARGET,),
    Primitive.DEPLOY: (Task.TARGET,),
    Primitive.BRING: (Task.TARGET,),
    Primitive.ASCEND: (Task.UNIT, Task.TARGET),
    Primitive.HIRE: (Task.UNIT,),
    Primitive.FETCH_DRONE: (Task.UNIT, Task.TARGET),
    Primitive.DISMISS_DRONE: (Task.UNIT, Task.TARGET),
    Primitive.CHOOSE: (Task.TARGET,),
    Primitive.PLACE: (Task.TARGET,),
    Primitive.LOSE_SCRAPPER: (Task.TARGET,),
    Primitive.LAIR: (Task.TARGET,),
    Primitive.BARRACKS: (Task.TARGET,),
    Primitive.GROW: (Task.SOURCE, Task.OPTION),
    Primitive.DEMOLISH: (Task.SOURCE, Task.WHOSE, Task.TARGET),
    Primitive.RAZE: (Task.SOURCE,),
    Primitive.TAKE: (Task.SOURCE, Task.OPTION),
    Primitive.TAKE_ALL: (Task.SOURCE,),
    Primitive.CONTROL_COLLECT: (Task.WHOSE, Task.SOURCE, Task.OPTION),
    Primitive.OFFER: (Task.SOURCE, Task.OPTION),
    Primitive.UPGRADE: (Task.CARD, Task.OPTION),
    Primitive.SHED_PENALTY: (Task.CARD, Task.OPTION),
}
STAGES = len(_DISPLACING)
# By primitive: its questions, a byte each.
QUESTIONS = tuple(
    sum(task << 8 * stage for stage, task in enumerate(_ASKS.get(primitive, (Task.OPTION,))))
    for primitive in Primitive
)
NO, YES = 1 << Pick.OPTION, 2 << Pick.OPTION


@inline_rule
def top(state: State) -> Frame:
    return state.stack[state.depth - 1]


@inline_rule
def turn_frame(state: State) -> Frame:
    """It lies under all else while a seat plays its cards, and its `what` counts the Candy Boosts spent."""
    return state.stack[0]


@inline_rule
def blank(frame: Frame, seat: int) -> Frame:
    clear(frame)
    frame.seat = seat
    frame.here = frame.to = frame.whose = frame.unit = frame.figure = frame.origin = frame.card = NONE
    return frame


@inline_rule
def push(state: State, task: int, seat: int, options: int) -> Frame:
    state.depth += 1
    frame = blank(top(state), seat)
    frame.task, frame.options = task, options
    return frame


@inline_rule
def ask(frame: Frame, task: int, options: int) -> None:
    """The next question of the same action."""
    frame.task, frame.options = task, options


@inline_rule
def point(frame: Frame, region: int) -> None:
    """Make a Region the 'here' of some effects."""
    frame.here, frame.scope = region, only(region)


@inline_rule
def push_program(state: State, content: Content, seat: int, program: int, here: int, quiet: bool) -> Frame:
    """Unless it says otherwise, its effects may be taken in any order, and any may be left."""
    frame = push(state, Task.EFFECTS, seat, 0)
    frame.program, frame.left = program, (1 << content.programs[program].length) - 1
    point(frame, here)
    frame.quiet = quiet
    frame.what = NONE  # The ability that gives these effects, if one does.
    return frame


@inline_rule
def question(primitive: int, stage: int) -> int:
    """0 if the deed has fewer questions."""
    return QUESTIONS[primitive] >> 8 * stage & 255


@inline_rule
def seek(frame: Frame, stage: int) -> None:
    frame.stage, frame.task = stage, question(frame.primitive, stage)


@rule
def push_deed(state: State, seat: int, primitive: int, scope: int) -> Frame:
    """A deed that the rules call for. Its options are worked out when its time comes."""
    frame = push(state, 0, seat, 0)
    frame.primitive, frame.scope, frame.quiet = primitive, scope, True
    seek(frame, 0)
    return frame


@inline_rule
def rivals_of(content: Content) -> int:
    """As answers: every seat but the asker's own."""
    return (1 << content.seats) - 2 << Pick.RIVAL
