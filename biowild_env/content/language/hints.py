"""Why a sentence is not understood, and what would be."""

import difflib
import functools
import re
from collections.abc import Callable, Sequence

from biowild_env.content.language.parser import known_words, where_it_fails
from biowild_env.content.language.words import Word, synonyms, words_of
from game_core.errors import quoted

_MISSING = {
    r"\bdraws? (an?|\w+|up to \w+|that many) (extra |more )?cards?\b|\bdraw\b(?! ?[.,]|$)": "drawing cards",
    r"^discard(?= ?:)": "discarding: cards are Sacrificed",
    r"\b(mana|energy|gold|resources?|crystals?)\b|\bcosts? \(?\d": "mana or any other resource",
    r"\b(your|their|opponent's|a|the) (hand|deck|library)\b(?<!this hand)": "a hand or a deck to draw from",
    r"\b(roll|dice|d6|d20)\b": "dice",
    r"\b(summon|spawn|create)s?\b": "making new creatures",
    r"\b(spell|artifact|enchantment|equipment|weapon|item)s?\b": "any card but creatures",
    r"\b(un)?tap(s|ped)?\b|\bexhaust": "tapping or exhausting cards",
    r"\b(victory points?|vp)\b": "victory points, since only damage is scored",
    r"\b(fire|ice|lightning|shadow) (creatures?|cards?|domain)\b|\b(against|vs\.?) fire\b": "that Domain",
}
# With one of these, words before a colon say when or at what price, and so are no label.
_OPENING_WORDS = (
    "when",
    "if",
    "while",
    "on",
    "at",
    "in",
    "after",
    "before",
    "until",
    "unless",
    "against",
    "each",
)
_RULE_WORDS = frozenset(
    {
        *_OPENING_WORDS,
        *("sacrifice", "sacrificed", "destroy", "destroyed", "discard", "pay", "reveal", "revealed", "hit"),
        *(
            "block",
            "blocked",
            "miss",
            "round",
            "rounds",
            "turn",
            "game",
            "once",
            "next",
            "previous",
            "choose",
        ),
        *(
            "your",
            "you",
            "opponent",
            "opposing",
            "enemy",
            "friendly",
            "creature",
            "creatures",
            "this",
            "boost",
        ),
        *("action", "reaction", "use", "heads", "tails", "otherwise", "optional", "ahead", "behind", "tied"),
        *("attacking", "defending", "attacked", "face_up", "take", "remove", "faster", "slower", "or", "and"),
    }
)
_TIMING_WORDS = (
    *("sacrifice", "reveal", "revealed", "destroyed", "boost", "block", "round", "when", "death"),
    *("deathrattle", "battlecry"),
)
# In other games these names say when an ability works.
_TIMING_NAMES = re.compile(
    r"upkeep|counter\w*|riposte|retaliat\w+|revenge|vengeance|victory|defeat|triumph|slay|overkill|aftermath|"
    r"last (breath|words?|gasp|wish|will|rites)|(death|dying|final) ?\w+|parting \w+|dawn|dusk|finale|endgame"
)
_SAYS_WHEN = re.compile(r"\b(when(ever)?|if|while|at|after|on|each|rounds?|sacrifice)\b", re.IGNORECASE)
_COSTS = ("tap", "exhaust", "instant", "interrupt", "response", "trap", "secret", "death", "dying", "cost")
_SHOWN = {"CARDINAL": "a number", "SIGNED": "a number such as +2", "A_DOMAIN": "a Domain", "ORDINAL": "third"}
_MOST_SHOWN = 12


@functools.cache
def _spellings() -> list[str]:
    words = {word for phrase in synonyms() for word in phrase} | known_words() | {"air", "earth", "water"}
    return sorted(word for word in words if word.isalpha())


def is_known(word: Word) -> bool:
    return bool(word.kind) or word.text in known_words()


