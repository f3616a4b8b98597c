"""`wildlab play`, with the typing scripted."""

import itertools
import json

import pytest

import wildlab
from game_core import InputError
from tests.core.playing import Acting

CTRL_C = object()


@pytest.fixture
def typing(monkeypatch, tmp_path):
    """After these lines comes the end of the input, or else `then` for ever."""
    monkeypatch.chdir(tmp_path)

    def script(*lines, then=None):
        left = itertools.chain(lines, itertools.repeat(then))

        def answer(prompt):
            line = next(left)
            if not isinstance(line, str):
                raise KeyboardInterrupt if line else EOFError
            print(prompt + line)
            return line

        monkeypatch.setattr("builtins.input", answer)

    return script


def actions(replay):
    return [step.action for step in replay.steps]


@pytest.mark.parametrize(
    ("game", "agents", "end"),
    [
        ("biowild", "ppo", "Points by seat"),
        ("dei", "automa:chrono", "Points by seat"),
        ("dei", "random,human,heuristic", "Points by seat"),
        ("fateforge", "human", "The party"),
        ("fateforge", "heuristic", "The party"),
    ],
)
def test_a_whole_game_can_be_played_and_is_kept(run_cli, typing, game, agents, end):
    typing(then="1")
    run = run_cli("play", game, "--agents", agents, "--seed", 1, "--save", "kept.json")
    kept = wildlab.replay("kept.json")
    assert run.code == 0 and "Stand-ins in use" in run.out
    assert end in kept.result and kept.result in run.out and kept.diverges is None
    assert run.out.count("\n> 1") == sum(
        kept.players[kept.player_in(s.seat)] == "human" for s in kept.steps[1:]
    )


def test_a_mistyped_choice_asks_again_and_changes_nothing(typing, capsys):
    typing("0", "999", "-1", "1.5", "²", "hnit", "attack", "k", "\x1b[2J", "x" * 500, "")
    assert len(wildlab.play("biowild", seed=1, seat=0).steps) == 1
    out = capsys.readouterr().out
    assert "There is no choice 999. They go from 1 to 18." in out and "Did you mean 'hint'?" in out
    assert "'attack' fits choices 1, " in out and out.count("\x1b") == 1  # The script's own echo.


def test_a_choice_can_be_typed_in_words(typing):
    typing("3")
    by_number = wildlab.play("biowild", seed=1, seat=0)
    typing(by_number.steps[1].choice.upper())
    assert actions(wildlab.play("biowild", seed=1, seat=0)) == actions(by_number)
    assert by_number.steps[1].choice.startswith("Mist Moth A")
    typing("mist a")
    assert actions(wildlab.play("biowild", seed=1, seat=0)) == actions(by_number)


def test_a_player_can_look_up_what_a_piece_does(typing, capsys):
    typing("rules wolf", "rules nonesuch")
    game = wildlab.play("fateforge", seed=1)
    wolf, out = next(item for item in game.setup.items if item.name == "Wolf"), capsys.readouterr().out
    assert f"Wolf (pet, stand-in): {wolf.text}" in out and "Type rules and the name" in out


def test_a_long_dei_board_is_shown_once_a_turn_and_on_request(typing, capsys):
    def boards(*lines):
        typing(*lines)
        wildlab.play("dei", agents="automa:fauns", seed=1, seat=0)
        return capsys.readouterr().out.count("T is Technology")

    assert 1 < boards(*["1"] * 30) == boards(*["1"] * 30, "board") - 1 < 15


@pytest.mark.parametrize("agent", ["random", "mcts:5"])
def test_undo_hints_and_resuming_leave_the_game_as_it_would_have_gone(typing, agent, capsys):
    typing(then="1")
    straight = wildlab.play("biowild", agents=agent, seed=2, seat=0)
    typing("undo", *["1"] * 8, "2", "hint", "2", "undo", "undo", *["1"] * 4, "quit")
    assert not wildlab.play("biowild", agents=agent, seed=2, seat=0).result
    typing(then="1")
    assert actions(wildlab.play("biowild", resume="biowild-game-1.json")) == actions(straight)
    out = capsys.readouterr().out
    assert "nothing to take back" in out and out.count("Taken back") == 2 and "Search suggests" in out


def test_ctrl_c_saves_and_replaces_no_other_game(run_cli, typing):
    for number in (1, 2):
        typing(*["1"] * number, CTRL_C)
        run = run_cli("play", "biowild", "--seat", 0)
        assert run.code == 130 and f"--resume biowild-game-{number}.json" in run.out
    assert [len(wildlab.replay(f"biowild-game-{number}.json").steps) for number in (1, 2)] == [2, 3]


