"""The backward passes that this thread is running, for the hooks that must know about them."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from .dtypes import Tensor
from .errors import UnsupportedError
from .py_layers import PartialPass


@dataclass
class Pass:
    retain_graph: bool
    create_graph: bool
    partial: bool  # towards chosen inputs
    error: BaseException | None = None  # Paddle's engine turns an exception in a hook into OSError
    pruning: PartialPass | None = None
    outputs: Sequence[Tensor] = ()
    absent: Any = None  # `autograd._absent.AbsentGradients`, once a gradient is missing
    accumulates: bool = False  # a partial pass that `backward()` started
    seems_whole: bool = False  # a plain `backward()`, which runs as a partial pass towards every leaf
    flat_nodes: set[int] = field(default_factory=set)  # see `flat_gradients.py`
    unhooked: dict[int, Tensor] = field(default_factory=dict)  # gradients before their hooks ran, by the hooks' id


class _Running(threading.local):
    def __init__(self) -> None:
        self.passes: list[Pass] = []


running = _Running()


def current_pass() -> Pass:
    """The innermost one. One that plain Paddle started is taken to keep its graph."""
    return running.passes[-1] if running.passes else Pass(True, False, False)


def is_outside_pass(node_address: int) -> bool:
    """Whether the pass wants nothing from this node. Paddle runs it anyway where it feeds a `cat` or a `stack`."""
    pruning = current_pass().pruning
    return pruning is not None and node_address in pruning.cut_nodes


def stop_pass(name: str, why: str) -> NoReturn:
    """`refuse`, from inside a hook."""
    current_pass().error = error = UnsupportedError(f"{name}: {why}")
    raise error


def stopping_hook(name: str, why: str) -> Callable[[Tensor], NoReturn]:
    return lambda gradient: stop_pass(name, why)
