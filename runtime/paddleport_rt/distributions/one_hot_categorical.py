"""The categorical distribution with one-hot samples."""

from __future__ import annotations

from typing import Any

from .._core.dtypes import Tensor, cast
from .._core.moves import beside
from .._functions import arange, argmax, eye
from . import constraints
from ._odds import OverCategories
from ._tensors import Shape
from .categorical import Categorical

__all__ = ["OneHotCategorical", "OneHotCategoricalStraightThrough"]


class OneHotCategorical(OverCategories):
    support = constraints.one_hot
    has_enumerate_support = True
    mean = property(lambda self: self.probs)
    mode = property(lambda self: self._one_hot(self._categorical.mode))
    variance = property(lambda self: self.probs * (1 - self.probs))

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: bool | None = None) -> None:
        self._set_categories(Categorical(probs, logits), validate_args)

    def _one_hot(self, index: Tensor) -> Tensor:
        return cast(index.unsqueeze(-1) == arange(self.event_shape[0]), self._param.dtype)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self._one_hot(self._categorical.sample(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._categorical.log_prob(argmax(cast(self._checked(value), self._param.dtype), -1))

    def entropy(self) -> Tensor:
        return self._categorical.entropy()

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._enumerated(beside(eye(self.event_shape[0], dtype=self._param.dtype), self._param), expand)


class OneHotCategoricalStraightThrough(OneHotCategorical):
    has_rsample = True

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.sample(sample_shape) + (self.probs - self.probs.detach())
