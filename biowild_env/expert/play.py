"""The expert's probabilities for the choice at hand."""

from biowild_env.constants import STANCES, Phase
from biowild_env.expert.lookahead import play_clashes
from biowild_env.expert.order import Options, consider_cards
from biowild_env.expert.stances import Outlook, look_ahead
from biowild_env.expert.tactics import Effort, Verdict, choose_in_combat
from biowild_env.state import Content, State
from game_core.contract import Choices
from game_core.expertise import Thought
from game_core.jit import inline_rule, rule, scratch
from game_core.network import Network, logistic


@inline_rule
def chance_of_b(network: Network, outlook: Outlook) -> float:
    return logistic(outlook.gain / network.knobs[1])


@inline_rule
def usual_effort(network: Network, effort: Effort) -> None:
    effort.at_root, effort.below, effort.steps = network.knobs[2], network.knobs[3], int(network.knobs[4])
    effort.window = 0.01


@rule
def weigh(state: State, content: Content, network: Network, thought: Thought, choices: Choices) -> None:
    seat = state.to_move
    if state.phase == Phase.PLACE:
        options = scratch(Options)
        consider_cards(state, content, network, seat, options)
        for index in range(options.count):
            in_b = logistic(options.stances[state.card[options.place[index]]])
            choices.score[STANCES * index] = options.chance[index] * (1 - in_b)
            choices.score[STANCES * index + 1] = options.chance[index] * in_b
    elif state.phase == Phase.STANCE:
        outlook = scratch(Outlook)
        look_ahead(state, content, network, seat, outlook)
        if content.rounds - state.round <= network.knobs[17] and abs(outlook.gain) < network.knobs[19]:
            effort = scratch(Effort)
            usual_effort(network, effort)
            effort.below = network.knobs[21]
            play_clashes(state, content, network, seat, thought.seed, effort, outlook)
        in_b = chance_of_b(network, outlook)
        choices.score[0] = in_b if state.stance[state.line[seat, state.round]] else 1 - in_b  # To keep it.
        choices.score[1] = 1 - choices.score[0]
    else:
        effort = scratch(Effort)
        usual_effort(network, effort)
        best = choose_in_combat(state, content, network, thought.seed, effort, choices, scratch(Verdict))
        for index in range(choices.count):
            choices.score[index] = index == best
