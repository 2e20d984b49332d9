"""torch's names for devices, and moves that a gradient can follow."""

from typing import Any

import paddle
from paddle import nn


def accelerator() -> str:
    """What "cuda" means for this build of Paddle."""
    custom = paddle.device.get_all_custom_device_type()
    return "gpu" if paddle.is_compiled_with_cuda() else custom[0] if custom else "xpu"


def _name_of(device: Any) -> str:
    name = f"cuda:{device}" if isinstance(device, int) else str(device).removeprefix("Place(").removesuffix(")")
    return name.replace("cuda", accelerator())


class Device(str):
    """Paddle's name for a device, with torch's attributes. Paddle's own class knows no custom device."""

    __slots__ = ("index", "type")

    def __new__(cls, type: Any, index: int | None = None) -> Any:
        kind, _, card = _name_of(type).partition(":")
        kind, index = "cuda" if kind == accelerator() else kind, int(card) if card else index
        own = super().__new__(cls, _card(kind if index is None else f"{kind}:{index}"))
        own.type, own.index = kind, index  # type: ignore[attr-defined,method-assign,assignment]
        return own

    def __str__(self) -> str:
        return self.type + ("" if self.index is None else f":{self.index}")  # type: ignore[attr-defined]


def use_device(type: Any) -> Device:
    """Makes it Paddle's default, on which new tensors and layers start."""
    paddle.set_device(_card(type))
    return Device(type)


def device_of(value: Any) -> Any:
    return Device(value.place) if paddle.is_tensor(value) else value.device


def is_cuda(value: Any) -> Any:
    """Whether it is on any accelerator."""
    return not value.place.is_cpu_place() if paddle.is_tensor(value) else value.is_cuda


def set_card(device: Any) -> None:
    if device != -1:
        paddle.set_device(_card(device))


class _Moved(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx: Any, input: Any, device: Any) -> Any:
        ctx.place = input.place
        return input.to(device).detach()

    @staticmethod
    def backward(ctx: Any, gradient: Any) -> Any:
        return gradient.to(ctx.place)


def _moved(input: Any, device: str) -> Any:
    """Paddle's copy to another device cuts the gradient."""
    return input if input.place._equals(paddle.device._convert_to_place(device)) else _Moved.apply(input, device)


def cpu(input: Any) -> Any:
    return _moved(input, "cpu") if paddle.is_tensor(input) else input.cpu()


def _card(device: Any) -> str:
    """Paddle's name for a device. With no number it is the card in use."""
    name, current = _name_of(device), str(paddle.get_device())
    return current if current.partition(":")[0] == name else name


def cuda(input: Any, device: Any = None, non_blocking: bool = False) -> Any:
    """A layer's card becomes the default, since Paddle's optimizers keep their state there."""
    card = _card("cuda" if device is None else device)
    if isinstance(input, nn.Layer):
        paddle.set_device(paddle.get_device() if card == "cpu" else card)
        return input.to(card)
    return _moved(input, card) if paddle.is_tensor(input) else input.cuda(device)


def _to_floating(layer: Any, dtype: Any) -> Any:
    """Paddle's casts integer buffers too."""
    return layer._to_impl(dtype=dtype, floating_only=True)


def double(value: Any) -> Any:
    return _to_floating(value, paddle.float64) if isinstance(value, nn.Layer) else value.double()


def half(value: Any) -> Any:
    return _to_floating(value, paddle.float16) if isinstance(value, nn.Layer) else value.half()


def bfloat16(value: Any) -> Any:
    return _to_floating(value, paddle.bfloat16) if isinstance(value, nn.Layer) else value.bfloat16()


channels_last = "NHWC"  # for `to`; the order in memory changes no value, so Paddle keeps its own


def to(input: Any, *args: Any, **named: Any) -> Any:
    """Paddle's cuts the gradient of a move, keeps it in a cast to integers, and gives a layer no dtype by position."""
    if not isinstance(input, (paddle.Tensor, nn.Layer)):
        return input.to(*args, **named)
    device, dtype = named.get("device"), named.get("dtype")  # the other options change only speed, or ask for a copy
    for given in (each for each in (*args, named.get("other")) if not isinstance(each, (bool, type(None)))):
        if paddle.is_tensor(given):
            device, dtype = given.place, given.dtype
        elif isinstance(given, paddle.dtype):
            dtype = given
        else:
            device = given
    if isinstance(input, nn.Layer):
        return _to_floating(input if device is None else cuda(input, device), dtype)
    output = input if dtype is None or dtype == input.dtype else input.astype(dtype)
    output = output if output.is_floating_point() or output.is_complex() or output is input else output.detach()
    output = output if device is None else _moved(output, _card(device))
    is_copied = named.get("copy") or named.get("memory_format") == channels_last
    return output.clone() if is_copied and output is input else output


def is_bf16_supported() -> bool:
    return bool(paddle.cuda.is_available() and paddle.cuda.is_bf16_supported())


def empty_cache() -> None:
    """Paddle's raises where there is no accelerator."""
    if paddle.cuda.is_available():
        paddle.cuda.empty_cache()
