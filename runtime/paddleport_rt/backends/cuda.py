"""`torch.backends.cuda`. Paddle's fused attention kernels are used while any of torch's is enabled."""

from __future__ import annotations

import functools
from typing import Any

import paddle

from ._switches import assigned, switches

__all__ = [
    "cudnn_sdp_enabled",
    "enable_cudnn_sdp",
    "enable_flash_sdp",
    "enable_math_sdp",
    "enable_mem_efficient_sdp",
    "flash_sdp_enabled",
    "is_built",
    "math_sdp_enabled",
    "matmul",
    "mem_efficient_sdp_enabled",
    "sdp_kernel",
]

matmul = switches(
    "matmul",
    dict.fromkeys(("allow_tf32", "fp32_precision"), lambda on: paddle.base.core.set_cublas_switch(on)),
    allow_tf32=False,
    fp32_precision="none",
    allow_fp16_accumulation=False,
    allow_fp16_reduced_precision_reduction=True,
    allow_bf16_reduced_precision_reduction=True,
)
_attention = switches("attention", {}, flash=True, math=True, mem_efficient=True, cudnn=True)


def _enable(kernel: str, enabled: bool) -> None:
    setattr(_attention, kernel, enabled)


enable_flash_sdp, enable_math_sdp, enable_mem_efficient_sdp, enable_cudnn_sdp = (
    functools.partial(_enable, kernel) for kernel in ("flash", "math", "mem_efficient", "cudnn")
)
flash_sdp_enabled, math_sdp_enabled, mem_efficient_sdp_enabled, cudnn_sdp_enabled = (
    functools.partial(getattr, _attention, kernel) for kernel in ("flash", "math", "mem_efficient", "cudnn")
)


def is_built() -> bool:
    return paddle.is_compiled_with_cuda()


def sdp_kernel(
    enable_flash: bool = True, enable_math: bool = True, enable_mem_efficient: bool = True, enable_cudnn: bool = True
) -> Any:
    return assigned(
        _attention, flash=enable_flash, math=enable_math, mem_efficient=enable_mem_efficient, cudnn=enable_cudnn
    )
