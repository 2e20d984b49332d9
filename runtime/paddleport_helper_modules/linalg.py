"""Linear algebra whose results Paddle arranges in another way."""

import math
from typing import Any

import paddle

from .dispatch import _method, _named
from .tensors import broadcast_tensors, norm


def _tracked_alike(*tensors: Any) -> list[Any]:
    """For Paddle's backward kernels that crash where only some of their inputs need a gradient."""
    is_needed = not all(each.stop_gradient for each in tensors)
    return [each.detach().requires_grad_() if is_needed and each.stop_gradient else each for each in tensors]


@_method
def cross(input: Any, other: Any, dim: int = -1) -> Any:
    return paddle.cross(*_tracked_alike(*broadcast_tensors(input, other)), dim)


def solve(A: Any, B: Any) -> Any:
    is_vectors = B.ndim == 1 or B.shape == A.shape[:-1]
    solved = paddle.linalg.solve(*_tracked_alike(A, B.unsqueeze(-1) if is_vectors else B))
    return solved.squeeze(-1) if is_vectors else solved


def solve_triangular(A: Any, B: Any, *, upper: bool, unitriangular: bool = False) -> Any:
    return paddle.linalg.triangular_solve(*_tracked_alike(A, B), upper, unitriangular=unitriangular)


def cdist(x1: Any, x2: Any, p: float = 2.0) -> Any:
    """Paddle's shortcut through a matrix product gives NaN for equal points."""
    return paddle.linalg.vector_norm(x1.unsqueeze(-2) - x2.unsqueeze(-3), float(p), -1)


def linalg_norm(input: Any, ord: Any = None, dim: Any = None, keepdim: bool = False) -> Any:
    """With an order, it is a matrix norm over two dimensions."""
    is_matrix = len(dim) == 2 if isinstance(dim, (list, tuple)) else dim is None and input.ndim == 2
    if is_matrix and ord not in (None, "fro"):
        return paddle.linalg.matrix_norm(input, ord, list(dim or (0, 1)), keepdim)
    return norm(input, ord, dim, keepdim)


def slogdet(input: Any) -> Any:
    """Paddle's gives one tensor."""
    sign, size = paddle.linalg.slogdet(input).unbind()
    return _named("sign logabsdet", sign.detach(), size)


def logdet(input: Any) -> Any:
    sign, size = slogdet(input)
    return size.masked_fill(sign < 0, float("nan"))


def eigh(input: Any, UPLO: str = "L") -> Any:
    return _named("eigenvalues eigenvectors", *paddle.linalg.eigh(input, UPLO))


def svdvals(A: Any) -> Any:
    """Paddle's joins the dimensions of a batch."""
    return paddle.linalg.svd(A)[1]


@_method
def matrix_exp(input: Any) -> Any:
    """A Taylor series of the matrix scaled down, then squared back. Paddle's backward pass raises for some matrices."""
    size = float(input.detach().abs().sum(-1).max()) if input.size else 0
    squarings = math.ceil(math.log2(size)) + 1 if size > 0.5 else 0
    total = identity = paddle.eye(input.shape[-1], device=input.place).astype(input.dtype)
    for order in range(14, 0, -1):
        total = identity + input @ total / (order * 2**squarings)
    for _ in range(squarings):
        total = total @ total
    return total


def qr(A: Any) -> Any:
    return _named("Q R", *paddle.linalg.qr(A))
