"""What a notebook shows."""

import re
from html.parser import HTMLParser

import nbformat
import pytest
from nbclient import NotebookClient

import wildlab
from tests.lab.decks import HOSTILE, ONLY_SURVEY, hostile

DECK, FEW = hostile(), {"games": 200, "agents": "heuristic"}
RESULTS = {
    "setup": lambda: DECK,
    "check": lambda: wildlab.check(DECK),
    "rules": lambda: wildlab.rules(DECK),
    "simulate": lambda: wildlab.simulate(DECK, **FEW),
    "sweep": lambda: wildlab.sweep(DECK, {f"{name}.attack_a": [5] for name in HOSTILE}, **FEW),
    "balance": lambda: wildlab.balance(DECK, skip=ONLY_SURVEY, **FEW),
    "explain": lambda: wildlab.explain(DECK, HOSTILE[0], **FEW),
    "compare": lambda: wildlab.compare(DECK, DECK.with_card("=1+1", attack_a=9), **FEW),
    "tune": lambda: wildlab.tune(DECK, budget=200, second="random", **FEW),
}


class Read(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.pieces = "", set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}

    def handle_data(self, data):
        self.text += data
        self.pieces.append(data)


@pytest.mark.parametrize("verb", RESULTS)
def test_a_result_shows_itself_and_names_stay_text(verb):
    shown = Read(RESULTS[verb]()._repr_html_())
    assert all(name in shown.text for name in HOSTILE) and "Stand-ins in use" in shown.text
    assert not shown.tags & {"script", "onerror"} and not [
        piece for piece in shown.pieces if piece.count("$") > 1
    ]
    if verb not in ("setup", "check", "rules"):
        assert "table" in shown.tags and re.search(r"\d\.\d\d-\d+\.\d\d%", shown.text)


def test_the_other_results_show_themselves(tmp_path):
    wildlab.simulate("biowild", games=4, out=tmp_path / "run")
    results = [
        (wildlab.tournament("biowild", agents="random,heuristic", games=20), "heuristic"),
        (wildlab.dataset("biowild", agents="random", games=2), "choices from 2 games"),
        (wildlab.export("biowild", tmp_path / "out"), "deck.csv"),
        (wildlab.open_run(tmp_path / "run"), "simulate"),
        (wildlab.replay(tmp_path / "run", 0), "<svg"),
        (wildlab.load_game("fateforge").setup(), "<details>"),
    ]
    assert [words for result, words in results if words not in result._repr_html_()] == []
    for kind in (wildlab.Training, wildlab.Trainings, wildlab.Exploit, wildlab.Benchmark):
        assert kind._repr_html_ is wildlab.Simulation._repr_html_


def test_a_frame_that_was_changed_shows_as_any_frame():
    frame = wildlab.sweep("biowild", {"hands": [1]}, games=10)
    assert "dataframe" in frame[["hands"]]._repr_html_() and "dataframe" not in frame._repr_html_()
    del frame["ci_low"]
    assert "dataframe" in frame._repr_html_()


def test_progress_shows_in_a_notebook_without_ipywidgets_and_then_goes():
    setting = "import sys; sys.modules['ipywidgets'] = None\n"
    setting += "import wildlab, wildlab.progress as p; p._REDRAW_SECONDS = 0"
    cells = [
        setting,
        "wildlab.simulate('biowild', games=2000);",
        "wildlab.simulate('biowild', games=2000, progress=False);",
    ]
    notebook, shown = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells))), []

    class Watching(NotebookClient):
        def process_message(self, message, cell, index):
            shown.append((index, message["content"].get("data", {}).get("text/html", "")))
            return super().process_message(message, cell, index)

    Watching(notebook).execute()
    assert {index for index, html in shown if "<progress" in html and "of 2,000 games" in html} == {1}
    assert "<progress" not in str(notebook.cells[1].outputs)
