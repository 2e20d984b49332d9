"""The `*_copy` forms of views."""

from __future__ import annotations

from typing import Any

from ..._core.kernels import map_tensors
from ..._core.new_memory import write_out
from ..._core.registry import Operation, operation, register
from . import complex_parts, pieces, shapes, strides


def _copying(view: Operation) -> Operation:
    def call(*args: Any, out: Any = None, **kwargs: Any) -> Any:
        copies = map_tensors(lambda piece: piece.clone(), view(*args, **kwargs))
        if out is None:
            return copies
        filled = write_out(out, copies)
        return None if isinstance(copies, tuple) else filled

    return operation(call)


_view: Operation
for _view in (
    *(shapes.expand, shapes.permute, shapes.squeeze, shapes.unsqueeze, shapes.transpose, shapes.t),
    *(pieces.narrow, pieces.select, pieces.split, pieces.split_with_sizes, pieces.unbind),
    *(strides.as_strided, strides.diagonal, strides.unfold, complex_parts.view_as_real, complex_parts.view_as_complex),
):
    register(f"{_view.__name__}_copy", _copying(_view), method=_view is pieces.narrow)
register(
    "view_copy", _copying(lambda input, *args, **kwargs: shapes.view(input.contiguous(), *args, **kwargs)), method=False
)
register("alias_copy", _copying(lambda input: input), method=False)

register("resize", shapes.reshape, function=False)
register("resize_as", lambda input, tensor: shapes.reshape_as(input, tensor), function=False)
