"""The base class of transforms: inverses, caching and equality."""

from __future__ import annotations

import copy
import weakref
from typing import Any

from ..._core.dtypes import Tensor, is_tensor
from ..._functions import eq
from .. import constraints
from .._tensors import Shape, everywhere


def with_event_dim(constraint: Any, event_dim: int) -> Any:
    extra = event_dim - constraint.event_dim
    return constraints.independent(constraint, extra) if extra > 0 else constraint


def _same(first: Any, second: Any) -> bool:
    if is_tensor(first) or is_tensor(second):
        return everywhere(eq(first, second) if is_tensor(first) else eq(second, first))
    return bool(first == second)


class Transform:
    bijective: Any = False
    domain: Any
    codomain: Any
    # The attributes that decide whether two built-in transforms are equal. None compares identities.
    _settings: tuple[str, ...] | None = None

    def __init__(self, cache_size: int = 0) -> None:
        self._reset_cache(cache_size)
        super().__init__()

    def _reset_cache(self, cache_size: int) -> None:
        if cache_size not in (0, 1):
            raise ValueError("cache_size must be 0 or 1")
        self._cache_size = cache_size
        self._cached_x_y: tuple[Any, Any] = (None, None)
        self._inv: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_inv": None} if not isinstance(self, _InverseTransform) else vars(self)

    @property
    def event_dim(self) -> Any:
        if self.domain.event_dim != self.codomain.event_dim:
            raise ValueError("this transform changes event_dim, so read it from its domain or from its codomain")
        return self.domain.event_dim

    @property
    def sign(self) -> Any:
        raise NotImplementedError

    def _inverted(self) -> Transform:
        return _InverseTransform(self)

    @property
    def inv(self) -> Any:
        inverse = self._inv and self._inv()
        if inverse is None:
            inverse = self._inverted()
            self._inv = weakref.ref(inverse)
        return inverse

    def with_cache(self, cache_size: int = 1) -> Any:
        if cache_size == self._cache_size:
            return self
        new = copy.copy(self)
        new._reset_cache(cache_size)
        for name in self._settings or ():
            value = getattr(self, name)
            if isinstance(value, Transform):
                setattr(new, name, value.with_cache(cache_size))
            elif name in ("parts", "transforms"):
                setattr(new, name, [part.with_cache(cache_size) for part in value])
        return new

    def __eq__(self, other: object) -> bool:
        if self._settings is None or type(self) is not type(other):
            return self is other
        return all(_same(getattr(self, name), getattr(other, name)) for name in self._settings)

    def __call__(self, x: Tensor) -> Tensor:
        if not self._cache_size:
            return self._call(x)
        if x is not self._cached_x_y[0]:
            self._cached_x_y = x, self._call(x)
        return self._cached_x_y[1]

    def _inv_call(self, y: Tensor) -> Tensor:
        if not self._cache_size:
            return self._inverse(y)
        if y is not self._cached_x_y[1]:
            self._cached_x_y = self._inverse(y), y
        return self._cached_x_y[0]

    def _call(self, x: Tensor) -> Tensor:
        raise NotImplementedError

    def _inverse(self, y: Tensor) -> Tensor:
        raise NotImplementedError

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        raise NotImplementedError

    def forward_shape(self, shape: Shape) -> Any:
        return shape

    def inverse_shape(self, shape: Shape) -> Any:
        return shape

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class _InverseTransform(Transform):
    _settings = ("_inv",)
    domain = constraints.dependent_property(lambda self: self._inv.codomain, is_discrete=False)
    codomain = constraints.dependent_property(lambda self: self._inv.domain, is_discrete=False)
    bijective = property(lambda self: self._inv.bijective)
    sign = property(lambda self: self._inv.sign)
    inv = property(lambda self: self._inv)

    def __init__(self, transform: Transform) -> None:
        super().__init__(transform._cache_size)
        self._inv = transform

    def with_cache(self, cache_size: int = 1) -> Any:
        return self._inv.with_cache(cache_size).inv

    def __call__(self, x: Tensor) -> Tensor:
        return self._inv._inv_call(x)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -self._inv.log_abs_det_jacobian(y, x)

    def forward_shape(self, shape: Shape) -> Any:
        return self._inv.inverse_shape(shape)

    def inverse_shape(self, shape: Shape) -> Any:
        return self._inv.forward_shape(shape)

    def __repr__(self) -> str:
        return f"_InverseTransform({self._inv!r})"
