"""Replacements for the members of Paddle's tensor that read or change its device."""

from __future__ import annotations

import functools
from typing import Any

import paddle

from . import devices
from .cuda_autocast import cast_on_cuda
from .dtypes import NAMED_DTYPES, Tensor, cast
from .places import ONLY_CPU, activate, card_of, on_other_card, on_place_of_inputs, place_of_inputs
from .registry import METHODS, Operation

PROPERTIES = {"device": property(devices.device_of), "is_cuda": property(devices.is_cuda)}
CAST_MEMBERS = ("sum", "log", "rsqrt", "square", "__pow__", "__rpow__", "__rtruediv__")
MAKING_CONSTANTS = ("masked_fill",)


def _is_paddles_form(args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    """A dtype given as text, or one of Paddle's own keywords."""
    names_dtype = any(type(each) is str and each in NAMED_DTYPES for each in (*args, *kwargs.values()))
    return names_dtype or "blocking" in kwargs or "device_id" in kwargs


def moving(name: str, native: Operation) -> Operation:
    """`to`, `cpu`, `cuda` and `type_as`: Paddle's cut the gradient where they move, and `type_as` does not move."""
    torchs = METHODS[name]

    @functools.wraps(native)
    def method(self: Tensor, *args: Any, **kwargs: Any) -> Any:
        if len(args) == 1 and not kwargs and self._is_initialized():  # the usual calls, quickly
            if type(args[0]) is paddle.dtype:
                return cast(self, args[0])
            if ONLY_CPU and type(args[0]) is devices.device and args[0].type == "cpu":
                return self
        return (native if _is_paddles_form(args, kwargs) else torchs)(self, *args, **kwargs)

    return method


def _on_own_card(member: Operation) -> Operation:
    @functools.wraps(member)
    def method(self: Tensor, *args: Any, **kwargs: Any) -> Any:
        if (place := place_of_inputs((self, *args))) is not None and (card := card_of(place)) is not None:
            activate(card)
        return member(self, *args, **kwargs)

    return method


def run_members_on_own_card(names: list[str]) -> None:
    """Make the members that call Paddle's kernels themselves behave as operations do on an accelerator."""
    if ONLY_CPU:
        return
    for name in CAST_MEMBERS:
        setattr(Tensor, name, cast_on_cuda(name, getattr(Tensor, name)))

    for name in MAKING_CONSTANTS:
        setattr(Tensor, name, on_place_of_inputs(getattr(Tensor, name)))

    def activate_own_card() -> None:
        for name in set(names) - {"data_ptr"}:  # which finds the card
            if callable(member := getattr(Tensor, name)):
                setattr(Tensor, name, _on_own_card(member))

    on_other_card.append(activate_own_card)
