"""The `*_copy` and in-place forms of views."""

from __future__ import annotations

from typing import Any

from ..._core.aliases import cut, native_detach
from ..._core.dtypes import Tensor
from ..._core.kernels import map_tensors
from ..._core.registry import Operation, operation, register
from ..._core.second_order import is_recording
from ..._core.writes import replace_memory, take_history
from . import complex_parts, pieces, shapes, strides


def _copying(view: Operation) -> Operation:
    return operation(lambda *args, **kwargs: map_tensors(lambda piece: piece.clone(), view(*args, **kwargs)))


def _in_place(view: Operation) -> Operation:
    def call(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        result = view(input, *args, **kwargs)
        if not is_recording(input):
            return replace_memory(input, result)
        cut(input)
        take_history(input, result, native_detach(result))
        return input

    return call


for _view in (
    *(shapes.view, shapes.expand, shapes.permute, shapes.squeeze, shapes.unsqueeze, shapes.transpose, shapes.t),
    *(pieces.narrow, pieces.select, pieces.split, pieces.split_with_sizes, pieces.unbind),
    *(strides.as_strided, strides.diagonal, strides.unfold, complex_parts.view_as_real, complex_parts.view_as_complex),
):
    register(f"{_view.__name__}_copy", _copying(_view), method=_view is pieces.narrow)
register("alias_copy", _copying(lambda input: input), method=False)

for _view in (shapes.squeeze, shapes.unsqueeze, shapes.transpose, shapes.t, shapes.swapaxes, strides.as_strided):
    register(f"{_view.__name__}_", _in_place(_view), function=False)
