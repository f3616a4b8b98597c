"""Every rule that the engine follows, with its source."""

from biowild_env.constants import PLACES, SEATS
from biowild_env.settings import Settings
from biowild_env.vocabulary import MAX_CHAIN, MAX_FIRINGS, MAX_LINGERING, MAX_USES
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
# For a deck that goes beyond the shorthand. Each replaces the ruling of its name, or is added.
_INFERRED_BEYOND = {
    "Fixed initiative": "It is settled at the reveal, and again only if an ability of the reveal itself "
    "changes a Speed, the order, a Domain or which bonuses count, gives immunity, or removes or copies an "
    "ability. A flip or a Destroy does not reopen it, and nor does anything later.",
    "What may be Sacrificed": "A Sacrifice gives up one of your face-up cards, as an ability's price or its "
    "effect. The card leaves first, and fires only abilities that wait for a Sacrifice.",
    "Destroy": "Face-down cards are safe from it. It fires abilities that wait for a card to be Destroyed, "
    "but the victim gets no Sacrifice out of it.",
    "Open hands": "Each player knows which cards the other holds, but their order and Stances only as far as "
    "an ability has shown them.",
    "Unseen choices": "Seat 0 chooses and then seat 1, in secret. Only an ability turns a face-up card.",
    "Draw": "Level damage shares the win, unless an ability gives it to just one player.",
    "Reach of an ability": "One about its own creature holds while that fights. One about a player, other "
    "creatures, each round or the game's end holds while its card is face up. So do immunity, counting as a "
    "Domain, and 'cannot be destroyed, Sacrificed or rotated'. 'Your creatures' reaches the card itself, "
    "unlike the shorthand's boost.",
    "Stats in abilities": "A standing fighter's stat is its total, unless the text says base or printed. "
    "Any other card's is as printed, also once it has left play. But a fallen fighter that is named as a "
    "fighter has 0 Attack and Defence, in a swap too.",
    "The game in card text": "It means the hand, in 'the end of the game', 'once per game' and 'the rest of "
    "the game'. But damage so far spans the hands, and is net of healing.",
    "The opponent's turn": "An ability for use in it can be used only as the answer to an attack.",
    "Changes of Stance": "'If you changed Stance' counts only your own choice to turn a card before its "
    "reveal. An ability that waits for a change of Stance fires only for one that the card's own player "
    "makes: before the reveal, even if forced, or to a face-up card by an ability. It does not fire when "
    "the opponent flips the card.",
    "Choices": "The ability's owner decides a may, an option or a target, unless the text says otherwise.",
    "Prohibitions": "What one ability forbids, no other allows. A swap of stats does not happen if either "
    "half is forbidden. A standing 'cannot change Stance' also keeps a player's abilities from turning "
    "their own cards; with a duration, it is only about the change between rounds.",
    "Own damage": "Damage that players take from their own abilities counts as dealt by the opponent.",
}
_STAND_IN_BEYOND = {
    "Order of abilities": "Those of one moment fire after initiative: the first player's and then the "
    "second's, each in the order revealed. One runs to its end before any that it sets off.",
    "Loops": "An ability does not set itself off again, directly or through others. A chain ends after "
    f"{MAX_CHAIN} events or {MAX_FIRINGS} abilities. In a turn a player has at most {MAX_USES} attacks, and "
    f"{MAX_USES} uses of abilities that need no Sacrifice.",
    "Lasting effects": "Immunity and lost abilities come first, then Domains, then bonuses, then setting, "
    "multiplying and swapping, and last whatever reads a total. Of those that outlast their ability "
    f"{MAX_LINGERING} can be in force, and a further one ends the oldest.",
    "Bonuses that read a total": "They are worked out twice. The second time, which counts, each card sees "
    "those that the other cards gave the first time, but never its own. None sees a setting that itself "
    "reads a total.",
    "Changed damage": "It is raised, multiplied, halved, lowered and capped, in that order, and then meets "
    "the oldest shield. A hit that is left with no damage fires no ability for a hit or a block.",
    "Extra attacks": "They follow the first at once, each with its own comparison and no window between.",
    "Immunity": "It keeps the opponent's abilities from a card, but not from the card's owner.",
    "Copied abilities": "The fighter keeps its own ability and holds one copy, until it is flipped or "
    "copies another.",
    "Tokens": "They are of one kind, and a card holds up to 99. They do only what an ability says.",
    "Turning face down": "The card leaves play like a Destroyed one, but does not count as Destroyed.",
    "Reviving": "The card returns face up in its last Stance, without tokens. That is no reveal, and a "
    "fallen fighter still has no Attack or Defence in its round.",
    "Taking control": "The card works for its new owner. A fighter never changes hands.",
    "Seen cards": "Only the player who looks learns the card and its Stance, but both know which position "
    "was seen, and see positions move. Players always know their own lines.",
}
_SETTINGS = {
    "Long game": ("hands",),
    "What may be Sacrificed": ("sacrifice_limit", "sacrifice_fighter"),
    "Domain bonus": ("domain_mode", "domain_attack", "domain_defence", "domain_speed"),
}


def rulings(settings: Settings, cards: int, rich: bool = False) -> list[Entry]:
    """`rich` is for a deck with an ability that the shorthand cannot say."""
    texts = {Source.PUBLISHED: _PUBLISHED, Source.INFERRED: _INFERRED, Source.STAND_IN: _STAND_IN}
    if rich:
        texts[Source.INFERRED] = _INFERRED | _INFERRED_BEYOND
        texts[Source.STAND_IN] = _STAND_IN | _STAND_IN_BEYOND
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
