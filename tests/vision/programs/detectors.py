"""Detection and segmentation models: initial values, losses, gradients and results.

Nothing is downloaded. A model has no weights, or finds ones that were saved here in the cache.
"""

import os
from functools import partial

import torch
from _inputs import numbers, pixels
from torch import nn
from torchvision import models, tv_tensors
from torchvision.models import detection, segmentation
from torchvision.models.detection import backbone_utils, keypoint_rcnn, roi_heads
from torchvision.models.detection.anchor_utils import DefaultBoxGenerator
from torchvision.models.detection.faster_rcnn import FastRCNNPredictor, TwoMLPHead
from torchvision.models.detection.mask_rcnn import MaskRCNNHeads, MaskRCNNPredictor
from torchvision.models.detection.rpn import AnchorGenerator
from torchvision.models.detection.ssd import SSD
from torchvision.models.segmentation.deeplabv3 import DeepLabHead
from torchvision.models.segmentation.fcn import FCNHead
from torchvision.ops import MultiScaleRoIAlign

SIZES = {"min_size": (48, 56, 64), "max_size": 80}
FEW = {
    **{
        f"rpn_{step}_nms_top_n_{mode}": count
        for step, count in (("pre", 20), ("post", 12))
        for mode in ("train", "test")
    },
    "rpn_batch_size_per_image": 16,
    "box_batch_size_per_image": 8,
    "box_detections_per_img": 4,
    **SIZES,
}
DENSE = {"score_thresh": 0.005, "topk_candidates": 20, "detections_per_img": 6}
BOXES = [[[3.5, 4, 40, 33], [21, 9.5, 58, 38], [45, 2, 52, 13]], [[5, 11, 33.5, 47]]]


def head(tensor):
    return tensor.detach().flatten()[:20].clone()


def batch(counts, dtype):
    images, targets = [], []
    for n, (size, count) in enumerate(zip([(41, 63), (52, 37)], counts)):
        boxes = torch.tensor(BOXES[n], dtype=dtype)[:count]
        points = torch.cat([boxes.reshape(-1, 2, 2) * 0.9, torch.ones(len(boxes), 2, 1)], 2).float()
        target = {
            "boxes": tv_tensors.BoundingBoxes(boxes, format="XYXY", canvas_size=size),
            "labels": torch.tensor([2, 1, 2])[: len(boxes)],
            "masks": tv_tensors.Mask(pixels(len(boxes), *size) > 120, dtype=torch.uint8),
            "keypoints": points,
        }
        images.append(tv_tensors.Image(pixels(3, *size, seed=n) / 255, dtype=dtype))
        targets.append(target)
    return images, targets


def description(model):
    state = {key: head(value) for key, value in model.state_dict().items()}
    frozen = [name for name, each in model.named_parameters() if not each.requires_grad]
    return state, " ".join([*state, "|", *(path for path, _ in model.named_modules()), "|", *frozen])


def prepared(model, dtype=torch.float64):
    """The norms take the statistics of the last batch, so that results depend on the input, as trained ones do."""
    for layer in model.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.momentum = 1.0
    return model.to(dtype)


def trained(model, counts, dtype):
    model.zero_grad()
    losses = model(*batch(counts, dtype))
    sum(losses.values()).backward()
    gradients = {name: each.grad.norm() for name, each in model.named_parameters() if each.grad is not None}
    return list(losses), losses, gradients


def detect(make, batches=((3, 1),), dtype=torch.float64):
    model = make()
    initial = description(model)[0] if len(batches) > 1 else description(model)
    steps = [trained(prepared(model, dtype), counts, dtype) for counts in batches]
    with torch.no_grad():
        found = model.eval()(batch((0, 0), dtype)[0])
    assert all(len(each["boxes"]) for each in found)
    return initial, steps, found, list(found[0])


def segment(name):
    aux = {} if "lraspp" in name else {"aux_loss": "101" not in name}
    model = models.get_model(name, weights_backbone=None, num_classes=3, **aux)
    initial, x = description(model), numbers(2, 3, 35, 42).double()
    scores = prepared(model)(x)
    sum(each.square().sum() for each in scores.values()).backward()
    return initial, scores, head(next(model.parameters()).grad), model.eval()(x)


def published(name):
    options = FEW if "rcnn" in name else DENSE if "ssd" in name else DENSE | SIZES
    keypoints = {"num_keypoints": 2} if "keypoint" in name else {}
    return models.get_model(name, weights_backbone=None, num_classes=3, **options, **keypoints)


