"""Compiled kernels and games' libraries on disk: one file each, named by a digest of all that went into it.

There is no index to keep in step, so any number of processes can share a folder. A folder that cannot be
written, or a damaged file, costs a compilation and nothing else.
"""

import contextlib
import hashlib
import logging
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from game_core.jit.disk import cache_file

_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")
_logger = logging.getLogger("wildlab")


def cache_folder() -> Path:
    if chosen := os.environ.get("WILDLAB_CACHE"):
        return Path(chosen)
    if numba.config.CACHE_DIR:
        return Path(numba.config.CACHE_DIR, "wildlab")
    return platformdirs.user_cache_path("wildlab")


class CacheFile:
    """`key` has all that went into the code, but for the compiler's versions and settings and the CPU."""

    def __init__(self, name: str, key: tuple[str, ...], description: str) -> None:
        self._name, self._key, self._description = name, key, description

    def _path(self, codegen: Any) -> Path:
        versions = sys.version_info[:3], numba.__version__, llvmlite.__version__, np.__version__
        settings = [str(getattr(numba.config, name)) for name in _SETTINGS]
        key = repr((self._key, versions, settings, codegen.magic_tuple()))
        return cache_folder() / f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:32]}.kernel"

    def load(self, codegen: Any, rebuild: Callable[[Any], Any]) -> Any:
        """The code, after the games' libraries that it calls. None, with a notice, if it must be compiled."""
        path = self._path(codegen)
        # A kernel names the modules that it came from, and one made by `exec` cannot be imported.
        with contextlib.suppress(OSError, ImportError):
            stored = path.read_bytes()
            if hashlib.sha256(stored[32:]).digest() == stored[:32]:
                with contextlib.suppress(OSError):
                    os.utime(path)
                needs, code = pickle.loads(stored[32:])
                for needed in needs:
                    needed.load()
                return rebuild(code)
        _logger.warning("Compiling %s. Later runs load it from the cache.", self._description)
        return None

    def save(self, codegen: Any, library: Any, code: Callable[[], Any]) -> None:
        if library.has_dynamic_globals:
            _logger.warning("%s holds addresses of this process, so it is not cached.", self._description)
            return
        payload, kernels = dumps((library.needs, code())), f"*-{'[0-9a-f]' * 32}*.kernel"
        cache_file(self._path(codegen), hashlib.sha256(payload).digest() + payload, kernels, "compile")


class DiskCache(NullCache):
    """A kernel's files, as numba's dispatcher asks for them."""

    def __init__(self, name: str, digest: str, description: str) -> None:
        self._name, self._digest, self._description = name, digest, description

    def _file(self, signature: Any) -> CacheFile:
        return CacheFile(self._name, (self._digest, str(signature)), self._description)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """It does not `refresh` the context as numba does: that is slow, and only compiling needs it."""
        return self._file(signature).load(
            context.codegen(), lambda code: CompileResult._rebuild(context, *code)
        )

    def save_overload(self, signature: Any, result: Any) -> None:
        self._file(signature).save(result.target_context.codegen(), result.library, result._reduce)
