"""The lead that a seat can expect at the end: its lead now, and a network's estimate of the rest."""

from dei_env.expert import layout
from dei_env.expert.regions import Survey, read_region, survey_board
from dei_env.expert.table import View, read_table
from dei_env.state import Content, State
from game_core.expert.deep_set import Description, begin_description, estimate
from game_core.jit import members, rule, scratch
from game_core.network import Network


@rule
def describe(state: State, content: Content, seat: int, description: Description) -> float:
    """Returns the seat's lead over its rivals' mean, were the game to end now."""
    view, survey = scratch(View), scratch(Survey)
    begin_description(description, layout.HEAD, layout.TABLE_ROWS)
    read_table(state, content, seat, view, description)
    survey_board(state, content, view, survey)
    for region in members(survey.regions):
        read_region(state, view, survey, region, description)
    return view.lead


@rule
def worth(state: State, content: Content, network: Network, seat: int) -> float:
    """Of a position at the end of the seat's turn, or of the game."""
    if state.stops_after_turn:
        description = scratch(Description)
        lead = describe(state, content, seat, description)
        return lead + network.unit * estimate(network, description)
    rivals = 0
    for other in range(content.seats):
        rivals += state.players[other].supplies * (other != seat)
    return state.players[seat].supplies - rivals / (content.seats - 1)
