"""Compiled kernels on disk: one file each, named by a digest of all that went into it.

There is no index to keep in step, so any number of processes can share a folder. A folder that cannot be
written, or a damaged file, costs a compilation and nothing else.
"""

import contextlib
import hashlib
import logging
import os
import pickle
import sys
import time
import uuid
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

_UNUSED_SECONDS = 30 * 24 * 3600
_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")
_logger = logging.getLogger("wildlab")


def cache_folder() -> Path:
    if chosen := os.environ.get("WILDLAB_CACHE"):
        return Path(chosen)
    if numba.config.CACHE_DIR:
        return Path(numba.config.CACHE_DIR, "wildlab")
    return platformdirs.user_cache_path("wildlab")


class DiskCache(NullCache):
    def __init__(self, name: str, digest: str, description: str) -> None:
        self._name = name
        self._digest = digest
        self._description = description

    def _path(self, signature: Any, codegen: Any) -> Path:
        versions = sys.version_info[:3], numba.__version__, llvmlite.__version__, np.__version__
        settings = [str(getattr(numba.config, name)) for name in _SETTINGS]
        key = repr((self._digest, str(signature), versions, settings, codegen.magic_tuple()))
        return cache_folder() / f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:32]}.kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        """It does not `refresh` the context as numba does: that is slow, and only compiling needs it."""
        path = self._path(signature, context.codegen())
        # A kernel names the modules that it came from, and one made by `exec` cannot be imported.
        with contextlib.suppress(OSError, ImportError):
            stored = path.read_bytes()
            if hashlib.sha256(stored[32:]).digest() == stored[:32]:
                with contextlib.suppress(OSError):
                    os.utime(path)
                return CompileResult._rebuild(context, *pickle.loads(stored[32:]))
        _logger.warning("Compiling %s. Later runs load it from the cache.", self._description)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            _logger.warning("%s holds addresses of this process, so it is not cached.", self._description)
            return
        path = self._path(signature, result.target_context.codegen())
        partial = path.with_suffix(f".{uuid.uuid4().hex}.kernel")
        payload = dumps(result._reduce())
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(hashlib.sha256(payload).digest() + payload)
            partial.replace(path)
        except OSError as error:
            _logger.warning(
                "The cache in %s cannot be written (%s), so each run will compile. "
                "Set WILDLAB_CACHE to a writable folder.",
                path.parent,
                error.strerror,
            )
            with contextlib.suppress(OSError):
                partial.unlink()
        else:
            _drop_unused(path.parent)


def _drop_unused(folder: Path) -> None:
    for path in folder.glob(f"*-{'[0-9a-f]' * 32}*.kernel"):
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime > _UNUSED_SECONDS:
                path.unlink()
