"""Which GPUs there are, and which is current. Without one, each call does what torch's CPU build does."""

from __future__ import annotations

from typing import Any

import paddle
from paddle.base import core


def device_count() -> int:
    return paddle.device.cuda.device_count() if paddle.is_compiled_with_cuda() else 0


def is_available() -> bool:
    return device_count() > 0


is_initialized = is_available


def init() -> None:
    if not paddle.device.cuda.device_count():  # the NumPy engine stops here
        raise AssertionError("Torch not compiled with CUDA enabled: this build of Paddle sees no GPU")


def current_device() -> int:
    init()
    return core.get_cuda_current_device_id()


def index_of(device: Any) -> int:
    """The number of a GPU, from a number, a string, a device or None."""
    init()
    if isinstance(device, int):
        return device
    name, _, index = str(device or "cuda").partition(":")
    if name != "cuda":
        raise ValueError(f"Expected a cuda device, but got: {device}")
    return int(index) if index else current_device()


def set_device(device: Any) -> None:
    """Chooses the GPU that "cuda" means. As in torch, new tensors still go to the default device."""
    if not (isinstance(device, int) and device < 0):
        core.set_cuda_current_device_id(index_of(device))


class device:
    def __init__(self, device: Any) -> None:
        self.idx = -1 if device is None or (isinstance(device, int) and device < 0) else index_of(device)

    def __enter__(self) -> None:
        self.prev_idx = -1 if self.idx < 0 else current_device()
        set_device(self.idx)

    def __exit__(self, *exception: object) -> None:
        set_device(self.prev_idx)


class device_of(device):
    def __init__(self, obj: Any) -> None:
        super().__init__(obj.place.gpu_device_id() if obj.place.is_gpu_place() else -1)


def get_device_properties(device: Any = None) -> Any:
    return paddle.device.cuda.get_device_properties(index_of(device))


def get_device_name(device: Any = None) -> str:
    return get_device_properties(device).name


def get_device_capability(device: Any = None) -> tuple[int, int]:
    properties = get_device_properties(device)
    return properties.major, properties.minor


def is_bf16_supported(including_emulation: bool = True) -> bool:
    return is_available() and get_device_capability() >= (8, 0)


def is_current_stream_capturing() -> bool:
    return False


def synchronize(device: Any = None) -> None:
    paddle.device.synchronize(f"gpu:{index_of(device)}")
