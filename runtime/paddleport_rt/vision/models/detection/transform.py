"""Making one batch of a list of images, and taking detections back to the size of each."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import paddle

from .... import _functions as ops
from .... import method, nn
from ...._core.dtypes import Tensor
from ....nn import functional as F
from ...transforms._base import uniform
from ...transforms._presets import MEAN, STD
from ._masks import paste_masks_in_image
from ._utils import Target, Tensors
from .image_list import ImageList

__all__ = ["GeneralizedRCNNTransform", "resize_boxes", "resize_keypoints"]

Size = Sequence[int]


def _ratios(like: Tensor, old: Size, new: Size) -> Tensor:
    """Along x and y."""
    return ops.div(
        *(ops.tensor([width, height], dtype=paddle.float32, device=like.device) for height, width in (new, old))
    )


def resize_boxes(boxes: Tensor, original_size: Size, new_size: Size) -> Tensor:
    scaled = boxes * ops.tile(_ratios(boxes, original_size, new_size), (2,))
    return method.to(scaled, boxes.dtype) if boxes.dtype.is_floating_point else scaled


def resize_keypoints(keypoints: Tensor, original_size: Size, new_size: Size) -> Tensor:
    return ops.cat([keypoints[..., :2] * _ratios(keypoints, original_size, new_size), keypoints[..., 2:]], -1)


class GeneralizedRCNNTransform(nn.Module):
    def __init__(
        self,
        min_size: Any,
        max_size: int,
        image_mean: Sequence[float] | None,
        image_std: Sequence[float] | None,
        size_divisible: int = 32,
        fixed_size: Size | None = None,
        **kwargs: Any,
    ) -> None:
        """As in torchvision, it takes the keywords that a model does not know, and they have no meaning."""
        super().__init__()
        self.min_size, self.max_size = min_size if isinstance(min_size, (list, tuple)) else (min_size,), max_size
        self.image_mean = list(MEAN) if image_mean is None else image_mean
        self.image_std = list(STD) if image_std is None else image_std
        self.size_divisible, self.fixed_size = size_divisible, fixed_size
        self._skip_resize = kwargs.get("_skip_resize", False)

    def extra_repr(self) -> str:
        return f"mean={self.image_mean}, std={self.image_std}, min_size={self.min_size}, max_size={self.max_size}"

    def normalize(self, image: Tensor) -> Tensor:
        if not image.dtype.is_floating_point:
            raise TypeError(f"a detector takes floating images with values from 0 to 1, not {image.dtype}")
        mean, std = (ops.as_tensor(each, image.dtype, image.device) for each in (self.image_mean, self.image_std))
        return (image - mean[:, None, None]) / std[:, None, None]

    def torch_choice(self, k: Sequence[int]) -> int:
        return k[int(uniform(0, len(k)))]

    def resize(self, image: Tensor, target: Target | None = None) -> tuple[Tensor, Any]:
        if self.training and self._skip_resize:
            return image, target
        old, shortest = image.shape[-2:], self.torch_choice(self.min_size) if self.training else self.min_size[-1]
        scale = min(shortest / min(old), self.max_size / max(old))
        new = [int(side * scale) for side in old] if self.fixed_size is None else list(self.fixed_size[::-1])
        if target is not None:
            target["boxes"] = resize_boxes(target["boxes"], old, new)
            if "masks" in target:
                masks = method.to(target["masks"][:, None], paddle.float32)
                target["masks"] = method.to(F.interpolate(masks, new)[:, 0], paddle.uint8)
            if "keypoints" in target:
                target["keypoints"] = resize_keypoints(target["keypoints"], old, new)
        return F.interpolate(image[None], new, mode="bilinear", align_corners=False)[0], target

    def batch_images(self, images: Tensors, size_divisible: int = 32) -> Tensor:
        channels, *sides = map(max, zip(*(image.shape for image in images)))
        height, width = (math.ceil(side / size_divisible) * size_divisible for side in sides)
        return ops.stack(
            [F.pad(x, (0, width - x.shape[2], 0, height - x.shape[1], 0, channels - x.shape[0])) for x in images]
        )

    def forward(self, images: Tensors, targets: Sequence[Target] | None = None) -> tuple[ImageList, Any]:
        resized, copies = [], []
        for n, image in enumerate(images):
            if image.ndim != 3:
                raise ValueError(f"a detector takes a list of images of shape (C, H, W), not {tuple(image.shape)}")
            image, target = self.resize(self.normalize(image), None if targets is None else dict(targets[n].items()))
            resized.append(image)
            copies.append(target)
        batch = ImageList(self.batch_images(resized, self.size_divisible), [tuple(x.shape[-2:]) for x in resized])
        return batch, None if targets is None else copies

    def postprocess(
        self, result: list[Target], image_shapes: Sequence[Size], original_image_sizes: Sequence[Size]
    ) -> list[Target]:
        for found, used, original in () if self.training else zip(result, image_shapes, original_image_sizes):
            found["boxes"] = resize_boxes(found["boxes"], used, original)
            if "masks" in found:
                found["masks"] = paste_masks_in_image(found["masks"], found["boxes"], original)
            if "keypoints" in found:
                found["keypoints"] = resize_keypoints(found["keypoints"], used, original)
        return result
