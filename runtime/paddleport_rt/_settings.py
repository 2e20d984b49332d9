"""Process-wide settings that stand at the top of `torch`."""

from __future__ import annotations

from typing import Any

import paddle

from ._cpu import settings
from .backends import cuda, cudnn

_values: dict[str, Any] = {"deterministic": False, "warn_only": False, "precision": "highest", "warn_always": False}


def set_num_threads(num: int, /) -> None:
    if num < 1:
        raise RuntimeError("set_num_threads expects a positive integer")
    settings.set_threads(num)


def get_num_threads() -> int:
    return settings.threads


def set_num_interop_threads(num: int, /) -> None:
    _values["interop_threads"] = num


def get_num_interop_threads() -> int:
    return _values.get("interop_threads", 1)


def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    _values.update(deterministic=bool(mode), warn_only=warn_only)
    if paddle.is_compiled_with_cuda():
        paddle.set_flags({"FLAGS_cudnn_deterministic": bool(mode or cudnn.deterministic)})


def are_deterministic_algorithms_enabled() -> bool:
    return _values["deterministic"]


def is_deterministic_algorithms_warn_only_enabled() -> bool:
    return _values["warn_only"]


def set_float32_matmul_precision(precision: str) -> None:
    if precision in ("highest", "high", "medium"):
        _values["precision"], cuda.matmul.allow_tf32 = precision, precision != "highest"


def get_float32_matmul_precision() -> str:
    """`allow_tf32` is the same switch under an older name."""
    if not cuda.matmul.allow_tf32:
        return "highest"
    return "medium" if _values["precision"] == "medium" else "high"


def set_flush_denormal(mode: bool, /) -> bool:
    """Returns False, which in torch means that the system does not support it."""
    return False


def set_warn_always(b: bool, /) -> None:
    _values["warn_always"] = b


def is_warn_always_enabled() -> bool:
    return _values["warn_always"]


def _assert(condition: Any, message: str) -> None:
    if not condition:
        raise AssertionError(message)


def _assert_async(input: Any, assert_msg: str = "Expected a nonzero value") -> None:
    if not input:
        raise RuntimeError(assert_msg)


def _check_with(error_type: type[Exception], cond: Any, message: Any) -> None:
    if not cond:
        raise error_type(message() if message else "a checked condition is false")


def _check_tensor_all_with(error_type: type[Exception], cond: Any, message: Any = None) -> None:
    _check_with(error_type, cond.all(), message)


def _check_tensor_all(cond: Any, message: Any = None) -> None:
    _check_tensor_all_with(RuntimeError, cond, message)


def _check(cond: Any, message: Any = None) -> None:
    _check_with(RuntimeError, cond, message)
