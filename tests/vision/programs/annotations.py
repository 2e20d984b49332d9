"""Masks, boxes and keypoints: as tv_tensors, through the v2 transforms, and from datasets."""

import copy
import json
import pickle
from pathlib import Path

import torch
from _inputs import IMAGES, numbers, pixels
from PIL import Image
from torchvision import datasets, transforms, tv_tensors, utils
from torchvision.transforms import InterpolationMode, v2
from torchvision.transforms.v2 import functional as F
from torchvision.tv_tensors import BoundingBoxes, KeyPoints, Mask

SIZE = (21, 30)
CORNERS = [[2.5, 3.25, 14.5, 17.75], [11.25, 1.5, 29.5, 9.25], [0.25, 12.5, 7.5, 20.5]]


def shown(value):
    """With the class and the metadata of each tensor."""
    if isinstance(value, dict):
        return {key: shown(value[key]) for key in sorted(value)}
    if isinstance(value, (list, tuple)):
        return [shown(item) for item in value]
    if not isinstance(value, tv_tensors.TVTensor):
        return value
    facts = [getattr(value, name, None) for name in ("format", "canvas_size", "clamping_mode")]
    return {f"{type(value).__name__} {facts}": value}


def boxes(format="XYXY", dtype=None, **options):
    corners = BoundingBoxes(CORNERS, format="xyxy", canvas_size=SIZE, dtype=dtype, **options)
    return F.convert_bounding_box_format(corners, new_format=format)


def usual():
    masks, labels = Mask(pixels(3, *SIZE) > 120), torch.tensor([1, 2, 3])
    return tv_tensors.Image(IMAGES["bytes"]() / 255), {"boxes": boxes(), "masks": masks, "labels": labels, "id": 4}


def others():
    """The image is not first."""
    target = {
        "labels": torch.tensor([1, 2, 3]),
        "boxes": [boxes("XYWH"), boxes("CXCYWH", clamping_mode=None), boxes("CXCYWH", torch.int64)],
        "points": KeyPoints(torch.tensor(CORNERS).reshape(3, 2, 2), canvas_size=SIZE),
        "classes": Mask(pixels(*SIZE) % 5, dtype=torch.int64),
    }
    return ({**target, "image": IMAGES["pil"]()},)


def empty():
    none = BoundingBoxes(torch.zeros(0, 4), format="XYXY", canvas_size=SIZE)
    masks = Mask(torch.zeros(0, *SIZE, dtype=torch.uint8))
    return IMAGES["bytes"]() / 255, {"boxes": none, "masks": masks, "labels": torch.zeros(0, dtype=torch.int64)}


FILLS = {tv_tensors.Image: (0.1, 0.2, 0.3), torch.Tensor: 0.5, Image.Image: (9, 8, 7), "others": 1}
TRANSFORMS = {
    "resize": [v2.Resize(13), v2.Resize((33, 8), InterpolationMode.NEAREST_EXACT), v2.Resize(None, max_size=17)],
    "flip": [v2.RandomHorizontalFlip(1), v2.RandomVerticalFlip(1)],
    "crop": [v2.CenterCrop((10, 33)), v2.RandomCrop(12), v2.RandomCrop((25, 9), 1, True, FILLS)],
    "resized crop": [v2.RandomResizedCrop((11, 14))],
    "pad": [v2.Pad((1, 2, -3, 4), FILLS), v2.RandomZoomOut(FILLS, (1.2, 2), 1), v2.RandomZoomOut(p=0.01)],
    "affine": [v2.RandomAffine(30, (0.2, 0.1), (0.7, 1.3), 9, InterpolationMode.BILINEAR, FILLS, (4, 7))],
    "rotation": [v2.RandomRotation(70)],
    "perspective": [v2.RandomPerspective(0.3, 1)],
    "sizes": [v2.ScaleJitter((20, 24)), v2.RandomShortestSize([9, 14, 40], 25), v2.RandomResize(8, 20)],
    "iou crop": [v2.Compose([v2.RandomIoUCrop(trials=3), v2.SanitizeBoundingBoxes(2, 9)])] * 3,
    "colours": [v2.RandomPhotometricDistort(), v2.RandomPhotometricDistort(p=1), v2.RandomGrayscale(1), v2.RGB()],
    "formats": [v2.ConvertBoundingBoxFormat(format) for format in ("XYWH", tv_tensors.BoundingBoxFormat.CXCYWH)],
    "dtypes": [
        v2.ToDtype(torch.float64, scale=True),
        v2.ToDtype({tv_tensors.Image: torch.uint8, Mask: torch.float32, "others": None}, scale=True),
        v2.ToImage(),
        v2.ToPureTensor(),
    ],
}
CHECKS = {
    f"{name}, {sample.__name__}": lambda steps=steps, sample=sample: shown([step(*sample()) for step in steps])
    for name, steps in TRANSFORMS.items()
    for sample in (usual, others, empty)
}


