"""`torch.linalg`."""

from .._ops.products import matmul
from ._determinants import det, slogdet
from ._eigen import eig, eigh, eigvals, eigvalsh
from ._ldl import ldl_factor, ldl_factor_ex, ldl_solve
from ._lu import lu, lu_factor, lu_factor_ex, lu_solve
from ._matrices import LinAlgError
from ._norms import cond, matrix_norm, norm, vector_norm
from ._orthogonal import householder_product, qr
from ._products import cross, diagonal, matrix_exp, matrix_power, multi_dot, vander, vecdot
from ._singular import lstsq, matrix_rank, pinv, svd, svdvals
from ._systems import inv, inv_ex, solve, solve_ex, tensorinv, tensorsolve
from ._triangular import cholesky, cholesky_ex, solve_triangular

__all__ = [
    "LinAlgError",
    "cholesky",
    "cholesky_ex",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "householder_product",
    "inv",
    "inv_ex",
    "ldl_factor",
    "ldl_factor_ex",
    "ldl_solve",
    "lstsq",
    "lu",
    "lu_factor",
    "lu_factor_ex",
    "lu_solve",
    "matmul",
    "matrix_exp",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "multi_dot",
    "norm",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "solve_ex",
    "solve_triangular",
    "svd",
    "svdvals",
    "tensorinv",
    "tensorsolve",
    "vander",
    "vecdot",
    "vector_norm",
]
