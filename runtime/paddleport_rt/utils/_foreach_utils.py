"""Grouping tensors for the `_foreach_` functions, as optimizer libraries do."""

from __future__ import annotations

from typing import Any

__all__ = ["_group_tensors_by_device_and_dtype"]


def _group_tensors_by_device_and_dtype(tensorlistlist: list[list[Any]], with_indices: bool = False) -> Any:
    groups: dict[Any, Any] = {}
    for at, first in enumerate(tensorlistlist[0]):
        lists, indices = groups.setdefault((first.device, first.dtype), ([[] for _ in tensorlistlist], []))
        for grouped, given in zip(lists, tensorlistlist):
            grouped += given[at : at + 1]
        indices += [at] * with_indices
    return groups
