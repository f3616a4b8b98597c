"""A player's own results, as they are typed: "won 3 of 10 at normal against the Fauns"."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from game_core.content.fields import folded
from game_core.errors import Faults, InputError, quoted, unknown, whole_number

MOST_GAMES, MOST_RECORDS = 100_000, 100
_LONGEST = 500  # Letters.
_SCORE = re.compile(
    r"(?<![\w.-])(-?[0-9]{1,9})\s*(?:wins?\s*)?(?:/|out of|of|in)\s*(-?[0-9]{1,9})(?![\w.]\w)"
)
_HANDICAP = re.compile(r"handicap\s*(?:of|=|:)?\s*([+-]?[0-9]{1,9})")
_FILLER = {"i", "won", "win", "wins", "game", "games", "at", "on", "against", "vs", "versus", "the", "automa"}
_FILLER |= {"with", "a", "difficulty", "and"}
_EXAMPLE = "as in '3 of 10 at normal'"

Records: TypeAlias = str | Sequence[str] | None


class Record(NamedTuple):
    wins: int
    games: int
    difficulty: str
    automa: str | None  # If not, the games are taken to be shared evenly among the Automas.
    handicap: int = 0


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


def _read(text: str, difficulties: Sequence[str], automas: Mapping[str, str]) -> Record:
    if len(text) > _LONGEST:
        raise InputError(f"it is longer than the limit of {_LONGEST} letters")
    handicaps, rest = _HANDICAP.findall(folded(text)), _HANDICAP.sub(" ", folded(text))
    scores = _SCORE.findall(rest)
    if len(scores) != 1 or len(handicaps) > 1:
        raise InputError(f"it needs one count of wins and games, {_EXAMPLE}. Put a semicolon between records")
    wins, games = map(int, scores[0])
    whole_number("its games", games, 1, MOST_GAMES)
    if wins > games:
        raise InputError(f"it has more wins ({wins}) than games ({games})")
    whole_number("its wins", wins, 0, games)
    named = {word: name for name, title in automas.items() for word in (name, *folded(title).split())}
    words = [word for word in re.findall(r"\w+", _SCORE.sub(" ", rest)) if word not in _FILLER]
    for word in words:
        if word not in (*difficulties, *named):
            raise InputError(unknown("difficulty or Automa", word, [*difficulties, *automas]))
    levels, rivals = {word for word in words if word in difficulties}, {named[w] for w in words if w in named}
    if len(levels) != 1 or len(rivals) > 1:
        raise InputError(f"it needs one difficulty ({', '.join(difficulties)}), and may name one Automa")
    return Record(wins, games, levels.pop(), next(iter(rivals), None), int(handicaps[0]) if handicaps else 0)
