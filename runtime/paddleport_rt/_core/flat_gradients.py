"""Operations whose gradient does not change with the input, yet in torch depends on it, with a derivative of zero.

A pass with `create_graph=True` notes where it met them, and `autograd/_dependence.py` gives those zeros.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import Any

from .dtypes import Tensor
from .nodes import node_of
from .passes import current_pass

_NAMES = re.compile(
    r"leaky_relu|hardtanh|threshold|rrelu|softshrink|hardshrink|prelu|nll_loss|copysign"
    r"|(adaptive_|fractional_)?(max|avg)_pool\dd(_with_indices)?|conv(_transpose)?\dd"
)


def _note(address: int, gradient: Tensor) -> None:
    current_pass().flat_nodes.add(address)


def with_flat_gradient(output: Any) -> Any:
    if isinstance(output, Tensor) and not output.stop_gradient and not output.is_leaf:
        output._register_grad_hook(functools.partial(_note, node_of(output).node_ptr()))
    return output


def noted_if_flat(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        with_flat_gradient(result[0] if isinstance(result, tuple) else result)
        return result

    return call if _NAMES.fullmatch(function.__name__) else function
