"""`attr.NAME(x)` is `x.NAME`: torch's attribute of a tensor, and any other object's own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from . import _functions as ops
from . import method
from ._core import constants, overriding
from ._core.devices import device_of
from ._core.dtypes import TENSOR_TYPES, Tensor
from ._core.nodes import node_of
from ._core.readers import READERS, Reader
from ._core.sizes import Size
from ._core.sparse_operand import SparseOperand

__all__ = ["device", "grad_fn", "imag", "is_sparse", "is_sparse_csr", "layout", "real", "shape"]


def _reader(name: str, on_tensor: Callable[[Tensor], Any], asking: Any = None) -> Callable[[Any], Any]:
    """`asking` reads it through a `__torch_function__`."""
    asking = asking or READERS.setdefault(name, Reader(name, property(on_tensor))).__get__

    def read(receiver: Any, /) -> Any:
        if not isinstance(receiver, TENSOR_TYPES):
            return getattr(receiver, name)
        return asking(receiver) if overriding.in_use and isinstance(receiver, Tensor) else on_tensor(receiver)

    return read


shape = _reader("shape", method.size, lambda tensor: Size(tensor.shape))
device = _reader("device", device_of, lambda tensor: tensor.device)
real = _reader("real", ops.real)
imag = _reader("imag", ops.imag)
grad_fn = _reader("grad_fn", lambda tensor: None if tensor.is_leaf or tensor.stop_gradient else node_of(tensor))
is_sparse = _reader("is_sparse", lambda tensor: tensor.is_sparse_coo())
is_sparse_csr = _reader("is_sparse_csr", lambda tensor: tensor.is_sparse_csr())
layout = _reader("layout", lambda tensor: tensor.layout if isinstance(tensor, SparseOperand) else constants.strided)
