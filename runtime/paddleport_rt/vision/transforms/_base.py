"""What transforms share: drawing parameters apart from applying them, which lets v2 treat several images alike."""

from __future__ import annotations

import enum
import inspect
from collections.abc import Sequence
from typing import Any

from ... import _functions as ops
from ... import method, nn
from . import functional
from .functional._images import Picture


def uniform(low: float, high: float) -> float:
    return method.uniform_(ops.empty(1), float(low), float(high)).item()


def integer(low: int, high: int) -> int:
    return ops.randint(low, high, (1,)).item()


def index(count: int) -> int:
    """v2 draws it as a 0-d tensor."""
    return ops.randint(0, count, ()).item()


def chance(p: float) -> bool:
    return ops.rand(1).item() < p


def span(value: Any, name: str, lengths: Sequence[int] = (2,)) -> list[float]:
    """A range, where one number stands for that much on either side of zero."""
    values = list(value) if isinstance(value, Sequence) else [-value, value]
    if len(values) not in lengths or (not isinstance(value, Sequence) and value < 0):
        raise ValueError(f"{name} should be a positive number or a (min, max) pair, not {value!r}")
    return [float(each) for each in values]


def describe(transform: Any) -> str:
    """The transform as a call of its class."""
    names = [name for name in inspect.signature(type(transform)).parameters if name in vars(transform)]
    values = (getattr(transform, name) for name in names)
    shown = (f"{name}={value.value if isinstance(value, enum.Enum) else value}" for name, value in zip(names, values))
    return f"{type(transform).__name__}({', '.join(shown)})"


class Step(nn.Module):
    _functions: Any = functional

    def _keep(self, **settings: Any) -> None:
        """Start the module, with these attributes. A subclass's own `__init__` arguments are not passed on."""
        nn.Module.__init__(self)
        for name, value in settings.items():
            setattr(self, name, value)

    def _draw(self, img: Picture) -> tuple[Any, ...] | None:
        """The further arguments of `_change`, or None to leave the image as it is."""
        return ()

    def _change(self, img: Picture, *drawn: Any) -> Any:
        raise NotImplementedError

    def forward(self, img: Picture) -> Any:
        drawn = self._draw(img)
        return img if drawn is None else self._change(img, *drawn)

    __repr__ = describe


class TensorStep(Step):
    """One whose argument torchvision calls `tensor`."""

    def forward(self, tensor: Picture) -> Any:
        return super().forward(tensor)


class Sometimes(Step):
    """Calls the function `_function` with probability `p`, passing the attributes named in `_passes`."""

    _function: str
    _passes: tuple[str, ...] = ()

    def __init__(self, p: float = 0.5) -> None:
        self._keep(p=p)

    def _draw(self, img: Picture) -> tuple[Any, ...] | None:
        return tuple(getattr(self, name) for name in self._passes) if chance(self.p) else None

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return getattr(self._functions, self._function)(img, *drawn)
