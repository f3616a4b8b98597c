"""The benchmarks' command. Nothing here asserts a speed."""

import sys

import pytest

from benchmarks import __main__ as command
from benchmarks.report import Row


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["benchmarks", *arguments])
    command.main()


def test_a_missing_peer_is_named_with_the_command_and_no_figure_is_printed(monkeypatch, capsys):
    monkeypatch.setattr(command, "find_spec", lambda name: name != "pgx")
    with pytest.raises(SystemExit) as stop:
        run(monkeypatch, "goofspiel", "leduc")
    printed = capsys.readouterr()
    assert stop.value.code == 2 and not printed.out
    assert "leduc.vector needs pgx" in printed.err and command.INSTALL in printed.err
    assert "goofspiel" not in printed.err


def test_each_section_that_needs_a_peer_exists():
    assert set(command.PEERS) <= set(command.SECTIONS)


def test_a_section_needs_only_its_own_peer(monkeypatch, capsys):
    monkeypatch.setattr(command, "find_spec", lambda name: name == "pyspiel")
    run(monkeypatch, "goofspiel.games", "--rounds", "1", "--seconds", "0.01")
    rows = [line for line in capsys.readouterr().out.splitlines() if line.startswith("| Goofspiel")]
    assert len(rows) == 2 and all("×" in row and "16.0 decisions a game" in row for row in rows)


def test_a_section_that_fails_does_not_lose_the_rows_before_it(monkeypatch, capsys):
    def failing(schedule):
        yield Row("First", "3 s", target="2 s", met=False)
        raise RuntimeError("out of disk")

    monkeypatch.setattr(command, "SECTIONS", {"trial.rows": failing})
    with pytest.raises(RuntimeError, match="out of disk"):
        run(monkeypatch)
    assert capsys.readouterr().out.endswith("| Trial: First | 3 s |  |  | 2 s | **missed** |\n")
