"""From the text of a cell to its clauses, or to the reason why it has none."""

import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from biowild_env.content.language import hints, shorthand
from biowild_env.content.language.drafts import Head, Sentence, Window
from biowild_env.content.language.lifting import lift
from biowild_env.content.language.meaning.binding import Settled
from biowild_env.content.language.meaning.clauses import clauses_of
from biowild_env.content.language.meaning.pieces import Draft, Piece
from biowild_env.content.language.meaning.references import Context, Doubt
from biowild_env.content.language.meaning.sentences import Drafter
from biowild_env.content.language.parser import Senseless, readings
from biowild_env.content.language.syntax import THIS, AbilityError, Clause
from biowild_env.content.language.wording import wording
from biowild_env.content.language.words import Word, words_of
from biowild_env.vocabulary import Moment, Scope
from game_core.content.cells import plain
from game_core.errors import quoted

MAX_WORDS = 120  # In a sentence.
MAX_COMBINATIONS = 200

_BREAK = re.compile(r"\\n|<br ?/?>|</p>|\r", re.IGNORECASE)
_STOP = re.compile(r"(?<!\bvs)(?<!\bopp)(?<!\babil)\.+(?!\d)|!+|;(?!\s*or\b)", re.IGNORECASE)
_SET_APART = re.compile(
    r"""(?:^|(?<=[.!?)]))\s*(?:<(i|em)>(?P<a>[^<]+)</\1>|\*(?P<b>[^*]+)\*|_(?P<c>[^_]+)_|["“](?P<d>[^"“”]+)["”])"""
    r"""(?:\s*[—–-]+\s*[^.:\d]+$)?(?:(?<=[.!?].)|(?<=[.!?]</i>)|(?<=[.!?]</em>)|\.?\s*$)""",
    re.IGNORECASE,
)
_GAME_WORDS = re.compile(
    r"\d|attack|defen[cs]e|speed|damage|sacrific|destroy|heal|stance|domain|token|abilit|block|round|face|reveal",
    re.IGNORECASE,
)
_BINDING = re.compile(
    r"\b(only|max\w*|min\w*|once|limit|up to|at most|except|unless|until|round(ed)? (up|down))\b", re.I
)
_EXCEPTION = re.compile(
    r"(but|not|never|no effect)\b|"
    r"(this |it )?(does|do|will|wo) ?n[o']t (work|apply) (against|in|if|when|while)\b",
    re.IGNORECASE,
)
_ILLUSTRATION = re.compile(r"\b(beats?|e\.g|example|so)\b", re.IGNORECASE)
_KEYWORD = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+)?(?: \d+)?")
_LABEL = re.compile(r"\s*([^\W\d_][\w'’ -]{0,30}?)\s*(?::|—|–| - )\s*(?=\S)")


class Text(NamedTuple):
    """A cell as it was read."""

    clauses: tuple[Clause, ...]
    skipped: tuple[str, ...]  # Its labels, flavour and reminders.


class _Read(NamedTuple):
    text: str
    new_line: bool
    readings: list[tuple[int, Sentence | tuple[Clause, ...]]]


def unmarked(text: str, skipped: list[str]) -> list[str]:
    """The lines of a cell, without their markup and without what is set apart as flavour."""

    def without_flavour(match: re.Match[str]) -> str:
        said = next(filter(None, match.group("a", "b", "c", "d")))
        if _GAME_WORDS.search(said) or len(said.split()) < 2 or said.startswith("("):
            return match[0]
        skipped.append(said.strip())
        return " "

    text = re.sub("[−\u2010-\u2012]|–(?=\\d)(?<!\\d–)", "-", unicodedata.normalize("NFKC", text)).replace(
        "’", "'"
    )
    lines: list[str] = []
    for line in _BREAK.sub("\n", text).splitlines():
        line, *flavour = re.split(
            r"(?i)\bflavou?r(?: text)? ?:", plain(_SET_APART.sub(without_flavour, line)), maxsplit=1
        )
        skipped += [said.strip() for said in flavour]
        option = re.match(r"\s*(?:[•●▪]|[-*] |\d[.)] |\([a-c\d]\) )\s*", line)
        choosing = bool(lines) and re.search(r"(?i)\b(choose|pick)s? (one|1)\b", lines[-1])
        if option:
            line = line[option.end() :]
        if lines and (
            re.search(r"(?i)([,:—–]|\s-|\b(and|or|to|the|a))\s*$", lines[-1]) or line.startswith("(")
        ):
            lines[-1] += f" {line}"
        elif option and choosing:
            lines[-1] = f"{lines[-1].rstrip('.;, ')}; or {line}"
        elif line.strip():
            lines.append(line)
    return [re.sub(r"[.;]?\s*[•●▪]\s*", "; or ", re.sub(r"(?<=[:—–-])\s*[•●▪]", " ", line)) for line in lines]


def _with_ors(options: re.Match[str]) -> str:
    return re.sub(r"(?i);\s*(or\b)?", "; or ", options[0])


