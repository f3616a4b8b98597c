"""Reading and writing users' text files, in whatever encoding they were saved."""

import codecs
import os
import re
import stat
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeAlias

from game_core.errors import InputError, closest, quoted

FilePath: TypeAlias = str | os.PathLike[str]

MAX_BYTES = 1_000_000
MAX_DEPTH = 16
TABLE_ENDINGS = (".csv", ".ods", ".xls", ".xlsx")

# What word processors and web pages make of spaces and quotes.
_TYPESET = str.maketrans("\xa0\u202f\u3000“”„‘’", '   """\'\'')
# tomllib's time grows with the square of a dotted name's length.
_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DOTTED = re.compile(rf"(?m)(?:^|[{{,])[ \t\[]*+(?:{_KEY}[ \t]*+\.[ \t]*+){{{MAX_DEPTH}}}")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNICODE = ("utf-8", "utf-16", "utf-32")
MANIFEST = "manifest.json"

# These reach every file that a game reads, whatever the keywords of its `setup`.
_named_encoding: ContextVar[str | None] = ContextVar("named_encoding", default=None)
_own_folder: ContextVar[Path | None] = ContextVar("own_folder", default=None)


def as_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value) or "\0" in str(value):
        raise InputError(f"{name} must be a path, not {quoted(value)}")
    return Path(os.path.expanduser(value))


@contextmanager
def text_encoding(name: object) -> Iterator[None]:
    """Within the block, users' text files are in this encoding. With None, each file's is detected."""
    if name is not None:
        try:
            str.encode("a", name)  # type: ignore[arg-type]
        except (LookupError, TypeError, ValueError):
            examples = "utf-8, cp1252 (Western Windows), cp1250, cp1251, mac_roman or shift_jis"
            raise InputError(f"unknown encoding {quoted(name)}. Give a name such as {examples}") from None
    token = _named_encoding.set(None if name is None else str(name))
    try:
        yield
    finally:
        _named_encoding.reset(token)


@contextmanager
def own_files(folder: FilePath) -> Iterator[None]:
    """Within the block, this folder's files are as Wildlab wrote them: UTF-8, with nothing commented out."""
    token = _own_folder.set(Path(folder))
    try:
        yield
    finally:
        _own_folder.reset(token)


def _is_own(path: Path) -> bool:
    return _own_folder.get() in path.parents


def is_stored(path: Path) -> bool:
    """Whether a file is among `own_files`, or in the content that a run keeps beside its manifest."""
    folders = path.absolute().parents[:2]
    return _is_own(path) or any(f.name == "content" and os.path.exists(f.parent / MANIFEST) for f in folders)


def read_bytes(path: Path, megabytes: int = 1) -> bytes:
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise InputError(f"{path}: this is a folder, not a file")
        with path.open("rb") as file:
            data = file.read(megabytes * MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > megabytes * MAX_BYTES:
        raise InputError(f"{path}: the file is over the limit of {megabytes} MB")
    return data


def read_text(path: Path, notes: list[str], megabytes: int = 1) -> str:
    """A file's text. Where its encoding had to be guessed, `notes` gets a line that says so."""
    return decoded(path, read_bytes(path, megabytes), notes)[0]


def decoded(path: Path, data: bytes, notes: list[str]) -> tuple[str, str]:
    """The text, and its encoding."""
    if data.startswith(_WORKBOOKS):
        raise InputError(
            f"{path}: it is an archive, or a workbook cut short or not read here. Save the sheet as CSV"
        )
    given = "utf-8" if _is_own(path) else _named_encoding.get()
    encoding = given or _detected(path, data)
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{path}: line {line} is not valid {encoding}, so the file is damaged or in another encoding. "
            "Name that with --encoding, or save the file as UTF-8"
        ) from None
    if "\0" in text.rstrip("\0"):
        raise InputError(f"{path}: this is not a text file, or not one in {encoding}")
    if not (given or text.isascii() or encoding.startswith(_UNICODE)):
        notes.append(
            f"{path} is not UTF-8 and was read as {encoding}. "
            "If names look wrong, give its encoding with --encoding, or save it as UTF-8."
        )
    return re.sub(r"\r\r?\n?", "\n", text.lstrip("\ufeff").rstrip("\0\x1a")), encoding


