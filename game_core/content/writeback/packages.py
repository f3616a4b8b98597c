"""A zip file of XML parts, as .xlsx and .ods files are. A part that is not asked for stays as it is."""

import io
import zipfile
from typing import Any

from lxml import etree


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self.names = self._archive.namelist()
        self._trees: dict[str, Any] = {}
        self._before: dict[str, bytes] = {}

    def part(self, name: str) -> Any:
        """Its root element, to read or to change."""
        if name not in self._trees:
            parser = etree.XMLParser(resolve_entities=False)
            self._trees[name] = etree.fromstring(self._archive.read(name), parser)
            self._before[name] = self._written(name)
        return self._trees[name]

    def _written(self, name: str) -> bytes:
        return bytes(
            etree.tostring(self._trees[name], xml_declaration=True, encoding="UTF-8", standalone=True)
        )

    def data(self) -> bytes:
        written = io.BytesIO()
        with zipfile.ZipFile(written, "w") as archive:
            for name in dict.fromkeys(self.names):
                known = self._archive.getinfo(name)
                changed = name in self._trees and self._written(name) != self._before[name]
                content = self._written(name) if changed else self._archive.read(name)
                archive.writestr(zipfile.ZipInfo(name, known.date_time), content, known.compress_type)
        return written.getvalue()
