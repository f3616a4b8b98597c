"""Strategies that change a valid file a little: its bytes, its words, its cells or its tree of values."""

import copy
import csv
import io
import re

from hypothesis import strategies as st

NUMBERS = [
    0,
    -1,
    1,
    2,
    3,
    4,
    5,
    8,
    9,
    10,
    20,
    30,
    31,
    32,
    64,
    99,
    100,
    127,
    128,
    255,
    256,
    2**15,
    2**31,
    2**63,
]
TEXTS = [
    *("", " ", "random", "none", "any", "base", "human", "nan", "None", "1", "-", "#", "a,b", "a;b", "a: b"),
    *(
        "=1+1",
        "<b>&amp;",
        "[red]",
        "{0}",
        "%s",
        "$\\frac{$",
        "$x^$",
        "\\",
        '"',
        "'",
        "../x",
        "a\nb",
        "_x000D_",
    ),
    *("é", "ß", "İ", "ﬁ", "²", "٣", "龍", "🦊", "\u200b", "\u202e", "\ufffe", "\x00", "\x1b[2J", "x" * 61),
]
VALUES = st.one_of(
    st.sampled_from(NUMBERS),
    st.sampled_from(TEXTS),
    st.text(max_size=12),
    st.sampled_from([True, False, 0.5, 1e308, float("nan"), float("inf"), [], {}, [[]], [{}], [1], ["a"]]),
)


def pick(draw, choices):
    """Evenly. Hypothesis's own choice favours the first, and would seldom reach the end of a file."""
    return choices[draw(st.randoms(use_true_random=True)).randrange(len(choices))]


@st.composite
def in_bytes(draw, data):
    start = pick(draw, range(len(data) + 1))
    end = min(start + draw(st.sampled_from([0, 1, 1, 4, 40, len(data)])), len(data))
    other = pick(draw, range(len(data) + 1))
    insert = st.sampled_from(
        [b"", data[start:end] * 2, data[other : other + 30], b"\xff", b"\0", b'"', b"\n"]
    )
    return data[:start] + draw(insert | st.binary(max_size=4)) + data[end:]


@st.composite
def in_words(draw, text, phrases):
    """Mostly within the language: `phrases` are others of its kind, whose words and clauses are borrowed."""
    words, other = text.split(" "), pick(draw, phrases)
    at = pick(draw, range(len(words)))
    match pick(draw, range(9)):
        case 0:
            return other
        case 1:
            return text + draw(st.sampled_from([", ", ", then ", " or ", " ", "; "])) + other
        case 2:
            return ", ".join([text] * draw(st.integers(2, 9)))
        case 3:
            return re.sub(r"\d+", str(pick(draw, NUMBERS[:17])), text)
        case 4:
            words[at:] = other.split(" ")[pick(draw, range(other.count(" ") + 1)) :]
        case 5:
            del words[at]
        case 6:
            words.insert(at, str(draw(VALUES)))
        case _:
            words[at] = pick(draw, other.split(" "))
    return " ".join(words)


def _places(tree, key=None):
    """Each value's holder and its key or index there, with the name of its field."""
    inside = tree.items() if isinstance(tree, dict) else enumerate(tree) if isinstance(tree, list) else ()
    for step, value in inside:
        field = step if isinstance(step, str) else key
        yield tree, step, field
        yield from _places(value, field)


@st.composite
def in_tree(draw, tree, extra=()):
    """One value is dropped, doubled, nudged, or replaced: by another of its field, or by anything."""
    tree = copy.deepcopy(tree)
    if not (places := list(_places(tree))):
        return tree
    field = pick(draw, sorted({field for *_, field in places}, key=str))
    alike = [(holder, step) for holder, step, own in places if own == field]
    holder, step = pick(draw, alike)
    value, others = holder[step], [own[at] for own, at in alike]
    match pick(draw, range(10)):
        case 0:
            del holder[step]
        case 1 if isinstance(value, list):
            holder[step] = value * draw(st.sampled_from([0, 2, 9]))
        case 1 | 2:
            holder[step] = copy.deepcopy(pick(draw, others))
        case 3 | 4:
            holder[step] = draw(VALUES | st.sampled_from(extra) if extra else VALUES)
        case 5 if isinstance(holder, dict):
            donor, key, _ = pick(draw, [place for place in places if isinstance(place[1], str)])
            holder[key] = copy.deepcopy(donor[key])
        case _ if isinstance(value, bool):
            holder[step] = not value
        case _ if isinstance(value, int):
            holder[step] = pick(draw, [value - 1, value + 1, *NUMBERS])
        case _ if isinstance(value, str):
            holder[step] = draw(in_words(value, [other for other in others if isinstance(other, str)]))
        case _:
            holder[step] = draw(VALUES)
    return tree


@st.composite
def in_table(draw, rows):
    """A table as CSV, with a cell, a row or a column changed."""
    rows = [dict(row) for row in rows]
    columns = list(rows[0])
    match pick(draw, range(6)):
        case 0:
            columns[pick(draw, range(len(columns)))] = pick(draw, [*columns, "copies", "notes", *TEXTS])
        case 1:
            rows[0]["copies"] = draw(VALUES)
            columns.append("copies")
        case _:
            rows = [row for row in draw(in_tree(rows)) if isinstance(row, dict)]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=draw(st.sampled_from(",;\t")))
    writer.writerows([columns, *([str(value).replace("\0", "") for value in row.values()] for row in rows)])
    return text.getvalue().encode()


@st.composite
def repeatedly(draw, mutation, value):
    for _ in range(draw(st.sampled_from([1, 1, 1, 2, 3]))):
        value = draw(mutation(value))
    return value
