"""`torch._foreach_NAME`: an operation applied along lists of tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import _functions as ops
from .._core.dtypes import Tensor, is_tensor
from .._core.registry import METHODS, Operation, register

_SAME_NAMED = (
    "abs acos add addcdiv addcmul asin atan ceil clamp_max clamp_min cos cosh div erf erfc exp expm1 floor frac lerp "
    "lgamma log log10 log1p log2 mul neg pow reciprocal round rsqrt sigmoid sign sin sinh sqrt sub tan tanh trunc"
)
_OPERAND_KEYWORDS = (
    "self",
    "other",
    "scalar",
    "exponent",
    "tensor1",
    "tensor2",
    "tensors1",
    "weight",
    "weights",
    "src",
)


def _rows(columns: Sequence[Any]) -> list[tuple[Any, ...]]:
    """The arguments of each call. What is not a list goes to every call."""
    lengths = {len(column) for column in columns if isinstance(column, (list, tuple))}
    if len(lengths) != 1 or 0 in lengths:
        raise RuntimeError(f"the lists of tensors need one length, above zero; theirs are {sorted(lengths)}")
    (length,) = lengths
    return list(zip(*(column if isinstance(column, (list, tuple)) else [column] * length for column in columns)))


def _over_lists(method: str) -> Operation:
    def call(*args: Any, **kwargs: Any) -> Any:
        columns = [*args, *(kwargs.pop(name) for name in _OPERAND_KEYWORDS if name in kwargs)]
        if "scalars" in kwargs:
            columns.append(kwargs.pop("scalars"))
        function = METHODS[method]
        if method.startswith("addc") and len(columns) == 4:
            values = columns.pop()
            columns.append(values.tolist() if is_tensor(values) else values)
            results = [function(*row[:3], value=row[3]) for row in _rows(columns)]
        else:
            results = [function(*row, **kwargs) for row in _rows(columns)]
        return columns[0] if method.endswith("_") else tuple(results)

    return call


def _norms(self: Sequence[Tensor], ord: float = 2, dtype: Any = None) -> tuple[Tensor, ...]:
    return tuple(ops.norm(tensor, ord, dtype=dtype) for tensor in self)


def _power_sums(self: Sequence[Tensor], ord: float = 2, dtype: Any = None) -> tuple[Tensor, ...]:
    return tuple(ops.sum(ops.pow(ops.abs(tensor), ord), dtype=dtype) for tensor in self)


def _register_all() -> None:
    methods = {name: name for name in _SAME_NAMED.split()} | {"maximum": "clamp_min", "minimum": "clamp_max"}
    methods |= {f"{name}_": f"{method}_" for name, method in methods.items()}
    methods |= {name: name for name in ("max", "clone", "mm", "zero_", "copy_")}
    for name, method in methods.items():
        register(f"_foreach_{name}", _over_lists(method), method=False)
    register("_foreach_norm", _norms, method=False)
    register("_foreach_powsum", _power_sums, method=False)


_register_all()
