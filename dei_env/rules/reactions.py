"""What follows an action. Every way of taking one ends here, so that all set off the same things."""

from dei_env.constants import NONE, NOWHERE, Group, Module, Role
from dei_env.rules.abilities import fire, fire_among
from dei_env.rules.board.regions import figures_in, in_play
from dei_env.rules.board.routes import LONE_SCRAPPER, is_led, lone_unit
from dei_env.rules.stack import blank, push_deed
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import PARTY, Manner, Primitive, Style, Trigger
from game_core.events import Log
from game_core.jit import inline_rule, rule, scratch


@rule
def react(
    state: State,
    content: Content,
    log: Log,
    frame: Frame,
    trigger: int,
    region: int,
    manner: int,
    subject: int,
) -> None:
    seat, quiet, boosted, began = frame.seat, frame.quiet, frame.style & Style.BOOST, frame.here
    if frame.style & Style.FIGURE:
        manner |= 1 << PARTY + frame.figure
    also = frame.to if manner & Manner.BRIDGE else NOWHERE
    if trigger == Trigger.AFTER_ENLIST:
        fire(state, content, log, seat, Trigger.AFTER_PLACE, region, quiet, 0, NOWHERE, LONE_SCRAPPER)
    fire(state, content, log, seat, trigger, region, quiet, manner, also, subject)
    if boosted:
        fire(state, content, log, seat, Trigger.AFTER_BOOST, region, quiet, 0, began)


@inline_rule
def respond(
    state: State,
    content: Content,
    log: Log,
    frame: Frame,
    trigger: int,
    region: int,
    manner: int,
    subject: int,
) -> None:
    """The action's frame is off the stack, and what is pushed may overwrite it."""
    if state.players[frame.seat].listening & (
        1 << trigger | 1 << Trigger.AFTER_PLACE | 1 << Trigger.AFTER_BOOST
    ):
        react(state, content, log, frame, trigger, region, manner, subject)


@inline_rule
def finish(
    state: State,
    content: Content,
    log: Log,
    frame: Frame,
    trigger: int,
    region: int,
    manner: int = 0,
    subject: int = NONE,
) -> None:
    """An action is over, and may fire its player's abilities."""
    state.depth -= 1
    respond(state, content, log, frame, trigger, region, manner, subject)


@rule
def offer_hire(state: State, content: Content, seat: int, region: int) -> None:
    """A seat has moved its Leader into this Region. An Automa hires nobody."""
    hiring = in_play(state, Module.MERCENARIES) and state.players[seat].automa == NONE
    if hiring and figures_in(state, content.roles[Role.MERCENARY], region):
        push_deed(state, seat, Primitive.HIRE, 1 << region)


@inline_rule
def after_move(state: State, content: Content, log: Log, frame: Frame, group: int, party: int) -> None:
    """A seat has made a Move action with its own Units, by choice or in flight."""
    seat, to = frame.seat, frame.to
    led, lone = is_led(content, group >= Group.WITH_LEADER, party), lone_unit(group, party)
    manner = Manner.ONE_UNIT * (lone != NONE) | Manner.LEADER * led | party << PARTY
    respond(state, content, log, frame, Trigger.AFTER_MOVE, to, manner, lone)
    if led:
        offer_hire(state, content, seat, to)


@rule
def after_shift(state: State, content: Content, log: Log, seat: int, to: int, group: int, party: int) -> None:
    """A seat has moved its own Units without a Move action. Only the figures' own skills answer that."""
    player, skills = state.players[seat], 0
    for index in range(player.ability_count if party else 0):
        if player.abilities[index] != NONE:
            skills |= int(content.abilities[player.abilities[index]].manner & Manner.FIGURE != 0) << index
    cause = blank(scratch(Frame), seat)
    cause.here, cause.quiet, cause.party = to, True, party << PARTY
    fire_among(state, content, log, Trigger.AFTER_MOVE, cause, skills)
    if is_led(content, group >= Group.WITH_LEADER, party):
        offer_hire(state, content, seat, to)


@inline_rule
def is_quiet(deed: Frame) -> bool:
    """A skill's Move or Collect action fires what the action that it replaced would have."""
    return deed.quiet and not deed.style & Style.IN_PLACE


@rule
def after_rivals_move(state: State, content: Content, log: Log, deed: Frame) -> None:
    """A seat has made a Move action with one Unit of a rival's. The abilities that answer are its own."""
    cause = blank(scratch(Frame), deed.seat)
    cause.here, cause.quiet, cause.party = deed.to, is_quiet(deed), Manner.ONE_UNIT
    cause.primitive, cause.whose, cause.unit = deed.primitive, deed.whose, deed.unit
    fire_among(state, content, log, Trigger.AFTER_MOVE, cause, -1)
