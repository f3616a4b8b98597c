"""Every rule that the engine follows, with its source."""

from biowild_env.constants import PLACES, SEATS
from biowild_env.settings import Settings
from game_core.game import Entry, Source
from game_core.settings import rule_entries

_PUBLISHED = {
    "Deal": "The creatures are shuffled and split evenly between two players.",
    "Line": "A player fixes an order and a starting Stance for all their cards, and keeps them face down.",
    "Reveal": "A round opens with each player turning up the next card of their line.",
    "Initiative": "The greater Speed, bonuses counted, acts first. Ties go to base Speed, then base Attack.",
    "Attack": "An Attack total above the Defence total deals all of itself; any other deals nothing.",
    "Counter-attack": "The second player then attacks in the same way.",
    "Sacrifice timing": "A player Sacrifices only in their own turn, except where a card allows otherwise.",
    "Fallen fighter": "Sacrificed or Destroyed, a fighter has 0 Attack and Defence until the round ends.",
    "Stance change": "Between rounds, each player may turn their next card to its other Stance.",
    "Winning": "When the lines run out, whoever has dealt more damage wins.",
    "Long game": "Two or three hands can be played as one game, on their summed damage.",
}
_INFERRED = {
    "Stances": "Stats and ability belong to the Stance. A base stat is the present Stance's own.",
    "Boosts": "A played card goes on boosting other cards for as long as it lies face up. Boosts stack.",
    "Fixed initiative": "Nothing that happens after the reveal changes who is first.",
    "What may be Sacrificed": "A Sacrifice is the price of an ability, paid with one of your face-up cards. "
    "That card leaves before the effects run, and fires nothing else.",
    "Sacrifice windows": "The attacker has three: ahead of the attack, once it is answered, and after.",
    "Turn without a fighter": "Losing the fighter costs neither the turn nor damage already dealt. Its "
    "abilities stop and it cannot be flipped, but its Domain counts for the rest of the round.",
    "Destroy": "Face-down cards are safe from it. The victim gets no Sacrifice out of it.",
    "Open hands": "Each player knows which cards the other holds, but not their order or Stances.",
    "Unseen choices": "Seat 0 chooses and then seat 1, in secret. A face-up card is never turned.",
    "Draw": "Level damage shares the win.",
    "Fresh hands": "A new hand is dealt anew. Nothing but the damage is kept from the last one.",
}
_STAND_IN = {
    "Domain cycle": "Air is the better Domain against Earth, Earth against Water, and Water against Air.",
    "Domain bonus": "Who gets the bonus for their Domain, and how large it is.",
    "Last tie-break": "A fair coin settles a tie in Speed, base Speed and base Attack.",
    "Totals": "A total is never below 0.",
    "Order of abilities": "Reveal abilities fire after initiative, first player first. Effects run in order.",
    "Healing": "It takes back damage that the opponent has dealt in any hand, down to 0.",
    "Flipping": "A flipped fighter has its other Stance's stats and ability from then on.",
}
_SETTINGS = {
    "Long game": ("hands",),
    "What may be Sacrificed": ("sacrifice_limit", "sacrifice_fighter"),
    "Domain bonus": ("domain_mode", "domain_attack", "domain_defence", "domain_speed"),
}


def rulings(settings: Settings, cards: int) -> list[Entry]:
    texts = {Source.PUBLISHED: _PUBLISHED, Source.INFERRED: _INFERRED, Source.STAND_IN: _STAND_IN}
    unused = "Domain cycle" if settings.domain_mode == "kinship" else None
    return [_deck_size(cards), *(e for e in rule_entries(texts, _SETTINGS, settings) if e.name != unused)]


def _deck_size(cards: int) -> Entry:
    if cards == PLACES:
        return Entry("Deck size", "rule", Source.PUBLISHED, "There are 18 creatures, and so nine rounds.")
    if cards < PLACES:
        return Entry(
            "Deck size", "ruling", Source.USER, f"{cards} cards give a hand of {cards // SEATS} rounds."
        )
    return Entry("Deck size", "ruling", Source.USER, f"Each game draws its 18 from a pool of {cards} cards.")
