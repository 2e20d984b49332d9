"""`torch.backends.cudnn`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import paddle

from ._switches import Switches, assigned, switches

__all__ = [
    "allow_tf32",
    "benchmark",
    "benchmark_limit",
    "conv",
    "deterministic",
    "enabled",
    "flags",
    "fp32_precision",
    "is_available",
    "rnn",
    "version",
]

enabled = allow_tf32 = True
benchmark = deterministic = False
benchmark_limit = 10
fp32_precision = "none"
depthwise_kernel = "auto"  # a choice among kernels that give the same result

_effects: dict[str, Callable[[bool], None]] = {
    "allow_tf32": lambda on: paddle.base.core.set_cudnn_switch(on),
    "benchmark": lambda on: paddle.set_flags({"FLAGS_cudnn_exhaustive_search": on}),
    "deterministic": lambda on: paddle.set_flags({"FLAGS_cudnn_deterministic": on}),
}
conv = switches("conv", {"fp32_precision": _effects["allow_tf32"]}, fp32_precision="tf32")
rnn = switches("rnn", {}, fp32_precision="tf32")
sys.modules[__name__].__class__ = Switches


def version() -> int | None:
    return paddle.device.get_cudnn_version()


def is_available() -> bool:
    return version() is not None


def flags(
    enabled: bool = False,
    benchmark: bool = False,
    benchmark_limit: int = 10,
    deterministic: bool = False,
    allow_tf32: bool = True,
    fp32_precision: str = "none",
    depthwise_kernel: str = "auto",
) -> Any:
    return assigned(sys.modules[__name__], **locals())
