"""Orthogonal polynomials, from their three-term recurrences. As in torch, they have no gradients."""

from __future__ import annotations

import paddle

from .._core.dtypes import Tensor
from .._core.registry import Operation, operation
from .._ops.elementwise.operands import Formula, Operand, broadcast, in_double, real_pointwise, select


def _polynomial(name: str, first: Formula, following: Formula) -> Operation:
    """`first(x)` is degree 1; `following(k, x, degree k, degree k - 1)` is degree k + 1."""

    def evaluate(x: Tensor, n: Tensor) -> Tensor:
        x, n = broadcast(x.detach(), paddle.trunc(n.detach()))
        n = select(paddle.abs(n) < 2.0**63, n, -1)
        x = 2 * x - 1 if name.startswith("shifted") else x
        previous, current = paddle.ones_like(x), first(x)
        result = select(n == 0, previous, 0)
        for degree in range(1, int(n.numpy().max(initial=0)) + 1):
            result = select(n == degree, current, result)
            previous, current = current, following(degree, x, current, previous)
        return result

    def function(input: Operand, n: Operand) -> Tensor:
        return real_pointwise(in_double(evaluate), input, n)

    function.__name__ = function.__qualname__ = name
    return operation(function)


def _chebyshev(letter: str, slope: int, offset: int) -> list[Operation]:
    names = (f"chebyshev_polynomial_{letter}", f"shifted_chebyshev_polynomial_{letter}")
    return [_polynomial(name, lambda x: slope * x + offset, lambda k, x, p, q: 2 * x * p - q) for name in names]


chebyshev_polynomial_t, shifted_chebyshev_polynomial_t = _chebyshev("t", 1, 0)
chebyshev_polynomial_u, shifted_chebyshev_polynomial_u = _chebyshev("u", 2, 0)
chebyshev_polynomial_v, shifted_chebyshev_polynomial_v = _chebyshev("v", 2, -1)
chebyshev_polynomial_w, shifted_chebyshev_polynomial_w = _chebyshev("w", 2, 1)
hermite_polynomial_h = _polynomial("hermite_polynomial_h", lambda x: 2 * x, lambda k, x, p, q: 2 * (x * p - k * q))
hermite_polynomial_he = _polynomial("hermite_polynomial_he", lambda x: x, lambda k, x, p, q: x * p - k * q)
laguerre_polynomial_l = _polynomial(
    "laguerre_polynomial_l", lambda x: 1 - x, lambda k, x, p, q: ((2 * k + 1 - x) * p - k * q) / (k + 1)
)
legendre_polynomial_p = _polynomial(
    "legendre_polynomial_p", lambda x: x, lambda k, x, p, q: ((2 * k + 1) * x * p - k * q) / (k + 1)
)
