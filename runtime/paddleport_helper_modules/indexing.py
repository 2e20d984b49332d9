"""Reading and writing by index."""

from typing import Any

import numpy as np
import paddle

from .dispatch import _like, _method


@_method
def index_add(input: Any, dim: int, index: Any, source: Any, *, alpha: Any = 1) -> Any:
    """For the dtypes that Paddle has no kernel for."""
    source = source if source.ndim or not input.ndim else source.reshape([1])
    if 0 in source.shape:
        return input.clone()
    if input.is_complex():
        pairs = (paddle.as_real(each) for each in (input, source * alpha))
        return paddle.as_complex(paddle.index_add(next(pairs), index.reshape([-1]), dim % input.ndim, next(pairs)))
    wide = "float32" if input.element_size() < 4 and input.is_floating_point() else input.dtype
    wide = "int64" if not input.is_floating_point() else wide
    added = paddle.index_add(input.astype(wide), index.reshape([-1]), dim, source.astype(wide) * alpha)
    return added.astype(input.dtype)


@_method
def scatter(input: Any, dim: int, index: Any, src: Any = None, *, value: Any = None) -> Any:
    """The source may be a number, or larger than the index."""
    src = value if src is None else src
    if paddle.is_tensor(src) and src.ndim:
        values = src[tuple(map(slice, index.shape))]
    else:
        values = _like(src, input.dtype).expand(index.shape)
    wide = "int32" if input.dtype == paddle.bool else input.dtype
    return paddle.put_along_axis(input.astype(wide), index, values.astype(wide), dim, broadcast=False).astype(
        input.dtype
    )


@_method
def gather(input: Any, dim: int, index: Any) -> Any:
    """Paddle has no kernel for masks."""
    return paddle.gather(input.astype("int32") if input.dtype == paddle.bool else input, dim, index).astype(input.dtype)


class Indexed:
    """For an index with None or an integer apart from a tensor, where Paddle orders the dimensions in another way."""

    def __init__(self, source: Any) -> None:
        self._source = source

    def __getitem__(self, key: Any) -> Any:
        if not paddle.is_tensor(self._source):
            return self._source[key]
        items = [each if _is_basic(each) else paddle.to_tensor(each) for each in np.index_exp[key]]
        items = [int(each) if _is_one_place(each) else each for each in items]
        # Integers, slices and new dimensions come first, and leave whole what the tensors then choose from.
        basic: list[Any] = []
        for each in items:
            count = each.ndim if getattr(each, "dtype", None) is paddle.bool else 1
            basic += [slice(None)] * count if paddle.is_tensor(each) else [each]
        kept = (each for each in items if not isinstance(each, int))
        chosen = tuple(each if paddle.is_tensor(each) or each is ... else slice(None) for each in kept)
        return self._source[tuple(basic)][chosen]


def _is_basic(item: Any) -> bool:
    return item is None or item is ... or isinstance(item, (int, slice))


def _is_one_place(item: Any) -> bool:
    return paddle.is_tensor(item) and not item.ndim and item.dtype != paddle.bool


@_method
def select(input: Any, dim: int, index: int) -> Any:
    return input[(slice(None),) * (dim % input.ndim) + (index,)]


@_method
def nonzero(input: Any, *, as_tuple: bool = False) -> Any:
    """For the dtypes that Paddle has no kernel for."""
    return paddle.nonzero(input.astype("bool"), as_tuple)


@_method
def index_copy(input: Any, dim: int, index: Any, source: Any) -> Any:
    return paddle.scatter(input.moveaxis(dim, 0), index, source.moveaxis(dim, 0)).moveaxis(0, dim)


@_method
def as_strided(input: Any, size: Any, stride: Any) -> Any:
    """A copy. Paddle's gradient is wrong where elements overlap."""
    if not input.is_contiguous():
        raise NotImplementedError("as_strided needs a contiguous tensor here; convert without --native for others")
    places = np.zeros(tuple(size), "int64")
    for axis, step in enumerate(stride):
        places += np.indices(places.shape, sparse=True)[axis] * step
    return input.flatten().index_select(paddle.to_tensor(places.ravel(), place=input.place)).reshape(places.shape)
