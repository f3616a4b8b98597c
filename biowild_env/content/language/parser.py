"""Every reading that the grammar gives a sentence."""

import functools
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from pathlib import Path
from typing import Any, cast

from lark import Lark, Token
from lark.exceptions import UnexpectedEOF, UnexpectedInput, UnexpectedToken
from lark.lexer import Lexer

from biowild_env.constants import Stat
from biowild_env.content.language.drafts import Deed, Joint, Mark, Noun, Parts, Sentence, Source, Window
from biowild_env.content.language.phrases import (
    actions,
    amounts,
    conditions,
    damage,
    history,
    nouns,
    statements,
    stats,
    timing,
)
from biowild_env.content.language.syntax import AbilityError, Fact, Gauge, Quality, Relation, Zone
from biowild_env.content.language.words import Word
from biowild_env.vocabulary import Limit, Moment, Period, Pick, Reading, Tally, Verb, Whose

GRAMMAR = Path(__file__).parents[2] / "data" / "abilities.lark"
MAX_READINGS = 300

_MODULES = (nouns, amounts, conditions, history, timing, statements, stats, damage, actions)
_CONSTANTS = {
    alias: value for module in _MODULES for alias, value in vars(module).get("CONSTANTS", {}).items()
}
_ENUMS: dict[str, type[Enum]] = {
    kind.__name__.lower(): kind
    for kind in (
        *(Deed, Fact, Gauge, Joint, Limit, Mark, Moment, Noun, Period, Pick),
        *(Quality, Reading, Relation, Stat, Tally, Whose, Window, Zone),
    )
} | {"harm": Source}

# A phrase's priority, and its parts.
Readings = list[tuple[int, tuple[Any, ...]]]


def _builder(alias: str) -> Callable[[Parts], Any]:
    if alias in _CONSTANTS:
        return lambda _: _CONSTANTS[alias]
    for module in _MODULES:
        if getattr(function := getattr(module, alias, None), "__module__", "") == module.__name__:
            return function  # type: ignore[return-value]
    kind, _, name = alias.partition("_")
    if kind == "do":
        return functools.partial(statements.generic, Verb[name.upper()])
    member = _ENUMS[kind][name.upper()]
    return lambda _: member


class _Given(Lexer):
    """The words are split beforehand."""

    def __init__(self, _: Any) -> None:
        pass

    def lex(self, tokens: Any, _: Any = None) -> Iterator[Token]:
        yield from tokens


class _Predictions:
    """In place of the table of lark's Earley parser, which offers every rule at every word.

    This one offers only the rules that can start with the word at hand, and whose own words all come later in
    the sentence. That makes parsing many times as fast.
    """

    def __init__(self, rules: Sequence[Any], first: dict[Any, set[Any]]) -> None:
        self._first = first
        self._rules: dict[tuple[str, str], list[tuple[frozenset[str], Any]]] = defaultdict(list)
        for rule in rules:  # None is empty, so each has a first word.
            needs = frozenset(symbol.name for symbol in rule.expansion if symbol.is_term)
            for terminal in first[rule.expansion[0]]:
                self._rules[rule.origin.name, terminal.name].append((needs, rule))
        self.move_to((), whole=True)

    def move_to(self, rest: Sequence[Token], whole: bool) -> None:
        """Unless the sentence is taken to be `whole`, any word may be still to come."""
        self._left = {token.type for token in rest} if whole else None
        self._next = rest[0].type if rest else ""
        self._asked: set[Any] = set()

    def reading(self, tokens: Sequence[Token], whole: bool) -> Iterator[Token]:
        """The parser takes each token before it predicts what comes there."""
        for index, token in enumerate(tokens):
            yield token
            self.move_to(tokens[index + 1 :], whole)

    def expected(self) -> set[str]:
        """The words that could start a phrase here."""
        return {terminal.name for symbol in self._asked for terminal in self._first[symbol]}

    def __getitem__(self, symbol: Any) -> list[Any]:
        if symbol in self._asked:
            return []
        self._asked.add(symbol)
        rules = self._rules.get((symbol.name, self._next), ())
        return [rule for needs, rule in rules if self._left is None or needs <= self._left]


def plain_parser() -> Lark:
    return Lark(
        GRAMMAR.read_text("utf-8"), parser="earley", lexer=_Given, ambiguity="forest", ordered_sets=False
    )


