"""NumPy's functions on a tensor. For torch's they give a tensor; Paddle's they refuse, or give an array."""

from __future__ import annotations

from typing import Any

import numpy as np

from .. import _functions as ops
from .. import method
from .._core.dtypes import Tensor


def _wrapped(array: Any) -> Tensor:
    array = np.asarray(array)
    return ops.from_numpy(array.astype(np.uint8) if array.dtype == bool else array)  # as torch does


def _wrap_for_ufunc(self: Tensor, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
    """NumPy passes `context` only for a ufunc.

    Its other functions already accept Paddle's tensor, and keep their results.
    """
    if context is None:
        return array[()] if return_scalar else array
    return _wrapped(array)


class _SeenByNumpy:
    def __init__(self, tensor: Tensor) -> None:
        self._tensor = tensor

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.asarray(method.numpy(self._tensor), dtype)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Tensor:
        return _wrapped(array)

    def nonzero(self) -> Tensor:
        """NumPy prefers an object's own method, and this one differs from NumPy's."""
        return ops.nonzero(self._tensor)


def for_numpy(value: Any, /) -> Any:
    """An argument that NumPy treats as it does torch's tensor. Anything but a tensor is returned as it is."""
    return _SeenByNumpy(value) if isinstance(value, Tensor) else value


def install_ufuncs() -> None:
    del Tensor.__array_ufunc__
    Tensor.__array_priority__ = 1000  # `array + tensor` is still left to the tensor
    Tensor.__array_wrap__ = _wrap_for_ufunc
