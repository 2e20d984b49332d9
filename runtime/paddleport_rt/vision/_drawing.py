"""Drawing boxes, masks and keypoints on an image."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

import paddle
from PIL import ImageColor, ImageDraw, ImageFont

from .. import _functions as ops
from .. import method
from .._core.dtypes import Tensor, is_tensor
from .._core.errors import refuse
from .transforms.functional import convert_image_dtype, pil_to_tensor, to_pil_image


def _check_image(image: Tensor, channels: Sequence[int] = (3,)) -> None:
    if not is_tensor(image):
        raise TypeError(f"drawing needs the image as a tensor, not {type(image).__name__}")
    if (
        image.ndim != 3
        or len(image) not in channels
        or not (image.dtype == paddle.uint8 or image.dtype.is_floating_point)
    ):
        raise ValueError(f"drawing needs one RGB image of bytes or floats, not {image.dtype} {tuple(image.shape)}")


def _colors(given: Any, count: int) -> list[Any]:
    if given is None:
        return [tuple(n * (2**bits - 1) % 255 for bits in (25, 15, 21)) for n in range(count)]
    if not isinstance(given, (list, tuple, str)) or (isinstance(given, tuple) and len(given) != 3):
        raise ValueError(f"colors is a name, an RGB tuple or a list of those, not {given!r}")
    if len(colors := given if isinstance(given, list) else [given] * count) < count:
        raise ValueError(f"there are {len(colors)} colors for {count} objects")
    return [ImageColor.getrgb(each) if isinstance(each, str) else each for each in colors]


def _canvas(image: Tensor) -> Any:
    return to_pil_image(convert_image_dtype(image, paddle.uint8)).convert("RGB")


def _whole(coordinates: Tensor) -> list[Any]:
    return method.to(coordinates, paddle.int64).tolist()


def draw_bounding_boxes(
    image: Tensor,
    boxes: Tensor,
    labels: Sequence[str | None] | None = None,
    colors: Any = None,
    fill: bool = False,
    width: int = 1,
    font: str | None = None,
    font_size: int | None = None,
    label_colors: Any = None,
    label_background_colors: Any = None,
    fill_labels: bool = False,
) -> Tensor:
    _check_image(image, (1, 3))
    if not (count := len(boxes)):
        warnings.warn("there is no box to draw", stacklevel=2)
        return image
    if boxes.shape[-1] != 4:
        refuse("torchvision.utils.draw_bounding_boxes", "rotated boxes are not covered; draw them with Pillow")
    if ops.any(boxes[:, :2] > boxes[:, 2:]) or (labels is not None and len(labels) != count):
        raise ValueError("drawing needs boxes as (left, top, right, bottom), and a label for each if there are labels")
    colors = _colors(colors, count)
    inks = _colors(label_colors or "black", count) if label_colors or fill_labels else colors
    papers = _colors(label_background_colors, count) if label_background_colors else colors
    letters = ImageFont.load_default() if font is None else ImageFont.truetype(font, font_size or 10)
    draw = ImageDraw.Draw(canvas := _canvas(image), "RGBA" if fill else None)
    for box, label, color, ink, paper in zip(_whole(boxes), labels or [None] * count, colors, inks, papers):
        draw.rectangle(box, (*color, 100) if fill else None, color, width)
        if label is not None:
            corner = box[0] + width + 1, box[1] + width + 1
            if fill_labels:
                left, top, right, bottom = draw.textbbox(corner, label, letters)
                draw.rectangle((left - 1, top - 1, right + 1, bottom + 1), paper)
            draw.text(corner, label, ink, letters)
    return convert_image_dtype(pil_to_tensor(canvas), image.dtype)


def draw_segmentation_masks(image: Tensor, masks: Tensor, alpha: float = 0.8, colors: Any = None) -> Tensor:
    """Where masks overlap, the color is black."""
    _check_image(image)
    masks = masks[None] if masks.ndim == 2 else masks
    if masks.dtype != paddle.bool or list(masks.shape[1:]) != list(image.shape[1:]):
        raise ValueError(f"masks are bools as large as the image, not {masks.dtype} {tuple(masks.shape)}")
    if not len(masks):
        warnings.warn("there is no mask to draw", stacklevel=2)
        return image
    painted = image = image.detach()
    for mask, color in zip(method.to(masks, image.device), _colors(colors, len(masks))):
        levels = [each / 255 for each in color] if image.dtype.is_floating_point else color
        painted = ops.where(mask, method.new_tensor(image, levels)[:, None, None], painted)
    painted = ops.masked_fill(painted, method.to(ops.sum(masks, 0) > 1, image.device), 0)
    return method.to(image * (1 - alpha) + painted * alpha, image.dtype)


def draw_keypoints(
    image: Tensor,
    keypoints: Tensor,
    connectivity: Sequence[Sequence[int]] | None = None,
    colors: Any = None,
    radius: int = 2,
    width: int = 3,
    visibility: Tensor | None = None,
) -> Tensor:
    _check_image(image)
    flags = ops.ones(keypoints.shape[:-1]) if visibility is None else visibility
    flags = ops.squeeze(flags, -1) if flags.ndim == 3 else flags
    if keypoints.ndim != 3 or list(flags.shape) != list(keypoints.shape[:2]):
        raise ValueError("keypoints have shape (instances, K, 2), and their visibility has shape (instances, K)")
    draw = ImageDraw.Draw(canvas := _canvas(image))
    for points, is_visible in zip(_whole(keypoints[..., :2]), flags.tolist()):
        for (x, y), is_shown in zip(points, is_visible):
            if is_shown:
                draw.ellipse((x - radius, y - radius, x + radius, y + radius), colors, width=0)
        for first, second in connectivity or ():
            if is_visible[first] and is_visible[second]:
                draw.line([*points[first], *points[second]], width=width)
    return convert_image_dtype(pil_to_tensor(canvas), image.dtype)
