"""Write the parts of the manual that follow from the code: `python docs/generate.py`.

Each part lies between `<!-- generated: NAME -->` and `<!-- end -->`. A test fails if one is out of date.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import typer
from pydantic import BaseModel

import wildlab
from wildlab.agents.training.config import PPOConfig
from wildlab.cli import app

DOCS = Path(__file__).parent
_PART = re.compile(r"(<!-- generated: (.+?) -->\n)(.*?)(<!-- end -->)", re.DOTALL)
_AGENT_NAMES = re.compile(r"random, heuristic, expert, generalist.*?likeliest action\.")
_DEFAULT = re.compile(r"\s*\[default: (.*)\]")
_TUTORIAL = {
    "records": ("from enum", "@rule\ndef show_prize"),
    "play": ("@rule\ndef show_prize", "@rule\ndef observe"),
    "agents": ("@rule\ndef observe", "class Settings"),
    "python": ("class Settings", "\0"),
}


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (headings, *rows))
    return "\n".join([next(lines), "|---" * len(headings) + "|", *lines]) + "\n"


def _shown(value: object) -> str:
    if value in (None, "", ()):
        return ""
    text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return f"`{text.lower() if isinstance(value, bool) else text}`"


def _option(option: Any) -> tuple[str, str, str]:
    flags = [*option.opts, *option.secondary_opts] if option.param_type_name == "option" else []
    name = " ".join(filter(None, [", ".join(flags), option.metavar]))
    text = _AGENT_NAMES.sub("[any agent](agents.md).", option.help or "")
    stated = _DEFAULT.search(text)
    default = stated[1] if stated else _shown(None if option.default is False else option.default)
    return f"`{name}`", default, _DEFAULT.sub("", text).replace("[any", "[Any", text.startswith("[any"))


def _commands() -> str:
    """An option that three verbs or more describe alike is listed once."""
    group: Any = typer.main.get_command(app)
    verbs = {name: [_option(own) for own in verb.params] for name, verb in group.commands.items()}
    takers = {row: [name for name in verbs if row in verbs[name]] for rows in verbs.values() for row in rows}
    common = {row: names for row, names in takers.items() if len(names) >= 3}

    def listed(names: list[str]) -> str:
        others = [name for name in verbs if name not in names]
        return "All but " + ", ".join(others) if len(others) <= 3 else ", ".join(names)

    shared = [(*row, listed(names)) for row, names in common.items()]
    parts = ["## Common options\n\n" + _table(("Option", "Default", "Meaning", "Verbs"), shared)]
    for name, rows in verbs.items():
        own = [row for row in rows if row not in common]
        options = "\n" + _table(("Option", "Default", "Meaning"), own) if own else ""
        parts.append(f"## {name}\n\n{group.commands[name].help}\n{options}")
    return "\n".join(parts)


def _api() -> str:
    def summary(name: str) -> str:
        first = (inspect.getdoc(getattr(wildlab, name)) or "").partition("\n")[0]
        return re.sub(r" ?docs/\S+\.md .*", "", first)

    def called(name: str) -> str:
        parameters = inspect.signature(getattr(wildlab, name)).parameters.values()
        return str(inspect.Signature([own.replace(annotation=own.empty) for own in parameters]))

    functions = [(f"`{name}{called(name)}`", summary(name)) for name in wildlab.__all__ if name.islower()]
    classes = [(f"`{name}`", summary(name)) for name in wildlab.__all__ if not name.islower()]
    return _table(("Function", "Does"), functions) + "\n" + _table(("Class", "Is"), classes)


def _settings(model: type[BaseModel] | None) -> str:
    assert model
    rows = (
        (f"`{name}`", _shown(own.default), own.description or "") for name, own in model.model_fields.items()
    )
    return _table(("Setting", "Default", "Meaning"), rows)


def _rulings(further: bool) -> str:
    shipped = wildlab.load_game("biowild").setup()
    rich = wildlab.load_game("biowild").setup(deck="random:1").rules
    rulings = [own for own in rich if own not in shipped.rules] if further else shipped.rules
    rows = ((own.name, f"`{own.source.value}`", own.text) for own in rulings if own.kind == "ruling")
    return _table(("Ruling", "Source", "What happens"), rows)


def _observation(game: str, layout: str, page: str) -> str:
    """The blocks come from the code. What each holds is written on the page, and is kept."""
    record = wildlab.load_game(game).layout(layout).observation
    holds = dict(re.findall(r"^\| `(\w+)` \|.*?\|.*?\| (.*) \|$", page, re.MULTILINE))
    rows = (
        (f"`{name}`", f"{block.min():.0f}", " × ".join(map(str, block.shape)), holds[name])
        for name, block in record.blocks(np.arange(record.size())).items()
    )
    return _table(("Block", "Offset", "Shape", "Holds"), rows)


def _tutorial(part: str) -> str:
    source = (DOCS.parent / "examples" / "goofspiel.py").read_text("utf-8") + "\0"
    first, end = map(source.index, _TUTORIAL[part])
    return f"```python\n{source[first:end].strip()}\n```\n"


def _part(name: str, page: str) -> str:
    parts: dict[str, Callable[[], str]] = {
        "commands": _commands,
        "api": _api,
        "ppo": partial(_settings, PPOConfig),
        "biowild rulings": partial(_rulings, False),
        "biowild further rulings": partial(_rulings, True),
        "biowild v1 observation": partial(_observation, "biowild", "v1", page),
    }
    if name in parts:
        return parts[name]()
    game, kind = name.split()
    if game == "goofspiel":
        return _tutorial(kind)
    return (
        _settings(wildlab.load_game(game).settings) if kind == "settings" else _observation(game, "v0", page)
    )


def regenerated(page: str) -> str:
    return _PART.sub(lambda part: f"{part[1]}\n{_part(part[2], part[3])}\n{part[4]}", page)


if __name__ == "__main__":
    for path in DOCS.rglob("*.md"):
        path.write_text(regenerated(path.read_text("utf-8")), "utf-8")