def _split(line: str) -> Iterator[str]:
    """Its sentences. Brackets are kept whole, and a sentence in brackets stands alone."""
    line = re.sub(r"(?i)\b(choose|pick)s?( one| 1)? ?[:—–-][^.]*", _with_ors, line)
    line = re.sub(rf"^({_KEYWORD.pattern})\. (?=\()", r"\1 ", line)
    if (cry := re.match(r"([^.!:]+)! ", line)) and hints.is_label(cry[1]) and not _english(cry[1]):
        line = f"{cry[1]}: {line[cry.end() :]}"
    hidden = re.sub(r"\([^()]*\)", lambda match: "(" + "_" * (len(match[0]) - 2) + ")", line)
    ends = {match.end() for match in _STOP.finditer(hidden)} | {len(line)}
    ends |= {match.end() for match in re.finditer(r"\([^()]*[.!]\)(?=\s+[A-Z+])", line)}
    for start, end in itertools.pairwise([0, *sorted(ends)]):
        sentence = line[start:end].strip()
        if (lead := re.match(r"\([^()]*\)", sentence)) and lead.end() < len(sentence):
            yield lead[0]
            sentence = sentence[lead.end() :]
        if sentence := sentence.strip(" .!;"):
            yield sentence


def _token_names(words: Sequence[Word]) -> list[Word]:
    """All tokens are alike, so "poison" in "a poison token" is flavour."""
    pairs = itertools.pairwise(words)
    return [
        word
        for word, after in pairs
        if after.text == "token"
        and word.text.isalpha()
        and (word.kind == "A_DOMAIN" or not hints.is_known(word))
    ]


def _words(sentence: str) -> list[Word]:
    words = words_of(re.sub(r"\.\)", ")", sentence))
    if len(words) > MAX_WORDS:
        raise AbilityError(f"a sentence is over the limit of {MAX_WORDS} words")
    names = _token_names(words)
    return [word for word in words if word not in names]


def _english(sentence: str) -> list[tuple[int, Sentence]]:
    try:
        return readings(_words(sentence.removeprefix("(")))
    except Senseless as fault:
        words = _words(sentence := sentence.removeprefix("("))
        said = sentence[words[fault.start].start : words[fault.end - 1].end]
        raise AbilityError(f"{quoted(said)} cannot be played: {fault.error}") from None


def _parsed(sentence: str) -> list[tuple[int, Sentence | tuple[Clause, ...]]]:
    try:
        return [(0, lift(shorthand.read(sentence)))]
    except AbilityError:
        return list(_english(sentence))


def _says_something(text: str) -> bool:
    try:
        return any(isinstance(each, tuple) or each.segments[0].effects for _, each in _parsed(text))
    except AbilityError:
        return False


class _NotUnderstood(AbilityError):
    """Finding the hint takes longer than reading did, so it waits until someone asks."""

    def __str__(self) -> str:
        (sentence,) = self.args
        return hints.why_not(sentence, _words(sentence), _says_something)


def _reminder(sentence: str, skipped: list[str]) -> list[tuple[int, Sentence | tuple[Clause, ...]]] | None:
    """The readings of a sentence that has a remark in brackets, which is a rule only if it restricts."""
    match = re.search(r"\s*\(([^()]*)\)", sentence)
    if match is None or _BINDING.search(match[1]):
        return None
    rest, remark = (sentence[: match.start()] + sentence[match.end() :]).strip(" ."), match[1]
    keyword = _KEYWORD.fullmatch(rest) and (rest[-1].isdecimal() or not _english(rest))
    if keyword and _english(remark.strip(" .")):
        skipped.append(rest)
        return _parsed(remark.strip(" ."))
    whole = remark[:1].isupper() and len(remark.split()) > 2
    if not whole and (
        _english(sentence) or len(remark.split()) < 3 or re.search(r"(?i)\d|\b(not|but|if)\b|n't", remark)
    ):
        return None
    skipped.append(remark)
    return _sentence(rest, skipped) if rest else []


def _sentence(sentence: str, skipped: list[str]) -> list[tuple[int, Sentence | tuple[Clause, ...]]]:
    if (found := _reminder(sentence, skipped)) is not None:
        return found
    if re.search(r"(?i):.*(,| and) next round ?:", sentence):
        raise AbilityError("'next round:' may start an ability or be part of one. Put ';' between clauses")
    label = _LABEL.match(sentence)
    if label and hints.is_label(label[1]):
        if hints.may_say_when(label[1], sentence[label.end() :]):
            raise AbilityError(
                f"{quoted(label[1])} may say when the ability works, or only name it. Add a trigger, such as "
                "'When this is destroyed', or take the name off"
            )
        skipped.append(label[1])
        return _sentence(sentence[label.end() :], skipped)
    if found := _parsed(sentence):
        return found
    if re.match(r"(?i)boost ?:", sentence):
        shorthand.read(sentence)  # Only the shorthand has it, and says what is wrong.
    raise _NotUnderstood(sentence)


