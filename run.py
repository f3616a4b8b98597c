#!/usr/bin/env python3
"""Set up Wildlab in .venv if need be, then run it.

    python3 run.py simulate biowild ...    any `wildlab` command
    python3 run.py test [pytest options]   the tests

This file keeps to the standard library, and to syntax that an old Python 3 can read far enough to refuse.
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
WILDLAB = PROGRAMS / ("wildlab.exe" if os.name == "nt" else "wildlab")
# Written only once an install has finished, so an interrupted one is made again.
RECEIPT = VENV / "wildlab-installed"
IN_PARALLEL = ("-n", "2", "--dist", "loadgroup")  # A later -n 0 undoes it.


def succeeds(*command: "str | Path", quiet: bool = False) -> bool:
    """Run a set-up command. Standard output is kept free for results."""
    output = subprocess.DEVNULL if quiet else sys.stderr
    try:
        done = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    except OSError:
        return False
    return done.returncode == 0


def prepare_environment() -> None:
    """Keep an environment that works, even one that another tool made without pip."""
    usable = succeeds(PYTHON, "-c", f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})", quiet=True)
    if usable and (succeeds(PYTHON, "-m", "pip", "-V", quiet=True) or succeeds(PYTHON, "-m", "ensurepip")):
        return
    print(f"Creating {VENV}", file=sys.stderr)
    if not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit(
            f"Could not create {VENV}. The folder must be writable, "
            "and on Debian or Ubuntu Python needs the package python3-venv."
        )


def install(dev: bool) -> None:
    """An editable install holds its own path, so a checkout that has moved is installed again."""
    sources = b"".join(
        (ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt", "setup.py")
    )
    core = hashlib.sha256(os.fsencode(ROOT) + sources).hexdigest()
    wanted = f"{core} dev" if dev else core
    if PYTHON.exists() and WILDLAB.exists() and RECEIPT.exists() and RECEIPT.read_text().startswith(wanted):
        return
    prepare_environment()
    RECEIPT.unlink(missing_ok=True)
    print(f"Installing Wildlab{' and its test tools' if dev else ''}. Later runs skip this.", file=sys.stderr)
    options = ["--quiet", "--disable-pip-version-check", "--constraint", "constraints.txt"]
    if not sys.dont_write_bytecode:
        options.append("--no-compile")  # Python compiles the few modules that are imported, when they are.
    steps = [("--editable", ".[dev]"), ("--no-deps", "tianshou")] if dev else [("--editable", ".")]
    if not all(succeeds(PYTHON, "-m", "pip", "install", *options, *step) for step in steps):
        sys.exit("The install failed: see pip's message above. Run the same command to try again.")
    RECEIPT.write_text(wanted)


def hand_over(*command: "str | Path") -> int:
    """Leave signals and the exit code to the command."""
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows cannot replace a process. It sends Ctrl-C to the child as well.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    return subprocess.run(command).returncode


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        needed, found = ("{}.{}".format(*version[:2]) for version in (OLDEST_PYTHON, sys.version_info))
        sys.exit(
            f"Wildlab needs Python {needed} or later, and this is {found}. "
            f"Run it with a newer one, such as: python{needed} run.py ..."
        )
    testing = arguments[:1] == ["test"]
    try:
        install(dev=testing)
    except KeyboardInterrupt:
        print("\nSet-up was interrupted. The next run finishes it.", file=sys.stderr)
        return 130
    if testing:
        os.chdir(ROOT)
        return hand_over(PYTHON, "-m", "pytest", *IN_PARALLEL, *arguments[1:])
    return hand_over(WILDLAB, *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
