"""The operations under their torch names, for the rest of the runtime. `_functions.pyi` lists them for editors."""

from . import _ops
from ._core.registry import FUNCTIONS, INTERNAL_FORMS
from ._core.submodules import import_all
from .linalg import _top_level as _linear_algebra  # noqa: F401
from .signal import _top_level as _windows  # noqa: F401

import_all(_ops)
globals().update(FUNCTIONS | INTERNAL_FORMS)
