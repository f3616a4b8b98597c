"""A verb that takes each setting of its game as an option: `--scene Ford` is `--set scene=Ford`."""

from collections.abc import Iterator, Sequence
from typing import Any

from typer.core import TyperCommand

from game_core.compat import RELEASED_FILE_OPTION
from game_core.errors import InputError, unknown
from game_core.registry import game_names

_GAME = "wildlab game"


def _loaded(game: str) -> Any:
    from game_core.game import load_game

    return load_game(game)


def _settings(game: str | None) -> dict[str, str]:
    """Their names and descriptions, after that of the game's content file, if it has one."""
    if not game:
        return {}
    played = _loaded(game)
    fields = played.settings.model_fields if played.settings else {}
    file = dict([played.file_option] if played.file_option else [])
    return file | {name: field.description or "" for name, field in fields.items()}


def _name(text: str) -> str:
    return text.strip().casefold().replace("-", "_")


class GameCommand(TyperCommand):
    """The game is loaded only for an option that the verb itself lacks, so that plain help stays quick."""

    def _pairs(self, ctx: Any, args: Sequence[str]) -> Iterator[tuple[str, list[str], bool]]:
        """Each option, its words, and whether it is the verb's own. An argument has no name."""
        own = {flag: option for option in self.get_params(ctx) for flag in option.opts}
        words = iter(args)
        for word in words:
            flag, equals, _ = word.partition("=")
            if word == "--":
                yield "", [word, *words], True
            elif not word.startswith("--"):
                yield "", [word], True
            else:
                bare = equals or getattr(own.get(flag), "is_flag", False)
                value = None if bare else next(words, None)
                yield flag, [word] if value is None else [word, value], flag in own

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        pairs = list(self._pairs(ctx, args))
        game = next((words[0] for flag, words, _ in pairs if not flag and words[0][:1] != "-"), None)
        ctx.meta[_GAME] = game
        values = {flag: "=".join(words).partition("=")[2] for flag, words, own in pairs if not own}
        if values and game:
            given = [
                "=".join(words).split("=")[1]
                for flag, words, _ in pairs
                if flag == "--set" and "=" in "=".join(words)
            ]
            self._check(ctx, game, [(flag, words) for flag, words, own in pairs if not own], given)
            args = [
                word for flag, value in values.items() for word in ("--set", f"{_name(flag[2:])}={value}")
            ]
            args += [word for _, words, own in pairs if own for word in words]
        return super().parse_args(ctx, args)

    def _check(
        self, ctx: Any, game: str, options: Sequence[tuple[str, list[str]]], given: Sequence[str]
    ) -> None:
        settings = _settings(game)
        for flag, words in options:
            name = _name(flag[2:])
            if name not in (*settings, RELEASED_FILE_OPTION):
                own = [flag for option in self.get_params(ctx) for flag in option.opts if flag[:2] == "--"]
                raise InputError(
                    unknown("option", flag, [*own, *(f"--{s}".replace("_", "-") for s in settings)])
                )
            if "=" not in "=".join(words):
                raise InputError(f"{flag} needs a value")
            if name in map(_name, given):
                raise InputError(f"{flag} and --set {name} are one setting. Remove one")

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        game = ctx.meta.get(_GAME)
        if game and game.casefold() in game_names() and (settings := _settings(game)):
            with formatter.section(f"Settings of {_loaded(game).title}"):
                formatter.write_dl([(f"--{n} VALUE".replace("_", "-"), text) for n, text in settings.items()])
        else:
            formatter.write_paragraph()
            formatter.write_text(
                "Each setting of a game is an option too, such as --deck, --modules or --scene. "
                f"To list them: wildlab {self.name} GAME --help"
            )
