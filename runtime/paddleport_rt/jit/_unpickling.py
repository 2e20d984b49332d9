"""Opening a scripted module, which is stored as a pickle, without running code that the file chooses.

Besides data, the file may name layers that the program or the runtime has defined, and torch's tensor functions. It
may not call them: a rehearsal with stand-ins shows whether it would.
"""

from __future__ import annotations

import io
import os
import pickle
import sys
from typing import Any

from .._core.errors import UnsupportedError
from .._core.registry import FUNCTIONS
from ..nn import functional
from ..nn.modules.module import Module
from ..serialization import _loading
from ..serialization.formats.pickles import UnsafeGlobal, inert_class, refuse_global

TRUST = "PADDLEPORT_TRUST_ARCHIVES"


def _defined(module: str, name: str) -> Any:
    """What the name stands for, or None. Only the runtime's modules are imported to find out."""
    if module.partition(".")[0] == "torch":
        try:
            return _loading.runtime_global(module, name)
        except UnsupportedError:
            return None
    found: Any = sys.modules.get(module)
    for part in name.split("."):
        found = getattr(found, "__dict__", {}).get(part)
    return found


def _part_of_a_model(module: str, name: str) -> Any:
    found = _defined(module, name)
    functions = (*FUNCTIONS.values(), *(getattr(functional, each) for each in functional.__all__))
    if (isinstance(found, type) and issubclass(found, Module)) or any(found is each for each in functions):
        return found
    return refuse_global(module, name)


def _stand_in(module: str, name: str) -> Any:
    """A class that the file can fill with attributes, and cannot call."""
    if _loading.is_allowed(module, name):
        return inert_class()
    _part_of_a_model(module, name)

    class StandIn:
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            refuse_global(module, name)

        def __setstate__(self, state: Any) -> None:
            pass

    return StandIn


def _real(module: str, name: str) -> Any:
    return (_loading.allowed_global if _loading.is_allowed(module, name) else _part_of_a_model)(module, name)


def unpickle_module(pickled: bytes, label: str, map_location: Any) -> Any:
    if os.environ.get(TRUST) == "1":
        return _loading.load(io.BytesIO(pickled), map_location, weights_only=False)
    try:
        _loading.unpickle(io.BytesIO(pickled), "cpu", _stand_in)
        return _loading.unpickle(io.BytesIO(pickled), map_location, _real)
    except UnsafeGlobal as error:
        raise pickle.UnpicklingError(
            f"torch.jit.load did not open {label}: {error}. If that is a layer, import it first. If you trust the "
            f"file, allow that name with torch.serialization.add_safe_globals, or every name with {TRUST}=1."
        ) from None
