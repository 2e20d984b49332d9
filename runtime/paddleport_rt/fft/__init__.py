"""`torch.fft`."""

from __future__ import annotations

from collections.abc import Sequence

from .._core.autocast import autocasts_to_float32
from .._core.dims import Dims, as_int, as_ints, wrap_dim
from .._core.dtypes import FLOATING, DType, Tensor, kind
from .._core.factories import or_default
from .._core.factory_options import with_options
from .._core.registry import Operation, operation
from .._ops.creation.sequences import arange
from .._ops.rearrange import roll
from ._transforms import transform

__all__ = [
    *("fft", "fft2", "fftn", "ifft", "ifft2", "ifftn"),
    *("rfft", "rfft2", "rfftn", "irfft", "irfft2", "irfftn"),
    *("hfft", "hfft2", "hfftn", "ihfft", "ihfft2", "ihfftn"),
    *("fftfreq", "rfftfreq", "fftshift", "ifftshift"),
]


def _family(name: str, forward: bool, form: str) -> list[Operation]:
    """A transform over one, two and any number of dimensions."""

    def one(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None) -> Tensor:
        if n is not None and n < 1:
            raise RuntimeError(f"Invalid number of data points ({n}) specified")
        return transform(input, None if n is None else [n], [dim], norm, forward, form)

    def two(input: Tensor, s: Sequence[int] | None = None, dim: Dims = (-2, -1), norm: str | None = None) -> Tensor:
        return transform(input, s, dim, norm, forward, form)

    def many(input: Tensor, s: Sequence[int] | None = None, dim: Dims = None, norm: str | None = None) -> Tensor:
        return transform(input, s, dim, norm, forward, form)

    members: dict[str, Operation] = {name: one, f"{name}2": two, f"{name}n": many}
    for own_name, member in members.items():
        member.__name__ = member.__qualname__ = own_name
    return [operation(autocasts_to_float32(member)) for member in members.values()]


fft, fft2, fftn = _family("fft", True, "complex")
ifft, ifft2, ifftn = _family("ifft", False, "complex")
rfft, rfft2, rfftn = _family("rfft", True, "from real")
irfft, irfft2, irfftn = _family("irfft", False, "to real")
hfft, hfft2, hfftn = _family("hfft", True, "to real")
ihfft, ihfft2, ihfftn = _family("ihfft", False, "from real")


def _frequencies(start: int, end: int, span: float, dtype: DType | None) -> Tensor:
    if dtype is not None and kind(dtype) < FLOATING:
        raise RuntimeError("frequencies need a floating point or complex dtype")
    return arange(start, end, dtype=or_default(dtype)) * (1 / span if span else float("inf"))


@with_options
def fftfreq(n: int, d: float = 1.0, *, dtype: DType | None = None) -> Tensor:
    n = as_int(n)
    return ifftshift(_frequencies(-(n // 2), (n + 1) // 2, n * float(d), dtype))


@with_options
def rfftfreq(n: int, d: float = 1.0, *, dtype: DType | None = None) -> Tensor:
    n = as_int(n)
    return _frequencies(0, n // 2 + 1, n * float(d), dtype)


def _shift(input: Tensor, dim: Dims, direction: int) -> Tensor:
    dims = [wrap_dim(axis, input.ndim) for axis in as_ints(range(input.ndim) if dim is None else dim)]
    return roll(input, [direction * (input.shape[axis] // 2) for axis in dims], dims)


@operation
def fftshift(input: Tensor, dim: Dims = None) -> Tensor:
    return _shift(input, dim, 1)


@operation
def ifftshift(input: Tensor, dim: Dims = None) -> Tensor:
    return _shift(input, dim, -1)
