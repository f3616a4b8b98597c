"""A plot as a file."""

import io
from pathlib import Path
from typing import Any

from game_core.content.files import as_path, write_files
from game_core.errors import InputError

ENDINGS = (".png", ".svg", ".pdf")


def picture_path(given: str) -> Path:
    """Checked before any game is played."""
    path = as_path("the plot", given)
    if path.suffix.casefold() not in ENDINGS:
        raise InputError(f"{path}: a plot's name must end in one of {', '.join(ENDINGS)}")
    if path.exists():
        raise InputError(f"{path} exists. Choose another name for the plot, or remove it")
    return path


def save_picture(figure: Any, path: Path) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].casefold(), dpi=130)
    write_files(path.parent, {path.name: picture.getvalue()})