def expanding():
    return shown([v2.RandomRotation(70, expand=True)(*sample()) for sample in (usual, others, empty)])


def clamping():
    beyond = tv_tensors.wrap(boxes() * 2 - 5, like=boxes())
    points = KeyPoints([[-3, 4], [40, 25]], canvas_size=SIZE)
    plain = beyond.as_subclass(torch.Tensor)
    return shown([
        [step(beyond, points) for step in (v2.ClampBoundingBoxes(), v2.SetClampingMode(None), v2.ClampKeyPoints())],
        F.clamp_bounding_boxes(plain, tv_tensors.BoundingBoxFormat.XYWH, SIZE, "hard"),
        F.sanitize_bounding_boxes(plain.abs(), "XYXY", (40, 30), 3),
        F.convert_bounding_box_format(plain.long(), "CXCYWH", "XYWH"),
        v2.SanitizeBoundingBoxes(7, labels_getter=None)(boxes(), Mask(pixels(*SIZE))),
        v2.RandomCrop(9)(boxes()),
        [F.get_size(each) for each in (beyond, points, Mask(pixels(4, 5)))],
    ])  # fmt: skip


def classes_of_results():
    given, image = boxes(), tv_tensors.Image(IMAGES["gray pil"]())
    kept = [given.clone(), given.detach(), given.to(torch.float64), given.to("cpu"), copy.deepcopy(given)]
    kept += [pickle.loads(pickle.dumps(given)), boxes().requires_grad_(), tv_tensors.wrap(given[0], like=given)]
    dropped = [given + 1, given[1:], given.float(), given.cpu(), given.abs(), given.contiguous(), *given.unbind(1)]
    dropped += [torch.clone(given), torch.detach(image)]
    kept += [torch.Tensor.clone(given), given.clone(memory_format=torch.contiguous_format)]
    dropped += [image.squeeze(0), torch.stack([image, image]), boxes().add_(1), image.permute(1, 2, 0).numpy()]
    with tv_tensors.set_return_type("TVTensor"):
        kept += [given + 1, given[1:], torch.cat([given, given]), *given.split(2), given.abs(), given.double()]
    given[0, 1] = 7
    older = transforms.Compose([transforms.CenterCrop(4), transforms.ToPILImage()])(image)
    return shown([kept, dropped, given, given * 2, older, len(given), given.tolist(), isinstance(image, torch.Tensor)])


def memory_and_gradients():
    data, leaf = torch.zeros(2, 2), numbers(3, 4, 4).requires_grad_()
    Mask(data)[0] = 3
    v2.Resize(2)(tv_tensors.Image(leaf * 2)).sum().backward()
    return data, leaf.grad


def in_workers():
    loader = torch.utils.data.DataLoader([usual()] * 2, 2, num_workers=1, collate_fn=lambda batch: tuple(zip(*batch)))
    stacked = torch.utils.data.DataLoader([(usual()[0], Mask(pixels(*SIZE)))] * 2, 2, num_workers=1)
    return shown([*loader, *stacked])


def own_kinds():
    class Depth(tv_tensors.TVTensor):
        pass

    F.register_kernel("hflip", Depth)(lambda depth: tv_tensors.wrap(-depth, like=depth))
    depth, video = numbers(2, 3).as_subclass(Depth), tv_tensors.Video(numbers(2, 3, 4, 5))
    return shown([step(depth, video) for step in (v2.RandomHorizontalFlip(1), v2.RandomVerticalFlip(1))])


def drawings():
    image, masks = IMAGES["bytes"](), torch.tensor(pixels(3, *SIZE) > 170)
    points, labels = boxes().reshape(1, 6, 2), ["a", None, "c"]
    visible = torch.tensor([[1, 1, 0, 1, 1, 1]])
    return [
        [
            utils.draw_bounding_boxes(each, boxes()),
            utils.draw_bounding_boxes(each[:1], boxes(), labels, ["red", (1, 2, 3), "#0f0"], True, 2),
            utils.draw_bounding_boxes(each, boxes(), labels, "blue", fill_labels=True, label_background_colors="white"),
            utils.draw_segmentation_masks(each, masks),
            utils.draw_segmentation_masks(each, masks[0], 0.5, "red"),
            utils.draw_keypoints(each, points, [(0, 1), (1, 2)], "blue", 1, 2, visible),
            utils.draw_keypoints(each, points),
        ]
        for each in (image, tv_tensors.Image(image / 255))
    ]


