"""A player's own results, as they are typed: "won 3 of 10 at normal against the Fauns"."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from game_core.content.fields import folded
from game_core.errors import Faults, InputError, quoted, unknown, whole_number

MOST_GAMES, MOST_RECORDS = 100_000, 100
_LONGEST = 500  # Letters.
_NUMBER_WORDS = ["none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_COUNT = r"(?<![\w.-])(-?[0-9]{1,9})(?![0-9]|[.-][0-9])"
_KINDS = {"wins": "won|wins?|w", "losses": "lost|loss(?:es)?|l", "games": "played|games?"}
_KIND = rf"(?<![a-z])({'|'.join(_KINDS.values())})(?![a-z])"
_SHARE = re.compile(rf"(?:{_KIND}:? )?{_COUNT} ?(?:{_KIND} ?)?(?:/|out of|of|in) ?{_COUNT}")
_TALLY = re.compile(rf"{_KIND}:? ?{_COUNT}|{_COUNT} ?{_KIND}")
_HANDICAP = re.compile(r"(?:handicap|head start) ?(?:of|=|:)? ?([+-]?[0-9]{1,9})\b")
_FILLER = {"i", "ve", "have", "game", "games", "at", "on", "against", "vs", "versus", "the", "automa"}
_FILLER |= {"with", "a", "difficulty", "and", "points"}
_EXAMPLE = "as in '3 of 10 at normal'"
_FORMS = "as in '3 of 10' or 'won 3, lost 7'"

Records: TypeAlias = str | Sequence[str] | None


class Record(NamedTuple):
    wins: int
    games: int
    difficulty: str
    automa: str | None  # If not, the games are taken to be shared evenly among the Automas.
    handicap: int = 0

    def text(self, automas: Mapping[str, str]) -> str:
        against = f" against the {automas[self.automa]}" if self.automa else ""
        handicap = f" with a handicap of {self.handicap}" * bool(self.handicap)
        return f"{self.wins} of {self.games} at {self.difficulty}{against}{handicap}"


def automa_names(automas: Mapping[str, str]) -> dict[str, str]:
    """The Automa that each word may stand for, given their titles."""
    words = {word: name for name, title in automas.items() for word in (name, *folded(title).split())}
    return {word: name for word, name in words.items() if word not in _FILLER}


def read_records(given: Records, difficulties: Sequence[str], automas: Mapping[str, str]) -> list[Record]:
    """`automas` has each one's name and its title. Several records may share a text, between semicolons."""
    texts = [] if given is None else [given] if isinstance(given, str) else given
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"a record is a text, {_EXAMPLE}, or a list of them, and not {quoted(given)}")
    parts = [part for text in texts for part in text.split(";") if part.strip()]
    if len(parts) > MOST_RECORDS or (texts and not parts):
        raise InputError(f"give from 1 to {MOST_RECORDS} records, {_EXAMPLE}, and not {len(parts)}")
    faults, records = Faults(), []
    for part in parts:
        try:
            records.append(_read(part, difficulties, automas))
        except InputError as error:
            faults.add(f"the record {quoted(part.strip())}: {error}")
    faults.raise_any()
    return records


def _plain(text: str) -> str:
    """In lower case, with every number as bare digits."""
    text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", folded(text).replace("\N{MINUS SIGN}", "-"))
    return re.sub(
        r"[a-z]+",
        lambda word: str(_NUMBER_WORDS.index(word[0])) if word[0] in _NUMBER_WORDS else word[0],
        text,
    )


def _kind(word: str) -> str:
    return next(kind for kind, words in _KINDS.items() if re.fullmatch(words, word))


def _score(text: str) -> tuple[int, int, str]:
    """The wins, the games and the rest of the text."""
    counts = []
    for before, part, after, whole in _SHARE.findall(text):
        kinds = {_kind(word) for word in (before, after) if word} - {"games"}
        counts += [(kind, int(part)) for kind in kinds or ["wins"]] + [("games", int(whole))]
    text = _SHARE.sub(" ", text)
    counts += [
        (_kind(word or last), int(number or first)) for word, number, first, last in _TALLY.findall(text)
    ]
    found = dict(counts)
    if len(found) < len(counts):
        raise InputError("it has more than one count of wins and games. Put a semicolon between records")
    if len(found) < 2:
        raise InputError(f"it needs one count of wins and games, {_FORMS}")
    games = found.get("games", found.get("wins", 0) + found.get("losses", 0))
    whole_number("its games", games, 1, MOST_GAMES)
    for kind in found.keys() - {"games"}:
        if found[kind] > games:
            raise InputError(f"it has more {kind} ({found[kind]}) than games ({games})")
        whole_number(f"its {kind}", found[kind], 0, games)
    wins = found.get("wins", games - found.get("losses", 0))
    if wins + found.get("losses", games - wins) != games:
        raise InputError("its wins and losses do not add up to its games. Leave out any that ended level")
    return wins, games, _TALLY.sub(" ", text)


def _read(text: str, difficulties: Sequence[str], automas: Mapping[str, str]) -> Record:
    if len(text) > _LONGEST:
        raise InputError(f"it is longer than the limit of {_LONGEST} letters")
    text, named = _plain(text), automa_names(automas)
    if any(word in (*named, "automa") for word in re.findall(r"(\w+) (?:won|wins|lost|loses)\b", text)):
        raise InputError(
            f"it may be counting the Automa's results. Give your own first, {_EXAMPLE} against it"
        )
    handicaps = _HANDICAP.findall(text)
    wins, games, rest = _score(_HANDICAP.sub(" ", text))
    words = [word for word in re.findall(r"\w+", rest) if word not in _FILLER]
    if len(handicaps) > 1 or any(word.isdigit() for word in words):
        raise InputError("it has a number too many. Write a handicap once, as in 'with a handicap of -5'")
    for word in words:
        if word not in (*difficulties, *named):
            raise InputError(unknown("difficulty or Automa", word, [*difficulties, *automas]))
    levels, rivals = {word for word in words if word in difficulties}, {named[w] for w in words if w in named}
    if len(levels) != 1 or len(rivals) > 1:
        raise InputError(f"it needs one difficulty ({', '.join(difficulties)}), and may name one Automa")
    return Record(wins, games, levels.pop(), next(iter(rivals), None), int(handicaps[0]) if handicaps else 0)
