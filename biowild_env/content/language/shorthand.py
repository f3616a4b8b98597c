"""The shorthand, in which format 1 of decks holds its abilities. It is tried before card English."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple, NoReturn

from biowild_env.constants import (
    ANY_DOMAIN,
    MAX_EFFECTS,
    MAX_STAT,
    Condition,
    Domain,
    Primitive,
    Side,
    Stat,
    Trigger,
)
from biowild_env.content.language.syntax import AbilityError
from game_core.errors import closest, quoted

TRIGGER_PHRASES = {
    "boost": Trigger.BOOST,
    "next round": Trigger.NEXT_ROUND,
    "on reveal": Trigger.ON_REVEAL,
    "on hit": Trigger.ON_HIT,
    "on block": Trigger.ON_BLOCK,
    "sacrifice self": Trigger.SACRIFICE_SELF,
    "sacrifice other": Trigger.SACRIFICE_OTHER,
    "when attacked sacrifice self": Trigger.ANSWER_SELF,
    "when attacked sacrifice other": Trigger.ANSWER_OTHER,
}
_STATS = {stat.name.lower(): stat for stat in Stat}
_DOMAINS = {domain.name.lower(): domain for domain in Domain}
_SIDES = {side.name.lower(): side for side in Side}
_DESTROYS = {
    "fighter": Primitive.DESTROY_FIGHTER,
    "card": Primitive.DESTROY_CARD,
    "support": Primitive.DESTROY_SUPPORT,
}
_COUNTED = {"own": Condition.PER_OWN, "opposing": Condition.PER_OPPOSING, "any": Condition.PER_ANY}
_ORDER = {"first": Condition.WHEN_FIRST, "second": Condition.WHEN_SECOND}
_VERBS = {"damage": Primitive.DAMAGE, "heal": Primitive.HEAL}
_SPELLINGS = {
    "defense": "defence",
    "enemy": "opposing",
    "opponent": "opposing",
    "another": "other",
    "vs": "against",
    "versus": "against",
    "if": "when",
    "your": "own",
    "my": "own",
    "atk": "attack",
    "def": "defence",
    "spd": "speed",
    "dmg": "damage",
    "&": "and",
    "then": "and",
}
# Natural wordings with one meaning only, and the grammar's own for each.
_REWORDINGS = (
    (r"(?<=[a-z])[-_](?=[a-z])", " "),
    (r"\b(opponent|enemy|fighter)['’]s\b", r"\1"),
    (r"\bvs\.", "vs"),
    (r"\b(the(?! card)|an?|deals?|face up|going) |\b(gain|get)s? (?=[+-]|attack|def|speed)", ""),
    (r"\b(air|earth|water) (card|fighter)s\b", r"\1 \2"),
    (r"\bfor (each|every)\b", "per"),
    (r"\bwhen revealed\b", "on reveal"),
    (r"\bwhen attacked ?[,:] ?(?=sacrifice)", "when attacked "),
    (r"\bsacrifice (this card|this|itself) ?:", "sacrifice self:"),
    (r"\bsacrifice (an)?other( card)? ?:", "sacrifice other:"),
    # A trigger starts a clause. Not so 'next round:', which may be meant as part of the clause before it.
    (r"(?<!attacked)(?:,? and|,)? (?=(boost|on (reveal|hit|block)|(when attacked )?sacrifice \w+) ?:)", ";"),
)
BOOSTS = (Trigger.BOOST, Trigger.NEXT_ROUND)


class Effect(NamedTuple):
    """The fields of the record of the same name, in its order."""

    trigger: Trigger
    primitive: Primitive
    side: Side = Side.OWN
    stat: Stat = Stat.ATTACK
    amount: int = 0
    condition: Condition = Condition.ALWAYS
    domain: int = ANY_DOMAIN


Effects = tuple[Effect, ...]


class _Words:
    def __init__(self, text: str) -> None:
        found = re.findall(r"[+-]? ?[0-9]+(?:\.[0-9]+)?|[^\W\d]+|\S", text)
        self.left = [_SPELLINGS.get(word, word.replace(" ", "")) for word in found]

    def take(self, *words: str) -> str | None:
        return self.left.pop(0) if self.left and self.left[0] in words else None

    def expect(self, words: Iterable[str]) -> str:
        return self.take(*words) or self.fail(words)

    def number(self, signed: bool) -> int | None:
        if not self.left or not self.left[0][-1].isdecimal():
            return None
        text = self.left.pop(0)
        if "." in text or not 0 < abs(int(text)) <= MAX_STAT or (int(text) < 0 and not signed):
            raise AbilityError(f"the amount {quoted(text)} must be a whole number from 1 to {MAX_STAT}")
        if signed and text[0] not in "+-":
            raise AbilityError(f"the amount {text} needs a sign. Write +{text} or -{text}")
        return int(text)

    def fail(self, expected: Iterable[str]) -> NoReturn:
        words = list(expected)
        if not self.left:
            raise AbilityError(f"the phrase ends too soon. Expected: {', '.join(words)}")
        near = closest(self.left[0], words)
        hint = f" Did you mean '{near}'?" if near else ""
        raise AbilityError(
            f"{quoted(self.left[0])} is not understood here.{hint} Expected: {', '.join(words)}"
        )


def read(text: str) -> Effects:
    text = " ".join(re.sub("[−\u2010-\u2015]", "-", unicodedata.normalize("NFKC", text).casefold()).split())
    if text.rstrip(".") in ("-", "--", "none", "n/a", "no ability"):
        return ()
    for wording, usual in _REWORDINGS:
        text = re.sub(wording, usual, text)
    clauses = [clause.strip() for clause in re.split(r";|\.(?![0-9])", text)]
    effects = tuple(effect for clause in clauses if clause for effect in _clause(clause))
    if len(effects) > MAX_EFFECTS:
        raise AbilityError(f"there are {len(effects)} effects, and a Stance holds {MAX_EFFECTS}. Remove some")
    if sum(clause.count("sacrifice") for clause in clauses) > 1:
        raise AbilityError("a Stance holds one Sacrifice ability. Join its effects with 'and'")
    return effects


def doubt(text: str, effects: Effects) -> str | None:
    """A remark where the writer may have meant other cards, or a word to carry over an 'and'."""
    if Condition.PER_OWN in (effect.condition for effect in effects) and not re.search(
        r"(?i)\b(own|your|my)\b", text
    ):
        return "the count is read as of your own other cards. For both sides', write 'on either side'."
    for first, second in pairwise(effects):
        changes = {first.primitive, second.primitive} <= {Primitive.CHANGE, Primitive.CHANGE_NEXT_ROUND}
        if not changes or first.trigger is not second.trigger or re.search(r"(?i)\bown\b", text):
            continue
        effect = f"'{_effect_phrase(second)}'"
        if first.side > second.side and second.amount < 0:
            return f"{effect} is read as for your own fighter. Put 'own' or 'opposing' before it."
        if first.trigger in BOOSTS and first.domain != second.domain == ANY_DOMAIN:
            return f"{effect} is read as for every Domain. If it is for one, name the Domain again."
    return None


def _clause(text: str) -> list[Effect]:
    head, colon, body = text.partition(":")
    head = " ".join(_Words(head.replace(",", " ")).left)
    if colon and ":" in body:
        raise AbilityError("a clause has one colon. Put ';' between clauses")
    if colon and re.fullmatch(r"when (first|second)|against \w+|per \w+( \w+)*", head):
        return _under_condition(head, body)
    if not colon:
        for phrase in TRIGGER_PHRASES:
            if head.startswith(phrase):
                raise AbilityError(f"a colon is missing. Write '{phrase}: ...'")
        trigger, body = Trigger.FIGHTING, text
    elif head in TRIGGER_PHRASES:
        trigger = TRIGGER_PHRASES[head]
    else:
        near = closest(head, TRIGGER_PHRASES)
        hint = f" Did you mean '{near}'?" if near else ""
        raise AbilityError(f"unknown trigger {quoted(head)}.{hint} Valid: {', '.join(TRIGGER_PHRASES)}")
    return _effects(_Words(body), trigger)


def _under_condition(condition: str, body: str) -> list[Effect]:
    """'when first: attack +2 and defence +1' is a fighter's own bonus, with the condition on each effect."""
    parts = re.split(r", and | and | ?, ?", " ".join(_Words(body).left))
    return [effect for part in parts for effect in _effects(_Words(f"{part} {condition}"), Trigger.FIGHTING)]


