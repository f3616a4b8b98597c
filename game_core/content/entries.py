"""Content kept as named entries in TOML files, which a user can overwrite a file or an entry at a time."""

import functools
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from game_core.content.fields import Lower
from game_core.content.files import own_files, read_text, read_toml
from game_core.errors import MOST_FAULTS, Faults, InputError, closest, is_control, quoted, unknown
from game_core.sources import Source

ENTRIES_FORMAT = 1
MAX_ENTRIES = 256
KEEP_SHIPPED = ". To keep the shipped entries too, put partial = true at the top of the file"
_SPELLINGS = {"color": "colour"}


def _plain(value: Any) -> Any:
    """Text on one line and in one Unicode form, in lists too."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if type(value) is str:
        value = unicodedata.normalize("NFC", " ".join(value.split()))
        if any(map(is_control, value)):
            raise ValueError("it contains a control character")
    return value


class Part(BaseModel):
    """A table of a content file. Its keys may be in any letter case."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        tidy: dict[str, Any] = {}
        problems = []
        for key, value in table.items():
            name = _SPELLINGS.get(key.strip().casefold(), key.strip().casefold())
            if name in ("partial", "format"):
                problems.append(f"{name} belongs at the top of the file, before the first entry")
            elif name not in cls.model_fields:
                problems.append(unknown("key", key, cls.model_fields))
            elif name in tidy:
                problems.append(f"the key {name} is there twice")
            elif isinstance(value, bool) and cls.model_fields[name].annotation is int:
                problems.append(f"{name} must be a number, not {str(value).lower()}")
            tidy[name] = value
            if len(problems) == MOST_FAULTS:
                break
        if problems:
            raise InputError(*problems)
        return tidy

    @field_validator("*")
    @classmethod
    def _plain_text(cls, value: Any) -> Any:
        return _plain(value)

    def gist(self) -> str:
        """What it says, less its label, letter case, spacing and punctuation between words."""
        text = self.model_dump_json(exclude={"source"}).casefold()
        return text.replace(" ", "").replace(";", ",").replace('."', '"')


class Named(Part):
    name: str = Field(min_length=1, max_length=60)
    source: Annotated[Source, Lower] = Source.USER

    def labelled(self, shipped: "Named | None") -> Self:
        """An entry keeps a shipped one's label in whatever file it stands. Once changed, it is the user's."""
        source = shipped.source if shipped and self.gist() == shipped.gist() else Source.USER
        return self.model_copy(update={"source": source})


N = TypeVar("N", bound=Named)


@dataclass(frozen=True)
class Entries(Generic[N]):
    """One file's entries."""

    path: Path
    key: str
    entries: tuple[N, ...]
    text: str | None  # The file with its comments, while that says all there is to say.
    shipped: Mapping[str, N]
    whole: bool = True  # False if some entries could not be read, and are left out.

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
            if entry is None and not self.whole:
                return  # A count means nothing while entries are left out.
            named = f"{self.key} {quoted(entry.name)}" if entry else ""
            place = ", ".join(filter(None, (str(self.path), named, part)))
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
    shipped_path: Path, path: Path | None, key: str, model: type[N], notes: list[str], faults: Faults
) -> Entries[N]:
    """A user's file takes the shipped one's place. With `partial = true`, only its entries do, by name.

    What cannot be read goes into `faults`, and the rest is returned so that it can be checked too.
    """
    base: Entries[N] = _shipped(shipped_path, key, model)
    if path is None:
        return base
    unread = Faults()
    entries: dict[str, N] = {}
    partial = False
    with unread:
        entries, partial = _read(path, key, model, notes, unread)
    faults.problems += unread.problems
    own = {name: entry.labelled(base.shipped.get(name)) for name, entry in entries.items()}
    if partial:
        for name in (name for name in own if name not in base.shipped):
            if near := closest(name, [entry.name for entry in base]):
                notes.append(f"{path}: {quoted(own[name].name)} is added, and does not replace '{near}'.")
    elif 2 * len(own) < len(base):
        notes.append(f"{path} has {len(own)} in place of {len(base)} entries{KEEP_SHIPPED}.")
    merged = tuple(({**base.shipped, **own} if partial else own).values())
    text = None if partial or own != entries or unread.problems else read_text(path, [])
    return Entries(path, key, merged, text, base.shipped, whole=not unread.problems)


