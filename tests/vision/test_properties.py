import pytest

from tests.support.parity import ProgramFailed, run_converted

PROGRAM = """
import torch
from einops import rearrange
from hypothesis import given, settings, strategies as st
from torchvision import ops, tv_tensors
from torchvision.models.detection._utils import BoxCoder
from torchvision.transforms import functional as F, v2

quick = settings(derandomize=True, max_examples=30, deadline=None, database=None)

@quick
@given(st.lists(st.tuples(*[st.integers(0, 6)] * 2, *[st.integers(1, 6)] * 2), min_size=1), st.floats(0.05, 0.95))
def nms_drops_exactly_the_boxes_that_a_better_kept_one_overlaps(rows, limit):
    boxes = ops.box_convert(torch.tensor(rows, dtype=torch.float32), "xywh", "xyxy")
    kept = ops.nms(boxes, -torch.arange(len(rows)).float(), limit).tolist()
    overlaps = ops.box_iou(boxes, boxes).tolist()
    assert kept == [n for n in range(len(rows)) if not any(overlaps[n][other] > limit for other in kept if other < n)]

@quick
@given(st.tuples(*[st.integers(-9, 9)] * 2, *[st.integers(1, 9)] * 2))
def pil_images_and_tensors_crop_alike(box):
    image = torch.arange(1, 91, dtype=torch.uint8).reshape(3, 5, 6)
    assert torch.equal(F.crop(image, *box), F.pil_to_tensor(F.crop(F.to_pil_image(image), *box)))

BOX = st.tuples(*[st.integers(0, 6)] * 2, *[st.integers(1, 6)] * 2)

@quick
@given(BOX, st.sampled_from(["XYXY", "XYWH", "CXCYWH"]), st.integers(0, 99))
def a_box_stays_around_its_mask(box, format, seed):
    torch.manual_seed(seed)
    mask = torch.zeros(1, 12, 14, dtype=torch.bool)
    mask[:, box[1] : box[1] + box[3], box[0] : box[0] + box[2]] = True
    boxes = tv_tensors.BoundingBoxes(box, format="XYWH", canvas_size=(12, 14), dtype=torch.float32)
    moves = v2.RandomHorizontalFlip(), v2.RandomZoomOut(), v2.RandomVerticalFlip(), v2.RandomCrop(10), v2.Resize(20)
    steps = [v2.ConvertBoundingBoxFormat(format), *moves, v2.SanitizeBoundingBoxes(labels_getter=None)]
    boxes, mask = v2.Compose([*steps, v2.ConvertBoundingBoxFormat("XYXY")])(boxes, tv_tensors.Mask(mask))
    assert torch.equal(boxes, ops.masks_to_boxes(mask) + torch.tensor([0, 0, 1, 1]))

@quick
@given(BOX, BOX)
def decoding_undoes_encoding(box, anchor):
    box, anchor = ops.box_convert(torch.tensor([[box], [anchor]]).float(), "xywh", "xyxy")
    coder = BoxCoder((10, 9, 5, 4))
    assert torch.allclose(coder.decode_single(coder.encode_single(box, anchor), anchor), box, atol=1e-4)

@quick
@given(st.tuples(*[st.integers(0, 3)] * 3))
def rearranging_is_permuting_and_flattening(shape):
    x = torch.rand(shape)
    assert torch.equal(rearrange(x, "a b c -> (c a) b"), x.permute(2, 0, 1).flatten(0, 1))

result = [check() for name, check in list(globals().items()) if hasattr(check, "hypothesis")]
"""


def test_properties_hold():
    assert run_converted(PROGRAM) == [None] * 5


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("v2.ElasticTransform(1.0, 0.5)(BoundingBoxes([1, 1, 3, 3], format='XYXY', canvas_size=(9, 9)))", "move boxes"),
        ("BoundingBoxes([1.0, 1, 3, 3, 9], format='XYWHR', canvas_size=(9, 9))", "rotated boxes"),
        ("torch.jit.script(torch.nn.Sequential(GeneralizedRCNN(None, None, None, None)))", "a scripted detector"),
    ],
)
def test_what_is_not_covered_raises(call, reason):
    imports = """
import torch
from torchvision.models.detection.generalized_rcnn import GeneralizedRCNN
from torchvision.transforms import v2
from torchvision.tv_tensors import BoundingBoxes
"""
    with pytest.raises(ProgramFailed, match=reason):
        run_converted(imports + call)
