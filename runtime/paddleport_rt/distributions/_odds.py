"""Distributions that take either `probs` or `logits`, and compute the other on demand."""

from __future__ import annotations

from typing import Any

from .._core.dtypes import Tensor, cast
from .._core.sizes import Size
from . import constraints
from .distribution import Distribution
from .utils import broadcast_all, lazy_property, logits_to_probs, probs_to_logits


class Odds(Distribution):
    _is_binary = True
    _batched = ("probs", "logits", "_param")
    _param: Tensor
    _is_logits: bool

    probs = lazy_property(lambda self: logits_to_probs(self.logits, self._is_binary))
    logits = lazy_property(lambda self: probs_to_logits(self.probs, self._is_binary))
    param_shape = property(lambda self: Size(self._param.shape))

    def _choose(self, probs: Any, logits: Any) -> tuple[str, Any]:
        if (probs is None) == (logits is None):
            raise ValueError("pass probs or logits, and only one of them")
        self._is_logits = probs is None
        return ("logits", logits) if probs is None else ("probs", probs)

    def _set_odds(self, probs: Any, logits: Any, validate_args: bool | None, **others: Any) -> None:
        name, value = self._choose(probs, logits)
        value, *rest = broadcast_all(value, *others.values())
        self._param = value
        self._set_parameters(
            validate_args, **{name: value}, **{key: cast(each, value.dtype) for key, each in zip(others, rest)}
        )


class OverCategories(Distribution):
    """Built on a `Categorical`, with one element of the event for each category."""

    arg_constraints = {"probs": constraints.simplex, "logits": constraints.real_vector}
    _batched = ("_categorical",)
    _categorical: Any

    probs = property(lambda self: self._categorical.probs)
    logits = property(lambda self: self._categorical.logits)
    param_shape = property(lambda self: self._categorical.param_shape)
    _param = property(lambda self: self._categorical._param)

    def _set_categories(self, categorical: Any, validate_args: bool | None) -> None:
        self._categorical = categorical
        Distribution.__init__(self, categorical.batch_shape, categorical.param_shape[-1:], validate_args)


BINARY_CONSTRAINTS = {"probs": constraints.unit_interval, "logits": constraints.real}
