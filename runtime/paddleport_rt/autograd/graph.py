"""Hooks on the tensors that operations save for the backward pass."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle.base import core

from .._core.dtypes import Tensor

__all__ = ["save_on_cpu", "saved_tensors_hooks"]

# Paddle keeps one pair for the whole process, and forgets the outer pair when an inner one ends.
active_hooks: list[saved_tensors_hooks] = []


def _install_innermost() -> None:
    core.eager.reset_saved_tensors_hooks()
    if active_hooks:
        core.eager.register_saved_tensors_hooks(active_hooks[-1]._pack, active_hooks[-1].unpack_hook)


class saved_tensors_hooks:
    covers_functions = True
    _error: BaseException | None = None

    def __init__(self, pack_hook: Callable[[Tensor], Any], unpack_hook: Callable[[Any], Tensor]) -> None:
        self.pack_hook, self.unpack_hook = pack_hook, unpack_hook

    def _pack(self, tensor: Tensor) -> Any:
        try:
            return self.pack_hook(tensor)
        except BaseException as error:
            # Paddle has turned gradients off for the call. It would leave them off, and raise an error of its own.
            core._set_has_grad(True)
            self._error = error
            raise

    def __enter__(self) -> None:
        active_hooks.append(self)
        _install_innermost()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        active_hooks.pop()
        _install_innermost()
        own, self._error = self._error, None
        if own is not None and isinstance(error, Exception) and error is not own:
            raise own from None


class save_on_cpu(saved_tensors_hooks):
    def __init__(self, pin_memory: bool = False, device_type: str = "cuda") -> None:
        def move(tensor: Tensor, place: Any) -> Tensor:
            return tensor if tensor.place._equals(place) else tensor._copy_to(place, True)

        super().__init__(lambda tensor: (move(tensor.detach(), paddle.CPUPlace()), tensor.place), lambda p: move(*p))
