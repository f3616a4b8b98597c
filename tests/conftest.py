import os
import shutil
import signal
import sys
from typing import NamedTuple

import pytest

from wildlab import cli

# torch's threads spin while they wait for each other, which on a busy machine makes small networks crawl.
os.environ.setdefault("OMP_NUM_THREADS", "1")

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """A file's tests share a worker, and so do all of D.E.I.'s, so that its kernels are compiled once."""
    for item in items if config.pluginmanager.hasplugin("xdist") else ():
        item.add_marker(pytest.mark.xdist_group("dei" if "dei" in item.nodeid.casefold() else item.path.stem))


@pytest.fixture(autouse=True)
def torchrl_set_aside(request, kept={}):  # noqa: B006
    """Once it is imported, environments put NumPy's numbers in `info`. Only the clients' tests want that."""
    if "clients" in request.node.nodeid:
        sys.modules.update(kept)
    elif "torchrl" in sys.modules:
        kept["torchrl"] = sys.modules.pop("torchrl")


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def run_cli(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["wildlab", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return Run(stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def interruptible():
    """Ctrl-C raises KeyboardInterrupt, even in a background job, which starts by ignoring it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed. .ci/run installs it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def browse(browser):
    """Opens a file. The page must load nothing else, and log no error."""
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)

    def open_file(path):
        page.goto(path.as_uri())
        return page

    yield open_file
    page.close()
    assert not errors and [url for url in requests if not url.startswith("data:")] == [
        page.url.partition("#")[0]
    ]
