"""The one name of `torch._C._nn` that libraries use, when they override `Module.to`."""

from __future__ import annotations

from typing import Any

import paddle

from .._core.dtypes import is_tensor
from .._core.factories import checked_dtype
from .._root import rt

__all__ = ["_parse_to"]


def _parse_to(
    *args: Any,
    device: Any = None,
    dtype: Any = None,
    tensor: Any = None,
    non_blocking: bool = False,
    memory_format: Any = None,
) -> tuple[Any, Any, bool, Any]:
    for given in (*args, tensor):
        if is_tensor(given):
            device, dtype = given.device, given.dtype
        elif isinstance(given, (paddle.dtype, type)):
            dtype = given
        elif isinstance(given, bool):
            non_blocking = given
        elif given is not None:
            device = given
    device = None if device is None else rt.device(device)
    return device, None if dtype is None else checked_dtype(dtype), non_blocking, memory_format
