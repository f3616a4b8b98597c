"""Sentences and their segments. Each function is an alias of the grammar.

An effect whose target is IMPLIED is about the subject of its sentence, and one whose target is RIVAL is about
the fighter that faces that subject.
"""

from collections.abc import Iterable
from typing import Any

from biowild_env.constants import Stat
from biowild_env.content.language.drafts import (
    IMPLIED,
    RIVAL,
    Head,
    If,
    Joint,
    Kind,
    Mark,
    Order,
    Parts,
    Segment,
    Sentence,
    Signed,
    Unless,
)
from biowild_env.content.language.phrases.nouns import placed
from biowild_env.content.language.syntax import (
    ALL_DOMAINS,
    OPPOSING_FIGHTER,
    THIS,
    YOU,
    AbilityError,
    Amount,
    Cards,
    Do,
    Gauge,
    Zone,
)
from biowild_env.vocabulary import Moment, Verb, Whose

Effects = tuple[Any, ...]
PLAYERS, FIGHTERS = Cards(Zone.PLAYER), Cards(Zone.FIGHTER)
NOTHING = Amount(0)
_MODALS = ("cannot", "can't", "can", "may", "must", "doesn't")
CONSTANTS = {
    "use_ability": Segment(closers=(Mark.USE,)),
    "own_choice": Mark.OWN_CHOICE,
    "instead_of_number": Mark.INSTEAD,
    "win_ties": Do(Verb.WIN_TIES, IMPLIED),
    "double_strike": Do(Verb.ATTACKS, IMPLIED, Amount(2)),
    "lifesteal": (Do(Verb.HEAL, YOU, Amount(times=1, of=Gauge.THAT_MUCH)), Head(1 << Moment.HIT, THIS)),
    "all_domains": Do(Verb.ADD_DOMAINS, IMPLIED, detail=ALL_DOMAINS),
    "immune_to_damage": Do(Verb.CAP_DAMAGE, IMPLIED, NOTHING),
    "takes_nothing": Do(Verb.CAP_DAMAGE, IMPLIED, NOTHING),
    "deals_nothing": Do(Verb.CAP_DAMAGE, IMPLIED, NOTHING, dealt=True),
    "no_counterattack": (Do(Verb.NO_ATTACK, IMPLIED), If(Order(IMPLIED, False))),  # type: ignore[arg-type]
    "no_block": Do(Verb.ALWAYS_HIT, RIVAL),
    "pierce_half": Do(Verb.HALVE, RIVAL, stat=Stat.DEFENCE, detail=1),
    "stop_attack": Do(Verb.NEVER_HIT, OPPOSING_FIGHTER),
    "stop_that_attack": Do(Verb.NEVER_HIT, OPPOSING_FIGHTER.but(attacking=True)),
    "slower_first": Do(Verb.SLOWER_FIRST, FIGHTERS),
    "no_sacrifices": Do(Verb.NO_SACRIFICE, PLAYERS),
    "change_stance": Do(Verb.FLIP, IMPLIED),
    "must_turn": Do(Verb.MUST_TURN, IMPLIED),
    "sacrifice_in_answer": Do(Verb.SACRIFICE_IN_ANSWER, YOU),
    "wins_draws": Do(Verb.WIN_DRAWS, YOU),
    "lose_ties": Do(Verb.WIN_TIES, RIVAL),
    "choose_domain": Mark.CHOOSE_DOMAIN,
    "open_line": (Do(Verb.LOOK, Cards(Zone.NEXT, Whose.OPPOSING)), Mark.EACH_ROUND, YOU),
    "toss": Do(Verb.TOSS, YOU),
    "harm_none": Do(Verb.CAP_DAMAGE, IMPLIED, NOTHING),
    "unchanging": (Do(Verb.NO_GAINS, IMPLIED), Do(Verb.NO_LOSSES, IMPLIED)),
}


def sentence(parts: Parts) -> Sentence:
    last = parts.the(Segment).but(joint=parts.get(Joint.STOP))
    before = parts.get(Sentence(())).segments
    if (
        last.joint is Joint.AND
        and last.verbless
        and not last.openers
        and before[-1].closers[-1:] == (Mark.BONUSES,)
    ):
        raise AbilityError("that is one list of bonuses")
    return Sentence((*before, last))


def phrases_in(parts: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(part for part in parts if not isinstance(part, (str, Do, Cards, Segment)))


def rider(parts: Parts) -> Sentence:
    return Sentence((Segment(closers=phrases_in(parts)),))


def segment(parts: Parts) -> Segment:
    core = parts.the(Segment)
    at = next(index for index, part in enumerate(parts) if part is core)
    return core.but(openers=phrases_in(parts[:at]), closers=core.closers + phrases_in(parts[at:]))


def statement(parts: Parts) -> Segment:
    inflected = parts.typed in _MODALS or parts.typed.endswith("s")
    verbless = not parts.typed[:1].isalpha() or parts.typed.startswith(
        ("attack", "def", "speed", "atk", "spd")
    )
    if Mark.ONLY in parts:
        parts = Parts(part for part in parts if part is not Mark.OPTIONAL)
    effects, modal = tuple(parts.all(Do)), Mark.MUST in parts or Mark.OPTIONAL in parts
    verbless &= all(do.verb is Verb.CHANGE for do in effects)
    return Segment(
        effects, parts.one(Cards), (), phrases_in(parts), Joint.STOP, inflected, verbless, parts.also, modal
    )


def nobody_may(parts: Parts) -> Segment:
    return Segment(tuple(parts.all(Do)), parts.get(PLAYERS), (), phrases_in(parts))


def none_may(parts: Parts) -> Effects:
    return placed(parts.the(Kind)), *(part for part in parts if not isinstance(part, Kind))


def choose(parts: Parts) -> Effects:
    if parts.get(1) != 1:
        raise AbilityError("one option is chosen, and no more")
    chooser = parts.get(YOU)
    if "this" in parts:
        return Mark.OPTIONAL, *[Mark.THEIRS] * (chooser != YOU)
    if chooser.whose is Whose.BOTH and chooser.zone is Zone.PLAYER:
        raise AbilityError("only one player chooses")
    return Mark.CHOOSE if chooser == YOU else Mark.THEY_CHOOSE, *[Mark.OPTIONAL] * ("may" in parts)


def unless(parts: Parts) -> Unless:
    if set(phrases_in(parts)) - {Mark.BONUSES}:
        raise AbilityError("what follows 'unless' must be one plain action")
    return Unless(parts.the(Cards), tuple(parts.all(Do)))


def generic(verb: Verb, parts: Parts) -> Do:
    """An alias `do_…` is a verb about the subject, with perhaps a number."""
    number = parts.one(int)
    return Do(verb, IMPLIED, None if number is None else Amount(number))


def aim(parts: Parts, target: Cards) -> Effects:
    """The effects of a predicate, said of a card that is not the subject."""
    if any(do.target == RIVAL for do in parts.all(Do)):
        raise AbilityError("make the creature the subject of the sentence")
    return *(do.but(target=target) for do in parts.all(Do)), *phrases_in(parts)


def amount_in(parts: Parts) -> Amount:
    return parts.one(Amount) or Amount(parts.get(Signed(parts.get(0))).value)
