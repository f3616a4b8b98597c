"""BioWild's events in words."""

from biowild_env.constants import STANCES, Stat
from biowild_env.content.abilities import abilities_of, phrase, shorthand_of, wording
from biowild_env.content.deck import STANCE_LETTERS, Deck, Stance, may_copy
from biowild_env.events import Cause, EventKind
from game_core.game import Event

_LETTERS = STANCE_LETTERS.upper()
_SENTENCES: dict[int, str] = {
    EventKind.DEAL: "is dealt {card}",
    EventKind.PLACE: "places {card} in Stance {stance}",
    EventKind.KEEP_STANCE: "keeps {card} in Stance {stance}",
    EventKind.CHANGE_STANCE: "turns {card} to Stance {stance}",
    EventKind.REVEAL: "reveals {card} in Stance {stance}",
    EventKind.FIRST_BY_SPEED: "is first, by Speed",
    EventKind.FIRST_BY_BASE_SPEED: "is first, by base Speed",
    EventKind.FIRST_BY_BASE_ATTACK: "is first, by base Attack",
    EventKind.FIRST_BY_COIN: "is first, by the coin",
    EventKind.FIRST_BY_ABILITY: "is first, by an ability",
    EventKind.OVERTAKE: "is first after all, with {card}",
    EventKind.PASS: "passes",
    EventKind.ABILITY: "uses {card} ({ability})",
    EventKind.ANSWER: "answers with {card} ({ability})",
    EventKind.SACRIFICE: "Sacrifices {card}",
    EventKind.HIT: "hits with {card}: Attack {amount} against Defence {detail}",
    EventKind.MISS: "deals nothing with {card}: Attack {amount} against Defence {detail}",
    EventKind.CHANGE: "has {stat} {amount:+d} on {card}",
    EventKind.CHANGE_NEXT_ROUND: "will have {stat} {amount:+d} next round",
    EventKind.DAMAGE: "deals {amount} damage with {card}",
    EventKind.HEAL: "heals {amount} with {card}",
    EventKind.HEALED: "has its damage dealt changed by {amount}",
    EventKind.FLIP: "has {card} flipped to Stance {stance}",
    EventKind.DESTROY: "Destroys {card}",
    EventKind.END_OF_HAND: "ends the hand with {amount} damage dealt",
    EventKind.TURNED: "changed the Stance of {card} before the reveal",
    EventKind.NO_ATTACK: "cannot attack with {card}",
    EventKind.LINGER: "has an effect of {card} in force in {rounds}",
    EventKind.ACCEPT: "says yes to what {card} offers",
    EventKind.DECLINE: "says no to what {card} offers",
    EventKind.TOSS: "tosses a coin for {card}: {coin}",
    EventKind.TURN_DOWN: "turns {card} face down",
    EventKind.REVIVE: "revives {card}",
    EventKind.TAKE: "gains control of {card}",
    EventKind.COPY: "gives its fighter the ability of {card} in Stance {stance} ({ability})",
    EventKind.TOKENS: "has {tokens} {card}, which now has {detail}",
    EventKind.SHOW: "shows the opponent its card for round {detail}",
    EventKind.SEE: "sees that the opposing card for round {detail} is {card}, in Stance {seen}",
    EventKind.MOVE: "has its card for round {detail} moved to round {amount}",
    EventKind.REORDER: "has {card} laid for round {detail}",
    EventKind.SHUFFLE: "has its face-down cards shuffled",
    EventKind.FLIP_FACE_DOWN: "has its card for round {detail} flipped to the other Stance",
}
_DAMAGE: dict[int, str] = {
    Cause.OWN_GOAL: "is credited with {amount} damage, which seat {rival} takes from its own {card}",
    Cause.HIT: "deals {size} {way} damage with that hit, because of abilities",
}


def rounds_text(first: int, last: int) -> str:
    return f"round {first}" if first == last else f"rounds {first} to {last}"


def tokens_text(number: int) -> str:
    return f"{number} token{'s' * (number != 1)}"


def narrate(deck: Deck, event: Event) -> str:
    card, side, amount = deck[event.item], event.detail % STANCES, event.amount
    sentence, ability = _SENTENCES[event.kind], ""
    if event.kind == EventKind.DAMAGE:
        sentence = _DAMAGE.get(event.detail, sentence)
    elif event.kind == EventKind.COPY:
        ability = phrase(card.stances[side].ability).removesuffix(".") or "none"
    elif event.kind in (EventKind.ABILITY, EventKind.ANSWER):
        ability = _fired(deck, card.stances[side])
    words = sentence.format(
        card=card.name,
        stance=_LETTERS[side],
        ability=ability,
        stat=Stat(event.detail % len(Stat)).name.title(),
        amount=amount,
        detail=event.detail,
        rival=event.seat ^ 1,
        size=abs(amount),
        way="more" if amount > 0 else "less",
        rounds=rounds_text(amount, event.detail),
        coin="heads" if event.detail else "tails",
        tokens=f"{tokens_text(abs(amount))} {'put on' if amount > 0 else 'taken off'}",
        seen=_LETTERS[amount % STANCES],
    )
    return f"Seat {event.seat} {words}."


def _fired(deck: Deck, stance: Stance) -> str:
    """An event names the Stance, so this is all that may have fired."""
    own = phrase(stance.ability)
    if shorthand_of(stance.ability) is None:
        own = wording(tuple(clause for clause in abilities_of(stance.ability) if clause.moments))
    texts = [own.removesuffix("."), "an ability that it has copied" * may_copy(deck, stance)]
    return "; or ".join(filter(None, texts))
