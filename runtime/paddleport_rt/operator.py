"""`operator.truediv(a, b)` is `a / b`: torch's operator where either is a tensor, and Python's otherwise."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from ._core.dtypes import TENSOR_TYPES
from ._core.registry import FUNCTIONS
from ._tensor.operators import ARITHMETIC, OPERANDS, binary

__all__ = ["add", "eq", "floordiv", "mul", "ne", "pow", "sub", "truediv"]


def _operator(name: str) -> Callable[[Any, Any], Any]:
    pythons, torchs = getattr(operator, name), FUNCTIONS[ARITHMETIC.get(name, name)]
    with_array = binary(None, torchs)

    def call(left: Any, right: Any, /) -> Any:
        has_tensor = isinstance(left, TENSOR_TYPES) or isinstance(right, TENSOR_TYPES)
        if has_tensor and isinstance(left, OPERANDS) and isinstance(right, OPERANDS):
            return torchs(left, right)
        if has_tensor and isinstance(right, np.ndarray):
            return with_array(left, right)
        return pythons(left, right)

    return call


add, eq, floordiv, mul, ne, pow, sub, truediv = map(_operator, __all__)
