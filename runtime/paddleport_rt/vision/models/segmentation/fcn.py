"""Fully convolutional networks."""

from __future__ import annotations

from functools import partial
from typing import Any

from .... import nn
from ...ops.misc import Layer
from .._api import agreed
from .._tasks import Start, Task, publish
from ._utils import _SimpleSegmentationModel, dilated_backbone, unit

__all__ = ["FCN", "FCNHead"]


class FCN(_SimpleSegmentationModel):
    pass


class FCNHead(nn.Sequential):
    def __init__(self, in_channels: int, channels: int) -> None:
        width = in_channels // 4
        super().__init__(*unit(in_channels, width, 3), nn.Dropout(0.1), nn.Conv2d(width, channels, 1))


def with_fcn_aux(model: Layer, head: Layer, start: Start, classes: int, aux_loss: bool | None = None, **_: Any) -> Any:
    """As in torchvision, other options have no meaning."""
    aux_loss = agreed("aux_loss", aux_loss, True) if start.has_weights else aux_loss
    backbone, middle_width, last_width = dilated_backbone(start, "aux" if aux_loss else None, "out")
    aux = FCNHead(middle_width, classes) if aux_loss else None
    return model(backbone, head(last_width, classes), aux)


__all__ += publish(
    globals(), {f"fcn_{name}": Task(partial(with_fcn_aux, FCN, FCNHead), name) for name in ("resnet50", "resnet101")}
)
