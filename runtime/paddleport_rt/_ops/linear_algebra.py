"""The older top-level and method forms of `torch.linalg`, which loads on first use."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple, NoReturn

import paddle

from .._core.autocast import autocasts_to_float32
from .._core.dtypes import Tensor
from .._core.promotion import check_same_dtype
from .._core.registry import op, register
from .._core.writes import write_out
from .._root import rt


class SingularValues(NamedTuple):
    U: Tensor
    S: Tensor
    V: Tensor


class TriangularSolution(NamedTuple):
    solution: Tensor
    cloned_coefficient: Tensor


@op()
def det(input: Tensor) -> Tensor:
    return rt.linalg.det(input)


@op()
def logdet(input: Tensor) -> Tensor:
    return rt.linalg._systems.logdet(input)


@op()
def slogdet(input: Tensor) -> Any:
    return rt.linalg.slogdet(input)


@op()
def inverse(input: Tensor) -> Tensor:
    return rt.linalg.inv(input)


@op()
def pinverse(input: Tensor, rcond: float = 1e-15) -> Tensor:
    return rt.linalg.pinv(input, rcond)


@op()
def matrix_power(input: Tensor, n: int) -> Tensor:
    return rt.linalg.matrix_power(input, n)


@op()
def matrix_exp(input: Tensor) -> Tensor:
    return rt.linalg.matrix_exp(input)


@op(method=False)
def vander(x: Tensor, N: int | None = None, increasing: bool = False) -> Tensor:
    if x.ndim != 1:
        raise RuntimeError("x must be a one-dimensional tensor.")
    count = x.shape[0] if N is None else N
    powers = rt.linalg.vander(x, N=max(count, 2))[:, :count]
    return powers if increasing or 0 in powers.shape else paddle.flip(powers, [1])


@op()
def cholesky(input: Tensor, upper: bool = False) -> Tensor:
    return rt.linalg.cholesky(input, upper=upper)


@op()
def cholesky_solve(input: Tensor, input2: Tensor, upper: bool = False) -> Tensor:
    return rt.linalg._triangular.cholesky_solve(input, input2, upper)


@op()
def cholesky_inverse(input: Tensor, upper: bool = False) -> Tensor:
    return rt.linalg._triangular.cholesky_inverse(input, upper)


@op()
@autocasts_to_float32
def triangular_solve(
    input: Tensor, A: Tensor, upper: bool = True, transpose: bool = False, unitriangular: bool = False
) -> TriangularSolution:
    check_same_dtype("triangular_solve", A, input)
    matrices = rt.linalg._matrices
    system = matrices.transpose(A) if transpose else A
    X = rt.linalg.solve_triangular(system, input, upper=bool(upper) != bool(transpose), unitriangular=unitriangular)
    return TriangularSolution(X, matrices.with_batch(A, X.shape[:-2]).clone())


@op()
def qr(input: Tensor, some: bool = True) -> Any:
    return rt.linalg.qr(input, "reduced" if some else "complete")


@op()
def geqrf(input: Tensor) -> Any:
    return rt.linalg._orthogonal.geqrf(input)


@op()
def orgqr(input: Tensor, input2: Tensor) -> Tensor:
    return rt.linalg.householder_product(input, input2)


@op()
def ormqr(input: Tensor, input2: Tensor, input3: Tensor, left: bool = True, transpose: bool = False) -> Tensor:
    return rt.linalg._orthogonal.ormqr(input, input2, input3, left, transpose)


@op()
def svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> SingularValues:
    if compute_uv:
        U, S, Vh = rt.linalg.svd(input, not some)
        return SingularValues(U, S, rt.linalg._matrices.adjoint(Vh))
    S = rt.linalg.svdvals(input)
    U, V = (paddle.zeros([*input.shape[:-2], size, size], input.dtype) for size in input.shape[-2:])
    return SingularValues(U, S, V)


@op()
def lu(A: Tensor, pivot: bool = True, get_infos: bool = False, out: Any = None) -> tuple[Tensor, ...]:
    result = tuple(rt.linalg.lu_factor_ex(A, pivot=pivot))[: 3 if get_infos else 2]
    return result if out is None else write_out(out, result)


@op()
def lu_solve(input: Tensor, LU_data: Tensor, LU_pivots: Tensor) -> Tensor:
    return rt.linalg.lu_solve(LU_data, LU_pivots, input)


@op(method=False)
def lu_unpack(LU_data: Tensor, LU_pivots: Tensor, unpack_data: bool = True, unpack_pivots: bool = True) -> Any:
    return rt.linalg._lu.lu_unpack(LU_data, LU_pivots, unpack_data, unpack_pivots)


def _removed(name: str, successor: str, *args: Any, **kwargs: Any) -> NoReturn:
    raise RuntimeError(f"{name} was deprecated since torch 1.9 and is now removed. Use linalg.{successor} instead.")


# Programs that support old versions of torch mention these, and torch still has the names.
for _name, _successor in {
    "eig": "eig",
    "symeig": "eigh",
    "solve": "solve",
    "lstsq": "lstsq",
    "matrix_rank": "matrix_rank",
}.items():
    register(_name, functools.partial(_removed, _name, _successor), method=False)
