"""`torch.__version__`, a string that compares as a version."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import Any

__all__ = ["TorchVersion"]


def _release(version: Any) -> tuple[int, ...] | None:
    text = ".".join(map(str, version)) if isinstance(version, (tuple, list)) else str(version)
    found = re.match(r"v?(\d+(?:\.\d+)*)(\.?(?:a|b|rc|dev))?", text)
    if not found:
        return None
    return *[*map(int, found[1].split(".")), 0, 0, 0][:4], -1 if found[2] else 0


def _comparison(compare: Callable[[Any, Any], bool]) -> Any:
    def method(self: str, other: Any) -> bool:
        release = _release(other)
        return compare(_release(self), release) if release else compare(str(self), other)

    return method


class TorchVersion(str):
    __lt__, __le__, __gt__, __ge__ = map(_comparison, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__, __ne__ = map(_comparison, (operator.eq, operator.ne))
    __hash__ = str.__hash__


__version__ = TorchVersion("2.13.0")
