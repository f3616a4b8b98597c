"""A game's settings: defaults, then a content folder's `settings.toml`, then what the caller gives."""

import json
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from game_core.content.fields import folded
from game_core.content.files import read_toml
from game_core.errors import MOST_FAULTS, Faults, InputError, quoted, unknown
from game_core.sources import Entry, Source

SETTINGS_FILE = "settings.toml"
SETTINGS_FORMAT = 1
T = TypeVar("T")


class BaseSettings(BaseModel):
    """Subclass this with a described pydantic field for each setting."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def read(cls, file: Path | None, given: Mapping[str, Any], notes: list[str]) -> Self:
        values: dict[str, Any] = {}
        problems: list[str] = []
        aliases = {
            alias: name
            for name, field in cls.model_fields.items()
            for alias in getattr(field.validation_alias, "choices", ())
        }
        try:
            stored = read_toml(file, notes, SETTINGS_FORMAT) if file else {}
        except InputError as error:
            stored, problems = {}, list(error.problems)
        for place, table in ((f"{file}: ", stored), ("", given)):
            spelt: dict[str, str] = {}
            for key, value in table.items():
                if len(problems) >= MOST_FAULTS:
                    break
                name = folded(key).replace("-", "_").replace(" ", "_").replace("defense", "defence")
                name = aliases.get(name, name)
                if name not in cls.model_fields:
                    problems.append(place + unknown("setting", key, cls.model_fields))
                    continue
                if (first := spelt.setdefault(name, key)) != key:
                    problems.append(f"{place}{quoted(first)} and {quoted(key)} are one setting. Remove one")
                if isinstance(value, np.generic):
                    value = value.item()
                # pydantic would read `limit = false`, meant as no limit, as a limit of 0.
                if isinstance(value, bool) and cls.model_fields[name].annotation in (int, float):
                    problems.append(f"{place}setting {name} cannot be {quoted(value)}: it should be a number")
                    continue
                values[name] = folded(value) if isinstance(value, str) else value
                try:
                    cls.model_validate({name: values[name]})
                except ValidationError as error:
                    cause = error.errors()[0]["msg"].removeprefix("Value error, ").replace("Input", "it", 1)
                    problems.append(f"{place}setting {name} cannot be {quoted(value)}: {cause}")
        if problems:
            raise InputError(*problems)
        return cls.model_validate(values)

    def applied(self, make: Callable[[Self], T], file: Path | None, given: Mapping[str, Any]) -> T:
        """`make` checks these settings against the content. Faults that the file brings are named as its."""
        try:
            return make(self)
        except InputError as error:
            if file is None:
                raise
            without = Faults()
            with without:
                make(self.read(None, given, []))
            raise InputError(
                *(p if p in without.problems else f"{file}: {p}" for p in error.problems)
            ) from None

    def changed(self, given: Mapping[str, Any]) -> Self:
        new = self.read(None, given, [])
        return self.model_validate(self.model_dump(exclude_unset=True) | new.model_dump(exclude_unset=True))

    def to_toml(self) -> str:
        """The settings as a file to edit. One that was never set stands as a comment."""
        lines = ["# To change a setting, remove the # before it.", f"format = {SETTINGS_FORMAT}"]
        for name, value in self.model_dump(mode="json").items():
            text = type(self).model_fields[name].description or ""
            lines += ["", *textwrap.wrap(text, 100, initial_indent="# ", subsequent_indent="# ")]
            mark = "" if name in self.model_fields_set and value is not None else "# "
            written = "..." if value is None else json.dumps(value, ensure_ascii=False)
            lines.append(f"{mark}{name} = {written}")
        return "\n".join(lines) + "\n"


def rule_entries(
    texts: Mapping[Source, Mapping[str, str]], steered_by: Mapping[str, Sequence[str]], settings: BaseSettings
) -> list[Entry]:
    """A game's rules and rulings, from their texts by source and the settings that steer some of them.

    A ruling that the user has moved from its default is the user's.
    """
    entries, values, defaults = [], settings.model_dump(), type(settings)().model_dump()
    for source, table in texts.items():
        for name, text in table.items():
            names = steered_by.get(name, ())
            if names:
                text += " Settings: " + ", ".join(
                    f"{n}={json.dumps(values[n]).strip(chr(34))}" for n in names
                )
            if source in (Source.PUBLISHED, Source.REPORTED):
                entries.append(Entry(name, "rule", source, text))
            else:
                moved = any(values[n] != defaults[n] for n in names)
                entries.append(Entry(name, "ruling", Source.USER if moved else source, text))
    return entries
