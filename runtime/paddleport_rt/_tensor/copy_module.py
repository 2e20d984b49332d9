"""`copy.copy` shares a tensor's memory, and `copy.deepcopy` takes its gradient along. Paddle's do neither."""

from __future__ import annotations

import copy
import sys
from types import FrameType
from typing import Any

from .._core.dtypes import Tensor
from .._core.grads import assign_grad
from .by_caller import is_converted

_paddles_deepcopy = Tensor.__deepcopy__


def _is_asked_by_converted() -> bool:
    frame: FrameType | None = sys._getframe(2)
    while frame and frame.f_globals is vars(copy):
        frame = frame.f_back
    return is_converted(frame)


def _copy(self: Tensor) -> Any:
    if type(self) is not Tensor or not _is_asked_by_converted():
        return copy._reconstruct(self, None, *self.__reduce_ex__(4))  # type: ignore[attr-defined]
    alias = self.detach()
    alias.stop_gradient = self.stop_gradient
    vars(alias).update({name: value for name, value in vars(self).items() if not name.startswith("_")})
    return alias


def _deepcopy(self: Tensor, memo: dict[int, Any]) -> Any:
    result = _paddles_deepcopy(self, memo)
    if not self.stop_gradient and self.is_leaf and self.grad is not None and _is_asked_by_converted():
        assign_grad(result, self.grad.clone())
    return result


def install_copy_module() -> None:
    Tensor.__copy__, Tensor.__deepcopy__ = _copy, _deepcopy
