"""torchvision.ops, with gradients."""

import torch
from _inputs import numbers
from torchvision import ops
from torchvision.ops.boxes import box_area
from torchvision.ops.feature_pyramid_network import LastLevelMaxPool, LastLevelP6P7
from torchvision.ops.misc import FrozenBatchNorm2d


def boxes(count, seed=0):
    corner, sides = numbers(2, count, 2, seed=seed)
    return torch.cat([corner * 3 + 5, corner * 3 + 5.1 + sides.abs() * 5], 1)


def with_gradients(function, *inputs):
    inputs = [each.requires_grad_() for each in inputs]
    output = function(*inputs)
    (output * numbers(*output.shape, 1, seed=9)[..., 0]).sum().backward()
    return output, [each.grad for each in inputs]


def rois():
    odd = torch.tensor(
        [[3.0, 3, 3, 3], [2.2, 2.1, 2.6, 2.9], [-9, -9, -5, -5], [0, 0, 40, 40], [1, 3, 5, 7], [6, 6, 4, 4]]
    )
    return torch.cat([torch.tensor([2.0, 0, 2] * 4)[:, None], torch.cat([boxes(6), odd])], 1)


def pooling(function, *options):
    return lambda: with_gradients(lambda x: function(x, rois(), *options), numbers(3, 2, 9, 11))


def nms():
    many, scores = boxes(300), numbers(300).round(decimals=1)
    edge = torch.tensor([[0.0, 0, 10, 1], [0, 0, 3, 1], [0, 0, 5, 1], [4, 4, 4, 4], [4, 4, 4, 4]])
    return (
        [ops.nms(many, scores, limit) for limit in (0, 0.3, 0.7)],
        [ops.nms(edge, -torch.arange(5.0), limit) for limit in (0.3, 0.5)],
        ops.nms(many.double(), scores.double(), 0.5),
        ops.nms(many[:0], scores[:0], 0.5),
        ops.batched_nms(many, numbers(300), torch.arange(300) % 3, 0.3),
    )


def utilities():
    formats, whole, masks = ("xyxy", "xywh", "cxcywh"), boxes(4).long(), numbers(3, 5, 6) > 1
    return (
        [ops.box_convert(each, a, b) for a in formats for b in formats for each in (boxes(3), whole)],
        [box_area(each) for each in (boxes(3), whole, whole.short(), boxes(3).half())],
        [ops.box_iou(boxes(3), boxes(2, 1), fmt) for fmt in formats],
        (ops.box_iou(whole, whole), ops.generalized_box_iou(whole, whole[:0])),
        (ops.clip_boxes_to_image(boxes(5), (6, 9)), ops.remove_small_boxes(boxes(9), 2), ops.masks_to_boxes(masks)),
    )


def deform(masked):
    layer = ops.DeformConv2d(4, 6, (3, 2), (2, 1), (1, 0), (1, 2), groups=2)
    inputs = [numbers(3, 4, 7, 6), numbers(3, 24, 4, 4) * 2, numbers(3, 12, 4, 4)][: 2 + masked]
    return with_gradients(layer, *inputs), [each.grad for each in layer.parameters()]


def layers():
    frozen = FrozenBatchNorm2d(4)
    frozen.load_state_dict({key: numbers(4).abs() for key in torch.nn.BatchNorm2d(4).state_dict()})
    model = torch.nn.Sequential(
        ops.Conv2dNormActivation(3, 4, (3, 5), dilation=2),
        frozen,
        ops.SqueezeExcitation(4, 2),
        ops.StochasticDepth(0.4, "row"),
        ops.Permute([0, 2, 3, 1]),
        ops.MLP(4, [5, 2], torch.nn.LayerNorm, dropout=0.2),
    )
    volume = ops.Conv3dNormActivation(1, 2)(numbers(2, 1, 3, 3, 3))
    return with_gradients(model, numbers(5, 3, 6, 6)), model.state_dict(), repr(model), volume


def pyramid():
    features = {str(n): numbers(2, n + 2, side, side + 1) for n, side in enumerate((16, 8, 4))}
    networks = [ops.FeaturePyramidNetwork([2, 3, 4], 3, extra) for extra in (LastLevelMaxPool(), LastLevelP6P7(4, 3))]
    levels = [network(features) for network in networks]
    pool = ops.MultiScaleRoIAlign(["0", "1", "2"], 2, 2, canonical_scale=16, canonical_level=3)
    return levels, networks[1].state_dict(), pool(levels[0], [boxes(5) * 4, boxes(3, 1) * 2], [(64, 68), (50, 60)])


PAIRWISE = ops.box_iou, ops.generalized_box_iou, ops.distance_box_iou, ops.complete_box_iou
LOSSES = ops.generalized_box_iou_loss, ops.distance_box_iou_loss, ops.complete_box_iou_loss
CHECKS = {each.__name__: each for each in (nms, utilities, layers, pyramid)} | {
    "overlaps": lambda: [with_gradients(each, boxes(7), boxes(5, 1)) for each in PAIRWISE],
    "box losses": lambda: [
        (with_gradients(each, boxes(9), boxes(9, 1)), each(boxes(0), boxes(0), "mean")) for each in LOSSES
    ],
    "scored boxes": lambda: [
        f(boxes(3).repeat(1, 2)[:, :5]) for f in (box_area, lambda x: ops.remove_small_boxes(x, 2))
    ],
    "focal loss": lambda: [
        with_gradients(
            lambda x, o=options: ops.sigmoid_focal_loss(x, (numbers(4, 5, seed=1) > 0).float(), *o), numbers(4, 5) * 4
        )
        for options in ((), (-1, 1.5, "mean"))
    ],
    "roi_align": pooling(ops.roi_align, (2, 3), 0.5),
    "roi_align, sampled": pooling(ops.roi_align, 2, 1, 2),
    "roi_align, aligned": pooling(ops.roi_align, 3, 0.7, -1, True),
    "roi_align, aligned and sampled": pooling(ops.roi_align, 3, 0.7, 2, True),
    "roi_align, lists": lambda: [ops.RoIAlign(2, 1, 2)(numbers(2, 2, 9, 9), [boxes(0), boxes(n)]) for n in (0, 2)],
    "roi_pool": pooling(ops.roi_pool, (2, 3), 0.5),
    "deform_conv2d": lambda: deform(False),
    "deform_conv2d, masked": lambda: deform(True),
    "refuses an offset": lambda: ops.deform_conv2d(numbers(1, 1, 5, 5), numbers(1, 18, 5, 5), numbers(1, 1, 3, 3)),
    "refuses scores": lambda: ops.nms(boxes(3), numbers(2), 0.5),
}