def saved():
    torch.save(usual(), "sample.pt")
    homes = [type(each).__module__ for each in (usual()[0], boxes(), Mask([1]), others()[0]["points"])]
    return shown(torch.load("sample.pt", weights_only=False)), homes


def coco_files():
    Path("coco").mkdir(exist_ok=True)
    for n in (7, 3):
        Image.fromarray(pixels(*SIZE, seed=n)).save(f"coco/{n}.png")
    outlines = [[[2, 3, 14, 3, 9, 17]], {"counts": [100, 30, 500], "size": list(SIZE)}]
    common = {"image_id": 3, "area": 9.0, "iscrowd": 0, "bbox": [2, 3.5, 12, 14], "caption": "a cat"}
    objects = [{**common, "id": n, "category_id": n + 1, "segmentation": each} for n, each in enumerate(outlines)]
    images = [{"id": n, "file_name": f"{n}.png"} for n in (7, 3)]
    Path("coco/all.json").write_text(json.dumps({"images": images, "annotations": objects}))
    return "coco", "coco/all.json"


def coco():
    plain = datasets.CocoDetection(*coco_files(), transforms.ToTensor(), len)
    flipped = datasets.CocoDetection(*coco_files(), transforms=v2.RandomHorizontalFlip(1))
    wrapped = pickle.loads(pickle.dumps(datasets.wrap_dataset_for_transforms_v2(flipped, "all")))
    usual_keys = datasets.wrap_dataset_for_transforms_v2(datasets.CocoDetection(*coco_files()))
    found = [plain[0], plain.ids, datasets.CocoCaptions(*coco_files())[0], wrapped[0], wrapped[1], usual_keys[0][1]]
    return shown([found, len(wrapped), wrapped.ids, isinstance(wrapped, datasets.CocoDetection)])


def voc():
    root = Path("VOCdevkit/VOC2007")
    for folder in ("JPEGImages", "Annotations", "SegmentationClass", "ImageSets/Main", "ImageSets/Segmentation"):
        (root / folder).mkdir(parents=True)
        (root / folder / "test.txt").write_text("a\r\nb\r\n")
    box = "<bndbox><xmin>1</xmin><ymin>2</ymin><xmax>9</xmax><ymax> 8 </ymax></bndbox>"
    for count, name in enumerate("ab", 1):
        Image.fromarray(pixels(*SIZE)).save(root / f"JPEGImages/{name}.jpg")
        Image.fromarray(pixels(*SIZE) % 4).convert("P").save(root / f"SegmentationClass/{name}.png")
        objects = f"<object><name>dog</name><pose/>{box}</object>" * count
        (root / f"Annotations/{name}.xml").write_text(f"<annotation>\n<folder>x</folder>{objects}</annotation>")
    both = [kind(".", "2007", "test") for kind in (datasets.VOCDetection, datasets.VOCSegmentation)]
    wrapped = [datasets.wrap_dataset_for_transforms_v2(each)[1] for each in both]
    return shown([[list(each) for each in both], wrapped, both[0].annotations, both[1].masks, both[0].url])


CHECKS |= {each.__name__: each for each in (expanding, clamping, classes_of_results, memory_and_gradients, in_workers)}
CHECKS |= {each.__name__: each for each in (own_kinds, drawings, saved, coco, voc)}
CHECKS |= {
    f"refuses {name}": lambda step=step: step(*usual())
    for name, step in {
        "five crops": v2.FiveCrop(4),
        "a policy": v2.RandAugment(),
        "to mix": v2.MixUp(num_classes=4),
        "to reflect": v2.Pad(2, padding_mode="reflect"),
        "a colour for a mask": v2.Pad(2, (1, 2, 3)),
        "a missing dtype": v2.ToDtype({Mask: torch.int64}),
    }.items()
}
CHECKS |= {
    "refuses unequal sizes": lambda: v2.RandomCrop(4)(Image.new("L", (9, 9)), boxes()),
    "refuses to brighten boxes": lambda: F.adjust_brightness(boxes(), 2),
    "refuses too few labels": lambda: v2.SanitizeBoundingBoxes()(boxes(), torch.tensor([1])),
    "refuses no labels": lambda: v2.SanitizeBoundingBoxes()({"boxes": boxes()}),
    "refuses a year": lambda: datasets.VOCDetection(".", "2012", "test"),
    "refuses a missing VOC": lambda: datasets.VOCDetection("nowhere"),
}
