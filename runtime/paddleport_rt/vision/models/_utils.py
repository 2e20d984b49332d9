"""`torchvision.models._utils`, and what the model families share."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from typing import Any

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor

__all__ = ["IntermediateLayerGetter", "_make_divisible"]

Initialiser = Callable[[Tensor], Any] | None


class IntermediateLayerGetter(nn.ModuleDict):
    def __init__(self, model: nn.Module, return_layers: dict[str, str]) -> None:
        children = list(model.named_children())
        names = [name for name, _ in children]
        if not set(return_layers) <= set(names):
            raise ValueError("return_layers are not present in model")
        super().__init__(OrderedDict(children[: max(map(names.index, return_layers), default=0) + 1]))
        self.return_layers = return_layers

    def forward(self, x: Tensor) -> dict[str, Tensor]:
        found = OrderedDict()
        for name, layer in self.items():
            x = layer(x)
            if name in self.return_layers:
                found[self.return_layers[name]] = x
        return found


def _make_divisible(v: float, divisor: int, min_value: int | None = None) -> int:
    """The nearest multiple, but never more than a tenth below."""
    nearest = max(divisor if min_value is None else min_value, int(v + divisor / 2) // divisor * divisor)
    return nearest + divisor * (nearest < 0.9 * v)


def by_fan_out(weight: Tensor) -> None:
    nn.init.kaiming_normal_(weight, mode="fan_out", nonlinearity="relu")


def narrow_normal(weight: Tensor) -> None:
    nn.init.normal_(weight, 0, 0.01)


def initialise(model: nn.Module, conv: Initialiser = None, linear: Initialiser = None, zero_bias: bool = True) -> None:
    for layer in model.modules():
        fill = conv if isinstance(layer, nn.Conv2d) else linear if isinstance(layer, nn.Linear) else None
        if fill:
            fill(layer.weight)
            if zero_bias and layer.bias is not None:
                nn.init.zeros_(layer.bias)


def named(**layers: nn.Module) -> nn.Sequential:
    return nn.Sequential(OrderedDict(layers))


def pooled(x: Tensor) -> Tensor:
    return ops.flatten(nn.functional.adaptive_avg_pool2d(x, 1), 1)


class Classifier(nn.Module):
    """A model of `features`, `avgpool` and `classifier`."""

    def _forward_impl(self, x: Tensor) -> Tensor:
        return self.classifier(ops.flatten(self.avgpool(self.features(x)), 1))

    def forward(self, x: Tensor) -> Tensor:
        return self._forward_impl(x)