def is_label(text: str) -> bool:
    """Whether these words name an ability, and say nothing of when it works."""
    if not re.fullmatch(r"[^\W\d_]+(?:['’ -][^\W\d_]+){0,4}", text) or not (words := words_of(text)):
        return False
    texts, unknown = {word.text for word in words}, [word.text for word in words if not is_known(word)]
    if any(difflib.get_close_matches(word, _TIMING_WORDS, 1, 0.85) for word in unknown):
        return False
    if unknown and words[1:] and re.fullmatch(r"(?:[A-Z][a-z']*[ -]?|(?:in|of|the|and|or|to|a) )+", text):
        return (
            words[0].text not in (*_OPENING_WORDS, "once", "pay", "discard", "end", "start")
            and "sacrifice" not in texts
        )
    by_domain = all(word.kind or word.text in ("first", "second", "last", "all") for word in words)
    return not (texts & _RULE_WORDS or by_domain or (len(words) == 1 and texts & set(_COSTS)))


def may_say_when(label: str, ability: str) -> bool:
    """Whether a label may be the trigger of an ability that has none of its own."""
    return bool(_TIMING_NAMES.fullmatch(label.casefold())) and not _SAYS_WHEN.search(ability)


def _respelt(sentence: str, words: Sequence[Word], parses: Callable[[str], bool]) -> str | None:
    """The sentence with its slips of spelling mended, if it then parses."""
    for word in reversed([word for word in words if not is_known(word) and word.text.isalpha()]):
        near = difflib.get_close_matches(word.typed, _spellings(), 1, 0.8)
        swapped = [
            each for each in _spellings() if sorted(each) == sorted(word.typed) and each[0] == word.typed[0]
        ]
        # A longer or shorter word may be another word altogether: "unblocked", "undamaged".
        if not (
            near := [
                each
                for each in swapped + near
                if abs(len(each) - len(word.typed)) <= 1 and each[0] == word.typed[0]
            ]
        ):
            return None
        sentence = (
            sentence[: word.start]
            + (near[0].title() if sentence[word.start].isupper() else near[0])
            + sentence[word.end :]
        )
    return sentence if parses(sentence) else None


def why_not(sentence: str, words: Sequence[Word], parses: Callable[[str], bool]) -> str:
    for pattern, component in _MISSING.items():
        if match := re.search(pattern, sentence, re.IGNORECASE):
            return f"{quoted(match[0])} cannot be played: BioWild has no component for {component}"
    if re.search(
        r"(?<![/\d])[+-]\d+ ?/ ?[+-]\d+(?! ?[/\w]*\d)(?! ?(att|atk|def|sp))", sentence, re.IGNORECASE
    ):
        return "a pair such as '+1/+1' does not say which two of the three stats it is. Name them"
    at, expected = where_it_fails(words)
    unknown = [word for word in words if not is_known(word)]
    if unknown and (respelt := _respelt(sentence, words, parses)):
        return f"{quoted(unknown[0].typed)} is not understood. Did you mean '{respelt}'?"
    if unknown and len(words) <= 2 and words[0] in unknown and words[-1].kind != "SIGNED":
        return f"{quoted(sentence)} is not understood. If it is a keyword, add its meaning in brackets"
    if at == len(words):
        fault = f"{quoted(sentence)} ends too soon"
    else:
        fault = f"{quoted(sentence[words[at].start :])} is not understood"
    ends = (word.start for word in reversed(words[1 : at + 1]))
    understood = next(
        (sentence[:end].strip(" ,:(") for end in ends if parses(sentence[:end].strip(" ,:("))), None
    )
    if understood:
        return f"{fault}. It is understood as far as '{understood}'"
    shown = [_SHOWN.get(word, word.replace("_", " ")) for word in expected if word[:1].isalpha()]
    if len(shown) > _MOST_SHOWN:
        return f"{fault}. See docs/reference/card-text.md for the wordings that work"
    return f"{fault}. Expected: {', '.join(shown)}"
