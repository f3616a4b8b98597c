"""What may enter a kernel, and games that have been pickled in ways that leave their arrays read-only."""

import importlib
import pickle
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import gymnasium
import joblib
import numpy as np
import pytest

from game_core import Batch, load_game
from game_core.aec_env import GameAECEnv
from game_core.batch.stepping import mark_legal, redraw
from game_core.jit import SOME, Array, Kernel, Record, field, kernel, plain_python, reads, row, writes
from game_core.jit.boundary import Boundary, frozen
from game_core.match import Match
from wildlab import Search

GAMES = {
    "biowild": "biowild_env:BioWild-v0",
    "dei": "dei_env:DEI-v0",
    "fateforge": "fateforge_env:Fateforge-v0",
}


class Cell(Record):
    number: int = field(np.int64)


@kernel("the tests")
def add_up(
    rows: Annotated[Array, reads(np.int32, "rows", SOME)],
    cells: Annotated[Array, writes(Cell, "rows")],
    firsts: Annotated[Array, writes(np.int32, "rows", optional=True)],
    start: int,
) -> None:
    for i in range(len(rows)):
        row(cells, i).number = start
        for value in rows[i]:
            row(cells, i).number += value
        if len(firsts):
            firsts[i] = rows[i, 0]


def arguments(**changes):
    rows = np.arange(6, dtype=np.int32).reshape(2, 3)
    return {"rows": rows, "cells": Cell.zeros(2), "firsts": np.zeros(0, np.int32), "start": 100} | changes


def read_only(array):
    array.flags.writeable = False
    return array


def unaligned(array):
    return np.frombuffer(bytearray(b"\0" + array.tobytes()), array.dtype, offset=1).reshape(array.shape)


@pytest.fixture(params=[nullcontext, plain_python], ids=["compiled", "in Python"])
def mode(request):
    with request.param():
        yield


@pytest.mark.parametrize("form", [np.array, np.asfortranarray, read_only, unaligned, frozen])
def test_an_array_that_is_only_read_may_lie_in_memory_in_any_way(mode, form):
    given = arguments()
    add_up.bind("a probe")(**given | {"rows": form(given["rows"])})
    assert given["cells"]["number"].tolist() == [103, 112]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rows": [[1], [2]]}, "rows must be a NumPy array"),
        ({"rows": np.zeros((2, 3))}, "rows must hold int32, not float64"),
        ({"rows": np.zeros((2, 3), ">i4")}, "rows must hold int32, not >i4"),
        ({"cells": np.zeros(2, np.int64)}, "cells must hold records of 8 bytes, not int64"),
        ({"rows": np.zeros(2, np.int32)}, "rows must have 2 axes"),
        ({"rows": np.zeros((2, 0), np.int32)}, "rows must have some rows along axis 1"),
        ({"cells": Cell.zeros(1)}, r"cells must have 2 rows along axis 0, not the shape \(1,\)"),
        ({"firsts": np.zeros(1, np.int32)}, "firsts must have 2 rows"),
        ({"cells": Cell.zeros(4)[::2]}, "cells must be C-contiguous"),
        ({"cells": unaligned(Cell.zeros(2))}, "cells must be C-contiguous and aligned"),
        ({"cells": read_only(Cell.zeros(2))}, "cells must be writable"),
        ({"cells": frozen(Cell.zeros(2))}, "cells must be writable"),
    ],
)
def test_an_array_that_is_not_as_declared_is_refused_even_after_a_good_call(mode, changes, message):
    run = add_up.bind("a probe")
    run(**arguments())
    with pytest.raises((TypeError, ValueError), match=f"add_up: {message}"):
        run(**arguments(**changes))


def test_a_kernel_that_declares_nothing_still_cannot_write_to_read_only_memory(tmp_path):
    def first(cells):
        return row(cells, 0).number

    run = kernel("the tests")(first).bind("a probe")
    np.save(tmp_path / "cells.npy", Cell.zeros(2))
    with pytest.raises(ValueError, match="first: cells is read-only"):
        run(np.load(tmp_path / "cells.npy", mmap_mode="r"))
    assert run(frozen(np.array([(7,)], Cell.dtype))) == 7


