"""The games behind the workbench's figures: a few at once, and then more with an expert that has adapted."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from game_core.game import Setup
from wildlab.agents.expert.edits import Edit
from wildlab.agents.lineup import Entrant, Lineup
from wildlab.designing.rates import ADAPTED, FINAL, ROUGH, WinRates
from wildlab.lab.cards.trials import AS_IT_IS, paired
from wildlab.lab.comparing import item_changes
from wildlab.lab.experts import BEGINNER, adapting
from wildlab.lab.rivals import replaced, usual_games
from wildlab.lab.trials import Arm, Versions
from wildlab.progress import checkpoint
from wildlab.runner.chunks import games_per_deal
from wildlab.runner.runs import Run
from wildlab.runner.threads import Threads, pieces
from wildlab.stats.sums import Sums, add_sums
from wildlab.verbs.sheets import sheet_of

_ENOUGH = 0.015  # The half-width at which a figure is no longer rough.
# The games at each look, as shares of the final number. For 18 cards, the third is within `_ENOUGH`.
_LOOKS = (0.025, 0.125, 0.275, 0.5, 1.0)
_FINAL_GAMES, _REMEMBERED = 40_000, 48
_UNADAPTED, _BRIEFLY, _FULLY = "unadapted", "briefly", "fully"
_PLAYERS = {
    BEGINNER: "by beginners, while the expert learns the deck",
    _UNADAPTED: "by an expert who has not yet practised the edit",
    _BRIEFLY: "by an expert who has practised the edits briefly",
}


class _Look(NamedTuple):
    players: str
    games: int


def _kept(before: Setup, after: Setup) -> list[tuple[int, int]]:
    """The cards that both have: by their rows in the sheet, or by name if they were added to it."""
    old, new = (
        {
            row.place or item.name: n
            for n, (row, item) in enumerate(zip(sheet_of(own).draft.rows, own.items, strict=True))
        }
        for own in (before, after)
    )
    return [(old[key], n) for key, n in new.items() if key in old]


class Measurer:
    """A figure follows from the original, the edited deck and the seed, whatever the edits in between."""

    def __init__(self, run: Run) -> None:
        self.run, self.original = run, run.setup
        self._group = games_per_deal(run.setup, run.lineup)
        self._of_original: dict[_Look, Sums] = {}
        self._of_others: OrderedDict[tuple[str, _Look], Sums] = OrderedDict()
        self._digest = run.setup.digest

    def _sizes(self, setup: Setup) -> list[int]:
        """A pool's cards are each dealt less often, and so need more games."""
        metrics = setup.metrics()
        dealt = metrics.combos.bouts * setup.seats if metrics.combos else len(setup.items)
        pool = max(sum(face.copies for face in sheet_of(setup).faces()) / dealt, 1)
        usual = _FINAL_GAMES if not self.run.lineup.in_python else usual_games(metrics, self.run.lineup)
        games = self.run.games or pool * usual
        return list(
            dict.fromkeys(-(-max(round(games * share), 1) // self._group) * self._group for share in _LOOKS)
        )

    def _lineup(self, players: str, setup: Setup) -> Lineup:
        lineup, edit = self.run.lineup, Edit.between(self.original, setup)
        if players == BEGINNER:
            return replaced(lineup, range(setup.seats), Entrant(BEGINNER, BEGINNER))
        if setup is self.original:
            return lineup
        if players == _UNADAPTED:
            return lineup.with_experts(adapting(self.original, AS_IT_IS))
        if players == _BRIEFLY or edit.size <= 1:
            return lineup.with_experts(lambda expert: expert.after_edit(edit))
        return lineup.with_experts(lambda expert: expert.changed(origin=self.original))

    def _looks(self, setup: Setup) -> list[_Look]:
        sizes, size = self._sizes(setup), Edit.between(self.original, setup).size
        if not (size and self.run.lineup.experts):
            return [_Look(_FULLY, games) for games in sizes]
        brief = [_Look(_BRIEFLY, games) for games in sizes[2:4] if size > 1]
        return [
            *(_Look(_UNADAPTED, games) for games in sizes[:2]),
            *brief,
            *(_Look(_FULLY, games) for games in sizes[-1 if brief else -3 :]),
        ]

    def _sums(self, setup: Setup, digest: str, look: _Look, lineups: dict[str, Lineup]) -> Sums:
        """It goes on from the last look that these players finished."""
        if digest == self._digest:
            setup, look = (
                self.original,
                look._replace(players=look.players if look.players == BEGINNER else _FULLY),
            )
            known = dict(self._of_original)
        else:
            known = {own: sums for (key, own), sums in self._of_others.items() if key == digest}
        first = max(
            (own.games for own in known if own.players == look.players and own.games <= look.games), default=0
        )
        sums = dict(known.get(look._replace(games=first), {}))
        if first < look.games:
            if look.players not in lineups:
                lineups[look.players] = self._lineup(look.players, setup)
            job, workers = (
                Versions([Arm(setup, lineups[look.players])], self.run.seed, self._group),
                Threads(self.run.threads),
            )
            workers.prepare(job)
            sums = {name: value.copy() for name, value in sums.items()}
            with closing(pieces(workers, job, first, look.games)) as played:
                for piece in played:
                    checkpoint()
                    add_sums(sums, piece.sums)
        if digest == self._digest:
            self._of_original[look] = sums
        else:
            self._of_others[digest, look] = sums
            self._of_others.move_to_end((digest, look))
            while len(self._of_others) > _REMEMBERED:
                self._of_others.popitem(last=False)
        return sums

    def _rates(
        self, before: Setup, after: Setup, look: _Look, lineups: dict[str, Lineup], last: bool
    ) -> WinRates:
        sums = self._sums(before, before.digest, look, {}), self._sums(after, after.digest, look, lineups)
        kept = _kept(before, after)
        frame = item_changes(paired(*sums, after.seats), after, kept)
        frame.attrs["notice"] = notice = max(
            before, after, key=lambda own: len(own.stand_ins)
        ).stand_in_notice
        same = {new for old, new in kept if before.items[old] == after.items[new]}
        edited = frozenset(item.name for n, item in enumerate(after.items) if n not in same)
        cut = tuple(item.name for n, item in enumerate(before.items) if n not in dict(kept))
        adapted = "by the expert" + ", who has practised the edits" * bool(edited or cut)
        usual = (
            adapted if self.run.lineup.experts else f"by {' and '.join(dict.fromkeys(self.run.lineup.names))}"
        )
        rates = WinRates(frame, look.games, FINAL, _PLAYERS.get(look.players, usual), notice, edited, cut)
        sharp = look.players in (_BRIEFLY, _FULLY) and rates.half_width <= _ENOUGH
        return rates if last else replace(rates, stage=ADAPTED if sharp else ROUGH)

    def by_beginners(self, setup: Setup) -> WinRates:
        return self._rates(self.original, setup, _Look(BEGINNER, self._sizes(setup)[:2][-1]), {}, False)

    def sharpening(self, setup: Setup) -> Iterator[WinRates]:
        """From the best figures that are already known, to the final ones."""
        looks, digest, lineups = self._looks(setup), setup.digest, dict[str, Lineup]()
        known = [
            n
            for n, look in enumerate(looks)
            if (digest, look) in self._of_others or (digest == self._digest and look in self._of_original)
        ]
        for look in looks[max(known, default=0) :]:
            yield self._rates(self.original, setup, look, lineups, look == looks[-1])

    def between(self, before: Setup, after: Setup) -> WinRates:
        games = max(self._sizes(setup)[-1] for setup in (before, after))
        return self._rates(before, after, _Look(_FULLY, games), {}, True)
