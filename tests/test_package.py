"""The package `wildlab`: what it offers, what importing it costs, and that no modules import in a circle."""

import graphlib
import subprocess
import sys

import grimp
import pytest
import typer

import wildlab
from wildlab.cli import app

PACKAGES = ("agents", "biowild_env", "dei_env", "experiments", "fateforge_env", "game_core", "wildlab")


def test_dir_lists_every_verb_the_batch_and_the_agents():
    public = {name for name in dir(wildlab) if not name.startswith("_")}
    assert public == set(wildlab.__all__)
    verbs = {{"print": "print_cards"}.get(verb, verb) for verb in typer.main.get_command(app).commands}
    assert {*verbs, "Batch", "load_game", "Policy", "Search"} <= public
    assert [getattr(wildlab, name).__name__ for name in wildlab.__all__] == wildlab.__all__


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="'wildlab' has no attribute 'simulat'"):
        _ = wildlab.simulat


def imported_by(code):
    script = f"import sys; {code}; print(*{{name.partition('.')[0] for name in sys.modules}})"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_importing_and_listing_it_loads_no_library_and_no_game():
    heavy = {"numpy", "numba", "pandas", "gymnasium", "torch", "biowild_env", "dei_env", "fateforge_env"}
    assert not heavy & imported_by("import wildlab; dir(wildlab)")


def test_using_all_of_it_leaves_the_names_agents_and_experiments_free():
    assert not {"agents", "experiments"} & imported_by("from wildlab import *; import wildlab.cli")


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count too."""
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(graphlib.TopologicalSorter(imports).static_order()) == graph.modules
