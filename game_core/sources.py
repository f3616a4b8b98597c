"""Where each rule and each piece of content comes from."""

from dataclasses import dataclass
from enum import StrEnum


class Source(StrEnum):
    PUBLISHED = "published"
    REPORTED = "reported"
    INFERRED = "inferred"
    STAND_IN = "stand-in"
    USER = "user"


@dataclass(frozen=True)
class Entry:
    """A rule, a ruling or an item, and where it comes from."""

    name: str
    kind: str
    source: Source
    text: str = ""

    @property
    def is_rule(self) -> bool:
        return self.kind in ("rule", "ruling")


# For a result of several setups whose own notices differ.
MIXED_NOTICE = "Stand-ins are in use. Results describe these, not the published game."
