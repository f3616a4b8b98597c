"""What the seat to move is asked, and its actions, in words."""

from collections.abc import Iterable
from itertools import product

from biowild_env.constants import PLACES, SEATS, STANCES, Asking, Move, Phase
from biowild_env.content.abilities import Ability, abilities_of, phrase, shorthand_of, wording
from biowild_env.content.deck import STANCE_LETTERS, Deck, is_rich, rounds_of
from biowild_env.content.language.syntax import Do
from biowild_env.content.language.wording import effect_text
from biowild_env.render.lookup import effect_at, offer_at, script_numbered
from biowild_env.state import State
from biowild_env.vocabulary import Verb
from game_core.game import Action

_LETTERS = STANCE_LETTERS.upper()
_QUESTIONS: dict[int, str] = {
    Phase.PLACE: "place a card",
    Phase.STANCE: "keep or change the next card's Stance",
    Phase.BEFORE_ATTACK: "{use} or pass, before the attack",
    Phase.ANSWER: "{use} or pass, in answer to the attack",
    Phase.DURING_ATTACK: "{use} or pass, during the attack",
    Phase.AFTER_ATTACK: "{use} or pass, after the attack",
}
# What picking a card does to it.
_PICKS = {
    Verb.SACRIFICE: "Sacrifice",
    Verb.DESTROY: "Destroy",
    Verb.TURN_DOWN: "turn face down",
    Verb.FLIP: "flip",
    Verb.REVIVE: "revive",
    Verb.TAKE: "take",
    Verb.GIVE: "give away",
    Verb.COPY: "copy",
    Verb.ADD_TOKENS: "put tokens on",
    Verb.REMOVE_TOKENS: "take tokens off",
    Verb.LOOK: "show",
    Verb.SWAP_PLACES: "swap",
    Verb.POSTPONE: "move to the end",
    Verb.ADVANCE: "move to the front",
}

# The names fit every position of a deck in shorthand. `choice` has the words for any deck.
ACTIONS = (
    *(Action(f"place card {p} in Stance {letter}", ("order",)) for p in range(PLACES) for letter in _LETTERS),
    Action("keep the Stance", ("keep stance",)),
    *(Action(f"turn to Stance {letter}", ("change stance",)) for letter in _LETTERS),
    Action("pass", ("pass",)),
    *(Action(f"use the Sacrifice ability of card {p}", ("sacrifice",)) for p in range(PLACES)),
    *(Action(f"pay with card {p}", ("pay",)) for p in range(PLACES)),
    *(Action(f"Destroy card {p}", ("destroy",)) for p in range(PLACES)),
)


def winner(state: State) -> str:
    if lead := state.damage_dealt[0] - state.damage_dealt[1]:
        return f"Seat {int(lead < 0)} wins."
    claims = [seat for seat in range(SEATS) if state.modifiers.rules[seat] >> Verb.WIN_DRAWS & 1]
    return f"Seat {claims[0]} wins on level damage, by an ability." if len(claims) == 1 else "A draw."


def question(deck: Deck, state: State) -> str:
    if state.finished:
        return winner(state)
    if not state.running.asking:
        use = "use an ability" if is_rich(deck) else "Sacrifice"
        return f"Seat {state.to_move} to {_QUESTIONS[state.phase].format(use=use)}."
    return f"Seat {state.to_move} to {_asked(deck, state)}."


def _words(effects: Iterable[Do]) -> str:
    return ", and ".join(map(effect_text, effects))


def _effect(deck: Deck, state: State) -> Do:
    return effect_at(script_numbered(deck, state.running.script), state.running.step)


def _pick(do: Do) -> str:
    return _PICKS.get(do.verb, "pick")


def _asked(deck: Deck, state: State) -> str:
    """An ability's words are its owner's, so the question says when that is the other seat."""
    running = state.running
    name = f"seat {running.seat}'s " * (running.seat != state.to_move) + _name(deck, state, running.place)
    if running.asking == Asking.CONSENT:
        return f"say yes or no for {name}: {_answers(deck, state)[True]}"
    do = _effect(deck, state)
    if running.asking == Asking.POSITION:
        seat, position = _position(deck, state)
        task = f"say whether to pick seat {seat}'s card for round {position + 1}, for {name}"
    elif running.asking == Asking.ORDER:
        seat = running.seat ^ do.target.whose
        task = f"choose seat {seat}'s card for round {state.round + running.position + 2}, for {name}"
    else:
        task = f"choose a card{f' to {_pick(do)}' * (do.verb in _PICKS)} for {name}"
    return task + f": {effect_text(do)}" * is_rich(deck)


