"""`workbench`: a `Workbench` with its widgets."""

from importlib.util import find_spec
from typing import Any

from game_core.errors import InputError
from wildlab.designing.bench import Workbench


def workbench(source: Any = None, /, **options: Any) -> Workbench:
    """Edit a deck in a notebook, and watch its win rates. It takes the arguments of `Workbench`."""
    if not find_spec("ipywidgets"):
        raise InputError(
            "the workbench needs ipywidgets. In Wildlab's folder, and with the pip of its environment "
            '(.venv/bin/pip after run.py), run: pip install -c constraints.txt ".[notebook]". '
            "Then restart Jupyter. wildlab.Workbench has the same steps as plain methods"
        )
    from wildlab.designing.widgets import View

    bench = Workbench(source, **options)
    bench.view = View(bench)
    return bench
