"""BioWild in words: positions, events and actions."""

from biowild_env.abilities import phrase
from biowild_env.deck import STANCE_LETTERS, Deck
from biowild_env.state import State
from biowild_env.terms import PLACES, SEATS, Asking, Domain, Happened, Phase, Stat
from game_core.game import Action, Event
from game_core.jit import members

_LETTERS = STANCE_LETTERS.upper()
_QUESTIONS: dict[int, str] = {
    Phase.PLACE: "place a card",
    Phase.STANCE: "keep or change the next card's Stance",
    Phase.BEFORE_ATTACK: "Sacrifice or pass, before the attack",
    Phase.ANSWER: "Sacrifice or pass, in answer to the attack",
    Phase.DURING_ATTACK: "Sacrifice or pass, during the attack",
    Phase.AFTER_ATTACK: "Sacrifice or pass, after the attack",
}
_SENTENCES: dict[int, str] = {
    Happened.DEAL: "is dealt {card}",
    Happened.PLACE: "places {card} in Stance {stance}",
    Happened.KEEP_STANCE: "keeps {card} in Stance {stance}",
    Happened.CHANGE_STANCE: "turns {card} to Stance {stance}",
    Happened.REVEAL: "reveals {card} in Stance {stance}",
    Happened.FIRST_BY_SPEED: "is first, by Speed",
    Happened.FIRST_BY_BASE_SPEED: "is first, by base Speed",
    Happened.FIRST_BY_BASE_ATTACK: "is first, by base Attack",
    Happened.FIRST_BY_COIN: "is first, by the coin",
    Happened.PASS: "passes",
    Happened.ABILITY: "uses {card} ({ability})",
    Happened.ANSWER: "answers with {card} ({ability})",
    Happened.SACRIFICE: "Sacrifices {card}",
    Happened.HIT: "hits with {card}: Attack {amount} against Defence {detail}",
    Happened.MISS: "deals nothing with {card}: Attack {amount} against Defence {detail}",
    Happened.CHANGE: "has {stat} {amount:+d} on {card}",
    Happened.CHANGE_NEXT_ROUND: "will have {stat} {amount:+d} next round",
    Happened.DAMAGE: "deals {amount} damage with {card}",
    Happened.HEAL: "heals {amount} with {card}",
    Happened.HEALED: "has its damage dealt changed by {amount}",
    Happened.FLIP: "has {card} flipped to Stance {stance}",
    Happened.DESTROY: "Destroys {card}",
    Happened.END_OF_HAND: "ends the hand with {amount} damage dealt",
}

ACTIONS = (
    *(Action(f"place card {p} in Stance {letter}", ("order",)) for p in range(PLACES) for letter in _LETTERS),
    Action("keep the Stance", ("keep stance",)),
    *(Action(f"turn to Stance {letter}", ("change stance",)) for letter in _LETTERS),
    Action("pass", ("pass",)),
    *(Action(f"use the Sacrifice ability of card {p}", ("sacrifice",)) for p in range(PLACES)),
    *(Action(f"pay with card {p}", ("pay",)) for p in range(PLACES)),
    *(Action(f"Destroy card {p}", ("destroy",)) for p in range(PLACES)),
)


def narrate(deck: Deck, event: Event) -> str:
    card, stance = deck[event.item], event.detail % len(_LETTERS)
    sentence = _SENTENCES[event.kind].format(
        card=card.name,
        stance=_LETTERS[stance],
        ability=phrase(card.stances[stance].ability),
        stat=Stat(event.detail % len(Stat)).name.title(),
        amount=event.amount,
        detail=event.detail,
    )
    return f"Seat {event.seat} {sentence}."


def render(deck: Deck, hands: int, state: State, viewer: int | None) -> str:
    rounds = min(len(deck), PLACES) // SEATS
    hand = f"hand {state.hand + 1} of {hands}, " if hands > 1 else ""
    lines = [f"{hand}round {min(state.round + 1, rounds)} of {rounds}. ".capitalize() + _status(deck, state)]
    for seat in range(SEATS):
        role = " (you)" * (seat == viewer) + ", first" * (seat == state.first)
        lines += ["", f"Seat {seat}{role}: {state.damage_dealt[seat]} damage dealt"]
        lines += [f"  {line}".rstrip() for line in _side(deck, rounds, state, seat, viewer in (seat, None))]
    return "\n".join(lines)


def _status(deck: Deck, state: State) -> str:
    if state.finished:
        lead = state.damage_dealt[0] - state.damage_dealt[1]
        return f"Seat {int(lead < 0)} wins." if lead else "A draw."
    if not state.running.asking:
        return f"Seat {state.to_move} to {_QUESTIONS[state.phase]}."
    verb = "Sacrifice" if state.running.asking == Asking.PAYMENT else "Destroy"
    return (
        f"Seat {state.to_move} to choose a card to {verb} for {deck[state.card[state.running.place]].name}."
    )


def _side(deck: Deck, rounds: int, state: State, seat: int, open_line: bool) -> list[str]:
    width = max(len(card.name) for card in deck)

    def show(label: str, place: int, stance: int | None, both: bool) -> list[str]:
        """A card with one Stance or both. `>` marks the one that it is in."""
        card = deck[state.card[place]]
        head = f"{label:9} {place:2} {card.name:{width}} {card.domain.name.title():5}"
        texts = [
            f" {'>' if index == stance else ' '}{letter} {card.stances[index]}"
            for index, letter in enumerate(_LETTERS)
            if both or index == stance
        ]
        return [(" " * len(head) if index else head) + text for index, text in enumerate(texts)]

    lines = []
    for position in range(rounds - int(state.unrevealed[seat]).bit_count()):
        place = int(state.line[seat, position])
        if not state.face_up[seat] >> place & 1:
            lines.append(f"{'gone':9} {place:2} {deck[state.card[place]].name}")
        else:
            fights = place == state.fighter[seat]
            lines += show("fighter" if fights else "face up", place, state.stance[place], both=fights)
    if state.first >= 0:
        lines.append(f"{'totals':12} " + ", ".join(f"{s.name.title()} {state.total[seat, s]}" for s in Stat))
    if later := _coming_boosts(state, seat):
        lines.append(f"{'next round':12} " + ", ".join(later))
    left = state.unrevealed[seat]
    for position in range(state.placed[seat] if open_line else 0):
        place = int(state.line[seat, position])
        if left >> place & 1:
            lines += show(f"round {position + 1}", place, state.stance[place], both=True)
            left ^= 1 << place
    for place in members(left):
        lines += show("in hand" if open_line else "hidden", place, None, both=True)
    return lines


def _coming_boosts(state: State, seat: int) -> list[str]:
    texts = []
    for stat in Stat if state.unrevealed[seat] else ():
        sizes = {d: state.lasting.size[seat, d, stat] + state.next_round.size[seat, d, stat] for d in Domain}
        if len(set(sizes.values())) > 1:
            texts += [f"{d.name.title()} {stat.name.title()} {size:+d}" for d, size in sizes.items() if size]
        elif sizes[Domain.AIR]:
            texts.append(f"{stat.name.title()} {sizes[Domain.AIR]:+d}")
    return texts
