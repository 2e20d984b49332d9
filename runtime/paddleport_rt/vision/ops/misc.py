"""`torchvision.ops.misc`: the small layers that vision models are built from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor
from ...nn.functional import interpolate

__all__ = [
    "MLP",
    "Conv2dNormActivation",
    "Conv3dNormActivation",
    "ConvNormActivation",
    "FrozenBatchNorm2d",
    "Permute",
    "SqueezeExcitation",
    "interpolate",
]

Layer: TypeAlias = Callable[..., Any]


class FrozenBatchNorm2d(nn.Module):
    def __init__(self, num_features: int, eps: float = 1e-5) -> None:
        super().__init__()
        self.eps = eps
        for name, value in {"weight": 1.0, "bias": 0.0, "running_mean": 0.0, "running_var": 1.0}.items():
            self.register_buffer(name, ops.full((num_features,), value))

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any, **kwargs: Any) -> None:
        state_dict.pop(f"{prefix}num_batches_tracked", None)
        super()._load_from_state_dict(state_dict, prefix, *args, **kwargs)

    def forward(self, x: Tensor) -> Tensor:
        scale = self.weight * ops.rsqrt(self.running_var + self.eps)
        return x * scale.reshape([1, -1, 1, 1]) + (self.bias - self.running_mean * scale).reshape([1, -1, 1, 1])

    def extra_repr(self) -> str:
        return f"{len(self.weight)}, eps={self.eps}"


def _in_place(inplace: bool | None) -> dict[str, bool]:
    return {} if inplace is None else {"inplace": inplace}


class ConvNormActivation(nn.Sequential):
    _conv: Layer = nn.Conv2d
    _norm: Layer = nn.BatchNorm2d

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any = 3,
        stride: Any = 1,
        padding: Any = None,
        groups: int = 1,
        norm_layer: Any = ...,
        activation_layer: Layer | None = nn.ReLU,
        dilation: Any = 1,
        inplace: bool | None = True,
        bias: bool | None = None,
        conv_layer: Layer | None = None,
    ) -> None:
        if padding is None:
            padding = (np.subtract(kernel_size, 1) // 2 * dilation).tolist()
        norm_layer = self._norm if norm_layer is ... else norm_layer
        options = {"dilation": dilation, "groups": groups, "bias": norm_layer is None if bias is None else bias}
        layers = [(conv_layer or self._conv)(in_channels, out_channels, kernel_size, stride, padding, **options)]
        layers += [] if norm_layer is None else [norm_layer(out_channels)]
        layers += [] if activation_layer is None else [activation_layer(**_in_place(inplace))]
        super().__init__(*layers)
        self.out_channels = out_channels


class Conv2dNormActivation(ConvNormActivation):
    pass


class Conv3dNormActivation(ConvNormActivation):
    _conv, _norm = nn.Conv3d, nn.BatchNorm3d


class SqueezeExcitation(nn.Module):
    def __init__(
        self,
        input_channels: int,
        squeeze_channels: int,
        activation: Layer = nn.ReLU,
        scale_activation: Layer = nn.Sigmoid,
    ) -> None:
        super().__init__()
        self.avgpool = nn.AdaptiveAvgPool2d(1)
        self.fc1 = nn.Conv2d(input_channels, squeeze_channels, 1)
        self.fc2 = nn.Conv2d(squeeze_channels, input_channels, 1)
        self.activation, self.scale_activation = activation(), scale_activation()

    def _scale(self, input: Tensor) -> Tensor:
        return self.scale_activation(self.fc2(self.activation(self.fc1(self.avgpool(input)))))

    def forward(self, input: Tensor) -> Tensor:
        return input * self._scale(input)


class MLP(nn.Sequential):
    def __init__(
        self,
        in_channels: int,
        hidden_channels: Sequence[int],
        norm_layer: Layer | None = None,
        activation_layer: Layer = nn.ReLU,
        inplace: bool | None = None,
        bias: bool = True,
        dropout: float = 0.0,
    ) -> None:
        layers: list[Any] = []
        for n, (inputs, outputs) in enumerate(zip((in_channels, *hidden_channels), hidden_channels), 1):
            layers.append(nn.Linear(inputs, outputs, bias=bias))
            if n < len(hidden_channels):
                layers += [*([norm_layer(outputs)] if norm_layer else []), activation_layer(**_in_place(inplace))]
            layers.append(nn.Dropout(dropout, **_in_place(inplace)))
        super().__init__(*layers)


class Permute(nn.Module):
    def __init__(self, dims: Sequence[int]) -> None:
        super().__init__()
        self.dims = dims

    def forward(self, x: Tensor) -> Tensor:
        return ops.permute(x, self.dims)
