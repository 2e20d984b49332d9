"""torch's semantics on Paddle: `paddleport_rt.X` stands for `torch.X`."""

from __future__ import annotations

import importlib
import importlib.util
from typing import Any

from . import _ops, _static, _tensor
from ._core import root_logger
from ._core.dtypes import NAMED_DTYPES
from ._core.errors import unsupported
from ._core.launcher import set_torchrun_variables
from ._core.registry import FUNCTIONS
from ._core.tracing import exempt_from_rewriting
from ._lazy_names import LAZY_NAMES

_ops.load()
_tensor.install()
exempt_from_rewriting(__file__)
_static.install()
root_logger.hand_back()
set_torchrun_variables()
globals().update(_NAMES := {**NAMED_DTYPES, **FUNCTIONS, **_tensor.top_level_names()})

__all__ = ["unsupported"]
__all__ += [name for name in _NAMES if not name.startswith("_")]


def __getattr__(name: str) -> Any:
    if name in LAZY_NAMES:
        globals()[name] = getattr(importlib.import_module(LAZY_NAMES[name], __name__), name)
    elif name.isidentifier() and importlib.util.find_spec(f"{__name__}.{name}"):
        importlib.import_module(f".{name}", __name__)
    else:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *LAZY_NAMES})
