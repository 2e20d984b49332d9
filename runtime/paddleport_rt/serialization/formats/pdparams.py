"""What `paddle.save` writes for a state dict: a pickle of NumPy arrays, with bfloat16 as uint16."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from typing import IO, Any

import numpy as np

from .pickles import PLAIN_DATA, Unpickler, UnsafeGlobal
from .stored import ELEMENTS, Array, FormatError, Stored


class _DType:
    """NumPy's own constructors would also make arrays of pointers, so these stand in for them."""

    def __init__(self, code: str, *flags: bool) -> None:
        self.dtype = np.dtype(code)
        if self.dtype.kind not in "biufc":
            raise FormatError(f"it holds an array of dtype {self.dtype}, which is not numeric")

    def __setstate__(self, state: Any) -> None:
        self.dtype = self.dtype.newbyteorder(state[1])


def _from_buffer(data: bytes, dtype: _DType, shape: Any, order: Any) -> Array:
    return np.frombuffer(data, dtype.dtype).reshape(shape, order=order)


class _Array:
    def __init__(self, array: Any = None) -> None:
        self.array = array

    def __setstate__(self, state: Any) -> None:
        _, shape, dtype, is_fortran, data = state
        self.array = _from_buffer(data, dtype, shape, "F" if is_fortran else "C")


NUMPY_GLOBALS: dict[str, Any] = {"numpy.ndarray": None, "numpy.dtype": lambda *args: _DType(*args)}
for _core in ("numpy.core", "numpy._core"):
    NUMPY_GLOBALS[f"{_core}.multiarray._reconstruct"] = lambda *args: _Array()
    NUMPY_GLOBALS[f"{_core}.multiarray.scalar"] = lambda dtype, data: _from_buffer(data, dtype, (), "C").item()
    NUMPY_GLOBALS[f"{_core}.numeric._frombuffer"] = lambda *args: _Array(_from_buffer(*args))


def map_values(function: Callable[[Any], Any], value: Any) -> Any:
    """Apply a function to each value in nested containers, inner ones first."""
    if isinstance(value, dict):
        value = value.copy()
        for key, item in value.items():
            value[key] = map_values(function, item)
    elif type(value) in (list, tuple):
        value = type(value)(map_values(function, item) for item in value)
    return function(value)


def as_stored(value: Any, uint16_means: str = "uint16") -> Any:
    if not isinstance(value, _Array):
        return value
    name = value.array.dtype.name
    if name not in ELEMENTS:
        raise FormatError(f"it holds an array of dtype {name}, which is not supported")
    return Stored.of(value.array, uint16_means if name == "uint16" else name)


def _dense_tensor(source: str, variables: dict[str, Any]) -> Any:
    """Paddle pickles some tensors as `eval("data", {"data": array})`."""
    if source != "data":
        raise UnsafeGlobal("builtins.eval")
    return variables["data"]


def read(file: IO[bytes]) -> Any:
    known = {**PLAIN_DATA, **NUMPY_GLOBALS, "builtins.tuple": lambda pair: pair[1], "builtins.eval": _dense_tensor}
    saved = Unpickler(file, known).load()
    if isinstance(saved, dict):
        saved.pop("StructuredToParameterName@@", None)
        for name, parts in saved.pop("UnpackBigParamInfor@@", {}).items():
            whole = np.concatenate([saved.pop(part).array for part in parts["slices"]])
            saved[name] = _Array(whole.reshape(parts["OriginShape"]))
    return map_values(lambda value: as_stored(value, "bfloat16"), saved)


def write(saved: Any, file: IO[bytes]) -> None:
    def as_array(value: Any) -> Any:
        if not isinstance(value, Stored):
            return value
        if not ELEMENTS[value.dtype].torch_storage:
            raise FormatError(f".pdparams cannot hold tensors of dtype {value.dtype}")
        return np.array(value.array(), order="C")

    pickle.dump(map_values(as_array, saved), file, protocol=4)
