"""The conversion's side: reading Paddle's tensors and feeding it torch's random draws."""

from __future__ import annotations

import types
from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np
import paddle

from .frameworks import Framework, announce_writes, wrap
from .observer import Observer
from .recording import Array
from .sketches import Snapshot

Replay = Callable[[str, dict[str, Any], list[int], str], Array | None]


def dtype_name(dtype: Any) -> str:
    return str(dtype).removeprefix("paddle.")


def _memory(tensor: Any, dtype: np.dtype[Any]) -> Array:
    strides = tuple(stride * dtype.itemsize for stride in tensor.strides)
    layout = {"shape": tuple(tensor.shape), "strides": strides, "typestr": dtype.str, "version": 3}
    return np.asarray(types.SimpleNamespace(__array_interface__=layout | {"data": (tensor.data_ptr(), False)}))


class Paddle(Framework):
    package, tensor_type = "paddleport_rt", paddle.Tensor
    description = f"Paddle {paddle.__version__}"

    def snapshot(self, tensor: Any) -> Snapshot | None:
        if hasattr(type(tensor), "materialize"):  # of a lazy layer that has not run yet
            return None
        dtype, readable = dtype_name(tensor.dtype), tensor if tensor.is_dense() else tensor.detach().to_dense()
        if not readable._is_initialized() and 0 not in tensor.shape:
            return None
        values = (readable.detach().astype("float32") if dtype == "bfloat16" else readable).numpy()
        return Snapshot(dtype, values, not tensor.stop_gradient if paddle.is_grad_enabled() else None)

    def requires_grad(self, tensor: Any) -> bool:
        return bool(tensor.is_dense()) and not tensor.stop_gradient  # a sparse tensor takes no hook, and has no `grad`

    def overwrite(self, tensor: Any, values: Array) -> None:
        if not tensor.is_dense() or not values.size:
            return
        dtype, values = dtype_name(tensor.dtype), values.reshape(tensor.shape)
        if dtype == "bfloat16":  # NumPy lacks it, so its bits are written
            values = (values.astype(np.float32).view(np.uint32) >> 16).astype(dtype := "uint16")
        if tensor.place.is_cpu_place():
            _memory(tensor, np.dtype(dtype))[...] = values
        else:
            alias = paddle.to_tensor(0)  # it gets the memory and not the count of writes
            alias.get_tensor()._share_data_with(tensor.get_tensor())
            paddle._C_ops.assign_out_(paddle.to_tensor(values.astype(dtype), place=tensor.place), alias)

    def scaled(self, tensor: Any, factors: Array) -> Any:
        return tensor if np.allclose(factors, 1, 1e-4) else tensor * paddle.to_tensor(factors, place=tensor.place)

    def attach(self, observer: Observer) -> None:
        super().attach(observer)
        wrap(self.module("autograd._engine"), "backward", observer.backward)
        wrap(paddle.Tensor, "backward", observer.backward)
        announce_writes(self.module("serialization.formats.stored"), "replacing", 0)
        self._clear_empty_tensors()

    def _clear_empty_tensors(self) -> None:
        """Both sides clear uninitialised memory, so that it compares equal."""
        for owner, name in ((paddle, "empty"), (paddle, "empty_like"), (paddle.Tensor, "new_empty")):
            wrap(owner, name, lambda _, call: self._cleared(call()))

    def _cleared(self, tensor: Any) -> Any:
        if isinstance(tensor, paddle.Tensor):
            self.overwrite(tensor, np.broadcast_to(np.uint8(0), tensor.shape))
        return tensor

    def replay_draws(self, replay: Replay) -> None:
        random = self.module("_core.random")

        def source(draw: Any) -> Any:
            start, watched = perf_counter(), self.stopwatch.watching
            values = replay(draw.distribution, draw.parameters, list(draw.shape), dtype_name(draw.dtype))
            if values is None:
                return random.sample(draw)
            self.stopwatch.watching = watched + perf_counter() - start
            return paddle.to_tensor(values).astype(draw.dtype)

        random.source = source
