"""A sparse gradient, or momentum, that stays dense for as long as only the optimizer reads it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import paddle

from .. import _functions as ops
from .._core.dtypes import Tensor
from .._core.sizes import Size
from ._tensor import SparseTensor


class DenseRows(SparseTensor):
    """Those rows of a dense tensor that an array names. `values` gives the share of each, where one is named twice."""

    __slots__ = ("_held", "_shares")

    def __init__(self, dense: Tensor, rows: Any, values: Callable[[], Tensor] | None = None) -> None:
        self._held: tuple[Tensor, Any] | None = dense, rows
        self.shape, self._shares = Size(dense.shape), values

    def __getattr__(self, name: str) -> Any:
        """The first use of its indices or values makes it an ordinary sparse tensor."""
        if name not in SparseTensor.__slots__ or self._held is None:
            return super().__getattr__(name)
        dense, rows = self._held
        indices = paddle.to_tensor(rows, place=dense.place)
        with paddle.set_grad_enabled(not dense.stop_gradient):
            values = self._shares() if self._shares else ops.index_select(dense, 0, indices)
        super().__init__(indices[None], values, dense.shape)
        self._held = self._shares = None
        return getattr(self, name)

    def sparse_dim(self) -> int:
        return 1 if self._held else super().sparse_dim()


def dense_and_rows(tensor: Any) -> tuple[Tensor, Any]:
    """Its values, and the rows that it holds, of which some may be named twice."""
    if type(tensor) is DenseRows and tensor._held:
        return tensor._held
    return tensor.to_dense(), tensor._indices()[0].numpy()


def distinct(count: int, *rows: Any) -> Any:
    """Sorted. Flags are faster than a sort where there are many."""
    used = np.zeros(count, bool)
    for each in rows:
        used[each] = True
    return used.nonzero()[0]