def _effects(words: _Words, trigger: Trigger) -> list[Effect]:
    effects = [_effect(words, trigger)]
    while words.left:
        words.expect(("and", ","))
        words.take("and")
        effects.append(_effect(words, trigger))
    return effects


def _effect(words: _Words, trigger: Trigger) -> Effect:
    if words.left[1:2] == ["damage"] and words.left[0].isdecimal():  # "+2 damage" may mean Attack.
        words.left[:2] = words.left[1::-1]
    if verb := words.take(*_VERBS):
        effect = Effect(trigger, _VERBS[verb], amount=words.number(signed=False) or words.fail(["a number"]))
        if verb == "heal":
            words.take("damage")
    elif words.take("flip"):
        effect = Effect(trigger, Primitive.FLIP, _SIDES[words.expect(_SIDES)])
        words.take("fighter")
        words.take("stance")
    elif words.take("destroy"):
        words.take("opposing")
        effect = Effect(trigger, _DESTROYS[words.expect(_DESTROYS)], Side.OPPOSING)
    else:
        effect = _change(words, trigger)
    boosted = effect.domain
    effect = _condition(words, _later(words, effect))
    if words.left and words.left[0] not in ("and", ","):
        words.fail(["and", "against", "when", "per"] if effect.condition is Condition.ALWAYS else ["and"])
    if problem := nonsense(effect, boosted):
        raise AbilityError(problem)
    return effect


