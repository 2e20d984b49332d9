"""`torch.device`, the default device, and Paddle's place for each."""

from __future__ import annotations

import functools
import threading
from typing import Any

import paddle
from paddle.base import core
from paddle.device import Device

from . import places
from .dtypes import Tensor
from .errors import refuse
from .places import CARD_COUNT, CPU, ONLY_CPU, card_of, card_place

_TYPES = ("cpu", "cuda", "mps", "xpu", "meta", "xla", "hpu", "mtia")


class _DeviceType(type(core.Place)):  # type: ignore[misc]
    def __instancecheck__(cls, instance: Any) -> bool:
        return type(instance) is cls or isinstance(instance, Device)


class device(core.Place, metaclass=_DeviceType):
    """As in torch, it may name a device that is not there. It is a place too, so that Paddle's functions take it."""

    type: str
    index: int | None

    def __init__(self, type: Any = None, index: int | None = None, *, device: Any = None) -> None:
        super().__init__()
        given = _name(type if device is None else device)
        name, colon, number = given.partition(":")
        if name not in _TYPES or (colon and (not number.isdigit() or index is not None)) or (index or 0) < 0:
            raise RuntimeError(f"Invalid device string: '{given}'")
        self.type, self.index = name, int(number) if colon else index
        if name == "cpu" or (name == "cuda" and (self.index or 0) < CARD_COUNT):
            self.set_place(to_place(self))

    def __str__(self) -> str:
        return self.type if self.index is None else f"{self.type}:{self.index}"

    def __repr__(self) -> str:
        return f"device(type='{self.type}'" + (")" if self.index is None else f", index={self.index})")

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, device) and str(self) == _name(other))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return device, (self.type,) if self.index is None else (self.type, self.index)

    def __enter__(self) -> device:
        _default.outer = (*_default.outer, _default.device)
        set_default(self)
        return self

    def __exit__(self, *exception: object) -> None:
        *outer, last = _default.outer
        _default.outer = tuple(outer)
        set_default(last)


def _name(given: Any) -> str:
    """torch's name for a device, for the number of a card, or for one of Paddle's places or devices."""
    if type(given) is device or type(given) is str:
        return str(given)
    if isinstance(given, Device):
        return "cpu" if given.type == "cpu" else f"cuda:{given.index}"
    if isinstance(given, (core.Place, type(CPU))) or hasattr(given, "get_device_id"):
        return "cpu" if (card := card_of(given)) is None else f"cuda:{card}"
    if isinstance(given, str):
        return str.__str__(given)
    if isinstance(given, int):
        return f"cuda:{given}"
    raise TypeError(f"device() expects a string, an int or a device, but got {given!r}")


def require_accelerator() -> None:
    if ONLY_CPU and not paddle.device.cuda.device_count():  # the NumPy engine stops here
        raise AssertionError("Torch not compiled with CUDA enabled: this build of Paddle sees no accelerator")


def to_place(given: Any) -> Any:
    name, _, number = _name(given).partition(":")
    if name == "cpu":
        return CPU
    if name not in ("cuda", places.ACCELERATOR) or name == "xpu":  # torch's xpu is an Intel GPU, unlike Paddle's
        refuse("torch.device", f"Paddle cannot make a tensor on {name!r}")
    require_accelerator()
    return card_place(int(number) if number else places.state.card)


def names_meta(given: Any) -> bool:
    return given.type == "meta" if type(given) is device else type(given) is str and given.startswith("meta")


class _Default(threading.local):
    of_tensor_type = "cpu"
    device: Any = None
    outer: tuple[Any, ...] = ()


_default = _Default()
_named = functools.cache(device)
CPU_DEVICE, META_DEVICE = _named("cpu"), _named("meta")


def set_default(given: Any) -> None:
    chosen = None if given is None else device(given)
    if chosen is not None and chosen.type not in ("cpu", "meta"):
        to_place(chosen)
    _default.device = chosen
    places.state.default = None if chosen is None or chosen.type == "meta" else functools.partial(to_place, chosen)


def tensor_type_device() -> str:
    """Where `torch.Tensor(2, 3)` lies. It follows `set_default_tensor_type`, and not the default device."""
    return _default.of_tensor_type


def set_tensor_type_device(name: str) -> None:
    _Default.of_tensor_type = name
    set_default(None if name == "cpu" else name)


def chosen_default() -> device | None:
    """The default device, if the program has chosen one. It does not apply inside an operation."""
    return None if (chosen := _default.device) is None or places.state.place is not None else chosen


def default_device() -> device:
    return META_DEVICE if names_meta(_default.device) else _named(_name(places.current_place()))


def device_of(tensor: Tensor) -> device:
    if not isinstance(tensor, Tensor):
        return default_device()
    if tensor.data_ptr() is None and tensor.is_dense():
        return vars(tensor).get("_wrapped_device", META_DEVICE)  # a wrapper subclass has no memory either
    card = None if ONLY_CPU else card_of(tensor.place)
    return CPU_DEVICE if card is None else _named("cuda", card)


def is_cuda(tensor: Tensor) -> bool:
    return not ONLY_CPU and device_of(tensor).type == "cuda"
