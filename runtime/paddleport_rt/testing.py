"""`torch.testing`: asserting that tensors, numbers and containers of them are close."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import paddle

from . import _functions as ops
from . import method
from ._core.dims import as_ints
from ._core.dtypes import BOOL, COMPLEX, FLOATING, DType, Tensor, cast, dtype_name, kind
from ._core.factories import from_array

__all__ = ["assert_allclose", "assert_close", "make_tensor"]

_TOLERANCES = {  # relative and absolute; other dtypes are compared exactly
    "float16": (1e-3, 1e-5),
    "bfloat16": (1.6e-2, 1e-5),
    "float32": (1.3e-6, 1e-5),
    "float64": (1e-7, 1e-7),
    "complex64": (1.3e-6, 1e-5),
    "complex128": (1e-7, 1e-7),
}
_LEGACY_TOLERANCES = {"float16": (1e-3, 1e-3), "float32": (1e-4, 1e-5), "float64": (1e-5, 1e-8)}


def _loosest(table: dict[str, tuple[float, float]], *tensors: Tensor) -> tuple[float, float]:
    relative, absolute = zip(*(table.get(dtype_name(tensor.dtype), (0.0, 0.0)) for tensor in tensors), strict=True)
    return max(relative), max(absolute)


def _as_tensor(value: Any) -> Tensor:
    return value if isinstance(value, Tensor) else from_array(np.array(value))


def _pairs(actual: Any, expected: Any, path: str, allow_subclasses: bool) -> list[tuple[Tensor, Tensor, str]]:
    both = actual, expected
    keys: Any
    if all(isinstance(each, Mapping) for each in both):
        keys = actual.keys()
        if keys != expected.keys():
            raise AssertionError(f"the keys differ: {list(actual)} != {list(expected)}{path}")
    elif all(isinstance(each, Sequence) and not isinstance(each, str) for each in both):
        keys = range(len(actual))
        if len(actual) != len(expected):
            raise AssertionError(f"The length of the sequences mismatch: {len(actual)} != {len(expected)}{path}")
    elif actual is None or expected is None:
        if actual is not expected:
            raise AssertionError(f"None mismatch: {actual} is not {expected}{path}")
        return []
    elif any(all(isinstance(each, kind) for each in both) for kind in (Tensor, np.ndarray, numbers.Number, np.bool_)):
        if not allow_subclasses and type(actual) is not type(expected):
            raise TypeError(f"{type(actual)} and {type(expected)} are different types")
        return [(_as_tensor(actual), _as_tensor(expected), path)]
    else:
        raise TypeError(f"assert_close cannot compare {type(actual)} with {type(expected)}")
    return [pair for key in keys for pair in _pairs(actual[key], expected[key], f"{path}[{key!r}]", allow_subclasses)]


def _values(tensor: Tensor) -> Any:
    tensor = tensor if tensor.is_dense() else tensor.to_dense()
    return (cast(tensor, paddle.float32) if "float16" in dtype_name(tensor.dtype) else tensor).numpy()


def _mismatch(actual: Tensor, expected: Tensor, rtol: float, atol: float, equal_nan: bool) -> str | None:
    got, wanted = _values(actual), _values(expected)
    with np.errstate(all="ignore"):
        exact = not rtol and not atol and wanted.dtype.kind in "biu"  # large integers do not survive as floats
        wrong = got != wanted if exact else ~np.isclose(got, wanted, rtol, atol, equal_nan)
        if not wrong.any():
            return None
        distance = np.where(wrong, np.abs(got.astype(complex) - wanted), 0)
        relative = np.where(wrong, distance / np.abs(wanted), 0)
    lines = [
        f"{'Tensor-likes' if got.ndim else 'Scalars'} are not {'close' if rtol or atol else 'equal'}!\n",
        f"Mismatched elements: {wrong.sum()} / {wrong.size} ({wrong.mean():.1%})",
    ]
    for name, errors, allowed in (("absolute", distance, atol), ("relative", relative, rtol)):
        index = tuple(map(int, np.unravel_index(errors.argmax(), errors.shape)))
        lines.append(f"Greatest {name} difference: {errors[index]} at index {index} (up to {allowed} allowed)")
    return "\n".join(lines)


def assert_close(
    actual: Any,
    expected: Any,
    *,
    allow_subclasses: bool = True,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_device: bool = True,
    check_dtype: bool = True,
    check_layout: bool = True,
    check_stride: bool = False,
    msg: str | Callable[[str], str] | None = None,
) -> None:
    if (rtol is None) != (atol is None):
        raise ValueError("pass rtol and atol together, or neither")
    checks: dict[str, tuple[bool, Callable[[Tensor], Any]]] = {
        "shape": (True, lambda tensor: list(tensor.shape)),
        "layout": (check_layout, lambda tensor: "strided" if tensor.is_dense() else "sparse"),
        "stride()": (check_stride, lambda tensor: tensor.strides),
        "device": (check_device, lambda tensor: tensor.device),
        "dtype": (check_dtype, lambda tensor: dtype_name(tensor.dtype)),
    }
    for got, wanted, path in _pairs(actual, expected, "", allow_subclasses):
        differences = (
            f"The values for attribute '{name}' do not match: {read(got)} != {read(wanted)}."
            for name, (checked, read) in checks.items()
            if checked and read(got) != read(wanted)
        )
        tolerances = _loosest(_TOLERANCES, got, wanted) if rtol is None or atol is None else (rtol, atol)
        if text := next(differences, None) or _mismatch(got, wanted, *tolerances, equal_nan):
            text += f"\n\nThe failure occurred for item {path}" if path else ""
            raise AssertionError(msg(text) if callable(msg) else msg or text)


def assert_allclose(
    actual: Any,
    expected: Any,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = True,
    msg: str = "",
) -> None:
    if not isinstance(actual, Tensor):
        actual = paddle.to_tensor(actual)
    if not isinstance(expected, Tensor):
        expected = cast(_as_tensor(expected), actual.dtype)
    if rtol is None and atol is None:
        rtol, atol = _loosest(_LEGACY_TOLERANCES, actual, expected)
    assert_close(actual, expected, rtol=rtol, atol=atol, equal_nan=equal_nan, check_dtype=False, msg=msg)


def make_tensor(
    *shape: Any,
    dtype: DType,
    device: Any,
    low: float | None = None,
    high: float | None = None,
    requires_grad: bool = False,
    noncontiguous: bool = False,
    exclude_zero: bool = False,
    memory_format: Any = None,
) -> Tensor:
    """Values drawn evenly from [low, high), which is cut to what the dtype holds."""
    sizes, is_real = list(as_ints(*shape)) if shape else [], kind(dtype) >= FLOATING
    if low is not None and high is not None and not (low < high or (low == high and is_real)):
        raise ValueError(f"low ({low}) must be below high ({high})")
    if requires_grad and not is_real:
        raise ValueError(f"a tensor of {dtype} cannot require a gradient")
    limits = ops.finfo(dtype) if is_real else None if kind(dtype) == BOOL else ops.iinfo(dtype)
    least, most = (0, 2) if limits is None else (limits.min, limits.max + (not is_real and dtype != paddle.int64))
    low, high = max(-9 if low is None else low, least), min((9 if is_real else 10) if high is None else high, most)
    if is_spread := noncontiguous and math.prod(sizes) > 1:
        sizes[-1] *= 2
    if is_real:
        result = ops.empty(sizes, dtype=dtype, device=device)
        method.uniform_(ops.view_as_real(result) if kind(dtype) == COMPLEX else result, low, high)
    else:
        result = ops.randint(math.ceil(low), math.ceil(high), sizes, dtype=dtype, device=device)
    if exclude_zero:
        result = ops.masked_fill(result, ops.eq(result, 0), limits.tiny if limits and is_real else 1)
    if is_spread:
        result = result[..., 1::2]
    elif memory_format is not None:
        result = ops.clone(result, memory_format=memory_format)
    return method.requires_grad_(result.detach(), requires_grad)
