"""`torch.cpu.amp`: the older spelling of `torch.amp`."""

from __future__ import annotations

from typing import Any

import paddle

from .. import amp
from .._core.dtypes import DType

__all__ = ["GradScaler", "autocast"]


class autocast(amp.autocast):
    def __init__(self, enabled: bool = True, dtype: DType = paddle.bfloat16, cache_enabled: bool = True) -> None:
        super().__init__("cpu", dtype, enabled, cache_enabled)


class GradScaler(amp.GradScaler):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("cpu", *args, **kwargs)
