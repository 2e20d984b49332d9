"""Questions about the items of a sample, which transforms ask before they draw."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ...tv_tensors import BoundingBoxes
from ._kernels import ANNOTATIONS, is_image
from .functional import get_dimensions, get_size

Kind = type | Callable[[Any], bool]


def check_type(obj: Any, types_or_checks: Iterable[Kind]) -> bool:
    return any(isinstance(obj, each) if isinstance(each, type) else each(obj) for each in types_or_checks)


def has_any(flat_inputs: list[Any], *types_or_checks: Kind) -> bool:
    return any(check_type(each, types_or_checks) for each in flat_inputs)


def has_all(flat_inputs: list[Any], *types_or_checks: Kind) -> bool:
    return all(has_any(flat_inputs, each) for each in types_or_checks)


def _agreed(shapes: set[tuple[int, ...]]) -> tuple[int, ...]:
    if not shapes:
        raise TypeError("the sample has no image")
    if len(shapes) > 1:
        raise ValueError(f"the items of a sample must be equally large, but they have sizes {sorted(shapes)}")
    return shapes.pop()


def query_size(flat_inputs: list[Any]) -> tuple[int, ...]:
    return _agreed({tuple(get_size(each)) for each in flat_inputs if check_type(each, (is_image, *ANNOTATIONS))})


def query_chw(flat_inputs: list[Any]) -> tuple[int, ...]:
    return _agreed({tuple(get_dimensions(each)) for each in flat_inputs if is_image(each)})


def get_bounding_boxes(flat_inputs: list[Any]) -> BoundingBoxes:
    for each in flat_inputs:
        if isinstance(each, BoundingBoxes):
            return each
    raise ValueError("the sample has no tv_tensors.BoundingBoxes")


def _labels_in(sample: Any) -> Any:
    found = sample[1] if isinstance(sample, (tuple, list)) else sample
    if isinstance(found, Mapping):
        keys = sorted((key for key in found if "label" in key.lower()), key=lambda key: key.lower() != "labels")
        if keys:
            return found[keys[0]]
    elif is_image(found):
        return found
    raise ValueError("the labels are neither the second input nor under a key with 'label'; pass labels_getter")


def _no_labels(sample: Any) -> None:
    return None


def labels_finder(labels_getter: Any) -> Callable[[Any], Any]:
    if not callable(labels_getter) and labels_getter not in ("default", None):
        raise ValueError(f"labels_getter is a function, 'default' or None, not {labels_getter!r}")
    return labels_getter if callable(labels_getter) else _labels_in if labels_getter else _no_labels