def pyramid():
    body = nn.Sequential(*(nn.Conv2d(inputs, 8, 3, stride, 1) for inputs, stride in ((3, 4), (8, 2))))
    return backbone_utils.BackboneWithFPN(body, {"0": "0", "1": "1"}, [8, 8], 32)


def small_rcnn(kind=detection.FasterRCNN, **branch):
    anchors = AnchorGenerator(((8, 16), (24, 32), (48, 64)), (0.5, 1.0))
    heads = {"box_head": TwoMLPHead(32 * 4, 9), "box_predictor": FastRCNNPredictor(9, 3)}
    pool = MultiScaleRoIAlign(["0", "1"], 2, 2, canonical_scale=100)
    return kind(pyramid(), rpn_anchor_generator=anchors, box_roi_pool=pool, **heads, **branch, **FEW)


def small_mask_rcnn():
    return small_rcnn(
        detection.MaskRCNN, mask_head=MaskRCNNHeads(32, [4], 2), mask_predictor=MaskRCNNPredictor(4, 4, 3)
    )


def small_keypoint_rcnn():
    layers, predictor = keypoint_rcnn.KeypointRCNNHeads(32, [24]), keypoint_rcnn.KeypointRCNNPredictor(24, 2)
    return small_rcnn(detection.KeypointRCNN, keypoint_head=layers, keypoint_predictor=predictor)


def small_retinanet(loss="l1"):
    model = detection.RetinaNet(
        pyramid(), 3, anchor_generator=AnchorGenerator((16, 32, 64) * 1, (0.5, 2)), **DENSE, **SIZES
    )
    model.head.regression_head._loss_type = loss
    nn.init.normal_(model.head.classification_head.cls_logits.weight, std=30)  # or all scores would be nearly equal
    return model


def small_fcos():
    return detection.FCOS(pyramid(), 3, anchor_generator=AnchorGenerator((4, 8, 16), (1,)), **DENSE, **SIZES)


def small_ssd():
    backbone = pyramid()
    del backbone.out_channels
    return SSD(backbone, DefaultBoxGenerator([[2], [2, 3], []]), (40, 48), 3, **DENSE)


def nothing_found():
    found = []
    for model in (small_mask_rcnn(), small_keypoint_rcnn(), small_retinanet(), small_fcos(), small_ssd()):
        getattr(model, "roi_heads", model).score_thresh = 1
        found.append(model.eval()(batch((0, 0), torch.float32)[0]))
    model = small_mask_rcnn().eval()
    model.rpn.score_thresh = 2
    return found, model(torch.stack([batch((0, 0), torch.float32)[0][0]] * 2))


def pasting():
    boxes = torch.tensor([[-3, -2, 5.5, 4], [4, 3, 12, 11], [2, 2, 2.2, 2.1], [0, 0, 9, 8]])
    return roi_heads.paste_masks_in_image(numbers(4, 1, 5, 5), boxes, (8, 9))


def saved_as(weights, model, older=()):
    """Into the cache, with the keys that the published file has."""
    torch.hub.set_dir("hub")
    os.makedirs("hub/checkpoints", exist_ok=True)
    state = dict(model.state_dict())
    for new, old in older:
        state = {key.replace(new, old): value for key, value in state.items()}
    torch.save(state, os.path.join("hub/checkpoints", os.path.basename(weights.url)))


def settings(model):
    return description(model), [float(each.eps) for each in model.modules() if hasattr(each, "eps")]


def fine_tuning():
    older = [
        ("rpn.head.conv.0.0", "rpn.head.conv"),
        ("_blocks.1.0", "_blocks.1"),
        ("mask_head.2.0", "mask_head.mask_fcn3"),
    ]
    source = detection.maskrcnn_resnet50_fpn(weights_backbone=None)
    saved_as(detection.MaskRCNN_ResNet50_FPN_Weights.COCO_V1, source, older)
    model = detection.maskrcnn_resnet50_fpn(weights="DEFAULT", **FEW)
    heads = model.roi_heads
    heads.box_predictor = FastRCNNPredictor(heads.box_predictor.cls_score.in_features, 3)
    heads.mask_predictor = MaskRCNNPredictor(heads.mask_predictor.conv5_mask.in_channels, 16, 3)
    return settings(model), settings(detection.maskrcnn_resnet50_fpn(pretrained=True, trainable_backbone_layers=5))


