"""BioWild in words: positions, events and actions."""

from collections.abc import Iterator
from typing import NamedTuple

from biowild_env.constants import PLACES, SEATS, STANCES, Asking, Domain, Move, Phase, Stat
from biowild_env.content.abilities import phrase
from biowild_env.content.deck import STANCE_LETTERS, Deck
from biowild_env.events import EventKind
from biowild_env.state import State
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
    EventKind.DEAL: "is dealt {card}",
    EventKind.PLACE: "places {card} in Stance {stance}",
    EventKind.KEEP_STANCE: "keeps {card} in Stance {stance}",
    EventKind.CHANGE_STANCE: "turns {card} to Stance {stance}",
    EventKind.REVEAL: "reveals {card} in Stance {stance}",
    EventKind.FIRST_BY_SPEED: "is first, by Speed",
    EventKind.FIRST_BY_BASE_SPEED: "is first, by base Speed",
    EventKind.FIRST_BY_BASE_ATTACK: "is first, by base Attack",
    EventKind.FIRST_BY_COIN: "is first, by the coin",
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


class Shown(NamedTuple):
    """A card of a line, as far as the viewer knows it."""

    label: str
    place: int
    stance: int | None = None


def _rounds(deck: Deck) -> int:
    return min(len(deck), PLACES) // SEATS


def status(deck: Deck, hands: int, state: State) -> str:
    hand = f"hand {state.hand + 1} of {hands}, " if hands > 1 else ""
    return f"{hand}round {min(state.round + 1, _rounds(deck))} of {_rounds(deck)}. ".capitalize() + question(
        deck, state
    )


def line_of(deck: Deck, state: State, seat: int, open_line: bool) -> Iterator[Shown]:
    """The revealed cards in their order, and then the rest. Those of a hidden line go by their places."""
    for position in range(_rounds(deck) - int(state.unrevealed[seat]).bit_count()):
        place = int(state.line[seat, position])
        if state.face_up[seat] >> place & 1:
            yield Shown("fighter" if place == state.fighter[seat] else "face up", place, state.stance[place])
        else:
            yield Shown("gone", place)
    left = state.unrevealed[seat]
    for position in range(state.placed[seat] if open_line else 0):
        place = int(state.line[seat, position])
        if left >> place & 1:
            yield Shown(f"round {position + 1}", place, state.stance[place])
            left ^= 1 << place
    yield from (Shown("in hand" if open_line else "hidden", place) for place in members(left))


def choice(deck: Deck, state: State, action: int) -> str:
    if action < Move.KEEP_STANCE:
        card, side = deck[state.card[action // STANCES]], action % STANCES
        return f"{card.name} {_LETTERS[side]}: {card.stances[side]}"
    if action >= Move.USE:
        verb, place = divmod(action - Move.USE, PLACES)
        card = deck[state.card[place]]
        ability = phrase(card.stances[state.stance[place]].ability)
        return (f"use {card.name}: {ability}", f"Sacrifice {card.name}", f"Destroy {card.name}")[verb]
    if action == Move.PASS:
        return ACTIONS[action].name
    place = next(s.place for s in line_of(deck, state, state.to_move, True) if s.label.startswith("round"))
    card, side = (
        deck[state.card[place]],
        state.stance[place] if action == Move.KEEP_STANCE else action - Move.TURN_TO,
    )
    verb_phrase = f"keep {card.name} in" if action == Move.KEEP_STANCE else f"turn {card.name} to"
    return f"{verb_phrase} Stance {_LETTERS[side]}: {card.stances[side]}"


def render(deck: Deck, hands: int, state: State, viewer: int | None) -> str:
    lines = [status(deck, hands, state)]
    for seat in range(SEATS):
        role = " (you)" * (seat == viewer) + ", first" * (seat == state.first)
        lines += ["", f"Seat {seat}{role}: {state.damage_dealt[seat]} damage dealt"]
        lines += [f"  {line}".rstrip() for line in _side(deck, state, seat, viewer in (seat, None))]
    return "\n".join(lines)


def question(deck: Deck, state: State) -> str:
    if state.finished:
        lead = state.damage_dealt[0] - state.damage_dealt[1]
        return f"Seat {int(lead < 0)} wins." if lead else "A draw."
    if not state.running.asking:
        return f"Seat {state.to_move} to {_QUESTIONS[state.phase]}."
    verb = "Sacrifice" if state.running.asking == Asking.PAYMENT else "Destroy"
    return (
        f"Seat {state.to_move} to choose a card to {verb} for {deck[state.card[state.running.place]].name}."
    )


def _side(deck: Deck, state: State, seat: int, open_line: bool) -> list[str]:
    width, cards = max(len(card.name) for card in deck), list(line_of(deck, state, seat, open_line))

    def show(shown: Shown) -> list[str]:
        """`>` marks the Stance that it is in. One that has fought shows only that."""
        card, place = deck[state.card[shown.place]], f"#{shown.place}"
        if shown.label == "gone":
            return [f"{shown.label:9} {place:>3} {card.name}"]
        head = f"{shown.label:9} {place:>3} {card.name:{width}} {card.domain.name.title():5}"
        texts = [
            f" {'>' if index == shown.stance else ' '}{letter} {card.stances[index]}"
            for index, letter in enumerate(_LETTERS)
            if shown.label != "face up" or index == shown.stance
        ]
        return [(" " * len(head) if index else head) + text for index, text in enumerate(texts)]

    revealed = len(cards) - int(state.unrevealed[seat]).bit_count()
    lines = [line for shown in cards[:revealed] for line in show(shown)]
    if state.first >= 0:
        lines.append(f"{'totals':12} " + ", ".join(f"{s.name.title()} {state.total[seat, s]}" for s in Stat))
    if later := coming_boosts(state, seat):
        lines.append(f"{'next round':12} " + ", ".join(later))
    return lines + [line for shown in cards[revealed:] for line in show(shown)]


def coming_boosts(state: State, seat: int) -> list[str]:
    texts = []
    for stat in Stat if state.unrevealed[seat] else ():
        sizes = {d: state.lasting.size[seat, d, stat] + state.next_round.size[seat, d, stat] for d in Domain}
        if len(set(sizes.values())) > 1:
            texts += [f"{d.name.title()} {stat.name.title()} {size:+d}" for d, size in sizes.items() if size]
        elif sizes[Domain.AIR]:
            texts.append(f"{stat.name.title()} {sizes[Domain.AIR]:+d}")
    return texts
