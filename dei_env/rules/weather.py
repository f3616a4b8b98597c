"""The Weather deck, and the three cards that strike at the end of a phase.

Snowstorm, Black Ice and Gusty Wind limit actions, and so stand with the rules of those.
"""

from dei_env.constants import NONE, ROUNDS, Construction, Task, Weather
from dei_env.events import EventKind
from dei_env.rules.actions import next_flare
from dei_env.rules.board.links import anyones, own_or_neutral
from dei_env.rules.board.regions import all_outposts, pick, stocked, weather_is, with_scrappers, withdraw
from dei_env.rules.stack import push
from dei_env.state import Content, State
from game_core.events import NOBODY, NOTHING, Log, report
from game_core.jit import members, rule


@rule
def turn_weather(state: State, content: Content, log: Log) -> None:
    """The forecast comes true for the round that begins, and the next card is shown."""
    state.weather, state.forecast = state.forecast, NONE
    if state.weather != NONE:
        report(log, EventKind.WEATHER, NOBODY, content.weather_items[state.weather])
    if content.weather and state.round + 1 < ROUNDS:
        state.forecast = pick(state, log, state.weather_deck)
        state.weather_deck ^= 1 << state.forecast
        report(log, EventKind.FORECAST, NOBODY, content.weather_items[state.forecast])


@rule
def deadly(state: State, content: Content, seat: int) -> int:
    """The Regions in which the Weather will take a seat's Scrappers."""
    board = state.board
    if weather_is(state, content, seat, Weather.ACID_RAIN):
        return ~(all_outposts(board) | own_or_neutral(board, seat, Construction.REFUGE))
    if weather_is(state, content, seat, Weather.HEAVY_SNOWFALL):
        return anyones(board, Construction.REFUGE) | anyones(board, Construction.ELEVATOR) | board.bridged
    return 0


@rule
def weather_strikes(state: State, content: Content, log: Log) -> None:
    flared = 0
    for seat in range(content.seats):
        player = state.players[seat]
        for region in members(with_scrappers(player) & deadly(state, content, seat)):
            report(log, EventKind.LOST_TO_WEATHER, seat, NOTHING, player.scrappers[region], region)
            withdraw(state, content, seat, region, player.scrappers[region])
        if weather_is(state, content, seat, Weather.SOLAR_FLARE):
            flared |= player.present & stocked(state.board)
    if flared:
        frame = push(state, Task.SOLAR_FLARE, state.priority[0], 0)
        frame.scope = flared
        next_flare(state, frame)
