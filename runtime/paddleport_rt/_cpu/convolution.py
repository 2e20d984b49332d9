"""Convolutions and transposed convolutions of float32, with their gradients."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from paddle import _C_ops

from .._core.dtypes import Tensor
from .._core.second_order import fused_kernel
from .arrays import empty
from .copies import contiguous
from .onednn import (
    BIAS,
    DIFF_DST,
    DIFF_SRC,
    DIFF_WEIGHTS,
    DST,
    SRC,
    TRAINING,
    WEIGHTS,
    Layouts,
    primitive,
    run,
)
from .sums import summed

Product = Callable[[Tensor, Tensor], Tensor]
_DIRECT = {"convolution": 1, "deconvolution": 10}


def _forward(layouts: Layouts, name: str, *window: Any) -> Any:
    operands = layouts.best(SRC), layouts.best(WEIGHTS), layouts.given(BIAS), layouts.best(DST)
    return primitive(f"{name}_forward", TRAINING, _DIRECT[name], *operands, *window)


def _to_input(layouts: Layouts, name: str, *window: Any) -> Any:
    operands = map(layouts.best, (DIFF_SRC, WEIGHTS, DIFF_DST))
    return primitive(f"{name}_backward_data", _DIRECT[name], *operands, *window, None)


def _to_weight(layouts: Layouts, name: str, *window: Any) -> Any:
    operands = layouts.best(SRC), layouts.best(DIFF_WEIGHTS), None, layouts.best(DIFF_DST)
    return primitive(f"{name}_backward_weights", _DIRECT[name], *operands, *window, None)


def _bilinear(kernel: Product, to_first: Product, to_second: Product, first: Tensor, second: Tensor) -> Tensor:
    """`to_first(grad, second)` and `to_second(first, grad)` are the gradients, and have their own."""
    wanted = not first.stop_gradient, not second.stop_gradient

    def gradients(grad: Tensor, a: Tensor, b: Tensor) -> list[Tensor | None]:
        return [to_first(grad, b) if wanted[0] else None, to_second(a, grad) if wanted[1] else None]

    return fused_kernel(kernel, gradients, first, second, grad_kernel=gradients, reads=wanted[::-1])


class Convolution(NamedTuple):
    """The output and both gradients are each other's gradients, so every derivative runs on the same three kernels."""

    stride: Sequence[int]
    padding: Sequence[int]
    dilation: Sequence[int]
    groups: int
    output_padding: Sequence[int]
    transposed: bool
    input_shape: Sequence[int]
    weight_shape: Sequence[int]
    output_shape: Sequence[int]

    def _options(self) -> tuple[Any, ...]:
        at_end = [pad - more for pad, more in zip(self.padding, self.output_padding)]
        window = self.stride, [step - 1 for step in self.dilation], self.padding, at_end
        return "deconvolution" if self.transposed else "convolution", *map(tuple, window)

    def _by_group(self, weight: Tensor) -> Tensor:
        """A view as oneDNN counts: the groups if there are several, outputs, inputs, and the window."""
        if self.groups > 1:
            weight = _C_ops.reshape(weight, [self.groups, -1, *weight.shape[1:]])
        if not self.transposed:
            return weight
        first = int(self.groups > 1)
        return _C_ops.transpose(weight, [*range(first), first + 1, first, *range(first + 2, weight.ndim)])

    def _output(self, input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        operands = {SRC: contiguous(input), WEIGHTS: self._by_group(contiguous(weight)), DST: empty(self.output_shape)}
        run(_forward, operands if bias is None else operands | {BIAS: contiguous(bias)}, *self._options())
        return operands[DST]

    def _input_gradient(self, grad: Tensor, weight: Tensor) -> Tensor:
        def kernel(grad: Tensor, weight: Tensor) -> Tensor:
            result, grouped = empty(self.input_shape), self._by_group(contiguous(weight))
            run(_to_input, {DIFF_SRC: result, WEIGHTS: grouped, DIFF_DST: contiguous(grad)}, *self._options())
            return result

        return _bilinear(kernel, self.apply, lambda grad, x: self._weight_gradient(x, grad), grad, weight)

    def _weight_gradient(self, input: Tensor, grad: Tensor) -> Tensor:
        def kernel(input: Tensor, grad: Tensor) -> Tensor:
            grouped = self._by_group(result := empty(self.weight_shape))
            run(
                _to_weight,
                {SRC: contiguous(input), DIFF_WEIGHTS: grouped, DIFF_DST: contiguous(grad)},
                *self._options(),
            )
            return result

        return _bilinear(kernel, lambda w, grad: self._input_gradient(grad, w), self.apply, input, grad)

    def apply(self, input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        wanted = [each is not None and not each.stop_gradient for each in (input, weight, bias)]

        def gradients(grad: Tensor, x: Tensor, w: Tensor, _: None) -> list[Tensor | None]:
            grad = contiguous(grad)
            return [
                self._input_gradient(grad, w) if wanted[0] else None,
                self._weight_gradient(x, grad) if wanted[1] else None,
                summed(grad, [0, *range(2, grad.ndim)], False) if wanted[2] else None,
            ]

        reads = wanted[1], wanted[0], False
        return fused_kernel(self._output, gradients, input, weight, bias, grad_kernel=gradients, reads=reads)
