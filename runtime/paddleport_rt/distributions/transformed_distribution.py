"""A distribution pushed through transforms."""

from __future__ import annotations

import functools
import math
from typing import Any

import paddle

from .._core.dtypes import Tensor
from .._core.sizes import Size
from . import constraints
from ._tensors import Shape
from .distribution import Distribution
from .independent import Independent
from .transforms import ComposeTransform, Transform
from .transforms._base import with_event_dim
from .utils import _sum_rightmost, broadcast_all

__all__ = ["TransformedDistribution"]


class TransformedDistribution(Distribution):
    arg_constraints: Any = {}
    has_rsample: Any = property(lambda self: self.base_dist.has_rsample)
    _batched: tuple[str, ...] = ("base_dist",)

    def __init__(self, base_distribution: Distribution, transforms: Any, validate_args: bool | None = None) -> None:
        self.transforms = [transforms] if isinstance(transforms, Transform) else transforms
        if not isinstance(self.transforms, list) or not all(isinstance(each, Transform) for each in self.transforms):
            raise ValueError(f"{transforms} is not a Transform, nor a list that holds only Transforms")
        base: Any = base_distribution
        whole, base_shape = ComposeTransform(self.transforms), Size([*base.batch_shape, *base.event_shape])
        needed, event_dim = whole.domain.event_dim, len(base.event_shape)
        if len(base_shape) < needed:
            raise ValueError(
                f"the transforms need {needed} dimensions, and the base distribution has shape {base_shape}"
            )
        shape = whole.forward_shape(base_shape)
        widened = whole.inverse_shape(shape)
        if tuple(widened) != tuple(base_shape):
            base = base.expand(widened[: len(widened) - event_dim])
        self.base_dist = Independent(base, needed - event_dim) if needed > event_dim else base
        cut = len(shape) - whole.codomain.event_dim - max(event_dim - needed, 0)
        super().__init__(shape[:cut], shape[cut:], validate_args)

    def _own_parameters(self, **parameters: Any) -> tuple[Tensor, ...]:
        values = broadcast_all(*parameters.values())
        vars(self).update(zip(parameters, values), _batched=("base_dist", *parameters))
        return values

    @constraints.dependent_property(is_discrete=False)
    def support(self) -> Any:
        if not self.transforms:
            return self.base_dist.support
        return with_event_dim(self.transforms[-1].codomain, len(self.event_shape))

    def _forward(self, value: Tensor) -> Tensor:
        return functools.reduce(lambda x, transform: transform(x), self.transforms, value)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        with paddle.no_grad():
            return self._forward(self.base_dist.sample(sample_shape))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self._forward(self.base_dist.rsample(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        y, event_dim, stretch = self._checked(value), len(self.event_shape), 0.0
        for transform in reversed(self.transforms):
            x, extra = transform.inv(y), event_dim - transform.codomain.event_dim
            stretch = stretch + _sum_rightmost(transform.log_abs_det_jacobian(x, y), extra)
            y, event_dim = x, extra + transform.domain.event_dim
        return _sum_rightmost(self.base_dist.log_prob(y), event_dim - len(self.base_dist.event_shape)) - stretch

    def _monotonize_cdf(self, value: Tensor) -> Tensor:
        direction = math.prod(transform.sign for transform in self.transforms)
        return value if isinstance(direction, int) and direction == 1 else direction * (value - 0.5) + 0.5

    def cdf(self, value: Tensor) -> Tensor:
        for transform in reversed(self.transforms):
            value = transform.inv(value)
        if self._validate_args:
            self.base_dist._validate_sample(value)
        return self._monotonize_cdf(self.base_dist.cdf(value))

    def icdf(self, value: Tensor) -> Tensor:
        return self._forward(self.base_dist.icdf(self._monotonize_cdf(value)))
