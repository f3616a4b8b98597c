"""Which column of a designer's sheet holds what, and which ones must not go unread."""

from collections.abc import Mapping, Sequence

from biowild_env.constants import Domain
from biowild_env.content import evidence
from biowild_env.content.evidence import Numbers
from biowild_env.content.headings import SPELLINGS, STATS, is_slip_for, stance_in, understood, words
from game_core.content.headers import Column, Layout

COPIES = "copies"
ABILITY_COLUMNS = ("ability_a", "ability_b")

# `Weak to` may hold Domains too, so the heading must be one that sorts cards.
_SORTS = frozenset(("type", "suit", "faction", "class", "category", "family", "kind", "realm", "terrain"))
_TO_IGNORE = "If it is not for play, put 'notes' in its heading"


class DeckLayout(Layout):
    multiline = ABILITY_COLUMNS
    label = "name"

    def understands(self, heading: str) -> bool:
        return understood(heading).stance is not None

    def identify(self, columns: Sequence[Column]) -> None:
        """A column under its own name outranks one under any other heading."""
        kinds: dict[str | None, list[Column]] = {}
        for column in columns:
            kinds.setdefault(understood(column.heading).kind, []).append(column)
        for kind in ("name", "domain"):
            if (found := kinds.get(kind, [])) and not any(column.name for column in found):
                worded = [c for c in found if not evidence.is_numeric(c.cells)] or found
                first = min(worded, key=lambda c: SPELLINGS[kind].index(understood(c.heading).word))
                first.name, first.doubt = kind, len(worded) > 1
        _domain_by_cells(columns)
        for stat in STATS:
            _by_stance(stat, kinds.get(stat, []), columns)
        powers, texts = kinds.get("power", []), kinds.get("text", [])
        _by_stance("attack", [c for c in powers if evidence.is_numeric(c.cells)], columns, doubt=True)
        abilities = [c for c in kinds.get("ability", []) if not evidence.is_rating(c.heading, c.cells)]
        _by_stance("ability", abilities, columns)
        for vague in (powers, texts):
            for word in dict.fromkeys(understood(column.heading).word for column in vague):
                group = [c for c in vague if understood(c.heading).word == word and not c.name]
                if evidence.may_be_abilities([cell for column in group for cell in column.cells]):
                    _by_stance("ability", group, columns)
        _check_numbered_abilities(columns)
        _quantities(kinds.get(COPIES, []), columns)

    def hint(self, name: str, headings: Sequence[str]) -> str | None:
        slips = (h for h in headings if is_slip_for(h, name) and not evidence.is_beside_play(words(h)))
        return None if name == COPIES else next(slips, None)

    def objection(self, column: Column, columns: Sequence[Column]) -> str | None:
        read = [other for other in columns if other.name and other.cells]
        # What a merged cell or a second column merely repeats is not lost.
        cells = [
            cell
            for row, cell in enumerate(column.cells)
            if cell and not any(other.cells[row] == cell for other in read if other.name in ABILITY_COLUMNS)
        ]
        names = {other.name for other in read}
        if evidence.holds_abilities(column.heading, cells, alone=names.isdisjoint(ABILITY_COLUMNS)):
            return f"it seems to hold abilities, which would not be played. {_ability_cure(column, names)}"
        copies = next((other for other in read if other.name == COPIES), None)
        if evidence.holds_quantities(column.heading, column.cells, copies.cells if copies else None):
            cure = f"Keep them in one column, {COPIES}" if copies else f"If so, head it {COPIES}"
            return f"it may hold how many there are of each card. {cure}. {_TO_IGNORE}"
        if evidence.leaves_cards_out(column.heading, column.cells):
            cure = f"Give each of those 0 in a column {COPIES}, or start its name with #"
            return f"it seems to leave some cards out, and they would be played. {cure}"
        return None

    def implied(self, title: str) -> Mapping[str, str]:
        named = [domain.name.title() for domain in Domain if domain.name.lower() in words(title)]
        return {"domain": named[0]} if len(named) == 1 else {}


def _domain_by_cells(columns: Sequence[Column]) -> None:
    """Under a heading such as Type or Suit, the cells show that it is the Domain."""
    if any(column.name == "domain" for column in columns):
        return
    for column in columns:
        sorts = not _SORTS.isdisjoint(words(column.heading))
        if sorts and 2 * sum(map(_is_domain, column.cells)) > len(column.cells):
            column.name, column.doubt = "domain", True


def _is_domain(cell: str) -> bool:
    return " ".join(words(cell)).upper() in Domain.__members__


def _by_stance(kind: str, found: Sequence[Column], columns: Sequence[Column], doubt: bool = False) -> None:
    """Give each of these columns its Stance. Of two that name none, the first is A; so is one beside a B."""
    taken = {column.name for column in columns}
    stances = [understood(column.heading).stance for column in found]
    spellings = {understood(column.heading).word for column in found}
    if len(spellings) == 1 and stances in ([None, None], [None, "b"]):
        stances, doubt = ["a", "b"], True
    for column, stance in zip(found, stances, strict=True):
        if stance and not column.name and f"{kind}_{stance}" not in taken:
            column.name, column.doubt = f"{kind}_{stance}", doubt


def _check_numbered_abilities(columns: Sequence[Column]) -> None:
    """Beside stats that are marked A and B, `Ability 2` may be the second ability of Stance A."""
    stats = [(n, c) for n, c in enumerate(columns) if c.name and c.name.partition("_")[0] in STATS]
    if any(understood(column.heading).numbered for _, column in stats):
        return
    first, second = ([n for n, c in stats if str(c.name).endswith(end)] for end in ("_a", "_b"))
    for place, column in enumerate(columns):
        if column.name in ABILITY_COLUMNS and understood(column.heading).numbered:
            own, other = (first, second) if column.name == ABILITY_COLUMNS[0] else (second, first)
            astray = bool(own and other) and max(other) < place < min(own)
            column.name, column.doubt = None if astray else column.name, not astray


def _quantities(headed: Sequence[Column], columns: Sequence[Column]) -> None:
    if any(column.name == COPIES for column in columns):
        return
    # Under some headings, such as Copy, a designer may keep words.
    if counts := [column for column in headed if evidence.may_be_quantities(column.heading, column.cells)]:
        max(counts, key=lambda column: any(column.cells)).name = COPIES
        return
    for column in columns:
        numbered = understood(column.heading).kind == "number"
        if (numbered and evidence.numbers(column.cells) is Numbers.QUANTITIES) or (
            not column.heading and evidence.are_multiples(column.cells)
        ):
            column.name, column.doubt = COPIES, True
            return


def _ability_cure(column: Column, names: set[str | None]) -> str:
    meant = understood(column.heading)
    if stance := (None if meant.numbered else meant.stance) or stance_in(column.heading):
        name = f"ability_{stance}"
        cure = f"Move its text into {name}" if name in names else f"Head it {name}"
    elif names.issuperset(ABILITY_COLUMNS):
        cure = "Move its text into the ability of the Stance that it is for, on a line of its own"
    else:
        cure = "Head it ability_a or ability_b for its Stance, or copy it into both if it holds for both"
    if evidence.is_beside_play(words(column.heading)):
        return f"{cure}. If it is not for play, add an empty column ability_a"
    return f"{cure}. {_TO_IGNORE}"
