"""einx as it behaves on torch. It has no Paddle backend, so its torch backend is built here on the runtime instead."""

from __future__ import annotations

import builtins
import functools
import sys
from collections.abc import Callable
from typing import Any

from .._core.dtypes import TENSOR_TYPES
from .._core.registry import RUNTIME

_OPERATIONS = """
    add add_at all any argmax argmin argsort count_nonzero divide dot equal flip floor_divide get_at greater
    greater_equal id less less_equal log_softmax logaddexp logical_and logical_or logsumexp max maximum mean min minimum
    multiply not_equal prod roll set_at softmax sort std subtract subtract_at sum true_divide var where
"""
_WITHOUT_BACKEND = "check matches solve solve_axes solve_shapes"

__all__ = _OPERATIONS.split() + _WITHOUT_BACKEND.split()


@functools.cache
def _backend() -> Any:
    from einx._src import adapter, tracer
    from einx._src.frontend.backend import Backend
    from einx._src.frontend.impl.torch import create_backend_numpylike

    devices = adapter.TorchDeviceStack()
    module = tracer.signature.python.constant(sys.modules[RUNTIME])
    torch = tracer.signature.torch(module)
    classical = adapter.classical_from_torch.ops(torch, get_device=devices.get_device)
    # einx's own recipe, without the wrapper that imports torch.
    (recipe,) = (cell.cell_contents for cell in create_backend_numpylike.__closure__)
    operations, _ = recipe(torch, classical, devices)
    einsum = adapter.einsum_from_torch(torch, get_device=devices.get_device)
    operations["dot"] = adapter.decomposednamedtensor_from_einsum.dot(einsum)
    operations = devices.namedtensor.ops(adapter.namedtensor_from_decomposednamedtensor.ops(operations, classical))
    operations = adapter.namedtensor_calltensorfactory.ops(operations, expected_type=torch.Tensor)
    skip = tracer.optimizer.classical
    return Backend(
        ops=adapter.einx_from_namedtensor.ops(operations),
        name=__name__,
        priority=0,
        optimizations=[
            skip.SkipReshape(module.reshape),
            skip.SkipTranspose(module.permute),
            skip.SkipBroadcastTo(module.broadcast_to),
            skip.SkipConcatenate(module.cat),
            tracer.optimizer.InlineGraph(),
            tracer.optimizer.SkipCast(),
        ],
        compiler=tracer.compiler.python,
        is_supported_tensor=lambda value: isinstance(value, TENSOR_TYPES),
        get_shape=lambda tensor: tuple(tensor.shape),
    )


def _forwarded(name: str, *, computes: bool) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        import einx

        if computes and builtins.any(isinstance(each, TENSOR_TYPES) for each in (*args, *kwargs.values())):
            kwargs["backend"] = _backend()
        return getattr(einx, name)(*args, **kwargs)

    call.__name__ = call.__qualname__ = name
    return call


globals().update({name: _forwarded(name, computes=name in _OPERATIONS.split()) for name in __all__})
