"""The long fuzz: `NUMBA_BOUNDSCHECK=1 python -m tests.fuzz MINUTES [SEED] [KIND ...]`.

It goes on past a fault, and keeps one input for each in a temporary folder.
"""

import faulthandler
import pickle
import sys
import tempfile
import time
import traceback
from collections import Counter, defaultdict
from functools import partial
from itertools import count
from pathlib import Path

from game_core.jit.mode import BOUNDS_CHECKED
from tests.fuzz.checks import PLAYED, READ, REFUSED, check
from tests.fuzz.inputs import KINDS
from tests.fuzz.rounds import fuzz

A_ROUND, PLAYED_A_ROUND = 60, 3  # Cases of each kind.
HANG_SECONDS = 900  # A game's first case compiles it.


class Fuzzer:
    def __init__(self):
        self.folder, self.counts, self.faults = (
            Path(tempfile.mkdtemp(prefix="fuzz")),
            defaultdict(Counter),
            set(),
        )

    def round(self, kind, number):
        self.counts[kind] += fuzz(kind, number, A_ROUND, PLAYED_A_ROUND, partial(self.attempt, kind))

    def attempt(self, kind, case, deep):
        last = self.folder / "last.pickle"  # For a crash or a hang.
        last.write_bytes(pickle.dumps(case))
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        try:
            return check(case, deep)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = kind, frame.filename, frame.lineno, str(error)[-20:] * isinstance(error, AssertionError)
            if place not in self.faults:
                self.faults.add(place)
                kept = last.rename(self.folder / f"{len(self.faults)}.pickle")
                print(
                    f"== {kind}: {kept}",
                    "".join(traceback.format_exception(error, limit=-4)),
                    sep="\n",
                    flush=True,
                )
            return "failed"


def main(minutes, first="0", *kinds):
    assert BOUNDS_CHECKED
    faulthandler.enable()
    fuzzer, kinds, end = Fuzzer(), kinds or list(KINDS), time.monotonic() + 60 * float(minutes)
    print(f"Inputs that fail are kept in {fuzzer.folder}", flush=True)
    for number in count(int(first) * 10**6):
        if time.monotonic() > end:
            break
        fuzzer.round(kinds[number % len(kinds)], number)
    for kind in kinds:
        print(
            f"{kind:20}",
            *(f"{fuzzer.counts[kind][end]:6,} {end}" for end in (REFUSED, READ, PLAYED, "failed")),
        )
    return bool(fuzzer.faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
