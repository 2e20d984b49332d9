"""Checking gradients against finite differences."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import paddle

from .. import _functions as ops
from .._core.dtypes import COMPLEX, FLOATING, Tensor, is_tensor, kind
from .._core.writes import write
from ._engine import as_tuple, grad
from ._linearization import Linearization
from .grad_mode import no_grad

__all__ = ["GradcheckError", "gradcheck", "gradgradcheck"]


class GradcheckError(RuntimeError):
    pass


def _trained(values: Any) -> list[Tensor]:
    return [each for each in as_tuple(values) if is_tensor(each) and not each.stop_gradient]


def _real_outputs(func: Callable[..., Any], inputs: Any) -> list[Tensor]:
    outputs = [each for each in as_tuple(func(*inputs)) if is_tensor(each) and kind(each.dtype) >= FLOATING]
    return [ops.view_as_real(each) if kind(each.dtype) == COMPLEX else each for each in outputs]


def _differences(evaluate: Callable[[], list[Tensor]], tensor: Tensor, step: complex) -> Iterator[list[Any]]:
    """For each element, how every output changes along a step. The tensor itself moves: `func` may close over it."""
    original = np.array(tensor.numpy())

    def at(index: Any, offset: complex) -> list[Any]:
        moved = original.copy()
        moved[index] += offset
        with no_grad():
            write(tensor, paddle.to_tensor(moved))
        return [np.array(output.numpy()) for output in evaluate()]

    try:
        for index in np.ndindex(original.shape):
            yield [(ahead - behind) / (2 * abs(step)) for ahead, behind in zip(at(index, step), at(index, -step))]
    finally:
        with no_grad():
            write(tensor, paddle.to_tensor(original))


def gradcheck(
    func: Callable[..., Any],
    inputs: Any,
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
    **checks: Any,
) -> bool:
    """Always compares the whole Jacobian; the other checks concern torch's own batching and forward mode."""
    inputs = as_tuple(inputs)
    if not (trained := _trained(inputs)):
        raise ValueError("gradcheck has nothing to check: no input requires grad")
    outputs = _real_outputs(func, inputs)
    analytical = list(map(Linearization(trained, outputs, False).rows_of, outputs))
    for position, tensor in enumerate(trained):
        for step in (eps, eps * 1j) if kind(tensor.dtype) == COMPLEX else (eps,):
            columns = list(_differences(lambda: _real_outputs(func, inputs), tensor, step))
            for number, column in enumerate(zip(*columns)):
                numerical, block = np.stack(column, -1), analytical[number][position].numpy()
                block = (block.real if step == eps else block.imag).reshape(numerical.shape)
                if outputs[number].stop_gradient and _trained(outputs):
                    continue  # marked as not differentiable
                if not np.allclose(block, numerical, rtol, atol):
                    if not raise_exception:
                        return False
                    raise GradcheckError(
                        f"Jacobian mismatch between output {number} and input {position}.\n"
                        f"By finite differences: {numerical}\nBy backward: {block}"
                    )
    return True


def gradgradcheck(func: Callable[..., Any], inputs: Any, grad_outputs: Any = None, **options: Any) -> bool:
    inputs = as_tuple(inputs)
    if grad_outputs is None:
        grad_outputs = [ops.randn_like(output, requires_grad=True) for output in _trained(func(*inputs))]

    def gradients(*values: Any) -> Any:
        own, seeds = values[: len(inputs)], values[len(inputs) :]
        return grad(_trained(func(*own)), _trained(own), seeds, create_graph=True, allow_unused=True)

    return gradcheck(gradients, (*inputs, *as_tuple(grad_outputs)), **options)
