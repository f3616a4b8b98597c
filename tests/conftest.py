import os
import sys
from typing import NamedTuple

import pytest

from experiments import cli

# torch's threads spin while they wait for each other, which on a busy machine makes small networks crawl.
os.environ.setdefault("OMP_NUM_THREADS", "1")


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def wildlab(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["wildlab", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return Run(stopped.value.code, *capsys.readouterr())

    return run
