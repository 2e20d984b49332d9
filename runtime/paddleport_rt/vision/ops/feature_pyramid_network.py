"""Feature pyramid networks."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence

from ... import nn
from ..._core.dtypes import Tensor
from ...nn import functional as F
from ._older_keys import OlderKeys
from .misc import Conv2dNormActivation, Layer

__all__ = ["ExtraFPNBlock", "FeaturePyramidNetwork", "LastLevelMaxPool", "LastLevelP6P7"]

Levels = tuple[list[Tensor], list[str]]


def _initialise(block: nn.Module) -> None:
    for conv in (each for each in block.modules() if isinstance(each, nn.Conv2d)):
        nn.init.kaiming_uniform_(conv.weight, a=1)
        if conv.bias is not None:
            nn.init.zeros_(conv.bias)


class ExtraFPNBlock(nn.Module):
    """Adds levels: takes the pyramid, the original features and the names, and returns the pyramid and the names."""


class LastLevelMaxPool(ExtraFPNBlock):
    def forward(self, x: list[Tensor], y: list[Tensor], names: list[str]) -> Levels:
        return [*x, F.max_pool2d(x[-1], 1, 2)], [*names, "pool"]


class LastLevelP6P7(ExtraFPNBlock):
    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__()
        self.p6, self.p7 = (nn.Conv2d(inputs, out_channels, 3, 2, 1) for inputs in (in_channels, out_channels))
        self.use_P5 = in_channels == out_channels
        _initialise(self)

    def forward(self, p: list[Tensor], c: list[Tensor], names: list[str]) -> Levels:
        p6 = self.p6(p[-1] if self.use_P5 else c[-1])
        return [*p, p6, self.p7(F.relu(p6))], [*names, "p6", "p7"]


class FeaturePyramidNetwork(OlderKeys):
    def __init__(
        self,
        in_channels_list: Sequence[int],
        out_channels: int,
        extra_blocks: ExtraFPNBlock | None = None,
        norm_layer: Layer | None = None,
    ) -> None:
        super().__init__()
        if 0 in in_channels_list:
            raise ValueError("in_channels=0 is currently not supported")
        self.inner_blocks, self.layer_blocks = nn.ModuleList(), nn.ModuleList()
        for width in in_channels_list:
            for blocks, inputs, kernel in ((self.inner_blocks, width, 1), (self.layer_blocks, out_channels, 3)):
                blocks.append(
                    Conv2dNormActivation(inputs, out_channels, kernel, norm_layer=norm_layer, activation_layer=None)
                )
        _initialise(self)
        self.extra_blocks = extra_blocks

    def _renamed_layers(self) -> dict[str, str]:
        """In older files each block is a bare convolution."""
        blocks = (f"{kind}_blocks.{n}" for kind in ("inner", "layer") for n in range(len(self.inner_blocks)))
        return {name: f"{name}.0" for name in blocks}

    def forward(self, x: dict[str, Tensor]) -> dict[str, Tensor]:
        names, features, above = list(x), list(x.values()), None
        pyramid: list[Tensor] = []
        for n in (-1, *range(len(features) - 2, -1, -1)):
            lateral = self.inner_blocks[n](features[n])
            above = lateral if above is None else lateral + F.interpolate(above, lateral.shape[-2:])
            pyramid.insert(0, self.layer_blocks[n](above))
        if self.extra_blocks is not None:
            pyramid, names = self.extra_blocks(pyramid, features, names)
        return OrderedDict(zip(names, pyramid))
