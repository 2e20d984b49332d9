"""Convolutions with torch's attributes, padding and initial values."""

import math
from collections.abc import Iterable
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import nn

from .initial_values import _reset_uniform


def _each_dimension(value: Any, count: int) -> Any:
    """A setting as torch keeps it, with one number for each dimension."""
    sizes = value if isinstance(value, (list, tuple)) else [value]
    return value if isinstance(value, str) else tuple(map(int, sizes * (count // len(sizes))))


def single(value: Any) -> Any:
    return tuple(value) if isinstance(value, Iterable) else (value,)


def pair(value: Any) -> Any:
    return tuple(value) if isinstance(value, Iterable) else (value,) * 2


def triple(value: Any) -> Any:
    return tuple(value) if isinstance(value, Iterable) else (value,) * 3


def _padded(input: Any, weight: Any, padding: Any, dilation: Any, mode: str = "zeros") -> Any:
    """Paddle pads "same" as if there were no dilation, and has its other modes only for one amount."""
    spans = [step * (size - 1) * (padding == "same") for size, step in zip(weight.shape[2:], dilation)]
    totals = spans if isinstance(padding, str) else [2 * each for each in padding]
    amounts = [amount for total in reversed(totals) for amount in (total // 2, total - total // 2)]
    return paddle.compat.nn.functional.pad(input, amounts, mode.replace("zeros", "constant"))


def convolve(
    input: Any, weight: Any, bias: Any = None, stride: Any = 1, padding: Any = 0, dilation: Any = 1, groups: int = 1
) -> Any:
    """In as many dimensions as the weight has, and with a padding that may be "same"."""
    count = weight.ndim - 2
    if isinstance(padding, str):
        input, padding = _padded(input, weight, padding, _each_dimension(dilation, count)), 0
    return getattr(F, f"conv{count}d")(input, weight, bias, stride, padding, dilation, groups)


class _Conv(nn.Layer):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        **placement: Any,
    ) -> None:
        settings = [_each_dimension(each, self.dimensions) for each in (kernel_size, stride, padding, dilation)]
        super().__init__(in_channels, out_channels, *settings, groups, bias=bool(bias), **placement)
        self.kernel_size, self.stride, self.padding, self.dilation = settings
        self.in_channels, self.out_channels = in_channels, out_channels
        self.groups, self.padding_mode = groups, padding_mode
        self.reset_parameters()

    def reset_parameters(self) -> None:
        _reset_uniform(math.prod(self.weight.shape[1:]), self.weight, self.bias)

    def forward(self, input: Any) -> Any:
        return self._conv_forward(input, self.weight, self.bias)

    def _conv_forward(self, input: Any, weight: Any, bias: Any) -> Any:
        padding = self.padding
        if isinstance(padding, str) or self.padding_mode != "zeros":
            input, padding = _padded(input, weight, padding, self.dilation, self.padding_mode), 0
        function = getattr(F, f"conv{self.dimensions}d")
        return function(input, weight, bias, self.stride, padding, self.dilation, self.groups)


class Conv1d(_Conv, nn.Conv1D):
    dimensions = 1


class Conv2d(_Conv, nn.Conv2D):
    dimensions = 2


class Conv3d(_Conv, nn.Conv3D):
    dimensions = 3


class _ConvTranspose(nn.Layer):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Any = 1,
    ) -> None:
        given = {"kernel_size": kernel_size, "stride": stride, "padding": padding, "dilation": dilation}
        settings = {name: _each_dimension(value, self.dimensions) for name, value in given.items()}
        options = {"output_padding": output_padding, "groups": groups, "bias_attr": None if bias else False}
        super().__init__(in_channels, out_channels, **{name: list(each) for name, each in settings.items()}, **options)
        self.__dict__.update(settings, in_channels=in_channels, out_channels=out_channels, groups=groups)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        _reset_uniform(math.prod(self.weight.shape[1:]), self.weight, self.bias)


class ConvTranspose1d(_ConvTranspose, nn.Conv1DTranspose):
    dimensions = 1


class ConvTranspose2d(_ConvTranspose, nn.Conv2DTranspose):
    dimensions = 2


class ConvTranspose3d(_ConvTranspose, nn.Conv3DTranspose):
    dimensions = 3
