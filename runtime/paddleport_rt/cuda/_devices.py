"""Which cards there are, and which is current. With none, each call does what torch's CPU build does."""

from __future__ import annotations

import types
from typing import Any

import paddle
from paddle.base import core

from .._core import devices, places
from .._core.places import ACCELERATOR, CARD_COUNT, card_place

init = devices.require_accelerator


def device_count() -> int:
    return CARD_COUNT


def is_available() -> bool:
    return CARD_COUNT > 0


is_initialized = is_available


def current_device() -> int:
    init()
    return places.state.card


def index_of(device: Any) -> int:
    """The number of a card, from a number, a string, a device or None."""
    init()
    named = devices.device("cuda" if device is None else device)
    if named.type != "cuda":
        raise ValueError(f"Expected a cuda device, but got: {device}")
    return current_device() if named.index is None else named.index


def place_of(device: Any) -> Any:
    return card_place(index_of(device))


def set_device(device: Any) -> None:
    """Chooses the card that "cuda" means. As in torch, new tensors still go to the default device."""
    if not (isinstance(device, int) and device < 0):
        places.activate(card := index_of(device))
        places.state.card = card


class device:
    def __init__(self, device: Any) -> None:
        self.idx = -1 if device is None or (isinstance(device, int) and device < 0) else index_of(device)

    def __enter__(self) -> None:
        self.prev_idx = -1 if self.idx < 0 else current_device()
        set_device(self.idx)

    def __exit__(self, *exception: object) -> None:
        if self.prev_idx >= 0:
            places.state.card = self.prev_idx


class device_of(device):
    def __init__(self, obj: Any) -> None:
        super().__init__(places.tensor_card(obj))


def get_device_properties(device: Any = None) -> Any:
    card = index_of(device)
    if ACCELERATOR == "gpu":
        return paddle.device.cuda.get_device_properties(card)
    # A compute capability is NVIDIA's alone. Paddle knows the size of the memory only for an XPU.
    memory = {"total_memory": paddle.device.xpu.memory_total(card)} if ACCELERATOR == "xpu" else {}
    return types.SimpleNamespace(name=ACCELERATOR, major=0, minor=0, **memory)


def get_device_name(device: Any = None) -> str:
    return get_device_properties(device).name


def get_device_capability(device: Any = None) -> tuple[int, int]:
    properties = get_device_properties(device)
    return properties.major, properties.minor


def is_bf16_supported(including_emulation: bool = True) -> bool:
    if ACCELERATOR == "gpu":
        return is_available() and get_device_capability() >= (8, 0)
    return is_available() and core.is_bfloat16_supported(place_of(None))


def is_current_stream_capturing() -> bool:
    return False


def synchronize(device: Any = None) -> None:
    paddle.device.synchronize(place_of(device))
