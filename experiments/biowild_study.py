"""Do order, Stance, Sacrifice and Speed matter in BioWild? Run `python -m experiments.biowild_study`."""

from biowild_env.constants import PLACES, STANCES, Move
from game_core.game import Setup
from game_core.metrics import Restriction
from wildlab import load_game, simulate
from wildlab.lab.restricted import restricted_rate
from wildlab.stats.intervals import Estimate

GAMES = 40_000
GAMES_FOR_A_CARD = 100_000
EXTRA_SPEED = 3
_ORDER = [[Move.PLACE + place * STANCES + stance for stance in range(STANCES)] for place in range(PLACES)]
# What the heuristic is kept from doing. None is the control.
RESTRICTIONS = {
    "unchanged": None,
    "random order": Restriction("order at random", "order", at_random=True, bundle=STANCES),
    "random stances": Restriction(
        "Stances at random", "", lots=[*_ORDER, range(Move.KEEP_STANCE, Move.PASS)]
    ),
    "never sacrifice": Restriction("never Sacrifice", "sacrifice"),
}


def faster(setup: Setup, card: str) -> Setup:
    speeds = [n for n in setup.numbers() if n.item == card and n.field.startswith("speed")]
    return setup.with_numbers({(card, speed.field): speed.value + EXTRA_SPEED for speed in speeds})


def holders(setup: Setup, games: int) -> dict[str, Estimate]:
    items = simulate(setup, games=games).items[["name", "win_rate", "ci_low", "ci_high"]]
    return {name: Estimate(*rate) for name, *rate in items.itertuples(index=False)}


def shown(rate: Estimate) -> str:
    return f"{rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})"


def main() -> None:
    setup = load_game("biowild").setup()
    print(f"Win rate against the whole heuristic, {GAMES:,} games each")
    for name, restriction in RESTRICTIONS.items():
        print(f"  {name:16} {shown(restricted_rate(setup, restriction, GAMES))}")
    print(f"A holder's win rate without and with {EXTRA_SPEED:+d} Speed, {GAMES_FOR_A_CARD:,} games each")
    for card, before in holders(setup, GAMES_FOR_A_CARD).items():
        print(f"  {card:16} {shown(before)}  {shown(holders(faster(setup, card), GAMES_FOR_A_CARD)[card])}")
    print(setup.stand_in_notice)


if __name__ == "__main__":
    main()
