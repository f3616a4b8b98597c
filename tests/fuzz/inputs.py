"""For each kind of input, a strategy of cases: some files, and what to do with them."""

import csv
import functools
import gzip
import io
import json
import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import tomli_w
from hypothesis import strategies as st

import wildlab
from tests.biowild.content.sentences import sentence
from tests.dei.random_pack import Babbler
from tests.fuzz.mutations import (
    TEXTS,
    VALUES,
    in_bytes,
    in_table,
    in_tree,
    in_words,
    pick,
    repeatedly,
)
from wildlab.output.frames import workbook
from wildlab.storage.tensors import read_tensors, tensor_bytes

FIXTURES = Path(__file__).parents[1] / "fixtures"
PHRASES = {"effects", "abilities", "cards", "counts", "condition", "hire", "reveal", "cost", "each_round"}
PHRASES |= {"traits", "on_panic", "faces", "results", "same_zone", "adjacent", "further", "finds"}
STORED_RUNS = {
    "simulate": lambda out: wildlab.simulate("biowild", deck="six", games=8, out=out),
    "sweep": lambda out: wildlab.sweep("biowild", {"hands": [1, 2]}, deck="six", games=8, out=out),
    "compare": lambda out: wildlab.compare("biowild", "six", "four", agents="heuristic", games=8, out=out),
}


class Case(NamedTuple):
    """`use` names a function of `checks.py`, which gets the folder of the files and then `arguments`."""

    use: str
    files: dict[str, bytes]
    arguments: tuple = ()


def files_in(folder):
    found = (path for path in sorted(folder.rglob("*")) if path.is_file() and not path.name.startswith("."))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


@functools.cache
def exported(game):
    return wildlab.load_game(game).setup().content_files()


@functools.cache
def small_deck():
    return list(csv.DictReader(io.StringIO(exported("biowild")["deck.csv"])))[:6]


@functools.cache
def card_texts():
    with (FIXTURES / "card-english.csv").open(encoding="utf-8-sig") as file:
        printed = [row["text"] for row in csv.DictReader(file)]
    return printed + [row[key] for row in small_deck() for key in ("ability_a", "ability_b") if row[key]]


@functools.cache
def stored_run(verb):
    with tempfile.TemporaryDirectory() as folder:
        STORED_RUNS[verb](folder)
        return files_in(Path(folder))


@st.composite
def card_text(draw):
    rows = [dict(row) for row in small_deck()]
    grammatical = st.randoms(use_true_random=True).map(sentence)
    changed = repeatedly(lambda text: in_words(text, card_texts()), pick(draw, card_texts()))
    text = draw(st.one_of(changed, changed, grammatical, grammatical, st.text(max_size=40)))
    for row in rows[: draw(st.sampled_from([1, 6]))]:
        row["ability_a"] = row["ability_b"] = text.replace("\0", "")
    return Case("content", {"deck.csv": pd.DataFrame(rows).to_csv(index=False).encode()}, ("biowild",))


@st.composite
def deck(draw):
    rows = [row | {"name": pick(draw, [*TEXTS, *[row["name"]] * 200])} for row in small_deck()]
    data = draw(in_table(rows))
    return Case("content", {"deck.csv": draw(st.just(data) | in_bytes(data))}, ("biowild",))


@st.composite
def deck_workbook(draw):
    books = {
        "xlsx": workbook({"Cards": pd.DataFrame(small_deck())}),
        "xls": (FIXTURES / "deck.xls").read_bytes(),
    }
    ending = pick(draw, ["xlsx", "xlsx", "xls"])
    data = books[ending]
    if ending == "xlsx" and draw(st.booleans()):
        changed = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(changed, "w") as new:
            chosen = pick(
                draw, [name for name in old.namelist() if name.startswith("xl/") and "theme" not in name]
            )
            for name in old.namelist():
                new.writestr(name, draw(in_bytes(old.read(name))) if name == chosen else old.read(name))
        data = changed.getvalue()
    elif ending == "xls" and draw(st.booleans()):  # Its records are found by their offsets.
        at = pick(draw, range(len(data)))
        data = data[:at] + bytes([pick(draw, [0, 1, 127, 255])]) + data[at + 1 :]
    else:
        data = draw(in_bytes(data))
    return Case("content", {f"deck.{ending}": data}, ("biowild", f"deck.{ending}"))


def _toml(table):
    return tomli_w.dumps(table).encode()


def _in_play(game, name, before, after):
    """Options that bring a changed entry to the table."""
    key = next(key for key, value in before.items() if isinstance(value, list))
    entries = zip(before[key], after[key] if isinstance(after.get(key), list) else (), strict=False)
    changed = next((new.get("name") for old, new in entries if old != new and isinstance(new, dict)), None)
    chosen = {"faction": "factions", "map": "map", "scene": "scene", "campaign": "campaign"}.get(key)
    options = {chosen: changed} if chosen and isinstance(changed, str) else {}
    base = name in ("tiles.toml", "maps.toml", "factions.toml", "automas.toml")
    return options | ({"modules": "all"} if game == "dei" and not base else {})


def _phrases(tree, key=None):
    """The holder and the place of each phrase."""
    inside = tree.items() if isinstance(tree, dict) else enumerate(tree) if isinstance(tree, list) else ()
    for step, value in inside:
        field = step if isinstance(step, str) else key
        if isinstance(value, str) and field in PHRASES:
            yield tree, step
        yield from _phrases(value, field)


