"""Faster R-CNN."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from .... import _functions as ops
from .... import nn
from ...._core.dtypes import Tensor
from ....nn import functional as F
from ...ops import MultiScaleRoIAlign
from ...ops.misc import Conv2dNormActivation, Layer
from .._tasks import Start, Task, publish
from .._utils import by_fan_out, initialise
from ._detector import check_kind, width_of
from .anchor_utils import AnchorGenerator
from .backbone_utils import backbone_for
from .generalized_rcnn import GeneralizedRCNN
from .roi_heads import Part, RoIHeads
from .rpn import RegionProposalNetwork, RPNHead
from .transform import GeneralizedRCNNTransform

__all__ = [
    "AnchorGenerator",
    "FastRCNNConvFCHead",
    "FastRCNNPredictor",
    "FasterRCNN",
    "GeneralizedRCNNTransform",
    "MultiScaleRoIAlign",
    "RPNHead",
    "TwoMLPHead",
    "_default_anchorgen",
]

_SIZES = (32, 64, 128, 256, 512)


class TwoMLPHead(nn.Module):
    def __init__(self, in_channels: int, representation_size: int) -> None:
        super().__init__()
        self.fc6, self.fc7 = (nn.Linear(inputs, representation_size) for inputs in (in_channels, representation_size))

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(self.fc7(F.relu(self.fc6(ops.flatten(x, 1)))))


class FastRCNNConvFCHead(nn.Sequential):
    def __init__(
        self,
        input_size: Sequence[int],
        conv_layers: Sequence[int],
        fc_layers: Sequence[int],
        norm_layer: Layer | None = None,
    ) -> None:
        widths = [input_size[0], *conv_layers]
        super().__init__(
            *(Conv2dNormActivation(*each, norm_layer=norm_layer) for each in pairwise(widths)), nn.Flatten()
        )
        for each in pairwise([widths[-1] * input_size[1] * input_size[2], *fc_layers]):
            self.extend([nn.Linear(*each), nn.ReLU(inplace=True)])
        initialise(self, by_fan_out)


class FastRCNNPredictor(nn.Module):
    def __init__(self, in_channels: int, num_classes: int) -> None:
        super().__init__()
        self.cls_score, self.bbox_pred = (nn.Linear(in_channels, num_classes * each) for each in (1, 4))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        if x.ndim == 4 and list(x.shape[2:]) != [1, 1]:
            raise AssertionError(f"the predictor takes one vector for each region, not a map of {tuple(x.shape[2:])}")
        x = ops.flatten(x, 1)
        return self.cls_score(x), self.bbox_pred(x)


def _default_anchorgen() -> AnchorGenerator:
    return AnchorGenerator(_SIZES, (0.5, 1.0, 2.0))


def region_pool(name: str, given: Part, size: int) -> Any:
    check_kind(name, given, MultiScaleRoIAlign)
    return MultiScaleRoIAlign(["0", "1", "2", "3"], size, 2) if given is None else given


class FasterRCNN(GeneralizedRCNN):
    def __init__(
        self,
        backbone: nn.Module,
        num_classes: int | None = None,
        min_size: Any = 800,
        max_size: int = 1333,
        image_mean: Sequence[float] | None = None,
        image_std: Sequence[float] | None = None,
        rpn_anchor_generator: AnchorGenerator | None = None,
        rpn_head: Part = None,
        rpn_pre_nms_top_n_train: int = 2000,
        rpn_pre_nms_top_n_test: int = 1000,
        rpn_post_nms_top_n_train: int = 2000,
        rpn_post_nms_top_n_test: int = 1000,
        rpn_nms_thresh: float = 0.7,
        rpn_fg_iou_thresh: float = 0.7,
        rpn_bg_iou_thresh: float = 0.3,
        rpn_batch_size_per_image: int = 256,
        rpn_positive_fraction: float = 0.5,
        rpn_score_thresh: float = 0.0,
        box_roi_pool: Part = None,
        box_head: Part = None,
        box_predictor: Any = None,
        box_score_thresh: float = 0.05,
        box_nms_thresh: float = 0.5,
        box_detections_per_img: int = 100,
        box_fg_iou_thresh: float = 0.5,
        box_bg_iou_thresh: float = 0.5,
        box_batch_size_per_image: int = 512,
        box_positive_fraction: float = 0.25,
        bbox_reg_weights: Sequence[float] | None = None,
        **kwargs: Any,
    ) -> None:
        width, pool = width_of(backbone), region_pool("box_roi_pool", box_roi_pool, 7)
        check_kind("rpn_anchor_generator", rpn_anchor_generator, AnchorGenerator)
        if (num_classes is None) == (box_predictor is None):
            raise ValueError("pass either num_classes or a box_predictor")
        anchors = rpn_anchor_generator or _default_anchorgen()
        rpn = RegionProposalNetwork(
            anchors,
            RPNHead(width, anchors.num_anchors_per_location()[0]) if rpn_head is None else rpn_head,
            *(rpn_fg_iou_thresh, rpn_bg_iou_thresh, rpn_batch_size_per_image, rpn_positive_fraction),
            {"training": rpn_pre_nms_top_n_train, "testing": rpn_pre_nms_top_n_test},
            {"training": rpn_post_nms_top_n_train, "testing": rpn_post_nms_top_n_test},
            *(rpn_nms_thresh, rpn_score_thresh),
        )
        heads = RoIHeads(
            pool,
            TwoMLPHead(width * pool.output_size[0] ** 2, 1024) if box_head is None else box_head,
            box_predictor if num_classes is None else FastRCNNPredictor(1024, num_classes),
            *(box_fg_iou_thresh, box_bg_iou_thresh, box_batch_size_per_image, box_positive_fraction),
            *(bbox_reg_weights, box_score_thresh, box_nms_thresh, box_detections_per_img),
        )
        super().__init__(
            backbone, rpn, heads, GeneralizedRCNNTransform(min_size, max_size, image_mean, image_std, **kwargs)
        )


def first_version(
    model: Layer, start: Start, classes: int, trainable_backbone_layers: int | None = None, **options: Any
) -> Any:
    return model(backbone_for(start, trainable_backbone_layers), classes, **options)


def second_version(
    model: Layer, start: Start, classes: int, trainable_backbone_layers: int | None = None, **options: Any
) -> Any:
    """The deeper heads of Li et al., "Benchmarking Detection Transfer Learning with Vision Transformers" (2021)."""
    backbone, rpn_head = backbone_for(start, trainable_backbone_layers, v2=True), RPNHead(256, 3, conv_depth=2)
    box_head = FastRCNNConvFCHead((256, 7, 7), [256] * 4, [1024], nn.BatchNorm2d)
    return model(backbone, classes, rpn_head=rpn_head, box_head=box_head, **options)


def _on_mobilenet(start: Start, classes: int, rpn_score_thresh: float = 0.05, **options: Any) -> FasterRCNN:
    anchors = AnchorGenerator((_SIZES,) * 3, (0.5, 1.0, 2.0))
    return first_version(
        FasterRCNN, start, classes, rpn_anchor_generator=anchors, rpn_score_thresh=rpn_score_thresh, **options
    )


_small = partial(_on_mobilenet, min_size=320, max_size=640, rpn_pre_nms_top_n_test=150, rpn_post_nms_top_n_test=150)
__all__ += publish(
    globals(),
    {
        "fasterrcnn_resnet50_fpn": Task(partial(first_version, FasterRCNN), "resnet50"),
        "fasterrcnn_resnet50_fpn_v2": Task(partial(second_version, FasterRCNN), "resnet50", starts_untrained=True),
        "fasterrcnn_mobilenet_v3_large_fpn": Task(_on_mobilenet, "mobilenet_v3_large"),
        "fasterrcnn_mobilenet_v3_large_320_fpn": Task(_small, "mobilenet_v3_large"),
    },
)
