"""Every rule that the engine follows, with its source."""

from biowild_env.settings import Settings
from game_core.game import Entry, Source

_PUBLISHED = {
    "Deal": "The 18 creatures are shuffled and split evenly between two players.",
    "Line": "A player fixes an order and a starting Stance for all their cards, and keeps them face down.",
    "Reveal": "A round opens with each player turning up the next card of their line.",
    "Initiative": "The greater Speed, bonuses counted, acts first. Ties go to base Speed, then base Attack.",
    "Attack": "An Attack total above the Defence total deals all of itself; any other deals nothing.",
    "Counter-attack": "The second player then attacks in the same way.",
    "Sacrifice timing": "A player Sacrifices only in their own turn, except where a card allows otherwise.",
    "Fallen fighter": "A fighter that is Sacrificed or Destroyed has 0 Attack and Defence until the round ends.",
    "Stance change": "Between rounds, each player may turn their next card to its other Stance.",
    "Winning": "After nine rounds, whoever has dealt more damage wins.",
    "Long game": "Two or three hands can be played as one game, on their summed damage.",
}
_INFERRED = {
    "Stances": "A card has two Stances, each with its own stats and ability. Base means without bonuses.",
    "Boosts": "Played cards stay face up. Their boosts add up, skip their own card and end when it leaves.",
    "Totals": "A total is never below 0.",
    "Last tie-break": "A fair coin settles a full tie. Initiative then holds for the round.",
    "What may be Sacrificed": "Own face-up cards, and only to pay for a Sacrifice ability.",
    "Sacrifice windows": "Before the attack, after the defender's answer, and after the comparison.",
    "Turn without a fighter": "A fallen fighter's owner still has a turn. Damage already dealt stands.",
    "Destroy": "It removes a face-up card, whose own Sacrifice ability does not fire.",
    "Open hands": "All cards are dealt, so each player knows the other's cards but not their order or Stances.",
    "Unseen Stance change": "Neither player sees the other's choice. A face-up card keeps its Stance.",
    "Draw": "Equal damage is a draw.",
    "Fresh hands": "Each hand of a long game has a new deal. Only damage carries over.",
    "Order of abilities": "Reveal abilities fire after initiative, first player first. Effects run as written.",
    "Healing": "It takes back damage that the opponent has dealt, down to 0.",
    "Flipping": "A flipped fighter has its other Stance's stats and ability from then on.",
}
_STAND_IN = {
    "Domain bonus": "Air beats Earth, Earth beats Water and Water beats Air.",
}
_SETTINGS = {
    "Long game": ("hands",),
    "What may be Sacrificed": ("sacrifice_limit", "sacrifice_fighter"),
    "Domain bonus": ("domain_mode", "domain_attack", "domain_defence", "domain_speed"),
}


def rulings(settings: Settings) -> list[Entry]:
    """A ruling that the user has set is the user's. The long game is published at any length."""
    entries = []
    for source, table in (
        (Source.PUBLISHED, _PUBLISHED),
        (Source.INFERRED, _INFERRED),
        (Source.STAND_IN, _STAND_IN),
    ):
        for name, text in table.items():
            names = _SETTINGS.get(name, ())
            if names:
                text += " Settings: " + ", ".join(f"{n}={str(getattr(settings, n)).lower()}" for n in names)
            if source is Source.PUBLISHED:
                entries.append(Entry(name, "rule", source, text))
            else:
                chosen = settings.model_fields_set.intersection(names)
                entries.append(Entry(name, "ruling", Source.USER if chosen else source, text))
    return entries
