"""Results with named fields, such as `.values` and `.indices`."""

from __future__ import annotations

from typing import NamedTuple

from .dtypes import Tensor


class ValuesIndices(NamedTuple):
    values: Tensor
    indices: Tensor
