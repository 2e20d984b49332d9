"""Differentiable gradients of normalisation. Paddle's own are wrong when they are differentiated.

For layer, batch and instance norm, torch writes the second derivative and the forward-mode one with the mean and the
deviation that it saved, as constants. So a derivative of either is not that of the formula, and the same holds here.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import paddle

from ..._core.adjoints import with_adjoint
from ..._core.dtypes import Tensor
from ...autograd.grad_mode import state


class Statistics(NamedTuple):
    """They are taken over `axes`, and the parameters are shared over `shared`."""

    axes: list[int]
    shared: list[int]
    eps: float

    def mean(self, values: Tensor) -> Tensor:
        return paddle.mean(values, self.axes, keepdim=True)

    def normalize(self, input: Tensor, as_constants: bool) -> tuple[Tensor, Tensor]:
        """The normalised input, and one over its deviation."""
        centred = input - self.mean(input.detach() if as_constants else input)
        spread = centred.detach() if as_constants else centred
        scale = paddle.rsqrt(self.mean(spread * spread) + self.eps)
        return centred * scale, scale

    def through(self, grad: Tensor, normal: Tensor, scale: Tensor) -> Tensor:
        """From a gradient of the normalised input to that of the input. The map is its own transpose."""
        return (grad - self.mean(grad) - normal * self.mean(grad * normal)) * scale

    def to_parameters(self, grad: Tensor, normal: Tensor) -> tuple[Tensor, Tensor]:
        return paddle.sum(grad * normal, self.shared), paddle.sum(grad, self.shared)


def true_gradients(grad: Tensor, input: Tensor, weight: Tensor | None, over: Statistics) -> Sequence[Tensor]:
    """Of the input, the weight and the bias. `weight` broadcasts against the input."""
    normal, scale = over.normalize(input, as_constants=False)
    return over.through(grad if weight is None else grad * weight, normal, scale), *over.to_parameters(grad, normal)


def _second_derivatives(grad: Tensor, input: Tensor, *rest: Tensor, over: Statistics) -> Sequence[Tensor | None]:
    weight = rest[0] if len(rest) == 7 else None  # then come the three results, and their gradients
    of_input, of_weight, of_bias = rest[-3:]
    normal, scale = over.normalize(input, as_constants=not state.in_forward_mode)
    spread = [1 if dim in over.shared else size for dim, size in enumerate(input.shape)]
    to_grad, to_input, to_weight = [], [], None
    if of_input is not None:
        inner, passed = grad if weight is None else grad * weight, over.through(of_input, normal, scale)
        along, inner_along = over.mean(of_input * normal), over.mean(inner * normal)
        mean, inner_mean = over.mean(of_input), over.mean(inner)
        outward = mean * inner_mean - over.mean(of_input * inner) + along * inner_along * 3
        to_input.append(
            (normal * outward + along * (inner_mean - inner) + inner_along * (mean - of_input)) * (scale * scale)
        )
        to_grad.append(passed if weight is None else passed * weight)
        to_weight = None if weight is None or weight.stop_gradient else grad * passed
    if of_weight is not None:
        of_weight = paddle.reshape(of_weight, spread)
        to_input.append(over.through(grad * of_weight, normal, scale))
        to_grad.append(normal * of_weight)
    if of_bias is not None:
        to_grad.append(paddle.expand(paddle.reshape(of_bias, spread), input.shape))
    found = sum(to_grad[1:], to_grad[0]), sum(to_input[1:], to_input[0]) if to_input else None
    return found if weight is None else (*found, to_weight)


@with_adjoint(_second_derivatives)
def _first_derivatives(
    grad: Tensor, input: Tensor, weight: Tensor | None = None, *, over: Statistics
) -> Sequence[Tensor]:
    return true_gradients(grad, input, weight, over)


def saved_gradients(grad: Tensor, input: Tensor, weight: Tensor | None, over: Statistics) -> Sequence[Tensor]:
    """The values of `true_gradients`, whose later derivatives take the statistics as constants where torch's do."""
    if not (state.in_forward_mode or state.is_batched):
        return _first_derivatives(grad, input, *([] if weight is None else [weight]), over=over)
    normal, scale = over.normalize(input, as_constants=True)
    inner = grad if weight is None else grad * weight
    if not state.in_forward_mode:  # under `vmap`, the parameters' first derivatives hold the constants already
        return _first_derivatives(inner, input, over=over)[0], *over.to_parameters(grad, normal)
    inner = (inner - normal * over.mean(inner * normal)) * scale
    return inner - over.mean(inner), *over.to_parameters(grad, normal)
