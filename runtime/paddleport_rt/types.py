"""`torch.types`: names for annotations."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import IO, Any

from ._core.dtypes import DType as _dtype
from ._core.dtypes import Tensor

__all__ = ["Device", "FileLike", "Number", "Tensor", "_bool", "_device", "_dtype", "_float", "_int", "_size"]

Number = int | float | bool
Device = _device = Any
FileLike = str | os.PathLike[str] | IO[bytes]
_size = Sequence[int]
_bool, _float, _int = bool, float, int
