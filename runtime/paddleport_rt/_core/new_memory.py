"""Giving a tensor other memory: `x.data = y`, and an `out=` that is resized."""

from __future__ import annotations

from typing import Any

from . import aliases
from .aliases import native_detach
from .dtypes import Tensor, cast
from .meta import is_meta
from .passes import stop_pass
from .true_views import make_true_views
from .writes import check_cast, gradient_owner, store, write


def _leave_base(target: Tensor) -> None:
    """Before the target gets new memory."""
    root, links = aliases.ancestry(target)
    if links and not target.is_leaf:
        memory, version = native_detach(root), getattr(links[-1], "version", None)
        version = root.inplace_version if version is None else version

        def check(gradient: Tensor) -> None:
            # torch would find this view's place in the base from the strides of its new memory.
            if memory.inplace_version != version:
                stop_pass("torch.Tensor.data", "a gradient reached a view that got new data, and its base was written")

        target._register_grad_hook(check)
    make_true_views(target)  # its old views keep sharing their memory, though they are no longer tracked
    aliases.cut(target)


def _layout(tensor: Tensor) -> tuple[Any, ...]:
    return tensor.offset, tensor.shape, tensor.strides, tensor.dtype


def replace_memory(target: Tensor, source: Tensor) -> Tensor:
    """The target takes the source's memory, shape and dtype, and keeps its own place in autograd."""
    memory = native_detach(aliases.pin(source))
    _leave_base(target)
    owner = gradient_owner(target)
    target._set_impl(memory)
    target._torch_layout = source._torch_layout
    if owner is not None:
        owner.grad_ = target
    return aliases.pin(target)


def assign_data(target: Tensor, source: Tensor) -> None:
    """`target.data = source`.

    A backward pass that has saved a leaf reads its new values, as hand-written spectral norms rely on in torch.
    That means changing Paddle's inner tensor, which is safe only while no detached alias shares it.
    """
    if not (source._is_initialized() and source.is_dense()) or is_meta(target):
        replace_memory(target, source)
    elif source._is_shared_buffer_with(target) and _layout(source) == _layout(target):  # as after `x.data *= 2`
        aliases.pin(source)
    elif (owner := target.__dict__.get("_gradient_of")) is not None and not owner.is_leaf:
        store(target, source)  # Paddle cannot replace a retained gradient
    else:
        alike = (source.shape, source.dtype) == (target.shape, target.dtype) and source.place._equals(target.place)
        if alike and target.is_leaf and target.__dict__.get("_pinned") is aliases.UNSHARED:
            _leave_base(target)
            target.get_tensor()._share_data_with(aliases.pin(source).get_tensor())
            target._torch_layout = source._torch_layout
        else:
            replace_memory(target, aliases.data_of(source))
            target._pinned = aliases.UNSHARED


def write_out(out: Any, result: Any) -> Any:
    """Fill `out=`, resizing it as torch does."""
    if isinstance(result, (list, tuple)):
        return getattr(result, "_make", type(result))(write_out(*pair) for pair in zip(out, result, strict=True))
    check_cast(result, out)
    if out.shape == result.shape:
        return write(out, cast(result, out.dtype))
    return replace_memory(out, cast(result, out.dtype).clone())
