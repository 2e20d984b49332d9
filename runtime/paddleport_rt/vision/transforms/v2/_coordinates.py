"""Moving boxes and keypoints with their image. The parameters are named as in the function for images."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
import paddle

from .... import _functions as ops
from .... import method
from ...._core.dtypes import Tensor
from ...._core.errors import refuse
from ...ops.boxes import clip_boxes_to_image
from ...tv_tensors import BoundingBoxes, BoundingBoxFormat, KeyPoints, wrap
from ...tv_tensors._bounding_boxes import checked_clamping_mode, upright_format
from ...tv_tensors._tv_tensor import plain
from ..functional._framing import padding_sides, resized_size
from ..functional._images import pair
from ..functional._warps import _enclosing_size, _get_inverse_affine_matrix, _get_perspective_coeffs, shear_angles

Located: TypeAlias = BoundingBoxes | KeyPoints
XYXY, XYWH, CXCYWH = BoundingBoxFormat.XYXY, BoundingBoxFormat.XYWH, BoundingBoxFormat.CXCYWH


def _floating(values: Tensor) -> Tensor:
    return values if values.dtype.is_floating_point else method.to(values, paddle.float32)


def _converted(boxes: Tensor, old: BoundingBoxFormat, new: BoundingBoxFormat) -> Tensor:
    """Unlike `ops.box_convert`, it keeps integers."""
    if old == new:
        return boxes
    low, second = boxes[..., :2], boxes[..., 2:]
    low = low - second / 2 if old == CXCYWH else low
    low, high = (method.to(each, boxes.dtype) for each in (low, second if old == XYXY else low + second))
    is_whole = not boxes.dtype.is_floating_point
    sides = high - low if old == XYXY or is_whole else second
    if new == CXCYWH:
        low = low + ops.div(sides, 2, rounding_mode="floor" if is_whole else None)
    return ops.cat([low, high if new == XYXY else sides], -1)


def _described(inpt: Tensor, kind: Any, **metadata: Any) -> list[Any]:
    """The metadata, which a plain tensor is given and a tv_tensor has."""
    if isinstance(inpt, kind):
        if any(value is not None for value in metadata.values()):
            raise ValueError(f"{kind.__name__} have their own {' and '.join(metadata)}; do not pass any")
        return [getattr(inpt, name) for name in metadata]
    if plain(inpt) is not inpt or not isinstance(inpt, Tensor):
        raise TypeError(f"this takes {kind.__name__} or a plain tensor, not {type(inpt).__name__}")
    if any(value is None for value in metadata.values()):
        raise ValueError(f"a plain tensor needs its {' and '.join(metadata)} to be passed")
    return list(metadata.values())


def _like(inpt: Tensor, values: Tensor, **changes: Any) -> Any:
    values = method.to(values, inpt.dtype)
    return wrap(values, like=inpt, **changes) if isinstance(inpt, (BoundingBoxes, KeyPoints)) else values


def convert_bounding_box_format(
    inpt: Tensor, old_format: Any = None, new_format: Any = None, inplace: bool = False
) -> Tensor:
    if new_format is None:
        raise TypeError("convert_bounding_box_format needs new_format")
    [old], boxes = _described(inpt, BoundingBoxes, format=old_format), plain(inpt)
    result = _converted(boxes, upright_format(old), upright_format(new_format))
    return _like(inpt, method.copy_(boxes, result) if inplace else result, format=new_format)


def clamp_bounding_boxes(
    inpt: Tensor, format: Any = None, canvas_size: Any = None, clamping_mode: str | None = "auto"
) -> Tensor:
    """The soft and the hard mode differ only for rotated boxes."""
    format, canvas_size = _described(inpt, BoundingBoxes, format=format, canvas_size=canvas_size)
    mode = getattr(inpt, "clamping_mode", "auto") if clamping_mode == "auto" else clamping_mode
    if checked_clamping_mode(mode) is None:
        return method.clone(inpt)
    corners = _converted(_floating(plain(inpt)), upright_format(format), XYXY)
    return _like(inpt, _converted(clip_boxes_to_image(corners, canvas_size), XYXY, upright_format(format)))


def clamp_keypoints(inpt: Tensor, canvas_size: Any = None) -> Tensor:
    [(height, width)] = _described(inpt, KeyPoints, canvas_size=canvas_size)
    return _like(inpt, clip_boxes_to_image(plain(inpt), (height - 1, width - 1)))


def sanitize_bounding_boxes(
    bounding_boxes: Tensor, format: Any = None, canvas_size: Any = None, min_size: float = 1.0, min_area: float = 1.0
) -> tuple[Tensor, Tensor]:
    format, (height, width) = _described(bounding_boxes, BoundingBoxes, format=format, canvas_size=canvas_size)
    corners = _converted(plain(bounding_boxes), upright_format(format), XYXY)
    sides = corners[:, 2:] - corners[:, :2]
    is_inside = ops.all(corners == clip_boxes_to_image(corners, (height, width)), 1)
    valid = is_inside & ops.all(sides >= min_size, 1) & (sides[:, 0] * sides[:, 1] >= min_area)
    return _like(bounding_boxes, plain(bounding_boxes)[valid]), valid


def _clamped(inpt: Located) -> Located:
    return clamp_bounding_boxes(inpt) if isinstance(inpt, BoundingBoxes) else inpt


def _for_each_point(inpt: Located, x: float, y: float, for_sides: Sequence[float]) -> list[float]:
    if isinstance(inpt, KeyPoints):
        return [x, y]
    return [x, y, *((x, y) if inpt.format == XYXY else for_sides)]


def crop(inpt: Located, top: int, left: int, height: int, width: int) -> Located:
    moved = plain(inpt) - method.new_tensor(plain(inpt), _for_each_point(inpt, left, top, (0, 0)))
    return _clamped(_like(inpt, moved, canvas_size=(height, width)))


def center_crop(inpt: Located, output_size: Any) -> Located:
    size = [int(side) for side in pair(output_size)]
    top, left = (round((has - wanted) / 2) for has, wanted in zip(inpt.canvas_size, size))
    return crop(inpt, top, left, *size)


def pad(inpt: Located, padding: Any, padding_mode: str, **_: Any) -> Located:
    if padding_mode != "constant":
        raise ValueError(f"{type(inpt).__name__} can only be padded with a constant, not by {padding_mode!r}")
    (left, top, right, bottom), (height, width) = padding_sides(padding), inpt.canvas_size
    return crop(inpt, -top, -left, top + height + bottom, left + width + right)


def resize(inpt: Located, size: Any, max_size: int | None = None, **_: Any) -> Located:
    (height, width), size = inpt.canvas_size, tuple(resized_size(inpt.canvas_size, size, max_size))
    ratios = size[1] / width, size[0] / height
    factors = ops.tensor(_for_each_point(inpt, *ratios, ratios), device=inpt.device)
    return _like(inpt, plain(inpt) * factors, canvas_size=size)


def resized_crop(inpt: Located, top: int, left: int, height: int, width: int, size: Any, **_: Any) -> Located:
    return resize(crop(inpt, top, left, height, width), size)


def _flip(inpt: Located, axis: int) -> Located:
    columns, side = list(ops.unbind(plain(inpt), -1)), inpt.canvas_size[1 - axis]
    if isinstance(inpt, KeyPoints):
        columns[axis] = side - 1 - columns[axis]
    elif inpt.format == XYXY:
        columns[axis], columns[axis + 2] = side - columns[axis + 2], side - columns[axis]
    else:
        columns[axis] = side - (columns[axis] + columns[axis + 2] if inpt.format == XYWH else columns[axis])
    return _like(inpt, ops.stack(columns, -1))


def _projected(points: Tensor, matrix: Any) -> Tensor:
    rows = method.new_tensor(points, np.reshape(matrix, (-1, 3)).T.tolist())
    moved = ops.matmul(ops.cat([points, ops.ones_like(points[..., :1])], -1), rows)
    return moved if rows.shape[1] == 2 else moved[..., :2] / moved[..., 2:]


def _warped(inpt: Located, matrix: Any, offset: Any = 0, floats_first: bool = True, **changes: Any) -> Located:
    """A box becomes the one around its moved corners. Those of integer boxes are rounded unless `floats_first`."""
    if 0 in inpt.shape:
        return inpt  # as in torchvision, with the canvas that it had
    values = _floating(plain(inpt))
    if isinstance(inpt, KeyPoints):
        return _like(inpt, _projected(values, matrix) - offset, **changes)
    boxes = _floating(_converted(values if floats_first else plain(inpt), inpt.format, XYXY))
    corners = ops.reshape(boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]], (-1, 4, 2))
    hull = wrap(
        ops.cat(list(ops.aminmax(_projected(corners, matrix) - offset, dim=1)), 1), like=inpt, format=XYXY, **changes
    )
    return _like(inpt, _converted(plain(_clamped(hull)), XYXY, inpt.format), **changes)


def _middle(inpt: Located, center: Any) -> Sequence[float]:
    return [side / 2 for side in inpt.canvas_size[::-1]] if center is None else center


def affine(inpt: Located, angle: float, translate: Any, scale: float, shear: Any, center: Any, **_: Any) -> Located:
    angles = shear_angles(shear, translate, scale)
    return _warped(inpt, _get_inverse_affine_matrix(_middle(inpt, center), angle, translate, scale, angles, False))


def rotate(inpt: Located, angle: float, expand: bool, center: Any, **_: Any) -> Located:
    motion, (height, width) = (_middle(inpt, center), -angle, (0, 0), 1, (0, 0)), inpt.canvas_size
    matrix = _get_inverse_affine_matrix(*motion, inverted=False)
    if not expand:
        return _warped(inpt, matrix)
    outline = method.new_tensor(_floating(plain(inpt)), [[0, 0], [0, height], [width, height], [width, 0]])
    size = _enclosing_size(_get_inverse_affine_matrix(*motion), (width, height))
    return _warped(inpt, matrix, ops.amin(_projected(outline, matrix), 0), canvas_size=tuple(size[::-1]))


def perspective(inpt: Located, startpoints: Any, endpoints: Any, coefficients: Any, **_: Any) -> Located:
    terms = _get_perspective_coeffs(startpoints, endpoints) if coefficients is None else coefficients
    return _warped(inpt, np.linalg.inv(np.reshape([*terms, 1], (3, 3))), floats_first=False)


def elastic(inpt: Located, **_: Any) -> Located:
    refuse(
        "torchvision.transforms.v2.ElasticTransform", "it cannot move boxes or keypoints; derive them from the masks"
    )


KERNELS: dict[str, Callable[..., Any]] = {
    **{
        each.__name__: each
        for each in (affine, center_crop, crop, elastic, pad, perspective, resize, resized_crop, rotate)
    },
    "horizontal_flip": lambda inpt: _flip(inpt, 0),
    "vertical_flip": lambda inpt: _flip(inpt, 1),
}
