"""Linear maps with torch's weight layout."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import _C_ops

from ... import _functions as ops
from ..._core.aliases import UNSHARED, whole_view
from ..._core.autocast import autocasts
from ..._core.dims import empty_result, is_open
from ..._core.dtypes import Tensor
from ..._core.promotion import check_same_dtype
from ..._core.registry import operation
from ..._cpu import products
from ..._ops.integer_products import integer_product
from ._shared import flatten


@operation
@autocasts
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    shape, weight_shape = input.shape, weight.shape
    if not shape or len(weight_shape) not in (1, 2) or (shape[-1] != weight_shape[-1] and not is_open(shape[-1])):
        raise RuntimeError(
            f"these shapes cannot be multiplied as matrices: {list(shape)} and {list(weight_shape)[::-1]}"
        )
    if (dtype := input.dtype) is not weight.dtype:
        check_same_dtype("weight", input, weight)
    if bias is not None:
        check_same_dtype("bias", input, bias)
    if getattr(weight, "_pinned", None) is UNSHARED:  # torch saves a view, which a later `weight.data =` leaves alone
        weight = whole_view(weight)
    if 0 in shape or 0 in weight_shape:
        output = empty_result([*shape[:-1], *weight_shape[:-1]], input.dtype, input, weight)
    elif dtype is paddle.int64 or dtype is paddle.int32:
        output = integer_product(input, weight, False, len(weight_shape) == 2)
    elif products.suits_linear(input, weight, bias):
        return products.linear(input, weight, bias)
    else:
        output = products.matmul(input, weight, False, len(weight_shape) == 2)
    if bias is None:
        return output
    if bias.shape == weight_shape[:-1] and paddle.in_dynamic_mode() and 0 not in output.shape:
        return _C_ops.add_(output, bias)  # saves a second buffer
    return _C_ops.add(output, bias)


@operation
def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    *batch, width1 = input1.shape
    *batch2, width2 = input2.shape
    if batch != batch2 or weight.shape[1:] != [width1, width2]:
        sizes = ", ".join(str(list(tensor.shape)) for tensor in (input1, input2, weight))
        raise RuntimeError(f"bilinear(): the sizes of input1, input2 and weight do not match: {sizes}")
    check_same_dtype("weight", input2, weight)
    outputs = weight.shape[0]
    if 0 in input1.shape or 0 in weight.shape:
        output = empty_result([*batch, outputs], input1.dtype, input1, input2, weight)
    else:
        partial = paddle.reshape(_C_ops.matmul(input2, flatten(weight, 0, 1), False, True), [*batch, outputs, width1])
        output = paddle.sum(partial * paddle.unsqueeze(input1, -2), -1, dtype=partial.dtype)
    return output if bias is None else output + bias


def grouped_mm(
    mat_a: Tensor, mat_b: Tensor, *, offs: Tensor | None = None, bias: Tensor | None = None, out_dtype: Any = None
) -> Tensor:
    if bias is not None:
        raise RuntimeError("Bias not supported yet")
    if out_dtype not in (None, mat_a.dtype):
        raise RuntimeError("grouped_mm gives the dtype of mat_a, and no other")
    if (offs is None) != (mat_a.ndim == mat_b.ndim == 3):
        raise RuntimeError("grouped_mm takes offs exactly when an operand is 2-d")
    matmul = ops.matmul
    if offs is None:
        return matmul(mat_a, mat_b)
    ends = offs.tolist()

    def groups(matrix: Tensor, dim: int) -> Any:
        return ops.unbind(matrix) if matrix.ndim == 3 else ops.tensor_split(matrix, ends, dim)[:-1]

    if mat_a.ndim == mat_b.ndim:
        return ops.stack([matmul(a, b) for a, b in zip(groups(mat_a, 1), groups(mat_b, 0))])
    dim = mat_a.ndim - 2
    products = [matmul(a, b) for a, b in zip(groups(mat_a, 0), groups(mat_b, 1), strict=True)]
    # What lies beyond the last group is left unwritten by torch.
    shape = [mat_a.shape[-2], mat_b.shape[-1]]
    shape[dim] -= ends[-1]
    return ops.cat([*products, paddle.zeros(shape, mat_a.dtype)], dim)
