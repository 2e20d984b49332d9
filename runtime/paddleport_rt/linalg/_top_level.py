"""The older top-level and method forms of `torch.linalg`."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple, NoReturn

import paddle

from .._core.autocast import autocasts_to_float32
from .._core.dims import Dims, as_ints
from .._core.dtypes import DType, Tensor, conjugate
from .._core.new_memory import write_out
from .._core.promotion import check_same_dtype
from .._core.registry import op, register
from .._ops.norms import in_norm_dtype, p_norm
from .._ops.reductions.axes import axes_of
from .._ops.views.shapes import transpose
from . import _determinants, _lu, _matrices, _orthogonal, _products, _singular, _systems, _triangular
from ._norms import matrix_norm


class SingularValues(NamedTuple):
    U: Tensor
    S: Tensor
    V: Tensor


class TriangularSolution(NamedTuple):
    solution: Tensor
    cloned_coefficient: Tensor


@op()
def det(input: Tensor) -> Tensor:
    return _determinants.det(input)


@op()
def logdet(input: Tensor) -> Tensor:
    return _determinants.logdet(input)


@op()
def slogdet(input: Tensor) -> Any:
    return _determinants.slogdet(input)


@op()
def inverse(input: Tensor) -> Tensor:
    return _systems.inv(input)


@op()
def pinverse(input: Tensor, rcond: float = 1e-15) -> Tensor:
    return _singular.pinv(input, rcond)


@op()
def matrix_power(input: Tensor, n: int) -> Tensor:
    return _products.matrix_power(input, n)


@op()
def matrix_exp(input: Tensor) -> Tensor:
    return _products.matrix_exp(input)


@op(method=False)
def vander(x: Tensor, N: int | None = None, increasing: bool = False) -> Tensor:
    if x.ndim != 1:
        raise RuntimeError("x must be a one-dimensional tensor.")
    count = x.shape[0] if N is None else N
    powers = _products.vander(x, N=max(count, 2))[:, :count]
    return powers if increasing or 0 in powers.shape else paddle.flip(powers, [1])


@op()
def cholesky(input: Tensor, upper: bool = False) -> Tensor:
    return _triangular.cholesky(input, upper=upper)


@op()
def cholesky_solve(input: Tensor, input2: Tensor, upper: bool = False) -> Tensor:
    return _triangular.cholesky_solve(input, input2, upper)


@op()
def cholesky_inverse(input: Tensor, upper: bool = False) -> Tensor:
    return _triangular.cholesky_inverse(input, upper)


@op()
@autocasts_to_float32
def triangular_solve(
    input: Tensor, A: Tensor, upper: bool = True, transpose: bool = False, unitriangular: bool = False
) -> TriangularSolution:
    check_same_dtype("triangular_solve", A, input)
    system = _matrices.transpose(A) if transpose else A
    X = _triangular.solve_triangular(system, input, upper=bool(upper) != bool(transpose), unitriangular=unitriangular)
    return TriangularSolution(X, _matrices.with_batch(A, X.shape[:-2]).clone())


@op()
def qr(input: Tensor, some: bool = True) -> Any:
    return _orthogonal.qr(input, "reduced" if some else "complete")


@op()
def geqrf(input: Tensor) -> Any:
    return _orthogonal.geqrf(input)


@op()
def orgqr(input: Tensor, input2: Tensor) -> Tensor:
    return _orthogonal.householder_product(input, input2)


@op()
def ormqr(input: Tensor, input2: Tensor, input3: Tensor, left: bool = True, transpose: bool = False) -> Tensor:
    return _orthogonal.ormqr(input, input2, input3, left, transpose)


@op()
def svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> SingularValues:
    if compute_uv:
        U, S, Vh = _singular.svd(input, not some)
        return SingularValues(U, S, transpose(conjugate(Vh), -2, -1))
    S = _singular.svdvals(input)
    U, V = (paddle.zeros([*input.shape[:-2], size, size], input.dtype) for size in input.shape[-2:])
    return SingularValues(U, S, V)


@op()
def lu(A: Tensor, pivot: bool = True, get_infos: bool = False, out: Any = None) -> tuple[Tensor, ...]:
    result = tuple(_lu.lu_factor_ex(A, pivot=pivot))[: 3 if get_infos else 2]
    return result if out is None else write_out(out, result)


@op()
def lu_solve(input: Tensor, LU_data: Tensor, LU_pivots: Tensor) -> Tensor:
    return _lu.lu_solve(LU_data, LU_pivots, input)


@op(method=False)
def lu_unpack(LU_data: Tensor, LU_pivots: Tensor, unpack_data: bool = True, unpack_pivots: bool = True) -> Any:
    return _lu.lu_unpack(LU_data, LU_pivots, unpack_data, unpack_pivots)


@op()
def norm(
    input: Tensor,
    p: Any = "fro",
    dim: Dims = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: DType | None = None,
) -> Tensor:
    if isinstance(out, paddle.dtype):  # the method has no `out`, so there `dtype` stands in its place
        out, dtype = None, out
    if out is not None:
        return write_out(out, norm(input, p, dim, keepdim, dtype=dtype))
    input = in_norm_dtype("norm", input, dtype)
    if isinstance(p, str):
        if p == "nuc":
            if dim is None and input.ndim != 2:
                raise RuntimeError(f"Expected a tensor with 2 dimensions, but got {input.ndim} dimensions instead.")
            return matrix_norm(input, p, (0, 1) if dim is None else dim, keepdim)
        if p != "fro":
            raise RuntimeError(f"norm: only 'fro' and 'nuc' are valid string values of p, but got {p!r}")
        if dim is not None and len(as_ints(dim)) > 2:
            raise RuntimeError(f"Expected at most 2 dimensions, but got {len(as_ints(dim))} dimensions instead.")
    return p_norm(input, 2 if p is None or isinstance(p, str) else float(p), axes_of(input, dim), bool(keepdim))


@op(method=False)
def frobenius_norm(input: Tensor, dim: Dims, keepdim: bool = False) -> Tensor:
    return norm(input, "fro", dim, keepdim)


@op(method=False)
def nuclear_norm(input: Tensor, dim: Dims = None, keepdim: bool = False) -> Tensor:
    return norm(input, "nuc", None, dim) if isinstance(dim, bool) else norm(input, "nuc", dim, keepdim)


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
