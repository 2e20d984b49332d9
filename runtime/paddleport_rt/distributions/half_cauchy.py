"""The half-Cauchy distribution."""

from __future__ import annotations

import math
from typing import Any

from .._core.dtypes import Tensor
from .._functions import as_tensor
from ._folded import Folded
from ._tensors import constant
from .cauchy import Cauchy
from .transforms import AbsTransform

__all__ = ["HalfCauchy"]


class HalfCauchy(Folded):
    mean = variance = property(lambda self: constant(self.scale, math.inf))

    def __init__(self, scale: Any, validate_args: bool | None = None) -> None:
        super().__init__(Cauchy(0, scale, False), AbsTransform(), validate_args)

    def log_prob(self, value: Tensor) -> Tensor:
        return super().log_prob(as_tensor(value, dtype=self.scale.dtype))
