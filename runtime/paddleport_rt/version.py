"""`torch.version`: the release of torch whose behaviour the runtime has."""

from __future__ import annotations

import paddle

from .torch_version import __version__

__all__ = ["__version__", "cuda", "debug", "hip", "xpu"]

cuda: str | None = paddle.version.cuda() if paddle.is_compiled_with_cuda() else None
hip = xpu = None
debug = False
