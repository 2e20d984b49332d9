from tests.support.parity import run_converted

PROGRAM = """
import torch
from einops import rearrange
from hypothesis import given, settings, strategies as st
from torchvision import ops
from torchvision.transforms import functional as F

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

@quick
@given(st.tuples(*[st.integers(0, 3)] * 3))
def rearranging_is_permuting_and_flattening(shape):
    x = torch.rand(shape)
    assert torch.equal(rearrange(x, "a b c -> (c a) b"), x.permute(2, 0, 1).flatten(0, 1))

result = [check() for name, check in list(globals().items()) if hasattr(check, "hypothesis")]
"""


def test_properties_hold():
    assert run_converted(PROGRAM) == [None] * 3
