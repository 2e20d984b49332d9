"""The conversion's side: reading Paddle's tensors and feeding it torch's random draws."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle

from .frameworks import Framework, wrap
from .observer import Observer
from .recording import Array
from .sketches import Snapshot

Replay = Callable[[str, dict[str, Any], list[int], str], Array | None]


def _dtype_name(dtype: Any) -> str:
    return str(dtype).removeprefix("paddle.")


class Paddle(Framework):
    package, tensor_type = "paddleport_rt", paddle.Tensor
    description = f"Paddle {paddle.__version__}"

    def snapshot(self, tensor: Any) -> Snapshot | None:
        if hasattr(type(tensor), "materialize"):  # of a lazy layer that has not run yet
            return None
        dtype, readable = _dtype_name(tensor.dtype), tensor if tensor.is_dense() else tensor.detach().to_dense()
        if not readable._is_initialized() and 0 not in tensor.shape:
            return None
        values = (readable.detach().astype("float32") if dtype == "bfloat16" else readable).numpy()
        return Snapshot(dtype, values, not tensor.stop_gradient if paddle.is_grad_enabled() else None)

    def requires_grad(self, tensor: Any) -> bool:
        return bool(tensor.is_dense()) and not tensor.stop_gradient  # a sparse tensor takes no hook, and has no `grad`

    def overwrite(self, tensor: Any, values: Array) -> None:
        if not tensor.is_dense():
            return
        if tensor.place.is_cpu_place():
            with contextlib.suppress(BufferError, RuntimeError, ValueError):  # bfloat16 has no NumPy view
                np.from_dlpack(tensor.detach())[...] = values.reshape(tensor.shape)
        elif tensor.is_contiguous():
            tensor.get_tensor().set(values.reshape(tensor.shape), tensor.place)

    def attach(self, observer: Observer) -> None:
        super().attach(observer)
        wrap(self._module("autograd._engine"), "backward", observer.backward)
        wrap(paddle.Tensor, "backward", observer.backward)
        # Both sides clear uninitialised memory, so that it compares equal.
        for owner, name in ((paddle, "empty"), (paddle, "empty_like"), (paddle.Tensor, "new_empty")):
            wrap(owner, name, lambda _, call: self._cleared(call()))

    def _cleared(self, tensor: Any) -> Any:
        if isinstance(tensor, paddle.Tensor) and 0 not in tensor.shape:
            self.overwrite(tensor, np.zeros(tensor.shape, np.float32))
        return tensor

    def replay_draws(self, replay: Replay) -> None:
        random = self._module("_core.random")

        def source(draw: Any) -> Any:
            values = replay(draw.distribution, draw.parameters, list(draw.shape), _dtype_name(draw.dtype))
            return random.sample(draw) if values is None else paddle.to_tensor(values).astype(draw.dtype)

        random.source = source