def test_a_game_gives_the_boundary_its_layouts_and_lengths():
    setup, other = load_game("biowild").setup(), load_game("fateforge").setup()
    game, actions, ids = setup.game, len(setup.game.actions), np.zeros(1, np.int64)
    with pytest.raises(TypeError, match="states must hold the game's state records"):
        game.bind(mark_legal)(other.game.state.zeros(), setup.content, np.zeros((1, actions), np.int8))
    with pytest.raises(ValueError, match=f"masks must have {actions} actions"):
        game.bind(mark_legal)(game.state.zeros(), setup.content, np.zeros((1, actions - 1), np.int8))
    with pytest.raises(ValueError, match="points must have 2 seats"):
        game.bind(redraw)(game.state.zeros(), setup.content, ids, ids.astype(np.uint64), ids, ids[None])


def test_every_kernel_of_the_project_declares_every_argument():
    root = Path(__file__).parents[2]
    files = (
        file for package in ("*_env", "game_core", "wildlab") for file in root.glob(f"{package}/**/*.py")
    )
    names = [
        ".".join(f.relative_to(root).with_suffix("").parts)
        for f in files
        if "@kernel(" in f.read_text("utf-8")
    ]
    kernels = {
        v for name in names for v in vars(importlib.import_module(name)).values() if isinstance(v, Kernel)
    }
    undeclared = {k.py_func.__name__: Boundary(k.py_func, k.py_func, {}).undeclared for k in kernels}
    assert len(kernels) >= 19 and not any(undeclared.values()), undeclared


def through_read_only_buffers(value):
    buffers = []
    data = pickle.dumps(value, 5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[bytes(buffer.raw()) for buffer in buffers])


def through_shared_buffers(value):
    buffers = []
    return pickle.loads(pickle.dumps(value, 5, buffer_callback=buffers.append), buffers=buffers)


@pytest.mark.parametrize("game", GAMES)
def test_content_cannot_be_written_to_however_it_was_come_by(game):
    setup = load_game(game).setup()
    seats = int(setup.content["seats"][0])
    for own in (
        setup,
        pickle.loads(pickle.dumps(setup)),
        through_shared_buffers(setup),
        setup.edit_of(setup),
    ):
        with pytest.raises(ValueError, match="read-only"):
            own.content["seats"] = 99
        with pytest.raises(ValueError, match="read-only"):
            row(own.content, 0).seats = 99
        with pytest.raises(ValueError, match="WRITEABLE"):
            own.content.flags.writeable = True
        with pytest.raises(AttributeError, match="with_numbers"):
            own.content = own.content.copy()
        assert own.content["seats"] == seats


def played_on(batch):
    batch.reset(np.arange(len(batch)) % 2 == 0)
    batch.redeal(seed=1)
    for _ in range(3):
        batch.step(batch.masks().argmax(axis=1))
    return batch.observe().tobytes(), batch.points.tolist()


@pytest.mark.parametrize("carried", [through_read_only_buffers, through_shared_buffers])
@pytest.mark.parametrize("game", GAMES)
def test_an_unpickled_copy_plays_as_the_original_does_and_leaves_it_alone(game, carried):
    def stepped(env, info):
        step = env.step(info["action_mask"].argmax(axis=-1))
        return step[0].tobytes(), env.reset()[0].tobytes()

    batch = Batch(game, 8, seed=0)
    assert played_on(carried(batch)) == played_on(batch)
    for env in (gymnasium.make(GAMES[game]), gymnasium.make_vec(GAMES[game], 4)):
        _, info = env.reset(seed=0)
        assert stepped(carried(env), info) == stepped(env, info)

    env, match = GameAECEnv(game), Match(batch.setup)
    env.reset(seed=0)
    seen = []
    for own_env, own_match in (carried((env, match)), (env, match)):
        own_env.step(own_env.last()[0]["action_mask"].argmax())
        seen.append((own_env.last()[0]["observation"].tobytes(), own_match.step(own_match.legal()[0])))
    assert seen[0] == seen[1]


def test_a_turn_can_be_searched_after_it_was_pickled():
    turn = Match(load_game("biowild").setup()).turn(seed=1)
    assert Search(5).act(through_read_only_buffers(turn)) == Search(5).act(turn)


def test_a_large_batch_plays_under_joblib_which_maps_it_read_only():
    def work(batch):
        return batch.step(batch.masks().argmax(axis=1)).tolist(), batch.observe().sum()

    batch = Batch("biowild", 4096, seed=0)
    assert joblib.Parallel(2)(joblib.delayed(work)(batch) for _ in range(2)) == [work(batch)] * 2