def _answers(deck: Deck, state: State) -> tuple[str, str]:
    """What no and yes lead to."""
    part, option = offer_at(script_numbered(deck, state.running.script), state.running.step)
    options = [_words(effects) for effects in part.options]
    if option is None:
        return "do not", _one_of(options)
    return _one_of(options[option + 1 :]), options[option]


def _one_of(options: list[str]) -> str:
    return "choose one: " * (len(options) > 1) + "; or ".join(options)


def _position(deck: Deck, state: State) -> tuple[int, int]:
    """The seat and position of the face-down card that the question is about: the first that is on offer."""
    ahead = product(range(SEATS), range(state.round + 1, rounds_of(deck)))
    return next(at for at in ahead if state.running.offered >> int(state.line[at]) & 1)


def _name(deck: Deck, state: State, place: int) -> str:
    """Copies of a card are told apart by their places."""
    card = deck[state.card[place]]
    return card.name + f" #{place}" * (card.copies > 1)


def choice(deck: Deck, state: State, action: int) -> str:
    if state.running.asking:
        return _answer(deck, state, action)
    if action == Move.PASS:
        return ACTIONS[action].name
    if action >= Move.USE:
        place = (action - Move.USE) % PLACES
        return f"use {_name(deck, state, place)}: {_usable(deck, state, place)}"
    if action < Move.KEEP_STANCE:
        place, side = divmod(action, STANCES)
        return f"{_name(deck, state, place)} {_LETTERS[side]}: {deck[state.card[place]].stances[side]}"
    place = state.line[state.to_move, state.round]
    card, keeps = deck[state.card[place]], action == Move.KEEP_STANCE
    side = state.stance[place] if keeps else action - Move.TURN_TO
    verb_phrase = f"keep {card.name} in" if keeps else f"turn {card.name} to"
    return f"{verb_phrase} Stance {_LETTERS[side]}: {card.stances[side]}"


def copied_ability(deck: Deck, state: State, place: int) -> Ability:
    row, side = divmod(int(state.copied[place]), STANCES)
    return deck[row].stances[side].ability if state.copying >> place & 1 else ()


def _usable(deck: Deck, state: State, place: int) -> str:
    own = deck[state.card[place]].stances[state.stance[place]].ability
    copied = copied_ability(deck, state, place)
    if shorthand_of(own) is not None and not copied:
        return phrase(own)
    return wording(tuple(clause for clause in abilities_of(own) + abilities_of(copied) if clause.used))


def _answer(deck: Deck, state: State, action: int) -> str:
    asking, yes = state.running.asking, action != Move.PASS
    if asking == Asking.CONSENT:
        return f"{'yes' if yes else 'no'}: {_answers(deck, state)[yes]}"
    do = _effect(deck, state)
    if asking == Asking.POSITION:
        position = _position(deck, state)[1]
        return f"yes: pick the card for round {position + 1}" if yes else "no: leave that card"
    if not yes:
        return "pass: pick no more cards"
    if asking == Asking.ORDER:
        place, side = divmod(action, STANCES)
        stance = deck[state.card[place]].stances[side]
        return f"put {_name(deck, state, place)} next: Stance {_LETTERS[side]}, {stance}"
    place = (action - Move.USE) % PLACES
    return f"{_pick(do)} {_name(deck, state, place)}" + f": {_whereabouts(state, place)}" * is_rich(deck)


def _whereabouts(state: State, place: int) -> str:
    seat = (state.face_up[1] | state.gone[1] | state.unrevealed[1]) >> place & 1
    whose = "yours" if seat == state.to_move else "your opponent's"
    if state.unrevealed[seat] >> place & 1:
        position = next(n for n in range(state.placed[seat]) if state.line[seat, n] == place)
        return f"{whose}, laid for round {position + 1}"
    if state.gone[seat] >> place & 1:
        return f"{whose}, gone"
    return f"{whose}, {'the fighter' if place == state.fighter[seat] else 'face up'}"
