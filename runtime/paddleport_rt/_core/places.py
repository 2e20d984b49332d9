"""The accelerator that this Paddle has, and where the work on a tensor runs.

Paddle makes new tensors on one place for the whole process, and runs kernels on its active card wherever their inputs
lie. In torch both follow the inputs. `on_place_of_inputs` gives an operation torch's way.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import paddle
from paddle import _C_ops
from paddle.base import core, framework

from .dtypes import Tensor
from .sparse_operand import SparseOperand

Function = TypeVar("Function", bound=Callable[..., Any])


def _find_accelerator() -> tuple[str, int]:
    if paddle.is_compiled_with_cuda():
        return "gpu", paddle.device.cuda.device_count()
    if paddle.is_compiled_with_xpu():
        return "xpu", core.get_xpu_device_count()
    names = core.get_all_custom_device_type()
    return (names[0], core.get_custom_device_count(names[0])) if names else ("", 0)


# Paddle's name for it, such as "gpu", "xpu" or "npu". Converted code calls each of them "cuda".
ACCELERATOR, CARD_COUNT = _find_accelerator()
ONLY_CPU = not CARD_COUNT
CPU = paddle.CPUPlace()


class _State(threading.local):
    place: Any = None  # of the operation that is running
    default: Callable[[], Any] | None = None  # the place of torch's default device
    card = 0  # what "cuda" means
    active: int | None = None  # the card on which Paddle runs this thread's kernels


state = _State()
_used_cards: set[int] = set()
# Called when the process first uses a card that is not the one with which each thread starts.
on_other_card: list[Callable[[], None]] = []


@functools.cache
def card_place(index: int) -> Any:
    if not 0 <= index < CARD_COUNT:
        raise RuntimeError(f"invalid device ordinal: there is no card {index}, as Paddle sees {CARD_COUNT}")
    if ACCELERATOR == "gpu":
        return paddle.CUDAPlace(index)
    return paddle.XPUPlace(index) if ACCELERATOR == "xpu" else paddle.CustomPlace(ACCELERATOR, index)


def card_of(place: Any) -> int | None:
    """The number of the card, or None for the host's memory."""
    if not isinstance(place, core.Place):
        return place.get_device_id() if hasattr(place, "get_device_id") else None
    if place.is_cpu_place() or place.is_cuda_pinned_place() or place.is_xpu_pinned_place():
        return None
    return place.gpu_device_id()  # which reads the number of any kind of card


def tensor_card(tensor: Tensor) -> int | None:
    return None if ONLY_CPU or tensor.data_ptr() is None else card_of(tensor.place)


def activate(card: int) -> None:
    """Make Paddle run this thread's kernels on the card."""
    if state.active != card or len(_used_cards) > 1:  # with two, making a tensor may have changed it
        _C_ops.empty([0], paddle.float32, card_place(card))
        state.active = card
        _used_cards.add(card)
        while card and on_other_card:
            on_other_card.pop()()


def current_place() -> Any:
    """Where Paddle's functions make a tensor now."""
    return CPU if ONLY_CPU else framework._current_expected_place_()


def call_on(place: Any, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """Call with the place as the one for new tensors, in this thread only."""
    if (card := card_of(place)) is not None:
        activate(card)
    outer, state.place = state.place, CPU if card is None else card_place(card)
    try:
        return function(*args, **kwargs)
    finally:
        state.place = outer


def place_of_inputs(values: Iterable[Any]) -> Any:
    """That of the first tensor on a card, since an index or a 0-d tensor may lie on the CPU. None if there is none."""
    found = None
    for value in values:
        if isinstance(value, SparseOperand):
            place = value._data.place
        elif isinstance(value, Tensor):
            place = None if value.data_ptr() is None else value.place
        elif isinstance(value, (list, tuple)) and value and type(value[0]) is not int:
            place = place_of_inputs(value)
        else:
            continue
        if place is not None and not place.is_cpu_place():
            return place
        found = place if found is None else found
    return found


def on_place_of_inputs(function: Function) -> Function:
    """Run on the card of the tensors given, and make constants there. With no accelerator this adds nothing."""
    if ONLY_CPU:
        return function

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        place = place_of_inputs((*args, *kwargs.values()) if kwargs else args)
        return function(*args, **kwargs) if place is None else call_on(place, function, args, kwargs)

    return call  # type: ignore[return-value]


def _start_on_the_cpu() -> None:
    """Paddle's default is the accelerator and is one for all threads. torch's is the CPU, and is each thread's own."""
    paddle.set_device("cpu")
    paddles = framework._current_expected_place_

    def expected_place() -> Any:
        if (place := state.place) is not None:
            return place
        return paddles() if state.default is None else state.default()

    framework._current_expected_place_ = paddle.tensor.creation._current_expected_place_ = expected_place


PADDLES_DEFAULT: str = paddle.get_device()
if not ONLY_CPU:
    _start_on_the_cpu()