def older_retinanet():
    older = [(f"conv.{n}.0", f"conv.{2 * n}") for n in (3, 2, 1, 0)]
    saved_as(
        detection.RetinaNet_ResNet50_FPN_Weights.COCO_V1,
        detection.retinanet_resnet50_fpn(pretrained_backbone=False),
        older,
    )
    return settings(detection.retinanet_resnet50_fpn(weights=detection.RetinaNet_ResNet50_FPN_Weights.DEFAULT))


def trained_backbones():
    saved_as(models.MobileNet_V3_Large_Weights.IMAGENET1K_V1, models.mobilenet_v3_large())
    saved_as(models.ResNet18_Weights.IMAGENET1K_V1, models.resnet18())
    weights = segmentation.DeepLabV3_MobileNet_V3_Large_Weights.DEFAULT
    saved_as(weights, segmentation.deeplabv3_mobilenet_v3_large(aux_loss=True))
    deeplab = segmentation.deeplabv3_mobilenet_v3_large(weights=weights)
    deeplab.classifier, deeplab.aux_classifier = DeepLabHead(960, 2), FCNHead(40, 2)
    made = (
        deeplab,
        detection.fasterrcnn_mobilenet_v3_large_320_fpn(),
        detection.ssdlite320_mobilenet_v3_large(trainable_backbone_layers=2),
        backbone_utils.resnet_fpn_backbone("resnet18", True, trainable_layers=0, returned_layers=[2, 4]),
        backbone_utils.resnet_fpn_backbone(backbone_name="resnet18", pretrained=False),
        backbone_utils.mobilenet_backbone(backbone_name="mobilenet_v2", weights=None, fpn=False),
    )
    return [settings(each) for each in made]


def catalogue():
    names = [models.list_models(each) for each in (detection, segmentation)]
    members = [each for name in names[0] + names[1] for each in models.get_model_weights(name)]
    facts = [f"{each!r} {each.url} {each.meta['categories'][-1]} {each.meta.get('keypoint_names')}" for each in members]
    classes = [sorted(name for name in vars(each) if name[0].isupper()) for each in (detection, segmentation)]
    prepared_images = [
        each.transforms()(torch.tensor(pixels(3, 5, 4)))[:, ::60, ::60] for each in (members[0], members[-1])
    ]
    return names, facts, classes, prepared_images


def training_on(**changes):
    images, targets = batch((3, 1), torch.float32)
    return small_mask_rcnn()(images, [{**each, **changes} for each in targets])


SMALL = (small_rcnn, small_mask_rcnn, small_keypoint_rcnn, small_retinanet, small_fcos, small_ssd)
CHECKS = {f"small {make.__name__[6:]}": partial(detect, make, ((3, 1), (2, 0), (0, 0))) for make in SMALL}
CHECKS |= {f"single {make.__name__[6:]}": partial(detect, make, dtype=torch.float32) for make in SMALL}
CHECKS |= {f"loss {name}": partial(detect, partial(small_retinanet, name)) for name in ("smooth_l1", "ciou", "diou")}
CHECKS |= {f"small {each.__name__}": each for each in (nothing_found, pasting, catalogue)}
CHECKS |= {f"run {name}": partial(detect, partial(published, name)) for name in models.list_models(detection)}
CHECKS |= {f"run {name}": partial(segment, name) for name in models.list_models(segmentation)}
CHECKS |= {each.__name__: each for each in (fine_tuning, older_retinanet, trained_backbones)}
CHECKS |= {
    "small lraspp": partial(segment, "lraspp_mobilenet_v3_large"),
    "small refuses no targets": lambda: small_rcnn()([numbers(3, 9, 9)]),
    "small refuses bytes": lambda: small_rcnn().eval()([torch.tensor(pixels(3, 9, 9))]),
    "small refuses a flat box": lambda: training_on(boxes=torch.tensor([[1.0, 2, 1, 5]])),
    "small refuses a vector for boxes": lambda: training_on(boxes=torch.tensor([1.0, 2, 3, 5])),
    "small refuses float labels": lambda: training_on(labels=torch.ones(3)),
    "small refuses too few levels": lambda: detection.RetinaNet(pyramid(), 2, **SIZES).eval()([numbers(3, 9, 9)]),
}