def _detected(path: Path, data: bytes) -> str:
    import chardet

    if (found := chardet.detect(data, max_bytes=len(data) + 1)["encoding"]) is None:
        raise InputError(f"{path}: this is not a text file. If it is one, name its encoding with --encoding")
    return codecs.lookup(found).name


def read_toml(path: Path, notes: list[str], version: int) -> dict[str, Any]:
    """A TOML file, less its `format` key, which is checked against the newest version known."""
    text = read_text(path, notes)
    if dotted := _DOTTED.search(text):
        number = text.count("\n", 0, dotted.start()) + 1
        raise InputError(
            f"{path}: line {number} has a name that is nested past the limit of {MAX_DEPTH} levels"
        )
    try:
        try:
            table = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            if (straightened := text.translate(_TYPESET)) == text:
                raise
            table = tomllib.loads(straightened)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1].strip()
        advice = 'Write each name once, as name = 2, name = "word" or name = false'
        raise InputError(f"{path}: not valid TOML: {error}, in {quoted(line)}. {advice}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: a value is too long or too deeply nested to be read") from None
    for key, value in table.items():
        if cause := _excess(value, MAX_DEPTH):
            raise InputError(f"{path}, {quoted(key)}: {cause}")
    for key in [key for key in table if key.casefold() == "format"]:
        if problem := format_problem(table.pop(key), version):
            raise InputError(f"{path}, format: {problem}")
    return table


def _excess(value: object, levels: int) -> str | None:
    if isinstance(value, int) and value.bit_length() > 64:
        return "a number is past the limit of 64 bits"
    if not isinstance(value, dict | list):
        return None
    if not levels:
        return f"it is nested past the limit of {MAX_DEPTH} levels"
    inner = value.values() if isinstance(value, dict) else value
    return next(filter(None, (_excess(part, levels - 1) for part in inner)), None)


def format_problem(found: object, version: int) -> str | None:
    if re.sub(r"[.,]0*$", "", str(found)) in [str(known) for known in range(1, version + 1)]:
        return None
    return f"format {quoted(found)} is not known. This Wildlab reads up to {version}; a newer one may read it"


def find_files(folder: object, names: Collection[str], notes: list[str]) -> dict[str, Path]:
    """Those of a game's content files that a folder has, whatever their letter case."""
    path = as_path("content", folder)
    try:
        present = sorted(path.iterdir())
    except OSError as error:
        raise InputError(f"{path}: cannot be read as a content folder: {error.strerror}") from None
    found: dict[str, Path] = {}
    results = path / MANIFEST in present  # A run's tables lie beside the content that it wrote.
    for file in present:
        name = file.name.casefold()
        if name in found:
            raise InputError(f"{path}: both {found[name].name} and {file.name} are there; remove one")
        if name in names:
            found[name] = file
        elif file.suffix.casefold() in (*TABLE_ENDINGS, ".toml", ".txt") and not (
            name.startswith(".") or results
        ):
            near = closest(name, names)
            notes.append(f"{file} is not read." + (f" Should it be named {near}?" if near else ""))
    if not found:
        raise InputError(f"{path}: none of the content files is there: {', '.join(names)}", *notes)
    return found


def encoded(name: str, content: str | bytes) -> bytes:
    if isinstance(content, bytes):
        return content
    # Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark.
    return content.encode("utf-8-sig" if name.endswith(".csv") and not content.isascii() else "utf-8")


def write_files(folder: object, files: Mapping[str, str | bytes]) -> list[Path]:
    """Write files into a folder. If that would replace anything different, write none."""
    path = as_path("out", folder)
    data = {path / name: encoded(name, content) for name, content in files.items()}
    try:
        taken = [file for file, content in data.items() if file.exists() and file.read_bytes() != content]
        if taken:
            raise InputError(*(f"{file} exists and differs. Choose another name or folder" for file in taken))
        path.mkdir(parents=True, exist_ok=True)
        for file, content in data.items():
            if file.exists():
                continue
            file.parent.mkdir(exist_ok=True)
            partial = file.with_name(f".{file.name}.{os.getpid()}")
            try:
                partial.write_bytes(content)
                partial.replace(file)
            finally:
                partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    return list(data)
