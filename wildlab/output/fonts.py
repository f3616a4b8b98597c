"""The fonts that have the letters of some cards."""

from collections.abc import Iterable, Iterator
from importlib.metadata import files
from pathlib import Path

from fontTools.ttLib import TTFont
from matplotlib import get_data_path
from matplotlib.font_manager import findSystemFonts

from game_core.errors import InputError

REGULAR, BOLD = (Path(get_data_path(), "fonts", "ttf", f"DejaVuSans{end}.ttf") for end in ("", "-Bold"))
_EAST_ASIAN = "noto-cjk-sans-jp-regular"


def _letters(path: Path) -> set[str] | None:
    """None for a file that is no font of outlines."""
    try:
        with TTFont(path, lazy=True, fontNumber=0) as font:
            return set(map(chr, font.getBestCmap())) if "glyf" in font or "CFF " in font else None
    except Exception:  # fontTools raises whatever a damaged table leads to.
        return None


def _candidates() -> Iterator[Path]:
    yield REGULAR
    yield from (Path(str(file.locate())) for file in files(_EAST_ASIAN) or () if file.suffix == ".otf")
    installed = map(Path, findSystemFonts())
    yield from sorted(installed, key=lambda path: ("Sans" not in path.name, "Regular" not in path.name, path))


def fonts_for(letters: Iterable[str], own: Path | None) -> tuple[list[Path], set[str]]:
    """The fonts to try in turn, and the letters that none of them has."""
    if own and _letters(own) is None:
        raise InputError(f"{own}: cannot be read as a font. Give a .ttf or .otf file")
    chosen, missing = [own or REGULAR], set(letters) - (_letters(own or REGULAR) or set())
    for path in _candidates() if missing else ():
        if found := missing & (_letters(path) or set()):
            chosen.append(path)
            missing -= found
        if not missing:
            break
    return chosen, missing
