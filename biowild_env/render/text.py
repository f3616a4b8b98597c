"""A position of BioWild in words."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from biowild_env.constants import SEATS, Domain, Stat
from biowild_env.content.abilities import phrase, shorthand_of
from biowild_env.content.deck import STANCE_LETTERS, Deck, rounds_of
from biowild_env.content.language.syntax import Amount
from biowild_env.content.language.wording import effect_text
from biowild_env.render.lookup import effect_numbered
from biowild_env.render.questions import copied_ability, question
from biowild_env.render.story import rounds_text, tokens_text
from biowild_env.state import State
from biowild_env.vocabulary import Verb
from game_core.jit import members

_LETTERS = STANCE_LETTERS.upper()
_WIDTH, _NARROWEST = 118, 40  # Card English is folded to the first, but keeps the second for itself.
OUT_OF_LINE = ("gone", "taken")


class Shown(NamedTuple):
    """A card of a line, as far as the viewer knows it."""

    label: str
    place: int
    stance: int | None = None


def status(deck: Deck, hands: int, state: State) -> str:
    hand, rounds = f"hand {state.hand + 1} of {hands}, " if hands > 1 else "", rounds_of(deck)
    return f"{hand}round {min(state.round + 1, rounds)} of {rounds}. ".capitalize() + question(deck, state)


def _revealed(deck: Deck, state: State, seat: int) -> int:
    return rounds_of(deck) - int(state.unrevealed[seat]).bit_count()


def line_of(deck: Deck, state: State, seat: int, open_line: bool) -> Iterator[Shown]:
    """The revealed cards in their order, and then the rest. Those not known to the viewer go by place."""
    for position in range(_revealed(deck, state, seat)):
        place = int(state.line[seat, position])
        if state.face_up[seat] >> place & 1:
            yield Shown("fighter" if place == state.fighter[seat] else "face up", place, state.stance[place])
        elif state.face_up[seat ^ 1] >> place & 1:
            yield Shown("taken", place, state.stance[place])
        else:
            yield Shown("gone", place)
    left = state.unrevealed[seat]
    for position in range(state.placed[seat]):
        place = int(state.line[seat, position])
        if left >> place & 1 and (open_line or state.seen >> place & 1):
            known = open_line or state.seen_stance >> place & 1
            yield Shown(f"round {position + 1}", place, state.stance[place] if known else None)
            left ^= 1 << place
    yield from (Shown("in hand" if open_line else "hidden", place) for place in members(left))


def marks(deck: Deck, state: State, place: int) -> list[str]:
    """What abilities have done to a face-up card."""
    if not (state.face_up[0] | state.face_up[1]) >> place & 1:
        return []
    found = [tokens_text(int(state.tokens[place]))] if state.tokens[place] else []
    if state.first >= 0:  # Between rounds, the lasting effects have yet to be worked out.
        changed = [domain for domain in Domain if state.domain_changes[domain] >> place & 1]
        domains = [d.name.title() for d in Domain if (d is deck[state.card[place]].domain) != (d in changed)]
        found += [f"counts as {' and '.join(domains) or 'no Domain'}"] * bool(changed)
        found += ["has lost its ability"] * int(state.modifiers.blank >> place & 1)
    if copied := copied_ability(deck, state, place):
        found.append(f"has copied {deck[state.copied[place] >> 1].name}: {phrase(copied).removesuffix('.')}")
    return found


def is_seen(state: State, shown: Shown) -> bool:
    """Whether it is a face-down card that its owner's opponent has seen."""
    return shown.label.startswith("round") and state.seen >> shown.place & 1 != 0


