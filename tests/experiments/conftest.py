import sys
from typing import NamedTuple

import pytest

from experiments import cli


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
