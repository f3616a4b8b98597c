"""Card text made at random, by splicing phrases and by following the grammar."""

import functools
from collections import defaultdict

from biowild_env.content.language.parser import grammar

_VALUES = {
    "CARDINAL": ["1", "2", "2", "3", "4", "6"],
    "SIGNED": ["+1", "+2", "-1", "-3"],
    "ORDINAL": ["third", "ninth"],
    "A_DOMAIN": ["Air", "Earth", "Water"],
}


@functools.cache
def _rules():
    """For each phrase of the grammar, its forms with the fewest words that each can have."""
    rules, least = grammar().lark.rules, {}

    def size(rule):
        return sum(1 if symbol.is_term else least.get(symbol.name, 99) for symbol in rule.expansion)

    for _ in range(12):
        for rule in rules:
            least[rule.origin.name] = min(least.get(rule.origin.name, 99), size(rule))
    forms = defaultdict(lambda: defaultdict(list))
    for rule in rules:
        forms[rule.origin.name][rule.alias or rule.order].append((size(rule), rule.expansion))
    return {name: list(groups.values()) for name, groups in forms.items()}


def derive(rng, phrase, room):
    """A phrase of the grammar, of about `room` words at most."""
    groups = _rules()[phrase]
    shortest = min(size for group in groups for size, _ in group)
    fitting = [[form for size, form in group if size <= max(room, shortest)] for group in groups]
    form = rng.choice(rng.choice([group for group in fitting if group]))
    texts = {name: text.replace("_", " ") for text, name in grammar().names.items()}
    inner = max(sum(not symbol.is_term for symbol in form), 1)
    words = []
    for symbol in form:
        if not symbol.is_term:
            words.append(
                derive(
                    rng, symbol.name, (room - len(form) + inner) * rng.choice((2, 3, 3)) // (2 * inner + 1)
                )
            )
        else:
            words.append(rng.choice(_VALUES.get(symbol.name) or [texts[symbol.name]]))
    return " ".join(words)


def sentence(rng):
    """Its parts are drawn one by one, since few long sentences make sense as a whole."""
    opener = rng.choice(["", "", "Sacrifice: ", "When revealed, ", "{trigger}, ", "{condition_phrase}, "])
    closer = rng.choice(["", "", "", " {span}", " {scale}", " {condition_phrase}", " {trailer}"])
    body = rng.choice(
        ["{statement}", "{predicate}", "{action}", "{subject} {predicate}", "{action}, then {statement}"]
    )
    names = (
        "trigger",
        "condition_phrase",
        "span",
        "scale",
        "trailer",
        "statement",
        "predicate",
        "action",
        "subject",
    )
    pattern = opener + body + closer
    return (
        pattern.format(**{n: derive(rng, n, rng.choice((4, 7, 12))) for n in names if f"{{{n}}}" in pattern})
        + "."
    )
