"""Classification models as the backbones of detectors."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

from .... import nn
from ...._core.dtypes import Tensor
from ...ops.feature_pyramid_network import ExtraFPNBlock, FeaturePyramidNetwork, LastLevelMaxPool, LastLevelP6P7
from ...ops.misc import FrozenBatchNorm2d, Layer
from .._api import get_model
from .._tasks import Start, stage_starts
from .._utils import IntermediateLayerGetter

__all__ = [
    "BackboneWithFPN",
    "FeaturePyramidNetwork",
    "IntermediateLayerGetter",
    "LastLevelMaxPool",
    "_mobilenet_extractor",
    "_resnet_fpn_extractor",
    "_validate_trainable_layers",
    "mobilenet_backbone",
    "resnet_fpn_backbone",
]

Levels = Sequence[int] | None
# From the input to the output, in the groups that are frozen together.
_RESNET_STAGES = (("conv1", "bn1"), "layer1", "layer2", "layer3", "layer4")


class BackboneWithFPN(nn.Module):
    def __init__(
        self,
        backbone: nn.Module,
        return_layers: dict[str, str],
        in_channels_list: Sequence[int],
        out_channels: int,
        extra_blocks: ExtraFPNBlock | None = None,
        norm_layer: Layer | None = None,
    ) -> None:
        super().__init__()
        self.body = IntermediateLayerGetter(backbone, return_layers)
        extra_blocks = LastLevelMaxPool() if extra_blocks is None else extra_blocks
        self.fpn = FeaturePyramidNetwork(in_channels_list, out_channels, extra_blocks, norm_layer)
        self.out_channels = out_channels

    def forward(self, x: Tensor) -> dict[str, Tensor]:
        return self.fpn(self.body(x))


def _within(name: str, values: Sequence[int], least: int, most: int) -> None:
    if not least <= min(values) <= max(values) <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {', '.join(map(str, values))}")


def _validate_trainable_layers(
    is_trained: bool, trainable_backbone_layers: int | None, max_value: int, default_value: int
) -> int:
    if not is_trained:
        if trainable_backbone_layers is not None:
            warnings.warn(
                "a backbone without weights is trained whole, despite trainable_backbone_layers", stacklevel=2
            )
        return max_value
    count = default_value if trainable_backbone_layers is None else trainable_backbone_layers
    _within("trainable_backbone_layers", [count], 0, max_value)
    return count


def freeze_first_stages(layers: nn.Sequential, starts: Sequence[int], trainable: int) -> None:
    _within("trainable_layers", [trainable], 0, len(starts))
    layers[: starts[-trainable] if trainable else None].requires_grad_(False)


def _resnet_fpn_extractor(
    backbone: Any,
    trainable_layers: int,
    returned_layers: Levels = None,
    extra_blocks: ExtraFPNBlock | None = None,
    norm_layer: Layer | None = None,
) -> BackboneWithFPN:
    levels = range(1, 5) if returned_layers is None else returned_layers
    _within("trainable_layers", [trainable_layers], 0, 5)
    _within("returned_layers", levels, 1, 4)
    for name, parameter in backbone.named_parameters():
        if not any(map(name.startswith, _RESNET_STAGES[5 - trainable_layers :])):
            parameter.requires_grad_(False)
    names = {f"layer{level}": str(n) for n, level in enumerate(levels)}
    widths = [backbone.inplanes >> (4 - level) for level in levels]
    return BackboneWithFPN(backbone, names, widths, 256, extra_blocks, norm_layer)


def _mobilenet_extractor(
    backbone: Any,
    fpn: bool,
    trainable_layers: int,
    returned_layers: Levels = None,
    extra_blocks: ExtraFPNBlock | None = None,
    norm_layer: Layer | None = None,
) -> nn.Module:
    features, starts = backbone.features, stage_starts(backbone.features)
    freeze_first_stages(features, starts, trainable_layers)
    if not fpn:
        narrowed = nn.Sequential(features, nn.Conv2d(features[-1].out_channels, 256, 1))
        narrowed.out_channels = 256
        return narrowed
    levels = range(len(starts))[-2:] if returned_layers is None else returned_layers
    _within("returned_layers", levels, 0, len(starts) - 1)
    names = {str(starts[level]): str(n) for n, level in enumerate(levels)}
    widths = [features[starts[level]].out_channels for level in levels]
    return BackboneWithFPN(features, names, widths, 256, extra_blocks, norm_layer)


def resnet_fpn_backbone(
    backbone_name: str,
    weights: Any = None,
    norm_layer: Layer = FrozenBatchNorm2d,
    trainable_layers: int = 3,
    returned_layers: Levels = None,
    extra_blocks: ExtraFPNBlock | None = None,
    *,
    pretrained: bool | None = None,
) -> BackboneWithFPN:
    backbone = get_model(backbone_name, weights=weights, pretrained=pretrained, norm_layer=norm_layer)
    return _resnet_fpn_extractor(backbone, trainable_layers, returned_layers, extra_blocks)


def mobilenet_backbone(
    backbone_name: str,
    weights: Any = None,
    fpn: bool | None = None,
    norm_layer: Layer = FrozenBatchNorm2d,
    trainable_layers: int = 2,
    returned_layers: Levels = None,
    extra_blocks: ExtraFPNBlock | None = None,
    *,
    pretrained: bool | None = None,
) -> nn.Module:
    if fpn is None:
        raise TypeError("mobilenet_backbone needs fpn=True or fpn=False")
    backbone = get_model(backbone_name, weights=weights, pretrained=pretrained, norm_layer=norm_layer)
    return _mobilenet_extractor(backbone, fpn, trainable_layers, returned_layers, extra_blocks)


def backbone_for(start: Start, trainable: int | None, *, v2: bool = False, p6_inputs: int | None = None) -> Any:
    """That of a published detector. A one-stage detector's pyramid has levels 3 to 7."""
    is_resnet = start.name == "resnet50"
    trainable = _validate_trainable_layers(start.is_trained, trainable, 5 if is_resnet else 6, 3)
    body = start.backbone(norm_layer=FrozenBatchNorm2d if start.is_trained and not v2 else nn.BatchNorm2d)
    if not is_resnet:
        return _mobilenet_extractor(body, True, trainable)
    if p6_inputs is None:
        return _resnet_fpn_extractor(body, trainable, norm_layer=nn.BatchNorm2d if v2 else None)
    return _resnet_fpn_extractor(body, trainable, [2, 3, 4], LastLevelP6P7(p6_inputs, 256))
