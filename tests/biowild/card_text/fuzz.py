"""Random play of decks drawn at random from a stock of abilities."""

import numpy as np

from biowild_env.constants import PLACES, Phase
from biowild_env.rules.layers import recount_in_layers
from biowild_env.rules.modifiers import refresh
from biowild_env.settings import Settings
from biowild_env.setup import BioWild
from biowild_env.vocabulary import Aspect, Verb
from game_core import Batch
from game_core.jit import kernel, row
from game_core.match import Match
from tests.biowild.builder import card, deck_of

MAX_DECISIONS = 20_000
STOCK = """
Your Air creatures get +1 Speed.
Your creatures get +X Attack, where X is the opposing creature's Attack.
Double this creature's Attack. Its Defence becomes 0.
Swap the opposing creature's Attack and Defence.
Always attacks last. Attacks twice. Deals double damage.
This creature counts as all Domains. This creature cannot be destroyed.
This creature is unaffected by your opponent's abilities.
Opposing creatures lose their abilities.
Battlecry: Silence an enemy creature.
When revealed, copy the ability of the opposing creature.
When revealed, gain control of an opponent's face-up creature.
When revealed, destroy up to two opposing face-up creatures.
When revealed, rearrange your face-down cards.
When revealed, rearrange your opponent's next 3 cards.
When revealed, look at one of your opponent's face-down cards.
When revealed, move one of your opponent's face-down cards to the end of the line.
When this creature blocks, shuffle your opponent's face-down cards.
Exchange the positions of two of your face-down cards.
If your next creature is Air, +2 Attack.
Choose one: +2 Speed or +2 Defence.
Your opponent may Sacrifice a creature. If they don't, they take 3 damage.
Your opponent always has to change Stance.
Neither player may change Stance before the next round.
Your rival suffers one point of damage whenever they change a card's Stance.
Whenever you take damage, deal 99 damage.
Whenever a player heals, change the Stance of one of your face-up creatures.
At the end of each turn, your creatures get +1 Defence for the rest of the game.
At the end of each turn, prevent the next 2 damage you would take from any source for the rest of the game.
When this card is destroyed, revive one of your fallen creatures.
When this creature deals damage, heal that much damage.
In your turn, you may use this ability: put 99 tokens on this card, and deal 1 damage per token.
In your turn, you may use this ability: your fighter gets +X Attack, where X is your fighter's Attack.
In answer to an attack, you may use this ability: change the Stance of one of your face-up creatures.
Sacrifice: Return one of your Sacrificed creatures to play.
Sacrifice any number of your other creatures: deal 2 damage for each creature Sacrificed this way.
Sacrifice: Attack again.
You are free to Sacrifice in answer to an attack. Sacrifice: Heal 3 damage.
Instead of attacking, you may heal 3 damage.
""".strip().splitlines()


def random_setup(rng, abilities):
    """Short decks, whole ones and pools; some are of a few abilities, so that those meet themselves."""
    stock = rng.sample(abilities, min(rng.choice((1, 3, 8, 40, 40)), len(abilities)))
    most = rng.choice((3, 9, 9, 99))

    def stance():
        return *(rng.randint(0, most) for _ in range(3)), rng.choice(stock)

    size = rng.choice((2, 6, 18, 18, 24))
    cards = [card(*stance(), domain=rng.choice(("Air", "Earth", "Water")), b=stance()) for _ in range(size)]
    deck = tuple(each._replace(copies=rng.choice((1, 2)) if size > 18 else 1) for each in deck_of(cards))
    settings = Settings(
        hands=rng.choice((1, 1, 3)),
        domain_mode=rng.choice(("advantage", "kinship")),
        domain_attack=rng.choice((0, most)),
        sacrifice_limit=rng.choice((0, 1, 2, 9, 9)),
        sacrifice_fighter=rng.random() < 0.7,
    )
    return BioWild(deck, settings)


def play_batch(setup, games, seed):
    """Half the games never pass if they can help it. A redeal changes nothing that its seat can see."""
    batch, rng = Batch(setup, games, seed=seed, illegal="raise"), np.random.default_rng(seed)
    low, high = setup.game.observation.bounds()
    eagerness = np.outer(np.arange(games) % 2, np.arange(batch.masks().shape[1]))
    for step in range(MAX_DECISIONS):
        if batch.finished.all():
            return
        masks, seat, twin = batch.masks(), step % 2, batch.copy()
        seen, moves = batch.observe(seat), batch.to_move == seat
        assert (masks[~batch.finished].sum(axis=1) >= 2).all(), "a seat is asked with fewer than two actions"
        assert ((low <= seen) & (seen <= high)).all(), "an observation is out of its bounds"
        actions = (masks * (1 + eagerness + rng.random(masks.shape))).argmax(axis=1)
        twin.redeal(seat, seed=step)
        assert np.array_equal(twin.observe(seat), seen), "an observation shows hidden things"
        assert np.array_equal(twin.masks()[moves], masks[moves]), "a mask shows hidden things"
        twin.step(np.where(moves, actions, twin.masks().argmax(axis=1)))
        batch.step(actions)
    raise AssertionError("a game does not end")


@kernel("a test of the totals")
def recount_all(states, contents):
    """The rules' own way for the first state, and the long way, layer by layer, for the second."""
    content = row(contents, 0)
    refresh(row(states, 0), content, Aspect.BOARD)
    if content.rich:
        recount_in_layers(row(states, 1), content)


def check_totals(match):
    """Lasting effects are worked out whenever they may have changed, so once more changes nothing."""
    if match.state.phase > Phase.REVEAL and not match.state.finished:
        states, kept = match._driver.states.repeat(2), match._driver.states.repeat(2)
        match.setup.game.bind(recount_all)(states, match._driver.content)
        for each in (states, kept):  # Shields are read from what lingers, and never from these bits.
            each["modifiers"]["rules"] &= ~(1 << Verb.SHIELD | 1 << Verb.WARD)
        for name in ("total", "triggers"):
            assert np.array_equal(states[name], kept[name]), f"{name} is out of date"
        for name in (
            "rules",
            "extra_attacks",
            "harming",
            "indestructible",
            "unsacrificeable",
            "immune",
            "blank",
        ):
            assert np.array_equal(states["modifiers"][name], kept["modifiers"][name]), (
                f"{name} is out of date"
            )


def play_match(setup, rng):
    """The events that score add up to the points, and every revealed card is in one place."""
    match = Match(setup, rng.randrange(2**32))
    while not match.state.finished:
        match.step(rng.choice(match.legal()))
        state = match.state
        check_totals(match)
        zones = [*state.face_up, *state.gone, *state.unrevealed]
        assert sum(zones) == np.bitwise_or.reduce(zones) == 2 ** min(len(setup.deck), PLACES) - 1
    for seat in (0, 1):
        scored = [
            event.amount for event in match.events if event.kind in setup.game.scores and event.seat == seat
        ]
        assert sum(scored) == match.points[seat] >= 0


def play_deck(rng, abilities, games=16):
    setup = random_setup(rng, abilities)
    try:
        play_batch(setup, games, rng.randrange(2**32))
        play_match(setup, rng)
    except Exception as error:
        error.add_note(f"With {setup.settings} and\n{setup.files()['deck.csv']}")
        raise
