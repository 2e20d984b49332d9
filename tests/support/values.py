"""Results as data that needs neither framework, and comparing them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

RELATIVE_TOLERANCE = {"float64": 1e-6, "complex128": 1e-6, "float16": 2e-2, "bfloat16": 5e-2}


class Array(NamedTuple):
    dtype: str
    values: np.ndarray
    is_tensor: bool = True


def framework_of(value):
    homes = {base.__module__.partition(".")[0] for base in type(value).__mro__}
    return next(iter(homes & {"torch", "paddle"}), None)


def freeze_tensor(tensor):
    dtype = str(tensor.dtype).rpartition(".")[2]
    tensor = tensor.detach()
    if framework_of(tensor) == "torch":
        tensor = tensor.to_dense().clone().resolve_conj().resolve_neg()
        tensor = tensor.float() if dtype == "bfloat16" else tensor.cfloat() if dtype == "complex32" else tensor
    else:
        tensor = (tensor if tensor.is_dense() else tensor.to_dense()).cpu()
        tensor = tensor.astype("float32") if dtype == "bfloat16" else tensor
    return Array(dtype, np.array(tensor.numpy()))


def freeze(value):
    if hasattr(value, "detach") and framework_of(value):
        return freeze_tensor(value)
    if isinstance(value, np.ndarray):
        return Array(str(value.dtype), value, is_tensor=False)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Mapping):
        return {str(key): freeze(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [freeze(item) for item in value]
    if type(value).__name__ in ("dtype", "DataType"):
        return "dtype " + str(value).rpartition(".")[2]
    for builtin in (bool, int, float, complex, str, bytes):
        if isinstance(value, builtin):
            return builtin(value)
    if value is not None:
        raise TypeError(f"cannot compare a {type(value).__name__}")
    return None


def _numbers_differ(expected, actual, tolerance):
    expected, actual = np.asarray(expected), np.asarray(actual)
    if expected.tobytes() == actual.tobytes():
        return None
    if expected.dtype.kind in "fc":
        # Cancellation leaves errors in proportion to the largest value, not to each.
        largest = float(np.abs(expected[np.isfinite(expected)]).max(initial=0.1))
        with np.errstate(all="ignore"):
            same = np.isclose(actual, expected, rtol=tolerance, atol=tolerance * largest / 10, equal_nan=True)
    else:
        same = np.asarray(expected == actual)
    if same.all():
        return None
    return f"{actual[~same].flat[0]!s:.200}, expected {expected[~same].flat[0]!s:.200} ({(~same).sum()} of {same.size})"


def difference(expected, actual, *, tolerance=None, shapes_only=False, where="result"):
    """The first place where two frozen results disagree, or None."""
    if type(expected) is not type(actual):
        return f"{where}: {actual!s:.80}, expected {expected!s:.80}"
    if isinstance(expected, (list, dict)):
        keys, actual_keys = (list(v) if isinstance(v, dict) else range(len(v)) for v in (expected, actual))
        if set(keys) != set(actual_keys):
            return f"{where}: {len(actual)} items, expected {len(expected)}: {sorted({*keys} ^ {*actual_keys})[:5]}"
        options = {"tolerance": tolerance, "shapes_only": shapes_only}
        found = (difference(expected[key], actual[key], where=f"{where}[{key!r}]", **options) for key in keys)
        return next(filter(None, found), None)
    if isinstance(expected, Array):
        form, actual_form = (
            (v.dtype, v.values.shape, "tensor" if v.is_tensor else "array") for v in (expected, actual)
        )
        if form != actual_form:
            return f"{where}: {actual_form}, expected {form}"
        tolerance = tolerance or RELATIVE_TOLERANCE.get(expected.dtype)
        expected, actual = expected.values, actual.values
    found = None if shapes_only else _numbers_differ(expected, actual, tolerance or 1e-4)
    return found and f"{where}: {found}"
