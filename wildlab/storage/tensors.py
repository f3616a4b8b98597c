"""Arrays in a safetensors file, with a checksum: the format notices a short file, but not a changed byte."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from game_core.errors import InputError
from game_core.jit import Array

MAX_BYTES = 2**31
_KEY = "wildlab"


def _checksum(arrays: Mapping[str, Array], facts: Any) -> str:
    digest = hashlib.sha256(json.dumps(facts).encode())
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()


def tensor_bytes(arrays: Mapping[str, Array], facts: Any = None) -> bytes:
    """`facts` is anything that JSON can hold."""
    packed = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    return save(packed, {_KEY: json.dumps({"sha256": _checksum(packed, facts), "facts": facts})})


def read_tensors(path: Path) -> tuple[dict[str, Array], Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: the file is over the limit of 2 GB")
        with safe_open(path, "numpy") as file:
            names, label = file.keys(), (file.metadata() or {}).get(_KEY)
            arrays = {name: np.array(file.get_tensor(name)) for name in names}
        about = json.loads(label) if label else {"facts": None}
        facts = about["facts"]
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None
    except (SafetensorError, TypeError, KeyError, json.JSONDecodeError) as error:
        raise InputError(f"{path}: the file is truncated or damaged: {error}") from None
    if label and about.get("sha256") != _checksum(arrays, facts):
        raise InputError(f"{path}: the file is damaged: its checksum does not match")
    return arrays, facts
