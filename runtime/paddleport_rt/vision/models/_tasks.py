"""Building a detection or segmentation model on a classification model, with the published weights of either."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

from ... import nn
from ..ops.misc import FrozenBatchNorm2d
from ._api import Builder, agreed, get_model, is_file, register, state_of

# These were trained before the frozen norms had an eps.
_WITHOUT_EPS = [
    f"{name}_ResNet50_FPN_Weights.COCO_V1" for name in ("FasterRCNN", "KeypointRCNN", "MaskRCNN", "RetinaNet")
]


@dataclass
class Start:
    """What a model starts from."""

    name: str  # of the classification model
    backbone_weights: Any
    has_weights: bool  # for the whole model
    progress: bool

    @property
    def is_trained(self) -> bool:
        return self.has_weights or self.backbone_weights is not None

    def backbone(self, **options: Any) -> Any:
        return get_model(self.name, weights=self.backbone_weights, progress=self.progress, **options)


def overwrite_eps(model: nn.Module, eps: float) -> None:
    for layer in model.modules():
        if isinstance(layer, FrozenBatchNorm2d):
            layer.eps = eps


def stage_starts(features: nn.Sequential) -> list[int]:
    """In a MobileNet: the stem, each block with a stride, and the last layer."""
    return [0, *(n for n, block in enumerate(features) if getattr(block, "_is_cn", False)), len(features) - 1]


def _member(choices: Any, weights: Any) -> Any:
    """Of the enum. A file is known by its name, and else is taken for the default one."""
    if not is_file(weights):
        return choices.verify(weights)
    return next((each for each in choices if os.path.basename(each.url) == os.path.basename(weights)), choices.DEFAULT)


@dataclass
class Task:
    """`make` takes a `Start`, the number of classes and the caller's other options."""

    make: Builder
    backbone: str
    backbone_weights: str = "IMAGENET1K_V1"
    starts_untrained: bool = False

    def builder(self, choices: Any) -> Builder:
        def build(
            weights: Any = None,
            progress: bool = True,
            num_classes: int | None = None,
            *,
            weights_backbone: Any = None if self.starts_untrained else self.backbone_weights,
            **options: Any,
        ) -> Any:
            # The older arguments, which are flags.
            weights = options.pop("pretrained", None) or weights
            if isinstance(weights, int) or weights == "legacy":
                weights = (
                    getattr(choices, "COCO_LEGACY" if weights == "legacy" else "", choices.DEFAULT) if weights else None
                )
            if (flag := options.pop("pretrained_backbone", None)) is not None:
                weights_backbone = self.backbone_weights if flag else None

            classes = len(choices.DEFAULT.meta["categories"])
            if weights is None:
                start = Start(self.backbone, weights_backbone, False, progress)
                return self.make(start, classes if num_classes is None else num_classes, **options)
            member = _member(choices, weights)
            start = Start(self.backbone, None, True, progress)
            model = self.make(start, agreed("num_classes", num_classes, classes), **options)
            model.load_state_dict(state_of(weights if is_file(weights) else member, progress))
            if repr(member) in _WITHOUT_EPS:
                overwrite_eps(model, 0.0)
            return model

        return build


def publish(namespace: dict[str, Any], tasks: dict[str, Task]) -> list[str]:
    return register(namespace, {name: task.builder for name, task in tasks.items()})
