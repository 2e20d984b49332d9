"""What all distributions share: shapes, validation and `expand`."""

from __future__ import annotations

import math
import warnings
from typing import Any

import numpy as np
import paddle

from .._core.dtypes import Tensor, is_tensor
from .._core.sizes import Size
from .._functions import as_tensor, exp, reshape, sqrt
from . import constraints
from ._tensors import Shape, spread
from .utils import broadcast_all, lazy_property

__all__ = ["Distribution"]


def _undefined(name: str) -> Any:
    def read(self: Any) -> Any:
        raise NotImplementedError(f"{type(self)} does not implement {name}")

    return property(read)


class Distribution:
    """The base of all distributions."""

    has_rsample: Any = False
    has_enumerate_support: Any = False
    arg_constraints: Any = _undefined("arg_constraints")
    support: Any = _undefined("support")
    mean: Any = _undefined("mean")
    mode: Any = _undefined("mode")
    variance: Any = _undefined("variance")
    stddev: Any = property(lambda self: sqrt(self.variance))
    batch_shape = property(lambda self: self._batch_shape)
    event_shape = property(lambda self: self._event_shape)

    _validate_args = __debug__
    # The attributes, tensors or distributions, whose leading dimensions are the batch.
    _batched: tuple[str, ...] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.__doc__ is None and cls.__module__.startswith(__package__):  # Pyro builds its own from these
            cls.__doc__ = f"The {cls.__name__} distribution, as `torch.distributions` has it."

    def __init__(self, batch_shape: Shape = (), event_shape: Shape = (), validate_args: bool | None = None) -> None:
        self._batch_shape, self._event_shape = Size(batch_shape), Size(event_shape)
        if validate_args is not None:
            self._validate_args = validate_args
        if self._validate_args:
            self._validate_parameters()
        super().__init__()

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        if value not in (True, False):
            raise ValueError(f"expected True or False, but got {value!r}")
        Distribution._validate_args = value

    def _set_parameters(self, validate_args: bool | None, **parameters: Any) -> None:
        """Initialise a distribution of scalars, whose parameters broadcast to its batch."""
        values = broadcast_all(*parameters.values())
        for name, value in zip(parameters, values):
            setattr(self, name, value)
        self._batched = (*self._batched, *parameters)
        Distribution.__init__(self, values[0].shape, (), validate_args)

    def _declared(self, name: str) -> Any:
        try:
            return getattr(self, name)
        except NotImplementedError:
            advice = "Define it, or pass validate_args=False to skip the checks."
            warnings.warn(f"{type(self)} does not define `{name}`. {advice}", stacklevel=3)
            return None

    def _validate_parameters(self) -> None:
        for name, constraint in (self._declared("arg_constraints") or {}).items():
            not_computed = name not in vars(self) and isinstance(getattr(type(self), name), lazy_property)
            if not_computed or constraints.is_dependent(constraint):
                continue
            value = getattr(self, name)
            if not constraints._holds(constraint, as_tensor(value) if not is_tensor(value) else value):
                raise ValueError(
                    f"Expected parameter {name} to satisfy the constraint {constraint!r}. In {self!r} "
                    f"it has shape {tuple(np.shape(value))} and invalid values:\n{value}"
                )

    def _validate_sample(self, value: Tensor) -> None:
        if not is_tensor(value):
            raise ValueError("log_prob takes a tensor")
        shape, expected = tuple(value.shape), (*self._batch_shape, *self._event_shape)
        if shape[len(shape) - len(self._event_shape) :] != tuple(self._event_shape):
            raise ValueError(f"a value of shape {shape} does not end in the event_shape {self._event_shape}")
        if any(1 not in pair and pair[0] != pair[1] for pair in zip(shape[::-1], expected[::-1])):
            raise ValueError(f"a value of shape {shape} does not broadcast with the samples' shape {expected}")
        support = self._declared("support")
        if support is not None and not constraints._holds(support, value):
            raise ValueError(
                f"Expected value argument within the support {support!r}. {self!r} was given "
                f"a tensor of shape {shape} with invalid values:\n{value}"
            )

    def _checked(self, value: Tensor) -> Tensor:
        if self._validate_args:
            self._validate_sample(value)
        return value

    def _extended_shape(self, sample_shape: Shape = ()) -> Any:
        return Size([*sample_shape, *self._batch_shape, *self._event_shape])

    def _get_checked_instance(self, cls: type[Distribution], _instance: Any = None) -> Any:
        if _instance is None and type(self).__init__ is not cls.__init__:
            raise NotImplementedError(
                f"{type(self).__name__} replaces the __init__ of {cls.__name__}, so it needs its own expand too"
            )
        return self.__new__(type(self)) if _instance is None else _instance

    def expand(self, batch_shape: Shape, _instance: Any = None) -> Any:
        if not self._batched:
            raise NotImplementedError(f"{type(self)} does not implement expand")
        built_in = next(cls for cls in type(self).__mro__ if cls.__module__.startswith(f"{__package__}."))
        new, rank = self._get_checked_instance(built_in, _instance), len(self._batch_shape)
        for name, value in vars(self).items():
            if name not in self._batched:
                vars(new).setdefault(name, value)
            elif isinstance(value, Distribution):
                vars(new)[name] = value.expand(Size([*batch_shape, *value.batch_shape[rank:]]))
            else:
                vars(new)[name] = spread(value, [*batch_shape, *value.shape[rank:]])
        new._batch_shape = Size(batch_shape)
        return new

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        with paddle.no_grad():
            return self.rsample(sample_shape)

    def sample_n(self, n: int) -> Tensor:
        return self.sample(Size([n]))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        raise NotImplementedError

    def log_prob(self, value: Tensor) -> Tensor:
        raise NotImplementedError

    def cdf(self, value: Tensor) -> Tensor:
        raise NotImplementedError

    def icdf(self, value: Tensor) -> Tensor:
        raise NotImplementedError

    def enumerate_support(self, expand: bool = True) -> Tensor:
        raise NotImplementedError

    def _enumerated(self, values: Tensor, expand: bool) -> Tensor:
        """The support, given as one event to a row, in the shape that `enumerate_support` returns."""
        count, *event = values.shape
        values = reshape(values, [count, *[1] * len(self._batch_shape), *event])
        return spread(values, [count, *self._batch_shape, *event]) if expand else values

    def entropy(self) -> Tensor:
        raise NotImplementedError

    def perplexity(self) -> Tensor:
        return exp(self.entropy())

    def __repr__(self) -> str:
        def show(value: Any) -> Any:
            if not isinstance(value, paddle.Tensor):
                return value
            return value.item() if math.prod(value.shape) == 1 else f"torch.Size({list(value.shape)})"

        names = self.arg_constraints if type(self).arg_constraints is not Distribution.arg_constraints else ()
        shown = (f"{name}: {show(vars(self)[name])}" for name in names if name in vars(self))
        return f"{type(self).__name__}({', '.join(shown)})"
