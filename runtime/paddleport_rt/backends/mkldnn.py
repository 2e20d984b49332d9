"""`torch.backends.mkldnn`. Converted code has no tensors in oneDNN's layout."""

from __future__ import annotations

import sys
from typing import Any

from ._switches import assigned

__all__ = ["allow_tf32", "deterministic", "enabled", "flags", "is_available"]

enabled = True
deterministic = allow_tf32 = False
fp32_precision = "none"


def is_available() -> bool:
    return False


def flags(
    enabled: bool = False, deterministic: bool = False, allow_tf32: bool = True, fp32_precision: str = "none"
) -> Any:
    return assigned(sys.modules[__name__], **locals())
