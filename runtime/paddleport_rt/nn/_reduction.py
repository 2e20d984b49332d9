"""A loss's `reduction`, from the older `size_average` and `reduce` flags."""

from __future__ import annotations

from .functional._reduction import REDUCTIONS, chosen_reduction

__all__ = ["get_enum", "legacy_get_enum", "legacy_get_string"]


def get_enum(reduction: str) -> int:
    return REDUCTIONS.index(chosen_reduction(None, None, reduction))


def legacy_get_string(size_average: bool | None, reduce: bool | None, emit_warning: bool = True) -> str:
    return chosen_reduction(size_average, reduce, "mean")


def legacy_get_enum(size_average: bool | None, reduce: bool | None, emit_warning: bool = True) -> int:
    return get_enum(legacy_get_string(size_average, reduce))
