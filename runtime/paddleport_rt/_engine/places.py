"""The one device: the CPU."""

from __future__ import annotations

from typing import Any

from .missing import stop


class Place:
    def is_cpu_place(self) -> bool:
        return True

    def is_gpu_place(self) -> bool:
        return False

    is_cuda_pinned_place = is_xpu_pinned_place = is_gpu_place

    def set_place(self, place: Place) -> None: ...

    def _equals(self, other: Place) -> bool:
        return isinstance(other, Place)

    def __repr__(self) -> str:
        return "Place(cpu)"


CPU = Place()


def place_of(device: Any) -> Place:
    if not (device is None or isinstance(device, Place) or device == "cpu"):
        stop(f"device {device}")
    return CPU


class Device(str):
    _dev_type, _index = "cpu", None

    def __new__(cls, type: Any) -> Device:
        place_of(type)
        return super().__new__(cls, "cpu")

    @property
    def type(self) -> str:
        return self._dev_type

    @property
    def index(self) -> int | None:  # type: ignore[override]
        return self._index
