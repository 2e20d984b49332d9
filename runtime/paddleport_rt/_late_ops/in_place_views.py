"""`squeeze_`, `transpose_` and the other calls that change a tensor's shape in place.

The old shape lives on in a tensor of its own, which becomes the parent of the views that were made before.
"""

from __future__ import annotations

import functools
from typing import Any

from .._core import aliases
from .._core.aliases import ancestry, cut, descendants, hand_over, native_detach, track
from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._core.nodes import node_of
from .._core.registry import Operation, register
from .._core.second_order import is_recording
from .._core.tracing import traced_views
from .._core.writes import gradient_owner, remake_views, take_history
from .._ops.views import shapes, strides


def _is_unrecorded(tensor: Tensor) -> bool:
    return not (tensor.stop_gradient or is_recording(tensor))


def _check(name: str, input: Tensor) -> None:
    if _is_unrecorded(input) and (not input.is_leaf or any(True for _ in descendants(input))):
        refuse(name, "under no_grad(), Paddle's graph would keep the old shape; use the form with no underscore")
    if is_recording(input) and "_retains_grad" in vars(input):
        refuse(name, "torch would retain a gradient of the old shape; call retain_grad() after this")


def _take_shape(input: Tensor, result: Tensor, recording: bool) -> None:
    owner = gradient_owner(input)
    if recording:
        hooks = vars(input).get("_gradient_hooks")
        is_hooked = hooks is not None and hooks.belongs_to(input)
        take_history(input, result, native_detach(result))
        if is_hooked:  # in torch, later hooks join these, at the old shape
            hooks.latest_node = node_of(input).node_ptr()
    else:
        input._set_impl(native_detach(result))
    input._torch_layout = result._torch_layout
    if owner is not None:
        owner.grad_ = input


def _in_place(view: Operation) -> Operation:
    name = f"torch.Tensor.{view.__name__}_"

    def call(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        make = functools.partial(view, **kwargs)
        if not isinstance(input, Tensor):
            return traced_views().become_view(input, make, args)
        _check(name, input)
        recording, is_unrecorded, (root, links) = is_recording(input), _is_unrecorded(input), ancestry(input)
        if not recording:
            aliases.note_unchanging_write(input)
        before = native_detach(input)
        before._torch_layout = input._torch_layout
        if recording:
            take_history(before, input, native_detach(input))
        result = make(before, *args)
        if is_unrecorded and result.shape != input.shape:
            from ..autograd._in_place import refuse_old_shapes

            refuse_old_shapes(input, name)
        has_aliases = not is_unrecorded and hand_over(input, before)
        _take_shape(input, result, recording)
        if not has_aliases:
            cut(input)
        elif links or view is strides.as_strided:
            before._pinned = True
            track(input, before, make, args)
        else:  # it stays the base, so that its hooks see the gradients of its views, and the old shape is one of those
            input._pinned = True
            is_reshape = view in (shapes.squeeze, shapes.unsqueeze)
            undo = (shapes.with_shape, (list(before.shape),)) if is_reshape else (make, args)
            track(before, input, *undo)
        # As after any write in torch, the other views get new nodes. Beside a view, only a hook could tell.
        if recording and (id(root) in aliases.with_hooked_views or not links):
            remake_views([(each, link) for each, link in descendants(root) if each is not input])
            if links:  # a parent that is really a copy has got new memory
                input._set_impl(native_detach(make(before, *args)))
        return input

    return call


_view: Operation
for _view in (shapes.squeeze, shapes.unsqueeze, shapes.transpose, shapes.t, shapes.swapaxes, strides.as_strided):
    register(f"{_view.__name__}_", _in_place(_view), function=False)
register("swapdims_", _in_place(shapes.transpose), function=False)
