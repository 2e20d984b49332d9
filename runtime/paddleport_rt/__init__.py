"""torch's semantics on Paddle: `paddleport_rt.X` stands for `torch.X`."""

from __future__ import annotations

import importlib
from typing import Any

from . import _paddle_version  # noqa: F401

# isort: split
from . import _functions, _importlib_bootstrap, _late_ops, _paddle_tools, _static  # noqa: F401
from ._core import logs
from ._core.dtypes import NAMED_DTYPES
from ._core.errors import unsupported
from ._core.launcher import set_torchrun_variables
from ._core.registry import FUNCTIONS
from ._core.stack import make_room_for_deep_graphs
from ._core.submodules import import_all, lazy_submodules
from ._core.tracebacks import name_failed_calls
from ._core.tracing import exempt_from_rewriting
from ._lazy_names import LAZY_NAMES
from ._tensor import installing

import_all(_late_ops)
installing.install()
exempt_from_rewriting(__file__)
_static.install()
_paddle_tools.install()
logs.restore_root_logger()
logs.keep_only_native_errors()
make_room_for_deep_graphs()
set_torchrun_variables()
_importlib_bootstrap.install()
name_failed_calls()
globals().update(_NAMES := {**NAMED_DTYPES, **FUNCTIONS, **installing.top_level_names()})

__all__ = ["unsupported"]
__all__ += [name for name in _NAMES if not name.startswith("_")]


def __getattr__(name: str) -> Any:
    if name not in LAZY_NAMES:
        return lazy_submodules(__name__)(name)
    globals()[name] = getattr(importlib.import_module(LAZY_NAMES[name], __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *LAZY_NAMES})