def in_force(deck: Deck, state: State, seat: int) -> Iterator[str]:
    """The effects that outlast the abilities of this seat which made them. "You" in them is that seat."""
    for index in range(0 if state.finished else state.lingering_count):
        entry = state.lingering[index]
        if entry.seat != seat:
            continue
        do = effect_numbered(deck, entry.step)
        tied = do.span is not None and do.span.tied
        if tied and not (state.face_up[0] | state.face_up[1]) >> entry.place & 1:
            continue
        words = effect_text(do.but(span=None, amount=do.amount and Amount(entry.amount)))
        revealed = 0 if do.target.traits else entry.cards & ~(state.unrevealed[0] | state.unrevealed[1])
        names = ", ".join(deck[state.card[place]].name for place in members(revealed))
        # A Stance is chosen as the round before it ends.
        late = 1 + (do.verb in (Verb.NO_TURNING, Verb.MUST_TURN))
        first, last = max(entry.first + late, state.round + 1), min(entry.last + late, rounds_of(deck))
        if first <= last:
            source = deck[state.card[entry.place]].name
            when = "while it is face up" if tied else rounds_text(first, last)
            yield f"{source}, {when}: {words}" + f" ({names})" * bool(names)


def render(deck: Deck, hands: int, state: State, viewer: int | None) -> str:
    lines = [status(deck, hands, state)]
    for seat in range(SEATS):
        role = " (you)" * (seat == viewer) + ", first" * (seat == state.first)
        lines += ["", f"Seat {seat}{role}: {state.damage_dealt[seat]} damage dealt"]
        lines += [f"  {line}".rstrip() for line in _side(deck, state, seat, viewer in (seat, None))]
    return "\n".join(lines)


def _folded(head: str, text: str) -> list[str]:
    lines = textwrap.wrap(text, max(_WIDTH - len(head), _NARROWEST), break_on_hyphens=False)
    return [(" " * len(head) if number else head) + line for number, line in enumerate(lines)]


def _card(deck: Deck, state: State, shown: Shown) -> list[str]:
    """`>` marks the Stance that it is in. One that has fought shows only that."""
    card, place, width = deck[state.card[shown.place]], f"#{shown.place}", max(len(c.name) for c in deck)
    if shown.label in OUT_OF_LINE:
        return [f"{shown.label:9} {place:>3} {card.name}"]
    head, lines = f"{shown.label:9} {place:>3} {card.name:{width}} {card.domain.name.title():5}", []
    for side, stance in enumerate(card.stances):
        if shown.label not in ("face up", "gained") or side == shown.stance:
            start = f"{head} {'>' if side == shown.stance else ' '}{_LETTERS[side]} "
            short = shorthand_of(stance.ability) is not None
            lines += [f"{start}{stance}"] if short else _folded(start, str(stance))
            head = " " * len(head)
    for mark in marks(deck, state, shown.place) + ["seen by the other seat"] * is_seen(state, shown):
        lines += _folded(f"{head}  * ", mark)
    return lines


def _side(deck: Deck, state: State, seat: int, open_line: bool) -> list[str]:
    cards, revealed = list(line_of(deck, state, seat, open_line)), _revealed(deck, state, seat)
    gained = [s._replace(label="gained") for s in line_of(deck, state, seat ^ 1, False) if s.label == "taken"]
    lines = [line for shown in gained + cards[:revealed] for line in _card(deck, state, shown)]
    if state.first >= 0:
        lines.append(f"{'totals':12} " + ", ".join(f"{s.name.title()} {state.total[seat, s]}" for s in Stat))
    if later := coming_boosts(state, seat):
        lines.append(f"{'next round':12} " + ", ".join(later))
    for effect in in_force(deck, state, seat):
        lines += _folded(f"{'in force':12} ", effect)
    return lines + [line for shown in cards[revealed:] for line in _card(deck, state, shown)]


def coming_boosts(state: State, seat: int) -> list[str]:
    texts = []
    for stat in Stat if state.unrevealed[seat] else ():
        sizes = {d: state.lasting.size[seat, d, stat] + state.next_round.size[seat, d, stat] for d in Domain}
        if len(set(sizes.values())) > 1:
            texts += [f"{d.name.title()} {stat.name.title()} {size:+d}" for d, size in sizes.items() if size]
        elif sizes[Domain.AIR]:
            texts.append(f"{stat.name.title()} {sizes[Domain.AIR]:+d}")
    return texts