def _draft(clause: Clause, doubt: Doubt) -> Draft:
    """A sentence in shorthand, as a draft that the next sentence may add to."""
    draft = Draft(Context(doubt), presence=clause.scope if not clause.moments else None)
    if clause.used:
        draft.pieces, draft.paid, draft.colon = [Piece(options=[list(map(Settled, clause.price))])], 1, True
        draft.window = Window(clause.moments >> Moment.OWN_TURN)
    elif clause.moments:
        draft.head = Head(clause.moments, THIS, Scope.FIGHTER)
    for part in clause.parts:
        draft.pieces.append(Piece(part.condition, options=[list(map(Settled, part.effects))]))
    for do in clause.price + clause.effects:
        draft.context.recall(do)
    return draft


def _assembled(
    read: Sequence[_Read], chosen: Sequence[Sentence | tuple[Clause, ...]], doubt: Doubt
) -> tuple[Clause, ...]:
    drafter = Drafter(doubt)
    at: dict[int, str] = {}  # The sentence that each draft starts with.
    try:
        for each, sentence in zip(read, chosen, strict=True):
            said = each.text
            if isinstance(sentence, Sentence):
                drafter.add(sentence, each.new_line)
            else:
                drafter.drafts += [_draft(clause, doubt) for clause in sentence]
            at |= {id(draft): at.get(id(draft), said) for draft in drafter.drafts}
        clauses = []
        for draft in drafter.drafts:
            said = at[id(draft)]
            clauses += clauses_of(draft)
    except AbilityError as error:
        raise AbilityError(f"{quoted(said)} cannot be played: {error}" if read[1:] else str(error)) from None
    if sum(clause.used for clause in clauses) > 1:
        raise AbilityError("a Stance holds one Sacrifice ability, or one other that its owner uses")
    return tuple(clauses)


def _settled(read: Sequence[_Read]) -> tuple[Clause, ...]:
    """The one meaning of the readings of highest priority that make sense."""
    best = [sorted(each.readings, key=lambda reading: -reading[0]) for each in read]
    combinations = list(itertools.islice(itertools.product(*best), MAX_COMBINATIONS + 1))
    if len(combinations) > MAX_COMBINATIONS:
        raise AbilityError("it has too many readings. Use shorter sentences, or fewer")
    faults: list[tuple[int, str]] = []

    def score(combination: tuple[tuple[int, object], ...]) -> int:
        return -sum(points for points, _ in combination)

    for rank, level in itertools.groupby(sorted(combinations, key=score), score):
        meanings: dict[tuple[Clause, ...], None] = {}
        for combination in level:
            for doubt in (first := Doubt(), Doubt(leaning=True)):
                try:
                    if doubt is first or first.met:
                        meanings[_assembled(read, [sentence for _, sentence in combination], doubt)] = None
                except AbilityError as error:
                    faults.append((2 * rank + doubt.leaning, str(error)))
        if len(meanings) > 1:
            one, other = sorted(map(wording, meanings))[:2]
            raise AbilityError(f"there are two readings. Write '{one}' or else '{other}'")
        if meanings:
            return next(iter(meanings))
    raise AbilityError(min(faults)[1])


def _particulars(text: str) -> set[str]:
    """The numbers and Domains that a text names. A reminder may say that a total stops at 0."""
    return set(re.findall(r"(?i)[1-9]\d*|\b(?:air|earth|water)\b", text.casefold()))


def _check_reminders(text: str, skipped: Sequence[str], meaning: str) -> None:
    """A reminder repeats or explains. One that makes an exception, or has facts of its own, may be a rule."""
    for remark in set(re.findall(r"\(([^()]*)\)", text)).intersection(skipped):
        adds = _particulars(remark) - _particulars(text.replace(remark, "") + meaning)
        if _EXCEPTION.match(remark) or (adds and not _ILLUSTRATION.search(remark)):
            raise AbilityError(
                f"{quoted(remark)} may be a rule, or only a reminder. Work it into the ability, or delete it"
            )


def read(text: str) -> Text:
    skipped: list[str] = []
    sentences = []
    for line in (lines := unmarked(text, skipped)):
        for index, sentence in enumerate(_split(line)):
            if found := _sentence(sentence, skipped):
                sentences.append(_Read(sentence, index == 0, found))
    if not sentences and any(_GAME_WORDS.search(said) for said in skipped):
        raise AbilityError("there is a reminder in brackets, but no ability. Take the brackets off")
    names = {word.typed for each in sentences for word in _token_names(words_of(each.text))}
    if len(names) > 1:
        raise AbilityError(f"a card has one kind of token, and this names {' and '.join(sorted(names))} ones")
    skipped += names
    clauses = _settled(sentences) if sentences else ()
    _check_reminders(" ".join(lines), skipped, wording(clauses))
    for sentence in _split(wording(clauses)):
        if len(sentence) > 3 * MAX_WORDS and len(words_of(sentence)) > MAX_WORDS:
            raise AbilityError("one ability has too many effects and conditions. Remove some")
    return Text(clauses, tuple(skipped))
