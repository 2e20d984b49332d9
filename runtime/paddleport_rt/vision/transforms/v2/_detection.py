"""The v2 transforms for training detectors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .... import _functions as ops
from .... import method
from ...._core.dtypes import Tensor, is_tensor
from ....utils._pytree import tree_flatten, tree_unflatten
from ...ops.boxes import box_iou
from ...tv_tensors import BoundingBoxes, KeyPoints, Mask, wrap
from ...tv_tensors._bounding_boxes import checked_clamping_mode
from ...tv_tensors._tv_tensor import plain
from .._base import Step, chance, index, integer, uniform
from .._color import JITTERED
from ..functional._images import BILINEAR, Picture
from . import functional as F
from ._kernels import is_image, rewrapped
from ._queries import get_bounding_boxes, has_all, labels_finder, query_size
from ._transform import Ported, Sized, Transform

Range = Sequence[float]


def _between(bounds: Range, count: int = 1) -> Tensor:
    """Products with it are float32, which decides how sizes round."""
    return bounds[0] + ops.rand(count) * (bounds[1] - bounds[0])


def _shares(sides: Sequence[int], shares: Tensor) -> list[int]:
    return [int(each) for each in (ops.tensor(sides) * shares).tolist()]


class _RandomSize(Sized, Step):
    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return self._functions.resize(img, drawn, self.interpolation, antialias=self.antialias)


class ScaleJitter(_RandomSize):
    def __init__(
        self,
        target_size: Sequence[int],
        scale_range: Range = (0.1, 2.0),
        interpolation: Any = BILINEAR,
        antialias: bool | None = True,
    ) -> None:
        self._keep(target_size=target_size, scale_range=scale_range, interpolation=interpolation, antialias=antialias)

    def _draw(self, img: Picture) -> tuple[Any, ...]:
        fitting = min(wanted / has for wanted, has in zip(self.target_size, img.size))
        return tuple(_shares(F.get_size(img), fitting * _between(self.scale_range)))


class RandomShortestSize(_RandomSize):
    def __init__(
        self, min_size: Any, max_size: int | None = None, interpolation: Any = BILINEAR, antialias: bool | None = True
    ) -> None:
        sizes = [min_size] if isinstance(min_size, int) else list(min_size)
        self._keep(min_size=sizes, max_size=max_size, interpolation=interpolation, antialias=antialias)

    def _draw(self, img: Picture) -> tuple[Any, ...]:
        scale = self.min_size[index(len(self.min_size))] / min(img.size)
        scale = scale if self.max_size is None else min(scale, self.max_size / max(img.size))
        return tuple(int(side * scale) for side in F.get_size(img))


class RandomResize(Ported, Step):
    def __init__(
        self, min_size: int, max_size: int, interpolation: Any = BILINEAR, antialias: bool | None = True
    ) -> None:
        self._keep(min_size=min_size, max_size=max_size, interpolation=interpolation, antialias=antialias)

    def _draw(self, img: Picture) -> tuple[Any, ...]:
        return (ops.randint(self.min_size, self.max_size, ()).item(),)

    _change = _RandomSize._change


class RandomZoomOut(Sized, Step):
    def __init__(self, fill: Any = 0, side_range: Range = (1.0, 4.0), p: float = 0.5) -> None:
        if len(side_range) != 2 or not 1 <= side_range[0] <= side_range[1] or not 0 <= p <= 1:
            raise ValueError("side_range should be (min, max) from 1 upwards, and p between 0 and 1")
        self._keep(fill=fill, side_range=side_range, p=p)

    def _draw(self, img: Picture) -> tuple[Any, ...] | None:
        if not chance(self.p):
            return None
        added = [new - old for new, old in zip(_shares(img.size, _between(self.side_range)), img.size)]
        left, top = _shares(added, ops.rand(2))
        return left, top, added[0] - left, added[1] - top

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return self._functions.pad(img, drawn, self.fill)


class RandomIoUCrop(Ported, Step):
    """The crop of the SSD paper. Boxes whose centre falls outside become empty, for `SanitizeBoundingBoxes` to drop."""

    def __init__(
        self,
        min_scale: float = 0.3,
        max_scale: float = 1.0,
        min_aspect_ratio: float = 0.5,
        max_aspect_ratio: float = 2.0,
        sampler_options: Range | None = None,
        trials: int = 40,
    ) -> None:
        self._keep(min_scale=min_scale, max_scale=max_scale, trials=trials)
        self.min_aspect_ratio, self.max_aspect_ratio = min_aspect_ratio, max_aspect_ratio
        self.options = [0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0] if sampler_options is None else sampler_options

    def check_inputs(self, flat_inputs: list[Any]) -> None:
        if not has_all(flat_inputs, BoundingBoxes, is_image):
            raise TypeError("RandomIoUCrop needs a sample with an image and tv_tensors.BoundingBoxes")

    def _attempt(self, size: Sequence[int], boxes: Tensor, least_overlap: float) -> tuple[Any, ...] | None:
        width, height = _shares(size, _between((self.min_scale, self.max_scale), 2))
        if not self.min_aspect_ratio <= width / height <= self.max_aspect_ratio:
            return None
        left, top = _shares((size[0] - width, size[1] - height), ops.rand(2))
        window, centres = (
            method.new_tensor(boxes, [[left, top, left + width, top + height]]),
            (boxes[:, :2] + boxes[:, 2:]) / 2,
        )
        inside = ops.all((window[:, :2] < centres) & (centres < window[:, 2:]), 1)
        if ops.any(inside) and not ops.max(box_iou(boxes[inside], window)) < least_overlap:
            return inside, top, left, height, width
        return None

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        size = query_size(flat_inputs)[::-1]
        boxes = plain(F.convert_bounding_box_format(get_bounding_boxes(flat_inputs), new_format="XYXY"))
        while (least_overlap := self.options[integer(0, len(self.options))]) < 1:
            for _ in range(self.trials):
                if drawn := self._attempt(size, boxes, least_overlap):
                    return {"drawn": drawn}
        return {"drawn": None}

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        inside, *window = drawn
        cropped = self._functions.crop(img, *window)
        if isinstance(img, BoundingBoxes):
            return wrap(ops.masked_fill(plain(cropped), ~inside[:, None], 0), like=cropped)
        return cropped


class RandomPhotometricDistort(Ported, Step):
    def __init__(
        self,
        brightness: Range = (0.875, 1.125),
        contrast: Range = (0.5, 1.5),
        saturation: Range = (0.5, 1.5),
        hue: Range = (-0.05, 0.05),
        p: float = 0.5,
    ) -> None:
        self._keep(brightness=brightness, contrast=contrast, saturation=saturation, hue=hue, p=p)

    def _draw(self, img: Picture) -> tuple[Any, ...]:
        steps = [(f"adjust_{name}", uniform(*getattr(self, name))) for name in JITTERED if chance(self.p)]
        if ops.rand(()).item() >= 0.5:
            steps.sort(key=lambda step: step[0] == "adjust_contrast")
        return (*steps, ("permute_channels", ops.randperm(F.get_num_channels(img)))) if chance(self.p) else tuple(steps)

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        for name, amount in drawn:
            img = getattr(self._functions, name)(img, amount)
        return img


class _OnBoxes(Ported, Step):
    _transformed_types: tuple[type, ...] = (BoundingBoxes,)


class ConvertBoundingBoxFormat(_OnBoxes):
    def __init__(self, format: Any) -> None:
        self._keep(format=format)

    def _change(self, img: Tensor, *drawn: Any) -> Tensor:
        return F.convert_bounding_box_format(img, new_format=self.format)


class ClampBoundingBoxes(_OnBoxes):
    def __init__(self, clamping_mode: str | None = "auto") -> None:
        self._keep(clamping_mode=clamping_mode)

    def _change(self, img: Tensor, *drawn: Any) -> Tensor:
        return F.clamp_bounding_boxes(img, clamping_mode=self.clamping_mode)


class SetClampingMode(_OnBoxes):
    def __init__(self, clamping_mode: str | None) -> None:
        self._keep(clamping_mode=checked_clamping_mode(clamping_mode))

    def _change(self, img: Tensor, *drawn: Any) -> Tensor:
        return wrap(method.clone(img), like=img, clamping_mode=self.clamping_mode)


class ClampKeyPoints(Transform):
    _transformed_types = (KeyPoints,)

    def transform(self, inpt: Tensor, params: dict[str, Any]) -> Tensor:
        return F.clamp_keypoints(inpt)


class SanitizeBoundingBoxes(Transform):
    def __init__(self, min_size: float = 1.0, min_area: float = 1.0, labels_getter: Any = "default") -> None:
        super().__init__()
        if min(min_size, min_area) < 1:
            raise ValueError(f"min_size and min_area are at least 1, not {min_size} and {min_area}")
        self.min_size, self.min_area = min_size, min_area
        self.labels_getter, self._labels_getter = labels_getter, labels_finder(labels_getter)

    def forward(self, *inputs: Any) -> Any:
        sample = inputs if len(inputs) > 1 else inputs[0]
        (leaves, structure), found = tree_flatten(sample), self._labels_getter(sample)
        boxes, labels = (
            get_bounding_boxes(leaves),
            () if found is None else found if isinstance(found, (tuple, list)) else [found],
        )
        if not all(is_tensor(each) and len(each) == len(boxes) for each in labels):
            raise ValueError(f"the labels should be tensors with a row for each of the {len(boxes)} boxes")
        _, valid = F.sanitize_bounding_boxes(boxes, min_size=self.min_size, min_area=self.min_area)
        for n, leaf in enumerate(leaves):
            if any(leaf is each for each in labels):
                leaves[n] = leaf[valid]
            elif isinstance(leaf, (BoundingBoxes, Mask)) and len(leaf) == len(boxes):  # not a semantic mask
                leaves[n] = rewrapped(leaf, plain(leaf)[valid])
        return tree_unflatten(leaves, structure)
