"""Reading and writing users' text files, in whatever encoding they were saved."""

import codecs
import os
import re
import stat
import tomllib
from collections.abc import Collection, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias

from game_core.errors import InputError, closest, quoted

FilePath: TypeAlias = str | os.PathLike[str]

MAX_BYTES = 1_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What word processors and web pages make of spaces and quotes.
_TYPESET = str.maketrans("\xa0\u202f\u3000“”„‘’", '   """\'\'')
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_WESTERN = ("cp1252", "mac_roman", "cp850", "cp1250")
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gb18030", "cp949", "cp950"]


def as_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value) or "\0" in str(value):
        raise InputError(f"{name} must be a path, not {quoted(value)}")
    return Path(os.path.expanduser(value))


def read_text(path: Path, notes: list[str], megabytes: int = 1) -> str:
    """A file's text. Where its encoding had to be guessed, `notes` gets a line that says so."""
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise InputError(f"{path}: this is a folder, not a file")
        with path.open("rb") as file:
            data = file.read(megabytes * MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > megabytes * MAX_BYTES:
        raise InputError(f"{path}: the file is over the limit of {megabytes} MB")
    if data.startswith(_WORKBOOKS):
        raise InputError(
            f"{path}: it is an archive, or a workbook cut short or not read here. Save the sheet as CSV"
        )
    encoding = _unicode_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8" or data.startswith(codecs.BOM_UTF8):
            raise InputError(f"{path}: the file is damaged: it is not valid {encoding.upper()}") from None
        encoding = _legacy_encoding(data)
        text = data.decode(encoding, "replace")
        notes.append(
            f"{path} is not UTF-8 and was read as {encoding}. If names look wrong, save it as UTF-8."
        )
    if "\0" in text.rstrip("\0"):
        raise InputError(f"{path}: this is not a text file")
    return re.sub(r"\r\r?\n?", "\n", text.lstrip("\ufeff").rstrip("\0\x1a"))


def _unicode_encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    for start, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if data[start::2].count(0) > len(data) / 4 > data[1 - start :: 2].count(0):
            return encoding
    return "utf-8"


def _legacy_encoding(data: bytes) -> str:
    """Accents stand among plain letters; other scripts come in runs. Only the latter need statistics."""
    # The second byte of a two-byte character may be a sign such as @ or ~.
    runs = re.findall(rb"(?:[\x80-\xff][@-~]?|[A-Za-z])+", data)
    words = [word[:200] for word in runs if not word.isascii()][:2000]
    if 2 * sum(bool(re.search(rb"[\x80-\xff]{3}", word)) for word in words) > len(words):
        from charset_normalizer import from_bytes

        for match in from_bytes(b" ".join(words), cp_isolation=_OTHER_SCRIPTS):
            # What other scripts turn into: Hanja when read as Korean, half-width kana as Japanese.
            if not re.search(
                "[\u4e00-\u9fff]" if match.encoding == "cp949" else "[\uff61-\uff9f]", str(match)
            ):
                return match.encoding

    def oddity(encoding: str) -> int:
        texts = [word.decode(encoding, "replace") for word in words]
        odd = sum(not (c.isalpha() or c in "‘’“”–—…\xa0") for text in texts for c in text)
        return odd + sum(a.islower() and b.isupper() for t in texts for a, b in pairwise(t))

    return min(_WESTERN, key=oddity)


def read_toml(path: Path, notes: list[str], version: int) -> dict[str, Any]:
    """A TOML file, less its `format` key, which is checked against the newest version known."""
    text = read_text(path, notes)
    try:
        try:
            table = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            table = tomllib.loads(text.translate(_TYPESET))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1].strip()
        advice = 'Write each name once, as name = 2, name = "word" or name = false'
        raise InputError(f"{path}: not valid TOML: {error}, in {quoted(line)}. {advice}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: a value is too long or too deeply nested to be read") from None
    for key in [key for key in table if key.casefold() == "format"]:
        if problem := format_problem(table.pop(key), version):
            raise InputError(f"{path}, format: {problem}")
    return table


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
    results = path / "manifest.json" in present  # A run's tables lie beside the content that it wrote.
    for file in present:
        name = file.name.casefold()
        if name in found:
            raise InputError(f"{path}: both {found[name].name} and {file.name} are there; remove one")
        if name in names:
            found[name] = file
        elif file.suffix.casefold() in (".csv", ".toml", ".txt", ".xlsx") and not (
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
