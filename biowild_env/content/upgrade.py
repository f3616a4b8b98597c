"""Games that were pickled when abilities ran as the shorthand's effects, and not as scripts."""

from typing import Any

from biowild_env.constants import SEATS, Asking, Phase, Primitive, Trigger
from biowild_env.events import EventKind
from biowild_env.state import NO_EVENT
from biowild_env.vocabulary import Verb
from game_core.jit import Array, count, row


def upgrade(states: Array, contents: Array) -> None:
    """Work out the fields that those states lacked. The others have been carried over by name."""
    content = row(contents, 0)
    for game in range(len(states)):
        state = row(states, game)
        for seat in range(SEATS):
            for position in range(content.rounds - count(state.unrevealed[seat])):
                place = int(state.line[seat, position])
                state.revealed_in[place] = position
                state.gone[seat] |= 1 << place & ~int(state.face_up[seat])
        if state.running.asking:
            _resume(state, content)


def _resume(state: Any, content: Any) -> None:
    """`trigger` was a `Trigger`, and `step` counted all the effects of the Stance."""
    running = state.running
    stance = content.deck[state.card[running.place]].stances[running.stance]
    *effects, waiting = (stance.effects[step] for step in range(running.step + 1))
    earlier = sum(e.trigger == running.trigger and e.primitive >= Primitive.DESTROY_FIGHTER for e in effects)
    # One script serves whichever Sacrifice trigger the Stance has.
    running.script = stance.script_for[min(running.trigger, Trigger.SACRIFICE_SELF)]
    script = content.scripts[running.script]
    verb = Verb.SACRIFICE if running.asking == Asking.PAYMENT else Verb.DESTROY
    alike = [step for step in range(script.length) if content.steps[script.first + step].verb == verb]
    running.step = alike[earlier]
    running.trigger = EventKind.ANSWER if state.phase == Phase.ANSWER else EventKind.ABILITY
    running.event = NO_EVENT
    if running.asking == Asking.PAYMENT:
        owner, spares_fighter = running.seat, not content.sacrifice_fighter
    else:
        owner, spares_fighter = running.seat ^ 1, waiting.primitive == Primitive.DESTROY_SUPPORT
    spared = spares_fighter << int(state.fighter[owner]) | 1 << running.place
    running.offered = int(state.face_up[owner]) & ~spared
