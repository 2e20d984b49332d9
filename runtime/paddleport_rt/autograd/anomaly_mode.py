"""Stopping a backward pass at the first gradient that holds NaN."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ContextDecorator
from functools import partial
from typing import Any

import paddle

from .._core.kernels import tensors_in
from .._core.nodes import TAKING_LISTS

__all__ = ["detect_anomaly", "set_detect_anomaly"]

_switches = {"enabled": False, "check_nan": True}
_UNWATCHED = ("GradNodeAccumulation", *TAKING_LISTS)  # a leaf's node passes nothing on


def is_anomaly_enabled() -> bool:
    return _switches["enabled"]


def is_anomaly_check_nan_enabled() -> bool:
    return _switches["check_nan"]


def stops_at_nan() -> bool:
    return _switches["enabled"] and _switches["check_nan"]


def set_anomaly_enabled(enabled: bool, check_nan: bool = True) -> None:
    _switches.update(enabled=enabled, check_nan=check_nan)


def watch(nodes: Iterable[Any], backward_pass: Any) -> list[Any]:
    """Check what each node passes on, and return the handles of those checks."""

    def check(name: str, produced: Any, received: Any) -> Any:
        if any(tensor._is_initialized() and paddle.isnan(tensor).any() for tensor in tensors_in(produced)):
            error = RuntimeError(f"Function '{name}' returned nan values in its output.")
            backward_pass.error = backward_pass.error or error
        return produced

    watched = (node for node in nodes if not node.name().startswith(_UNWATCHED))
    return [node._register_post_hook(partial(check, node.name())) for node in watched]


class detect_anomaly(ContextDecorator):
    def __init__(self, check_nan: bool = True) -> None:
        self.check_nan = check_nan

    def __enter__(self) -> None:
        self.previous = dict(_switches)
        set_anomaly_enabled(True, self.check_nan)

    def __exit__(self, *exception: object) -> None:
        _switches.update(self.previous)


class set_detect_anomaly:
    def __init__(self, mode: bool, check_nan: bool = True) -> None:
        self.previous = dict(_switches)
        set_anomaly_enabled(mode, check_nan)

    def __enter__(self) -> None: ...

    def __exit__(self, *exception: object) -> None:
        _switches.update(self.previous)