def _change(words: _Words, trigger: Trigger) -> Effect:
    """'opposing Water attack -2', or with side, Domain and number in any order before the stat."""
    side = domain = amount = None
    for _ in range(3):
        side = side or words.take(*_SIDES)
        domain = domain or words.take(*_DOMAINS)
        if side or domain:
            words.take("fighter")
        amount = amount or words.number(signed=True)
    expected = [*_STATS]
    if not (domain or amount):
        expected += [*_DOMAINS] if side else [*_DOMAINS, *_SIDES, *_VERBS, "flip", "destroy"]
    stat = words.take(*_STATS) or words.fail(expected)
    amount = amount or words.number(signed=True) or words.fail(["a number such as +2"])
    effect = Effect(trigger, Primitive.CHANGE, _SIDES[side or "own"], _STATS[stat], amount)
    return effect._replace(domain=_DOMAINS[domain]) if domain else effect


def _later(words: _Words, effect: Effect) -> Effect:
    if effect.primitive is Primitive.CHANGE and words.take("next") and words.expect(["round"]):
        return effect._replace(primitive=Primitive.CHANGE_NEXT_ROUND)
    return effect


def _condition(words: _Words, effect: Effect) -> Effect:
    if words.take("against"):
        domain = _DOMAINS[words.expect(_DOMAINS)]
        words.take("card", "fighter")
        return effect._replace(condition=Condition.AGAINST, domain=domain)
    if words.take("when"):
        return effect._replace(condition=_ORDER[words.expect(_ORDER)])
    if words.take("per"):
        whose = words.take(*_COUNTED)
        counted = words.take(*_DOMAINS, "card") or words.fail(
            [*([] if whose else _COUNTED), *_DOMAINS, "card"]
        )
        if counted != "card":
            words.take("card")
        return effect._replace(condition=_COUNTED[whose or "own"], domain=_DOMAINS.get(counted, ANY_DOMAIN))
    return effect


def nonsense(effect: Effect, boosted: int) -> str | None:
    """Why a phrase that parses could not do what it says."""
    plain = effect.primitive is Primitive.CHANGE
    conditional = effect.condition is not Condition.ALWAYS
    if effect.trigger in BOOSTS:
        if plain and not conditional:
            return None
        return "a boost changes a stat and has no condition. Write, say, 'boost: opposing Water attack -1'"
    if boosted != ANY_DOMAIN:
        return "only a boost is for one Domain. Start with 'boost:', or end with 'against' and a Domain"
    if effect.trigger is Trigger.FIGHTING:
        if not plain or effect.side is Side.OPPOSING:
            return "this effect needs a trigger. Start with, say, 'on hit:', 'sacrifice self:' or 'boost:'"
        if not conditional:
            return "a fighter's own bonus needs 'against', 'when' or 'per'. For a boost, start with 'boost:'"
        if effect.stat is Stat.SPEED and effect.condition in _ORDER.values():
            return "Speed decides who is first, so it cannot depend on that. Use 'against' or 'per'"
    elif plain and effect.stat is Stat.SPEED:
        return "initiative is already fixed when this fires. Write 'speed +2 next round'"
    if effect.condition in _COUNTED.values() and not effect.amount:
        return "'per' multiplies an amount, and this effect has none. Use 'against' or 'when'"
    return None


def write(ability: Effects) -> str:
    """The usual spelling of an ability, which parses back to it."""
    heads = {trigger: f"{text}: " for text, trigger in TRIGGER_PHRASES.items()}
    text = ""
    for index, effect in enumerate(ability):
        joined = index > 0 and ability[index - 1].trigger is effect.trigger
        text += " and " if joined else ("; " if index else "") + heads.get(effect.trigger, "")
        text += _effect_phrase(effect)
    return text


def _effect_phrase(effect: Effect) -> str:
    domain = "card" if effect.domain == ANY_DOMAIN else Domain(effect.domain).name.title()
    if effect.primitive in (Primitive.CHANGE, Primitive.CHANGE_NEXT_ROUND):
        words = ["opposing"] if effect.side else []
        words += [domain] if effect.trigger in BOOSTS and effect.domain != ANY_DOMAIN else []
        words += [effect.stat.name.lower(), f"{effect.amount:+d}"]
        words += ["next round"] if effect.primitive is Primitive.CHANGE_NEXT_ROUND else []
    elif effect.primitive is Primitive.FLIP:
        words = ["flip", effect.side.name.lower()]
    else:
        words = [
            effect.primitive.name.lower().replace("_", " "),
            *([str(effect.amount)] * bool(effect.amount)),
        ]
    if effect.condition is not Condition.ALWAYS:
        words += [effect.condition.name.lower().replace("_", " ")]
        words += [] if effect.condition in _ORDER.values() else [domain]
    return " ".join(words)