@st.composite
def phrases(draw, game):
    texts = {name: text for name, text in exported(game).items() if any(_phrases(tomllib.loads(text)))}
    name = pick(draw, sorted(texts))
    before, after = tomllib.loads(texts[name]), tomllib.loads(texts[name])
    stock = [holder[step] for holder, step in _phrases(before)]
    holder, step = pick(draw, list(_phrases(after)))
    if game == "dei" and pick(draw, range(3)) == 0:
        from dei_env.content.phrases import Context

        babbler = Babbler(pick(draw, range(2**32)))
        holder[step] = babbler.ability(Context()) if ":" in holder[step] else babbler.effects(Context())
    else:
        holder[step] = draw(repeatedly(lambda text: in_words(text, stock), holder[step]))
    return Case("content", {name: _toml(after)}, (game, None, _in_play(game, name, before, after)))


@st.composite
def content(draw, game):
    name = pick(draw, sorted(exported(game).keys() - {"settings.toml"}))
    before = tomllib.loads(exported(game)[name])
    if pick(draw, range(5)) == 0:
        return Case("content", {name: draw(in_bytes(exported(game)[name].encode()))}, (game,))
    after = draw(repeatedly(in_tree, before))
    return Case("content", {name: _toml(after)}, (game, None, _in_play(game, name, before, after)))


@st.composite
def settings(draw, game):
    fields = wildlab.load_game(game).settings.model_json_schema()["properties"]
    names = {}  # For a setting such as `scene` or `heroes`, those that it may take.
    for text in exported(game).values() if game != "biowild" else ():
        for key, entries in tomllib.loads(text).items():
            if isinstance(entries, list):
                names.setdefault(key, []).extend(entry["name"] for entry in entries)
    names |= {"automa": ["fauns", "chrono"], "module": ["all", "citadel", "retribution", "random"]}
    table = {}
    for _ in range(draw(st.integers(1, 4))):
        name = pick(draw, sorted(fields))
        about = [fields[name], *fields[name].get("anyOf", ())]
        likely = [value for part in about for value in part.get("enum", ())]
        likely += [part[end] for part in about for end in ("minimum", "maximum") if end in part]
        likely += [True, False] * (fields[name].get("type") == "boolean")
        own = next((own for key, own in names.items() if name.startswith(key)), ["random", "1", "none"])
        likely = likely or [", ".join(pick(draw, own) for _ in range(n)) for n in (1, 1, 1, 2, 4)]
        table[name] = draw(VALUES) if pick(draw, range(5)) == 0 else pick(draw, likely)
    data = _toml(table)
    return Case(
        "content", {"settings.toml": draw(in_bytes(data)) if pick(draw, range(5)) == 0 else data}, (game,)
    )


@st.composite
def in_json(draw, data):
    if pick(draw, range(5)) == 0:
        return draw(in_bytes(data))
    return json.dumps(draw(in_tree(json.loads(data), (None, "\ud800")))).encode()


@st.composite
def replay(draw, game):
    data = (FIXTURES / "replays-v1" / f"{game}.json").read_bytes()
    return Case("replay", {"game.json": draw(in_json(data))})


@st.composite
def in_tensors(draw, data):
    """With a checksum that fits, as a script that edits weights would leave it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "file").write_bytes(data)
        arrays, facts = read_tensors(Path(folder, "file"))
    name = pick(draw, sorted(arrays))
    array = arrays.pop(name)
    edits = [array.ravel(), array.T, array[None], array.astype(np.float64), array.astype(np.int32), array * 0]
    edits += [array + np.float32(value) for value in (np.nan, 3e38, -3e38)] + [np.zeros((), array.dtype)]
    edits += [array[1:], array[:0]] if array.ndim else []
    if edit := pick(draw, range(len(edits) + 1)):
        arrays[name] = edits[edit - 1]
    return tensor_bytes(arrays, facts)


@st.composite
def in_folder(draw, files):
    files = dict(files)
    name = pick(draw, [*files, *["manifest.json"] * (len(files) // 2)])
    match pick(draw, range(8)), Path(name).suffix:
        case 0, _:
            del files[name]
        case 1, _:
            stray = pick(draw, ["Thumbs.db", ".DS_Store", "._{}", "Copy of {}", "{}.bak", "~${}", "old/{}"])
            files[Path(name).parent.joinpath(stray.format(Path(name).name)).as_posix()] = b"\xff\xfe\0"
        case 2, _:
            files[name] = files[pick(draw, sorted(files))]
        case _, ".json":
            files[name] = draw(in_json(files[name]))
        case 3 | 4 | 5, ".gz":
            files[name] = gzip.compress(draw(in_json(gzip.decompress(files[name]))))
        case 3 | 4 | 5 | 6, ".safetensors":
            files[name] = draw(in_tensors(files[name]))
        case _:
            files[name] = draw(in_bytes(files[name]))
    return files


@st.composite
def run_folder(draw):
    verb = pick(draw, sorted(STORED_RUNS))
    return Case("run", draw(in_folder(stored_run(verb))), (verb,))


@st.composite
def policy(draw):
    files = files_in(FIXTURES / "training-1")
    return Case(
        "policy", draw(in_folder({name: files[name] for name in ("manifest.json", "policy.safetensors")}))
    )


KINDS = {
    "card text": card_text(),
    "deck": deck(),
    "workbook": deck_workbook(),
    "biowild settings": settings("biowild"),
    **{
        f"{game} {kind.__name__}": kind(game)
        for game in ("dei", "fateforge")
        for kind in (phrases, content, settings)
    },
    **{f"{game} replay": replay(game) for game in ("biowild", "dei", "fateforge")},
    "run folder": run_folder(),
    "policy": policy(),
}
