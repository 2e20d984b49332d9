"""Paddle's layers with torch's parameters, attributes and initial values."""

import math
from collections.abc import Iterable
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import nn

from .functional import (
    binary_cross_entropy,
    binary_cross_entropy_with_logits,
    cross_entropy,
    ctc_loss,
    interpolate,
    kl_div,
    nll_loss,
    pad,
    prelu,
)
from .initial_values import _reset_uniform
from .tensors import log_softmax
from .writes import copy_


class Linear(paddle.compat.nn.Linear):
    """The weight is [out, in], as in a torch checkpoint."""

    def reset_parameters(self) -> None:
        _reset_uniform(self.in_features, self.weight, self.bias)


class Embedding(nn.Embedding):
    """Starts from a normal distribution. The padding's row is looked up like any other, and gets no gradient."""

    def __init__(self, num_embeddings: int, embedding_dim: int, padding_idx: int | None = None, **options: Any) -> None:
        super().__init__(num_embeddings, embedding_dim, **options)
        self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        self.padding_idx = padding_idx and padding_idx % num_embeddings
        if "_weight" not in options:
            self.reset_parameters()

    def reset_parameters(self) -> None:
        self.weight.detach().normal_()
        if self.padding_idx is not None:
            self.weight.detach()[self.padding_idx] = 0

    def forward(self, input: Any) -> Any:
        rows = F.embedding(input, self.weight)
        if self.padding_idx is None:
            return rows
        return paddle.where((input == self.padding_idx).unsqueeze(-1), rows.detach(), rows)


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
        settings = (_each_dimension(each, self.dimensions) for each in (kernel_size, stride, padding, dilation))
        kernel_size, stride, padding, dilation = settings
        # Paddle pads "same" as if there were no dilation, and has its other modes only for one amount.
        is_plain = padding_mode == "zeros" and not isinstance(padding, str)
        amounts = list(padding) if is_plain else 0
        super().__init__(
            in_channels, out_channels, kernel_size, stride, amounts, dilation, groups, bias=bool(bias), **placement
        )
        self.in_channels, self.out_channels, self.groups, self._is_plain = in_channels, out_channels, groups, is_plain
        self.kernel_size, self.stride, self.dilation = kernel_size, stride, dilation
        self.padding, self.padding_mode = padding, padding_mode
        self.reset_parameters()

    def reset_parameters(self) -> None:
        _reset_uniform(math.prod(self.weight.shape[1:]), self.weight, self.bias)

    def forward(self, input: Any) -> Any:
        if not self._is_plain and self.padding != "valid":
            spans = [step * (size - 1) for size, step in zip(self.kernel_size, self.dilation)]
            totals = spans if self.padding == "same" else [2 * each for each in self.padding]
            amounts = [amount for total in reversed(totals) for amount in (total // 2, total - total // 2)]
            input = pad(input, amounts, self.padding_mode.replace("zeros", "constant"))
        forward = super(_Conv, self).forward  # noqa: UP008 (`to_static` misreads a bare super())
        return forward(input)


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


class _InPlace(nn.Layer):
    """An activation that may write its result to its input. `inplace` is the last of its settings."""

    settings = 0

    def __init__(self, *args: Any, inplace: bool = False, **kwargs: Any) -> None:
        super().__init__(*args[: self.settings], **kwargs)
        self.inplace = inplace or any(args[self.settings :])

    def forward(self, input: Any) -> Any:
        forward = super(_InPlace, self).forward  # noqa: UP008 (`to_static` misreads a bare super())
        return copy_(input, forward(input.clone())) if self.inplace else forward(input)


class ReLU(_InPlace, nn.ReLU):
    pass


class ReLU6(_InPlace, nn.ReLU6):
    pass


class SiLU(_InPlace, nn.Silu):
    pass


class LeakyReLU(_InPlace, nn.LeakyReLU):
    settings = 1


class ELU(_InPlace, nn.ELU):
    settings = 1


class PReLU(nn.Layer):
    """Paddle's calls its parameter `_weight`."""

    def __init__(self, num_parameters: int = 1, init: float = 0.25) -> None:
        super().__init__()
        self.num_parameters, self.weight = num_parameters, nn.Parameter(paddle.full([num_parameters], float(init)))

    def forward(self, input: Any) -> Any:
        return prelu(input, self.weight)


class LogSoftmax(nn.LogSoftmax):
    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, input: Any) -> Any:
        return log_softmax(input, int(input.ndim not in (0, 1, 3)) if self.dim is None else self.dim)


class Upsample(nn.Upsample):
    def __init__(
        self, size: Any = None, scale_factor: Any = None, mode: str = "nearest", align_corners: bool | None = None
    ) -> None:
        super().__init__(size, scale_factor, mode, align_corners)

    def forward(self, input: Any) -> Any:
        return interpolate(input, self.size, self.scale_factor, self.mode, self.align_corners)


class _Loss(nn.Layer):
    """Calls `function` with its settings. Those that are tensors are buffers, as in torch."""

    def __init__(self, weight: Any = None, **settings: Any) -> None:
        super().__init__()
        self._settings = ["weight", *settings]
        for name, value in {"weight": weight, **settings}.items():
            (self.register_buffer if name.endswith("weight") else self.__setattr__)(name, value)

    def forward(self, input: Any, target: Any) -> Any:
        return type(self).function(input, target, **{name: getattr(self, name) for name in self._settings})


class CrossEntropyLoss(_Loss):
    function = cross_entropy


class NLLLoss(_Loss):
    function = nll_loss


class BCELoss(_Loss):
    function = binary_cross_entropy


class BCEWithLogitsLoss(_Loss):
    function = binary_cross_entropy_with_logits


class CTCLoss(nn.Layer):
    def __init__(self, blank: int = 0, reduction: str = "mean", zero_infinity: bool = False) -> None:
        super().__init__()
        self.blank, self.reduction, self.zero_infinity = blank, reduction, zero_infinity

    def forward(self, log_probs: Any, targets: Any, input_lengths: Any, target_lengths: Any) -> Any:
        return ctc_loss(
            log_probs, targets, input_lengths, target_lengths, self.blank, self.reduction, self.zero_infinity
        )


class KLDivLoss(nn.Layer):
    def __init__(self, *, reduction: str = "mean", log_target: bool = False) -> None:
        super().__init__()
        self.reduction, self.log_target = reduction, log_target

    def forward(self, input: Any, target: Any) -> Any:
        return kl_div(input, target, reduction=self.reduction, log_target=self.log_target)


def layer_to(layer: Any, tensor: Any) -> Any:
    """Paddle's layers do not take a tensor's place and dtype from the tensor."""
    return layer.to(tensor.place, tensor.dtype)


class DataParallel(nn.Layer):
    """On one device. For several, use `paddle.DataParallel` with a process for each."""

    def __init__(self, module: Any, device_ids: Any = None) -> None:
        super().__init__()
        if paddle.cuda.device_count() and len(device_ids or range(paddle.cuda.device_count())) > 1:
            raise NotImplementedError(DataParallel.__doc__)
        self.module = module

    def forward(self, *inputs: Any, **named: Any) -> Any:
        return self.module(*inputs, **named)