class _Grammar:
    def __init__(self) -> None:
        self.lark = plain_parser()
        self.names = {terminal.pattern.value: terminal.name for terminal in self.lark.terminals}
        self.builders = {rule.alias: _builder(rule.alias) for rule in self.lark.rules if rule.alias}
        earley: Any = self.lark.parser.parser
        self.predictions = earley.predictions = _Predictions(self.lark.rules, earley.FIRST)
        self.lock = threading.Lock()

    def tokens(self, words: Sequence[Word]) -> Any:
        return [Token(word.kind or self.names.get(word.text, ""), "", at) for at, word in enumerate(words)]

    def forest(self, words: Sequence[Word], whole: bool = True) -> Any:
        tokens = self.tokens(words)
        with self.lock:
            self.predictions.move_to(tokens, whole)
            return self.lark.parse(cast("str", self.predictions.reading(tokens, whole)))


grammar = functools.cache(_Grammar)


@functools.cache
def known_words() -> frozenset[str]:
    return frozenset(re.findall(r'"([^"\s]+)"', re.sub(r"//.*", "", GRAMMAR.read_text("utf-8"))))


class _Reader:
    """Builds the phrases of a forest from the leaves up. One that makes no sense drops out."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words, self.texts = words, tuple(word.text for word in words)
        self.done: dict[int, Readings] = {}
        self.faults: list[tuple[int, int, AbilityError]] = []

    def read(self, node: Any) -> Readings:
        if node is None:
            return [(0, ())]
        if hasattr(node, "token"):
            word = self.words[node.token.start_pos]
            return [(0, (word.text if word.value is None else word.value,))]
        if id(node) not in self.done:
            self.done[id(node)] = self._derive(node)
        return self.done[id(node)]

    def _derive(self, node: Any) -> Readings:
        best: dict[Any, tuple[int, tuple[Any, ...]]] = {}
        for packed in node:
            for left_score, left in self.read(packed.left):
                for right_score, right in self.read(packed.right):
                    score, parts = left_score + right_score, left + right
                    if not node.is_intermediate:
                        score += packed.rule.options.priority or 0
                        if (
                            packed.rule.alias
                            and (parts := self._build(node, packed.rule.alias, parts)) is None
                        ):
                            continue
                    key = parts, tuple(map(type, parts))
                    if key not in best or score > best[key][0]:
                        best[key] = score, parts
        if len(best) > MAX_READINGS:
            raise AbilityError("the sentence has too many readings. Split it into shorter ones")
        return list(best.values())

    def _build(self, node: Any, alias: str, found: tuple[Any, ...]) -> Any:
        parts = Parts(found)
        parts.typed, parts.also = self.words[node.start].typed, any(word.also for word in self.words)
        parts.words = self.texts[node.start : node.end]
        try:
            built = grammar().builders[alias](parts)
        except AbilityError as error:
            self.faults.append((node.start, node.end, error))
            return None
        return built if isinstance(built, tuple) else (built,)


class Senseless(Exception):
    """The words from `start` up to `end` parse, and mean nothing."""

    def __init__(self, start: int, end: int, error: AbilityError) -> None:
        self.start, self.end, self.error = start, end, error


def readings(words: Sequence[Word]) -> list[tuple[int, Sentence]]:
    """With their priorities, in no fixed order. There are none if the grammar has no such sentence."""
    try:
        forest = grammar().forest(words)
    except UnexpectedInput:
        return []
    reader = _Reader(words)
    if found := reader.read(forest):
        return [(score, parts[0]) for score, parts in found]
    raise Senseless(*max(reader.faults, key=lambda fault: (fault[1] - fault[0], fault[0], str(fault[2]))))


def where_it_fails(words: Sequence[Word]) -> tuple[int, list[str]]:
    """The first word that cannot follow those before it, or the end; and what could."""
    texts = {name: text for text, name in grammar().names.items()}
    try:
        grammar().forest(words, whole=False)
    except (UnexpectedToken, UnexpectedEOF) as error:
        at = error.token.start_pos if isinstance(error, UnexpectedToken) else None
        expected = {*error.expected, *grammar().predictions.expected()}
        return len(words) if at is None else at, sorted({texts.get(name, name) for name in expected})
    return len(words), []
