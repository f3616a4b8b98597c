"""Files of a cache on disk: each is written whole and then renamed, and goes once it has long been unused."""

import contextlib
import logging
import time
import uuid
from pathlib import Path

_UNUSED_SECONDS = 30 * 24 * 3600


def cache_file(path: Path, content: bytes, kindred: str, otherwise: str) -> None:
    """`kindred` is a glob for the files that may be dropped. Without a cache, each run will `otherwise`."""
    partial = path.with_suffix(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        logging.getLogger("wildlab").warning(
            "The cache in %s cannot be written (%s), so each run will %s. "
            "Set WILDLAB_CACHE to a writable folder.",
            path.parent,
            error.strerror,
            otherwise,
        )
        return
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()
    for other in path.parent.glob(kindred):
        with contextlib.suppress(OSError):
            if time.time() - other.stat().st_mtime > _UNUSED_SECONDS:
                other.unlink()
