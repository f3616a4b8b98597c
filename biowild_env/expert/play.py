"""The expert's probabilities for the choice at hand."""

from biowild_env.constants import STANCES, Phase
from biowild_env.expert.lookahead import play_clashes
from biowild_env.expert.order import Options, committed_chance, consider_cards, keep_to
from biowild_env.expert.stances import TEMPERATURE, Outlook, look_ahead
from biowild_env.expert.tactics import Effort, Verdict, choose_in_combat, set_effort
from biowild_env.state import Content, State
from game_core.contract import Choices
from game_core.expert.expertise import Thought
from game_core.jit import inline_rule, rule, scratch
from game_core.network import Network, logistic

# A choice of Stance is searched if it gains less than this: in the last rounds, or in any if it is deep.
CLOSE, CLOSE_IF_DEEP = 0.12, 0.4
LAST_ROUNDS = 3


@inline_rule
def earnest_effort(effort: Effort, deep: bool) -> None:
    if deep:
        set_effort(effort, 6.0, 3.5, 400, 4)
    else:
        set_effort(effort, 2.8, 1.3, 36, 2)


@rule
def chance_of_b(
    state: State, content: Content, network: Network, seat: int, thought: Thought, outlook: Outlook
) -> float:
    """After `look_ahead`."""
    left = content.rounds - state.round
    if left == 1 or abs(outlook.gain) < (CLOSE_IF_DEEP if thought.deep else CLOSE * (left <= LAST_ROUNDS)):
        effort = scratch(Effort)
        set_effort(effort, 0.0, 3.0 if thought.deep else 1.3, 100 if thought.deep else 24, 1)
        play_clashes(state, content, network, seat, thought.seed, effort, outlook)
    return logistic(outlook.gain / TEMPERATURE)


@rule
def weigh_cards(state: State, content: Content, network: Network, thought: Thought, choices: Choices) -> None:
    seat, options = state.to_move, scratch(Options)
    consider_cards(state, content, network, seat, options)
    if thought.commitment.count:
        keep_to(state, seat, thought.commitment, options)
    for index in range(options.count):
        card = state.card[options.place[index]]
        in_b = committed_chance(thought.commitment, card, state.placed[seat], logistic(options.stances[card]))
        choices.score[STANCES * index] = options.chance[index] * (1 - in_b)
        choices.score[STANCES * index + 1] = options.chance[index] * in_b


@rule
def weigh_stances(
    state: State, content: Content, network: Network, thought: Thought, choices: Choices
) -> None:
    place, outlook = state.line[state.to_move, state.round], scratch(Outlook)
    in_b = committed_chance(thought.commitment, state.card[place], state.round, -1.0)
    if in_b < 0:
        look_ahead(state, content, network, state.to_move, outlook)
        in_b = chance_of_b(state, content, network, state.to_move, thought, outlook)
    choices.score[0] = in_b if state.stance[place] else 1 - in_b  # Keeping it comes first in the list.
    choices.score[1] = 1 - in_b if state.stance[place] else in_b


@rule
def weigh(state: State, content: Content, network: Network, thought: Thought, choices: Choices) -> None:
    if state.phase == Phase.PLACE:
        weigh_cards(state, content, network, thought, choices)
    elif state.phase == Phase.STANCE:
        weigh_stances(state, content, network, thought, choices)
    else:
        effort = scratch(Effort)
        earnest_effort(effort, thought.deep)
        best = choose_in_combat(state, content, network, thought.seed, effort, choices, scratch(Verdict))
        for index in range(choices.count):
            choices.score[index] = index == best
