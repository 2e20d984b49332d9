"""Pooling with torch's settings. With `ceil_mode`, Paddle also starts a window in the padding."""

from typing import Any

import paddle.nn.functional as F
from paddle import nn

from .convolutions import _each_dimension


def _windows(input: Any, count: int, kernel_size: Any, stride: Any, padding: Any) -> tuple[list[Any], tuple[Any, ...]]:
    """The settings as Paddle takes them, and the index that keeps the windows which start in the input."""
    settings = [list(_each_dimension(each, count)) for each in (kernel_size, stride or kernel_size, padding)]
    ends = (-(-(size + before) // step) for size, step, before in zip(input.shape[-count:], *settings[1:]))
    return settings, (..., *map(slice, ends))


def _max_pool(
    count: int,
    input: Any,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    dilation: Any = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    if set(_each_dimension(dilation, count)) != {1}:
        raise NotImplementedError("Paddle's pooling has no dilation; convert without --native to use it")
    settings, kept = _windows(input, count, kernel_size, stride, padding)
    pooled = getattr(F, f"max_pool{count}d")(input, *settings, return_indices, ceil_mode)
    return (pooled[0][kept], pooled[1][kept].astype("int64")) if return_indices else pooled[kept]


def max_pool1d(*args: Any, **kwargs: Any) -> Any:
    return _max_pool(1, *args, **kwargs)


def max_pool2d(*args: Any, **kwargs: Any) -> Any:
    return _max_pool(2, *args, **kwargs)


def max_pool3d(*args: Any, **kwargs: Any) -> Any:
    return _max_pool(3, *args, **kwargs)


class _MaxPool(nn.Layer):
    def __init__(
        self,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        dilation: Any = 1,
        return_indices: bool = False,
        ceil_mode: bool = False,
    ) -> None:
        super().__init__(kernel_size, stride or kernel_size, padding, return_indices, ceil_mode)
        self.kernel_size, self.dilation, self.return_indices = kernel_size, dilation, return_indices

    def forward(self, input: Any) -> Any:
        settings = self.kernel_size, self.stride, self.padding, self.dilation, self.ceil_mode, self.return_indices
        return _max_pool(self.dimensions, input, *settings)


class MaxPool1d(_MaxPool, nn.MaxPool1D):
    dimensions = 1


class MaxPool2d(_MaxPool, nn.MaxPool2D):
    dimensions = 2


class MaxPool3d(_MaxPool, nn.MaxPool3D):
    dimensions = 3


def _avg_pool(
    count: int,
    input: Any,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Any:
    (kernel, steps, amounts), kept = _windows(input, count, kernel_size, stride, padding)
    if count_include_pad:  # what hangs over the padding is still not counted
        zeros = [0, 0] * 2 + [each for amount in amounts for each in (amount, amount)]
        input, amounts = F.pad(input, zeros), [0] * count
    return getattr(F, f"avg_pool{count}d")(input, kernel, steps, amounts, ceil_mode=ceil_mode, exclusive=True)[kept]


def avg_pool1d(*args: Any, **kwargs: Any) -> Any:
    return _avg_pool(1, *args, **kwargs)


def avg_pool2d(*args: Any, **kwargs: Any) -> Any:
    return _avg_pool(2, *args, **kwargs)


def avg_pool3d(*args: Any, **kwargs: Any) -> Any:
    return _avg_pool(3, *args, **kwargs)


class _AvgPool(nn.Layer):
    def __init__(
        self,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
    ) -> None:
        super().__init__(kernel_size, stride or kernel_size, padding, ceil_mode=ceil_mode)
        self.kernel_size, self.count_include_pad = kernel_size, count_include_pad

    def forward(self, input: Any) -> Any:
        settings = self.kernel_size, self.stride, self.padding, self.ceil_mode, self.count_include_pad
        return _avg_pool(self.dimensions, input, *settings)


class AvgPool1d(_AvgPool, nn.AvgPool1D):
    dimensions = 1


class AvgPool2d(_AvgPool, nn.AvgPool2D):
    dimensions = 2


class AvgPool3d(_AvgPool, nn.AvgPool3D):
    dimensions = 3
