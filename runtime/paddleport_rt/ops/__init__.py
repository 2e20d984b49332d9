"""`torch.ops`. Only aten's operators are here, as there is no dispatcher to register others with."""

from __future__ import annotations

from typing import Any

from .._core.errors import refuse_name
from . import aten as aten

__all__: list[str] = []


def __getattr__(name: str) -> Any:
    refuse_name(f"torch.ops.{name}")
