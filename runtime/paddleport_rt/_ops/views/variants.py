"""The `*_copy` and in-place forms of views."""

from __future__ import annotations

import functools
from typing import Any

from ..._core.aliases import cut, descendants, hand_over, native_detach, track
from ..._core.dtypes import Tensor
from ..._core.errors import refuse
from ..._core.kernels import map_tensors
from ..._core.registry import Operation, operation, register
from ..._core.second_order import is_recording
from ..._core.tracing import traced_views
from ..._core.writes import take_history, write_out
from . import complex_parts, pieces, shapes, strides


def _copying(view: Operation) -> Operation:
    def call(*args: Any, out: Any = None, **kwargs: Any) -> Any:
        copies = map_tensors(lambda piece: piece.clone(), view(*args, **kwargs))
        if out is None:
            return copies
        filled = write_out(out, copies)
        return None if isinstance(copies, tuple) else filled

    return operation(call)


def _in_place(view: Operation) -> Operation:
    def call(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if not isinstance(input, Tensor):
            return traced_views().become_view(input, functools.partial(view, **kwargs), args)
        # The old shape lives on in a tensor of its own, as the parent of this one and of its views.
        before, make = native_detach(input), functools.partial(view, **kwargs)
        before._torch_layout, recording = input._torch_layout, is_recording(input)
        if not (recording or input.stop_gradient) and (not input.is_leaf or any(True for _ in descendants(input))):
            why = "under no_grad(), Paddle's graph would keep the old shape; use the form with no underscore"
            refuse(f"torch.Tensor.{view.__name__}_", why)
        if recording:
            take_history(before, input, native_detach(input))
        result = make(before, *args)
        if (recording or input.stop_gradient) and hand_over(input, before):
            before._pinned = True
            track(input, before, make, args)
        else:
            cut(input)
        if recording:
            take_history(input, result, native_detach(result))
        else:
            input._set_impl(native_detach(result))
        input._torch_layout = result._torch_layout
        return input

    return call


_view: Operation
for _view in (
    *(shapes.view, shapes.expand, shapes.permute, shapes.squeeze, shapes.unsqueeze, shapes.transpose, shapes.t),
    *(pieces.narrow, pieces.select, pieces.split, pieces.split_with_sizes, pieces.unbind),
    *(strides.as_strided, strides.diagonal, strides.unfold, complex_parts.view_as_real, complex_parts.view_as_complex),
):
    register(f"{_view.__name__}_copy", _copying(_view), method=_view is pieces.narrow)
register("alias_copy", _copying(lambda input: input), method=False)

for _view in (shapes.squeeze, shapes.unsqueeze, shapes.transpose, shapes.t, shapes.swapaxes, strides.as_strided):
    register(f"{_view.__name__}_", _in_place(_view), function=False)
register("swapdims_", _in_place(shapes.transpose), function=False)
register("resize", shapes.reshape, function=False)
register("resize_as", lambda input, tensor: shapes.reshape_as(input, tensor), function=False)
