"""A game's settings: defaults, then a content folder's `settings.toml`, then what the caller gives."""

import json
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from game_core.errors import InputError, quoted, unknown
from game_core.files import read_toml

SETTINGS_FILE = "settings.toml"
SETTINGS_FORMAT = 1


class BaseSettings(BaseModel):
    """Subclass this with a described pydantic field for each setting."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def read(cls, file: Path | None, given: Mapping[str, Any], notes: list[str]) -> Self:
        stored = read_toml(file, notes, SETTINGS_FORMAT) if file else {}
        values: dict[str, Any] = {}
        problems = []
        for place, table in ((f"{file}: ", stored), ("", given)):
            for key, value in table.items():
                name = key.strip().casefold().replace("-", "_").replace("defense", "defence")
                if name not in cls.model_fields:
                    problems.append(place + unknown("setting", key, cls.model_fields))
                    continue
                if isinstance(value, np.generic):
                    value = value.item()
                values[name] = value.strip().casefold() if isinstance(value, str) else value
                try:
                    cls.model_validate({name: values[name]})
                except ValidationError as error:
                    cause = error.errors()[0]["msg"].removeprefix("Value error, ").replace("Input", "it", 1)
                    problems.append(f"{place}setting {name} cannot be {quoted(value)}: {cause}")
        if problems:
            raise InputError(*problems)
        return cls.model_validate(values)

    def to_toml(self) -> str:
        """The settings as a file to edit. One that was never set stands as a comment."""
        lines = ["# To change a setting, remove the # before it.", f"format = {SETTINGS_FORMAT}"]
        for name, value in self.model_dump(mode="json").items():
            text = type(self).model_fields[name].description or ""
            lines += ["", *textwrap.wrap(text, 100, initial_indent="# ", subsequent_indent="# ")]
            lines.append(f"{'' if name in self.model_fields_set else '# '}{name} = {json.dumps(value)}")
        return "\n".join(lines) + "\n"