@functools.cache
def _shipped(path: Path, key: str, model: type[Named]) -> Entries[Any]:
    faults = Faults()
    with own_files(path.parent):
        entries, _ = _read(path, key, model, [], faults)
        text = read_text(path, [])
    faults.raise_any()
    return Entries(Path(f"the shipped {path.name}"), key, tuple(entries.values()), text, entries)


def _read(
    path: Path, key: str, model: type[N], notes: list[str], faults: Faults
) -> tuple[dict[str, N], bool]:
    if not read_text(path, []).strip():
        raise InputError(f"{path}: the file is empty. Remove it to use the shipped one")
    tables, partial = [], False
    for name, value in read_toml(path, notes, ENTRIES_FORMAT).items():
        if name.casefold() == "partial" and isinstance(value, bool):
            partial = value
        elif name.casefold() == "partial":
            faults.add(f"{path}: partial must be true or false, without quotes, not {quoted(value)}")
        elif name.casefold() == key:
            tables += value if isinstance(value, list) else [value]
        elif len(faults.problems) < MOST_FAULTS:
            hint = f". Each entry starts with a line [[{key}]]"
            faults.add(f"{path}: {unknown('key', name, (key, 'partial', 'format'))}{hint}")
    if len(tables) > MAX_ENTRIES:
        raise InputError(f"{path}: there are {len(tables)} entries, and a file holds {MAX_ENTRIES}")
    entries: dict[str, N] = {}
    for number, table in enumerate(tables, 1):
        named = isinstance(table, dict) and {k.casefold(): v for k, v in table.items()}.get("name")
        place = f"{path}, {key} {quoted(named) if named else f'number {number}'}"
        try:
            entry = model.model_validate(table)
        except ValidationError as error:
            for problem in error.errors()[:MOST_FAULTS]:
                where = _where(table, problem["loc"])
                faults.problems += [f"{place}{where}: {cause}" for cause in _causes(problem)]
        else:
            if entries.setdefault(entry.name.casefold(), entry) is not entry:
                faults.add(f"{place}: the name is there twice. Rename one")
    return entries, partial


def _where(table: Any, steps: tuple[int | str, ...]) -> str:
    """The way to a value within an entry. A table in a list goes by its name, if it has one."""
    where = ""
    for step in steps:
        if isinstance(step, str):
            where += f", {step}"
            table = table.get(step) if isinstance(table, dict) else None
        else:
            table = table[step] if isinstance(table, list) else None
            name = isinstance(table, dict) and table.get("name")
            where += f" {quoted(name)}" if name else f" number {step + 1}"
    return where


def _causes(problem: Mapping[str, Any]) -> tuple[str, ...]:
    context, found = problem.get("ctx", {}), problem["input"]
    if isinstance(context.get("error"), InputError):
        return tuple(context["error"].problems)
    cause = {
        "missing": "it is missing",
        "too_long": f"there are too many. The limit is {context.get('max_length')}",
        "too_short": f"there are too few. It needs {context.get('min_length')}",
        "string_too_long": f"it is too long. The limit is {context.get('max_length')} characters",
        "string_too_short": "it is empty",
        "string_type": "it should be text in quotes",
        "list_type": "it should be a list in [ ]",
        "model_type": "it should be a table, as in { key = value }",
    }.get(problem["type"], problem["msg"].removeprefix("Value error, ").replace("Input", "it", 1))
    return (cause if isinstance(found, dict | list) else f"{cause} (found {quoted(found)})",)
