"""`torch.nn.attention`: the choice of an attention kernel."""

from __future__ import annotations

import contextlib
import enum
from collections.abc import Iterator, Sequence

from ..._core.submodules import lazy_submodules
from ...backends import cuda

__all__ = ["WARN_FOR_UNFUSED_KERNELS", "SDPBackend", "sdpa_kernel"]

__getattr__ = lazy_submodules(__name__)
WARN_FOR_UNFUSED_KERNELS = False


class SDPBackend(enum.Enum):
    ERROR = -1
    MATH = 0
    FLASH_ATTENTION = 1
    EFFICIENT_ATTENTION = 2
    CUDNN_ATTENTION = 3
    OVERRIDEABLE = 4


@contextlib.contextmanager
def sdpa_kernel(backends: Sequence[SDPBackend] | SDPBackend, set_priority: bool = False) -> Iterator[dict[str, bool]]:
    """Paddle chooses among its fused kernels itself, so this only allows or forbids them all."""
    if not isinstance(backends, (list, SDPBackend)):
        raise AssertionError("sdpa_kernel takes one SDPBackend, or a list of them")
    is_fused = backends not in (SDPBackend.MATH, [SDPBackend.MATH])
    with cuda.sdp_kernel(is_fused, True, is_fused, is_fused):
        yield {}
