"""Making tensors with the dtype that torch would choose."""

import math
from typing import Any

import numpy as np
import paddle

from .devices import is_cuda, to
from .dispatch import _method, _result_type
from .tensors import broadcast_tensors


def tensor(data: Any, dtype: Any = None, device: Any = None, requires_grad: bool = False) -> Any:
    """Paddle makes a list of float64 arrays or scalars float32."""
    row = [data]
    while isinstance(row[0], (list, tuple)) and row[0]:
        row = list(row[0])
    first = row[0]
    if isinstance(data, range) or any(isinstance(each, (np.ndarray, np.generic)) for each in row):
        data = np.array(data)
    elif paddle.is_tensor(first) and first is not data:
        data = paddle.stack([tensor(each) for each in data])
        data = data.squeeze(-1) if first.ndim else data
    return paddle.tensor(data, dtype, device, requires_grad)


def as_tensor(data: Any, dtype: Any = None, device: Any = None) -> Any:
    if not paddle.is_tensor(data):
        return tensor(data, dtype, device)
    return data if dtype is None and device is None else data.to(device=device, dtype=dtype)


def new_tensor(input: Any, data: Any, dtype: Any = None, device: Any = None, requires_grad: bool = False) -> Any:
    return tensor(data, dtype or input.dtype, device or input.place, requires_grad)


def typed_tensor(data: Any, dtype: Any) -> Any:
    """As `torch.FloatTensor` and its kin, which take a size or data."""
    if isinstance(data, (int, np.integer, paddle.Size)):
        return paddle.empty(data if isinstance(data, paddle.Size) else [int(data)], dtype)
    return as_tensor(data, dtype)


class TensorType:
    """`torch.FloatTensor` or one of its kin, as a value: it makes tensors, and `cast` and `isinstance` take it."""

    def __init__(self, dtype: Any, is_cuda: bool = False) -> None:
        self.dtype, self.is_cuda = dtype, is_cuda

    def __call__(self, *given: Any) -> Any:
        made = typed_tensor(given[0] if len(given) == 1 else paddle.Size(given or [0]), self.dtype)
        return to(made, "cuda") if self.is_cuda else made

    def __instancecheck__(self, value: Any) -> bool:
        return paddle.is_tensor(value) and (value.dtype, is_cuda(value)) == (self.dtype, self.is_cuda)


FloatTensor = TensorType(paddle.float32)
DoubleTensor = TensorType(paddle.float64)
LongTensor = TensorType(paddle.int64)
IntTensor = TensorType(paddle.int32)
BoolTensor = TensorType(paddle.bool)
ByteTensor = TensorType(paddle.uint8)
CudaFloatTensor = TensorType(paddle.float32, is_cuda=True)
CudaDoubleTensor = TensorType(paddle.float64, is_cuda=True)
CudaLongTensor = TensorType(paddle.int64, is_cuda=True)
CudaIntTensor = TensorType(paddle.int32, is_cuda=True)
CudaBoolTensor = TensorType(paddle.bool, is_cuda=True)
CudaByteTensor = TensorType(paddle.uint8, is_cuda=True)


def cast(input: Any, dtype: Any = None, non_blocking: bool = False) -> Any:
    """torch's method `type`. With no dtype it gives a name such as "torch.FloatTensor", which it also takes."""
    if not isinstance(input, (paddle.Tensor, paddle.nn.Layer)):
        return input.type() if dtype is None else input.type(dtype)
    names = "Float Double Half BFloat16 Long Int Short Char Byte Bool ComplexFloat ComplexDouble"
    dtypes = "float32 float64 float16 bfloat16 int64 int32 int16 int8 uint8 bool complex64 complex128"
    known = {name: getattr(paddle, each) for name, each in zip(names.split(), dtypes.split())}
    if dtype is None:
        name = next(name for name, each in known.items() if each == input.dtype)
        return f"torch{'.cuda' * is_cuda(input)}.{name}Tensor"
    if isinstance(dtype, str):
        dtype = TensorType(known[dtype.rpartition(".")[2].removesuffix("Tensor")], ".cuda." in dtype)
    return (
        to(input, "cuda" if dtype.is_cuda else "cpu", dtype.dtype)
        if isinstance(dtype, TensorType)
        else to(input, dtype)
    )


def full(size: Any, fill_value: Any, *, dtype: Any = None, device: Any = None, requires_grad: bool = False) -> Any:
    """Paddle's is float32 for any real value, and takes no tensor for it."""
    value = fill_value.item() if hasattr(fill_value, "item") else fill_value
    one = paddle.tensor(value, dtype or _result_type(value), device)
    return (one.expand(list(size)).clone() if size else one).requires_grad_(requires_grad)


def full_like(
    input: Any, fill_value: Any, *, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Any:
    return full(
        input.shape, fill_value, dtype=dtype or input.dtype, device=device or input.place, requires_grad=requires_grad
    )


def arange(
    start: Any = 0,
    end: Any = None,
    step: Any = 1,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Any:
    given = (0, start, step) if end is None else (start, end, step)
    numbers = (each.item() if hasattr(each, "item") else each for each in given)
    start, end, step = map(int, numbers) if dtype == paddle.int64 else numbers
    exact = _result_type(start, end, step, 0)
    counted = start + np.arange(math.ceil((end - start) / step)) * step
    return paddle.tensor(counted, dtype or exact, device, requires_grad)


def _cosine_window(level: float, length: int, periodic: bool, dtype: Any, device: Any) -> Any:
    phase = 2 * np.pi * np.arange(length) / ((length if periodic else length - 1) or 1)
    values = np.ones(1) if length == 1 else level - (1 - level) * np.cos(phase)
    return paddle.tensor(values, dtype or paddle.get_default_dtype(), device)


def hann_window(window_length: int, periodic: bool = True, *, dtype: Any = None, device: Any = None) -> Any:
    return _cosine_window(0.5, window_length, periodic, dtype, device)


def hamming_window(window_length: int, periodic: bool = True, *, dtype: Any = None, device: Any = None) -> Any:
    return _cosine_window(0.54, window_length, periodic, dtype, device)


def meshgrid(*tensors: Any, indexing: str | None = None) -> tuple[Any, ...]:
    """Paddle's has one kind of indexing, and crashes if only some need a gradient."""
    vectors = tensors[0] if isinstance(tensors[0], (list, tuple)) else tensors
    axes = [1, 0, *range(2, len(vectors))] if indexing == "xy" and vectors[1:] else range(len(vectors))
    shapes = (
        [math.prod(each.shape) if other == axis else 1 for other in range(len(vectors))]
        for each, axis in zip(vectors, axes)
    )
    return broadcast_tensors(*map(paddle.reshape, vectors, shapes))


def cartesian_prod(*tensors: Any) -> Any:
    return paddle.stack([each.flatten() for each in meshgrid(*tensors)], 1) if tensors[1:] else tensors[0]


def eye(n: int, m: int | None = None, *, dtype: Any = None, device: Any = None) -> Any:
    """Paddle has no kernel for masks."""
    return paddle.eye(n, m, device=device).astype(dtype or paddle.get_default_dtype())


@_method
def new(input: Any, *sizes_or_data: Any) -> Any:
    if len(sizes_or_data) == 1:
        return typed_tensor(sizes_or_data[0], input.dtype).to(input.place)
    return input.new_empty([int(each) for each in sizes_or_data] or [0])


def get_default_dtype() -> Any:
    return getattr(paddle, paddle.get_default_dtype())
