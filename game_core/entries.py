"""Content kept as named entries in TOML files, which a user can overwrite a file or an entry at a time."""

import functools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from game_core.errors import Faults, InputError, closest, is_control, quoted, unknown
from game_core.files import read_text, read_toml
from game_core.game import Source

ENTRIES_FORMAT = 1
MAX_ENTRIES = 256
_SPELLINGS = {"color": "colour"}


class Part(BaseModel):
    """A table of a content file. Its keys may be in any letter case."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        tidy: dict[str, Any] = {}
        for key, value in table.items():
            name = _SPELLINGS.get(key.strip().casefold(), key.strip().casefold())
            if name not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
            if name in tidy:
                raise ValueError(f"the key {name} is there twice")
            if isinstance(value, bool) and cls.model_fields[name].annotation is int:
                raise ValueError(f"{name} must be a number, not {str(value).lower()}")
            tidy[name] = value
        return tidy

    @field_validator("*")
    @classmethod
    def _plain_text(cls, value: Any) -> Any:
        if type(value) is str:
            value = " ".join(value.split())
            if any(map(is_control, value)):
                raise ValueError("it contains a control character")
        return value


class Named(Part):
    name: str = Field(min_length=1, max_length=60)
    source: Source = Source.USER

    def labelled(self, shipped: "Named | None") -> Self:
        """An entry keeps a shipped one's label in whatever file it stands. Once changed, it is the user's."""
        same = shipped is not None and self.model_dump(exclude={"source"}) == shipped.model_dump(
            exclude={"source"}
        )
        return self.model_copy(update={"source": shipped.source if shipped and same else Source.USER})


N = TypeVar("N", bound=Named)


@dataclass(frozen=True)
class Entries(Generic[N]):
    """One file's entries."""

    path: Path
    key: str
    entries: tuple[N, ...]
    text: str | None  # The file with its comments, while that says all there is to say.
    shipped: Mapping[str, N]

    def __iter__(self) -> Iterator[N]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    @contextmanager
    def checking(self, faults: Faults, entry: N | None = None, part: str = "") -> Iterator[None]:
        """Note any `InputError` of the block as a fault of this file, or of one of its entries."""
        try:
            yield
        except InputError as error:
            place = ", ".join(
                filter(None, (str(self.path), entry and f"{self.key} {quoted(entry.name)}", part))
            )
            for problem in error.problems:
                faults.add(f"{place}: {problem}")

    def changed(self, changes: Mapping[str, Mapping[str, Any]]) -> "Entries[N]":
        """The same, with new values for some fields of the entries named."""
        entries = tuple(
            entry.model_copy(update=changes[entry.name]).labelled(self.shipped.get(entry.name.casefold()))
            if entry.name in changes
            else entry
            for entry in self
        )
        return self if entries == self.entries else replace(self, entries=entries, text=None)

    def to_toml(self) -> str:
        if self.text is not None:
            return self.text
        import tomli_w

        tables = [entry.model_dump(mode="json", exclude_defaults=True) for entry in self]
        return tomli_w.dumps({"format": ENTRIES_FORMAT, self.key: tables})


def read_entries(
    shipped_path: Path, path: Path | None, key: str, model: type[N], notes: list[str]
) -> Entries[N]:
    """A user's file takes the shipped one's place. With `partial = true`, only its entries do, by name."""
    base: Entries[N] = _shipped(shipped_path, key, model)
    if path is None:
        return base
    entries, partial = _read(path, key, model, notes)
    own = {name: entry.labelled(base.shipped.get(name)) for name, entry in entries.items()}
    if partial:
        for name in own.keys() - base.shipped.keys():
            if near := closest(name, [entry.name for entry in base]):
                notes.append(f"{path}: {quoted(own[name].name)} is added, and does not replace '{near}'.")
    merged = tuple(({**base.shipped, **own} if partial else own).values())
    text = None if partial or own != entries else read_text(path, [])
    return Entries(path, key, merged, text, base.shipped)


@functools.cache
def _shipped(path: Path, key: str, model: type[Named]) -> Entries[Any]:
    entries, _ = _read(path, key, model, [])
    return Entries(
        Path(f"the shipped {path.name}"), key, tuple(entries.values()), read_text(path, []), entries
    )


def _read(path: Path, key: str, model: type[N], notes: list[str]) -> tuple[dict[str, N], bool]:
    faults, tables, partial = Faults(), [], False
    for name, value in read_toml(path, notes, ENTRIES_FORMAT).items():
        if name.casefold() == "partial" and isinstance(value, bool):
            partial = value
        elif name.casefold() == "partial":
            faults.add(f"{path}: partial must be true or false, not {quoted(value)}")
        elif name.casefold() == key:
            tables += value if isinstance(value, list) else [value]
        else:
            faults.add(f"{path}: {unknown('key', name, (key, 'partial', 'format'))}")
    if len(tables) > MAX_ENTRIES:
        raise InputError(f"{path}: there are {len(tables)} entries, and a file holds {MAX_ENTRIES}")
    entries: dict[str, N] = {}
    for number, table in enumerate(tables, 1):
        named = isinstance(table, dict) and {k.casefold(): v for k, v in table.items()}.get("name")
        place = f"{path}, {key} {quoted(named) if named else f'number {number}'}"
        try:
            entry = model.model_validate(table)
        except ValidationError as error:
            for problem in error.errors()[:20]:
                faults.add(place + _describe(problem))
        else:
            if entries.setdefault(entry.name.casefold(), entry) is not entry:
                faults.add(f"{place}: the name is there twice. Rename one")
    faults.raise_any()
    return entries, partial


def _describe(problem: Mapping[str, Any]) -> str:
    where = "".join(
        f" number {part + 1}" if isinstance(part, int) else f", {part}" for part in problem["loc"]
    )
    if problem["type"] == "missing":
        return f"{where}: it is missing"
    if problem["type"] == "too_long":
        return f"{where}: there are too many. The limit is {problem['ctx']['max_length']}"
    cause = (
        problem["msg"]
        .removeprefix("Value error, ")
        .replace("Input", "it", 1)
        .replace(" after validation", "")
    )
    given = "" if isinstance(problem["input"], dict | list) else f" (found {quoted(problem['input'])})"
    return f"{where}: {cause}{given}"
