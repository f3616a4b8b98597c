"""The phrases that attack, forbid, or act on cards. Each function is an alias of the grammar."""

from biowild_env.content.language.drafts import (
    IMPLIED,
    RIVAL,
    If,
    Kind,
    Mark,
    Parts,
)
from biowild_env.content.language.phrases.nouns import placed
from biowild_env.content.language.phrases.statements import Effects, amount_in
from biowild_env.content.language.syntax import (
    THIS,
    AbilityError,
    Amount,
    Cards,
    Do,
    Trait,
    Zone,
)
from biowild_env.vocabulary import Verb, Whose


def attack_again(parts: Parts) -> Do:
    return Do(Verb.ATTACK_AGAIN, IMPLIED, parts.get(Amount(1)))


def not_hit(parts: Parts) -> Do:
    return Do(Verb.NO_ATTACK if Mark.OTHER in parts else Verb.NEVER_HIT, RIVAL)


def no_attack(parts: Parts) -> Effects:
    return Do(Verb.NO_ATTACK, IMPLIED), *parts.all(If)


def attacks_only(parts: Parts) -> Effects:
    return *no_attack(parts), Mark.ONLY


def skip_attack(parts: Parts) -> Do:
    return Do(Verb.NO_ATTACK, parts.the(Cards))


def unblockable(parts: Parts) -> Effects:
    return Do(Verb.ALWAYS_HIT, IMPLIED), *parts.all(If)


def no_sacrificing(parts: Parts) -> Do:
    kind = parts.one(Kind)
    return Do(Verb.NO_SACRIFICE, IMPLIED, second=placed(kind) if kind else None)


def no_destroying(parts: Parts) -> Do:
    return Do(Verb.NO_DESTROY, parts.the(Cards))


def no_turning(parts: Parts) -> Do:
    return Do(Verb.NO_TURNING, parts.get(IMPLIED))


def stance_fixed(parts: Parts) -> Do:
    return Do(Verb.NO_FLIP, parts.the(Cards))


def opposing_only(parts: Parts) -> tuple[()]:
    if parts.get(Whose.OPPOSING) is not Whose.OPPOSING:
        raise AbilityError("a card can be shielded from the opponent's abilities only")
    return ()


def add_domains(parts: Parts) -> Do:
    return Do(Verb.ADD_DOMAINS, parts.get(IMPLIED), detail=parts.the(Trait).value)


def set_domains(parts: Parts) -> Do:
    domains = parts.one(Trait)
    verb = (
        Verb.ADD_DOMAINS
        if parts.also and domains and not {"instead_of", "only"} & set(parts.all(str))
        else Verb.SET_DOMAINS
    )
    return Do(verb, parts.get(IMPLIED), detail=domains.value if domains else 0)


def counts_as(parts: Parts) -> Effects:
    return add_domains(parts), *[Mark.UNSURE] * (not parts.also and Mark.EVERY_DOMAIN not in parts)


def _to_each(verb: Verb, parts: Parts, default: Cards = IMPLIED) -> Effects:
    return tuple(Do(verb, cards) for cards in parts.all(Cards) or [default])


def destroy(parts: Parts) -> Effects:
    return _to_each(Verb.DESTROY, parts)


def sacrifice(parts: Parts) -> Effects:
    return *_to_each(Verb.SACRIFICE, parts, THIS), *[Mark.PRICE] * (not parts.all(Cards))


def turn_down(parts: Parts) -> Effects:
    return _to_each(Verb.TURN_DOWN, parts)


def flip(parts: Parts) -> Effects:
    return _to_each(Verb.FLIP, parts)


def revive(parts: Parts) -> Effects:
    return _to_each(Verb.REVIVE, parts)


def take(parts: Parts) -> Effects:
    return _to_each(Verb.TAKE, parts)


def give_away(parts: Parts) -> Effects:
    return _to_each(Verb.GIVE, parts)


def copy(parts: Parts) -> Effects:
    return _to_each(Verb.COPY, parts)


def blank(parts: Parts) -> Effects:
    return _to_each(Verb.BLANK, parts)


def look(parts: Parts) -> Effects:
    return _to_each(Verb.LOOK, parts)


def show(parts: Parts) -> Do:
    """Told from a look by its `detail`, since showing one's own card is not the same as looking at it."""
    cards = [cards for cards in parts.all(Cards) if cards.zone is not Zone.PLAYER]
    return Do(Verb.LOOK, cards[0 if parts.typed.startswith("reveal") else -1], detail=1)


def reorder(parts: Parts) -> Effects:
    return _to_each(Verb.REORDER, parts)


def shuffle(parts: Parts) -> Effects:
    return _to_each(Verb.SHUFFLE, parts, Cards(Zone.FACE_DOWN, parts.get(Whose.OWN)))


def swap_cards(parts: Parts) -> Do:
    first, *second = parts.all(Cards)
    return Do(Verb.SWAP_PLACES, first, second=second[0] if second else None)


def postpone(parts: Parts) -> Effects:
    return _to_each(Verb.POSTPONE, parts)


def advance(parts: Parts) -> Effects:
    return _to_each(Verb.ADVANCE, parts)


def select(parts: Parts) -> Effects:
    return _to_each(Verb.SELECT, parts)


def put_tokens(parts: Parts) -> Do:
    return Do(Verb.ADD_TOKENS, parts.get(THIS), amount_in(parts))


def remove_tokens(parts: Parts) -> Do:
    return put_tokens(parts).but(verb=Verb.REMOVE_TOKENS)


def get_tokens(parts: Parts) -> Do:
    return Do(Verb.ADD_TOKENS, IMPLIED, amount_in(parts))


def lose_tokens(parts: Parts) -> Do:
    return Do(Verb.REMOVE_TOKENS, IMPLIED, parts.the(Amount))