def test_an_agents_fault_saves_the_game(typing):
    typing(then="1")
    with pytest.raises(InputError, match="agent"):
        wildlab.play("biowild", agents=Acting(lambda turn: [-5]), seed=0, seat=0)
    assert len(wildlab.replay("biowild-game-1.json").steps) == 10


def test_nothing_on_the_screen_depends_on_the_opponents_secret_choices(typing, capsys):
    """Two opponents lay different lines. Until the first cards are turned up, the person cannot tell."""
    screens, lines = [], []
    for name, pick in (("a.json", 0), ("b.json", -1)):
        typing(*["1"] * 5, "hint", "board", *["1"] * 3, "hint")
        agent = Acting(lambda turn, pick=pick: [turn.masks[0].nonzero()[0][pick]])
        lines.append(actions(wildlab.play("biowild", agents=agent, seed=4, seat=1, save=name)))
        screens.append(capsys.readouterr().out.replace(name, ""))
    assert lines[0] != lines[1] and screens[0] == screens[1]


def test_the_replay_of_an_unfinished_game_keeps_its_secrets(run_cli, typing):
    typing("1")
    assert "--resume 'my game'" in run_cli("play", "biowild", "--seat", 1, "--save", "my game").out
    mine = wildlab.replay("my game")
    for told in (run_cli("replay", "my game").out, mine.text(), mine.html()):
        assert "Seat 1 chooses" in told and "Seat 0 chooses" not in told
    assert mine._repr_svg_() == mine.draw(seat=1).svg() and "places" not in repr(mine)


def test_a_game_whose_course_has_changed_goes_on_from_there_in_a_new_file(typing, tmp_path):
    typing(*["1"] * 5)
    wildlab.play("biowild", seed=0, seat=0, save="old.json")
    stored = json.loads((tmp_path / "old.json").read_text())
    stored["steps"][3]["check"] = "0"
    (tmp_path / "old.json").write_text(text := json.dumps(stored))
    typing()
    assert len(wildlab.play("biowild", resume="old.json").steps) == 3
    assert (tmp_path / "old.json").read_text() == text and (tmp_path / "biowild-game-1.json").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["biowild", "--agents", "heuristc"], "heuristic"),
        (["biowild", "--seat", "2"], "seat"),
        (["biowild", "--save", "saved.json"], "is not this game's file"),
        (["biowild", "--save", "nowhere/a.json"], "no folder"),
        (["biowild", "--resume", "missing.json"], "missing.json"),
        (["biowild", "--resume", "saved.json", "--seed", "1"], "Leave those out"),
        (["fateforge", "--resume", "saved.json"], "is a game of BioWild"),
    ],
)
def test_bad_options_are_refused_with_the_cause(run_cli, typing, arguments, cause):
    typing()
    run_cli("play", "biowild", "--save", "saved.json")
    run = run_cli("play", *arguments)
    assert run.code == 2 and cause in run.err


def test_two_people_share_a_terminal_and_see_only_their_own_secrets(typing, capsys):
    typing(then="1")
    game = wildlab.play("biowild", agents="human,human", deck="six", seed=3)
    *screens, last = capsys.readouterr().out.split("\n" * 60)[1:]
    assert game.result in last and len(screens) > 3
    told = {0: "", 1: ""}
    for screen in screens:
        seat = int(screen.lstrip().removeprefix("Seat ")[0])
        assert screen.lstrip().startswith(f"Seat {seat}'s turn") and f"Seat {1 - seat} (you)" not in screen
        told[seat] += screen
    lines = [(text, seen) for step in game.steps for text, seen in step.told]
    secrets_of = {seat: [text for text, seen in lines if seen == 1 << seat] for seat in told}
    assert all(secrets_of.values())
    for seat, screen in told.items():
        assert not [text for text in secrets_of[1 - seat] if text in screen + last]
        assert all(text in screen + last for text, seen in lines if seen & 3 == 3)


def test_a_person_cannot_take_back_a_rivals_choice(typing, capsys):
    typing("", "1", "1", "", "undo", "quit")
    game = wildlab.play("biowild", agents="human,human", deck="four", seed=3)
    assert "nothing to take back since the screen changed hands" in capsys.readouterr().out
    assert len(game.steps) == 3
