"""Released keywords and attributes, added to the functions and classes that now spell them otherwise."""

import functools
import inspect
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from game_core.compat.names import KEYWORDS, MEMBERS


def apply(module: ModuleType) -> None:
    for place, renamed in KEYWORDS.items():
        home, _, path = place.partition(":")
        if home == module.__name__:
            *owners, name = path.split(".")
            owner = functools.reduce(getattr, owners, module)
            setattr(owner, name, _accepting(getattr(owner, name), renamed))
    for place, renamed in MEMBERS.items():
        home, _, path = place.partition(":")
        for old, new in renamed.items() if home == module.__name__ else ():
            _alias(getattr(module, path), old, new)


def _accepting(function: Callable[..., Any], renamed: Mapping[str, str]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        for old in renamed.keys() & keywords.keys():
            if renamed[old] in keywords:
                raise TypeError(
                    f"{function.__name__}(): {old} and {renamed[old]} are one argument. Remove one"
                )
            keywords[renamed[old]] = keywords.pop(old)
        return function(*args, **keywords)

    return call


def _alias(kind: Any, old: str, new: str) -> None:
    if not inspect.isfunction(vars(kind).get(new)):
        setattr(
            kind, old, property(lambda own: getattr(own, new), lambda own, value: setattr(own, new, value))
        )
        return

    def under_both_names(subclass: Any) -> None:
        """A method that is overridden under either name is overridden under both."""
        for one, other in ((old, new), (new, old)):
            if one in vars(subclass) and other not in vars(subclass):
                setattr(subclass, other, vars(subclass)[one])

    def subclassed(subclass: Any, /, **keywords: Any) -> None:
        super(kind, subclass).__init_subclass__(**keywords)
        under_both_names(subclass)

    under_both_names(kind)
    kind.__init_subclass__ = classmethod(subclassed)
