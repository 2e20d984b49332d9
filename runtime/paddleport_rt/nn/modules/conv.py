"""Convolutions and transposed convolutions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ..._core.dtypes import Tensor
from .. import functional as F
from .. import init
from ..common_types import _size_1_t, _size_2_t, _size_3_t, _size_any_t
from ..parameter import UninitializedParameter
from ._shared import (
    describe,
    describe_changed,
    new_parameter,
    reset_uniformly,
    store,
)
from .lazy import LazyModuleMixin
from .module import Module
from .utils import _ntuple, _pair, _reverse_repeat_tuple, _single, _triple

__all__ = [
    "Conv1d", "Conv2d", "Conv3d", "ConvTranspose1d", "ConvTranspose2d", "ConvTranspose3d", "LazyConv1d", "LazyConv2d",
    "LazyConv3d", "LazyConvTranspose1d", "LazyConvTranspose2d", "LazyConvTranspose3d", "_ConvNd", "_ConvTransposeMixin",
    "_ConvTransposeNd", "_LazyConvXdMixin", "_pair", "_reverse_repeat_tuple", "_single", "_size_1_t", "_size_2_t",
    "_size_3_t", "_triple",
]  # fmt: skip


_PADDING_MODES = ("zeros", "reflect", "replicate", "circular")


def _weight_shape(layer: Any) -> tuple[int, ...]:
    first, second = (layer.in_channels, layer.out_channels)[:: 1 if layer.transposed else -1]
    return (first, second // layer.groups, *layer.kernel_size)


def _edge_padding(padding: Any, kernel_size: Sequence[int], dilation: Sequence[int]) -> Sequence[int]:
    """The padding in the form that F.pad takes."""
    if not isinstance(padding, str):
        return _reverse_repeat_tuple(padding, 2)
    totals = [step * (size - 1) * (padding == "same") for size, step in zip(kernel_size, dilation)]
    return [side for total in reversed(totals) for side in (total // 2, total - total // 2)]


class _ConvNd(Module):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: Any,
        dilation: tuple[int, ...],
        transposed: bool,
        output_padding: tuple[int, ...],
        groups: int,
        bias: bool,
        padding_mode: str,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        if groups <= 0:
            raise ValueError("groups must be a positive integer")
        for name, channels in (("in_channels", in_channels), ("out_channels", out_channels)):
            if channels % groups:
                raise ValueError(f"{name} must be divisible by groups")
        if isinstance(padding, str) and padding not in ("same", "valid"):
            raise ValueError(f"Invalid padding string {padding!r}, should be 'same' or 'valid'")
        if padding == "same" and any(step != 1 for step in stride):
            raise ValueError("padding='same' needs stride 1")
        if padding_mode not in _PADDING_MODES:
            raise ValueError(f"unknown padding_mode {padding_mode!r}; choose from {_PADDING_MODES}")
        store(self, in_channels=in_channels, out_channels=out_channels, kernel_size=kernel_size, stride=stride)
        store(self, padding=padding, dilation=dilation, transposed=transposed, output_padding=output_padding)
        store(self, groups=groups, padding_mode=padding_mode)
        self._reversed_padding_repeated_twice = _edge_padding(padding, kernel_size, dilation)
        self.weight = new_parameter(*_weight_shape(self), device=device, dtype=dtype)
        self.register_parameter("bias", new_parameter(out_channels, device=device, dtype=dtype, present=bias))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_uniformly(init._calculate_fan_in_and_fan_out(self.weight)[0], self.weight, self.bias)

    def extra_repr(self) -> str:
        zeros, ones = (0,) * len(self.kernel_size), (1,) * len(self.kernel_size)
        return (
            f"{self.in_channels}, {self.out_channels}, {describe(self, 'kernel_size', 'stride')}"
            + describe_changed(self, padding=zeros, dilation=ones, output_padding=zeros, groups=1)
            + (", bias=False" if self.bias is None else "")
            + describe_changed(self, padding_mode="zeros")
        )


class _Convolution(_ConvNd):
    _spatial_dims: int
    _convolve: Callable[..., Tensor]

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: _size_any_t,
        stride: _size_any_t = 1,
        padding: str | _size_any_t = 0,
        dilation: _size_any_t = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        each = _ntuple(self._spatial_dims)
        sizes = each(kernel_size), each(stride), padding if isinstance(padding, str) else each(padding), each(dilation)
        super().__init__(in_channels, out_channels, *sizes, False, each(0), groups, bias, padding_mode, device, dtype)

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padding = self.padding
        if self.padding_mode != "zeros":
            input, padding = F.pad(input, self._reversed_padding_repeated_twice, self.padding_mode), 0
        return self._convolve(input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)


class Conv1d(_Convolution):
    _spatial_dims, _convolve = 1, staticmethod(F.conv1d)


class Conv2d(_Convolution):
    _spatial_dims, _convolve = 2, staticmethod(F.conv2d)


class Conv3d(_Convolution):
    _spatial_dims, _convolve = 3, staticmethod(F.conv3d)


class _ConvTransposeNd(_ConvNd):
    def _output_padding(
        self,
        input: Tensor,
        output_size: Sequence[int] | None,
        stride: Sequence[int],
        padding: Sequence[int],
        kernel_size: Sequence[int],
        num_spatial_dims: int,
        dilation: Sequence[int] | None = None,
    ) -> Sequence[int]:
        if output_size is None:
            return self.output_padding
        if len(output_size) not in (num_spatial_dims, input.ndim):
            raise ValueError(
                f"output_size must have {num_spatial_dims} or {input.ndim} elements, got {len(output_size)}"
            )
        extra = []
        for dim in range(-num_spatial_dims, 0):
            window = (dilation[dim] if dilation else 1) * (kernel_size[dim] - 1) + 1
            least = (input.shape[dim] - 1) * stride[dim] - 2 * padding[dim] + window
            if not least <= output_size[dim] < least + stride[dim]:
                valid = f"{least} to {least + stride[dim] - 1}"
                raise ValueError(f"this layer cannot give the size {output_size[dim]}, only {valid}")
            extra.append(output_size[dim] - least)
        return extra


_ConvTransposeMixin = _ConvTransposeNd


class _TransposedConvolution(_ConvTransposeNd):
    _spatial_dims: int
    _convolve: Callable[..., Tensor]

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: _size_any_t,
        stride: _size_any_t = 1,
        padding: _size_any_t = 0,
        output_padding: _size_any_t = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: _size_any_t = 1,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        if padding_mode != "zeros":
            raise ValueError(f'Only "zeros" padding mode is supported for {type(self).__name__}')
        each = _ntuple(self._spatial_dims)
        sizes = each(kernel_size), each(stride), each(padding), each(dilation)
        super().__init__(
            in_channels, out_channels, *sizes, True, each(output_padding), groups, bias, padding_mode, device, dtype
        )

    def forward(self, input: Tensor, output_size: Sequence[int] | None = None) -> Tensor:
        stride, padding, dilation = self.stride, self.padding, self.dilation
        extra = self._output_padding(
            input, output_size, stride, padding, self.kernel_size, self._spatial_dims, dilation
        )
        return self._convolve(input, self.weight, self.bias, stride, padding, extra, self.groups, dilation)


class ConvTranspose1d(_TransposedConvolution):
    _spatial_dims, _convolve = 1, staticmethod(F.conv_transpose1d)


class ConvTranspose2d(_TransposedConvolution):
    _spatial_dims, _convolve = 2, staticmethod(F.conv_transpose2d)


class ConvTranspose3d(_TransposedConvolution):
    _spatial_dims, _convolve = 3, staticmethod(F.conv_transpose3d)


class _LazyConvXdMixin(LazyModuleMixin):
    """Takes the arguments of the layer it becomes, without `in_channels`."""

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        if args:
            super().__init__(0, *args, **kwargs)
        else:
            super().__init__(in_channels=0, **kwargs)
        for name, parameter in list(self.named_parameters()):
            setattr(self, name, UninitializedParameter(device=parameter.place, dtype=parameter.dtype))

    def reset_parameters(self: Any) -> None:
        if self.in_channels and not self.has_uninitialized_params():
            _ConvNd.reset_parameters(self)

    def initialize_parameters(self: Any, input: Tensor, *args: Any, **kwargs: Any) -> None:
        if not self.has_uninitialized_params():
            return
        if input.ndim - self._spatial_dims not in (1, 2):
            raise RuntimeError(f"{self._get_name()} cannot take an input of size {list(input.shape)}")
        self.in_channels = input.shape[-1 - self._spatial_dims]
        if self.in_channels % self.groups:
            raise ValueError("in_channels must be divisible by groups")
        self.weight.materialize(_weight_shape(self))
        if self.bias is not None:
            self.bias.materialize((self.out_channels,))
        self.reset_parameters()


class LazyConv1d(_LazyConvXdMixin, Conv1d):
    cls_to_become = Conv1d


class LazyConv2d(_LazyConvXdMixin, Conv2d):
    cls_to_become = Conv2d


class LazyConv3d(_LazyConvXdMixin, Conv3d):
    cls_to_become = Conv3d


class LazyConvTranspose1d(_LazyConvXdMixin, ConvTranspose1d):
    cls_to_become = ConvTranspose1d


class LazyConvTranspose2d(_LazyConvXdMixin, ConvTranspose2d):
    cls_to_become = ConvTranspose2d


class LazyConvTranspose3d(_LazyConvXdMixin, ConvTranspose3d):
    cls_to_become = ConvTranspose3d
