"""The command line of a study that comes in parts."""

import argparse
from collections.abc import Callable, Iterator, Mapping


def run_parts(module: str, description: str, parts: Mapping[str, Callable[[], Iterator[str]]]) -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {module}", description=description)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    names = parser.parse_args().parts or list(parts)
    for name in set(names) - set(parts):
        parser.error(f"unknown part {name!r}")
    for name in names:
        for line in parts[name]():
            print(line, flush=True)
