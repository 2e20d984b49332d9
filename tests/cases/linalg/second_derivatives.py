import numpy as np
import torch
from torch import fft, linalg

rng = np.random.default_rng(0)


def positive(a):
    return a @ a.transpose(-2, -1) + torch.eye(a.shape[-1], dtype=a.dtype)


functions = {
    "inv": linalg.inv,
    "det": linalg.det,
    "slogdet": lambda a: linalg.slogdet(a).logabsdet,
    "solve": lambda a: linalg.solve(a, a[0].transpose(0, 1)),
    "cholesky": lambda a: linalg.cholesky(positive(a)),
    "triangular": lambda a: linalg.solve_triangular(a, a * a, upper=True),
    "lu": lambda a: linalg.lu_factor(a).LU,
    "qr": lambda a: linalg.qr(a[..., :2]).Q,
    "eigh": lambda a: linalg.eigh(positive(a)).eigenvectors[..., 0].abs(),
    "eigvals": lambda a: linalg.eigvals(a),
    "svd": lambda a: linalg.svd(a[..., :2], full_matrices=False).U.abs(),
    "pinv": lambda a: linalg.pinv(a[..., :2, :]),
    "matrix_exp": linalg.matrix_exp,
    "norm": lambda a: linalg.norm(a, dim=-1),
    "3-norm": lambda a: a.norm(3, dim=1),
    "cross": lambda a: linalg.cross(a[0], a[1]),
    "einsum": lambda a: torch.einsum("bij,bkj,k->ib", a, a, a[0, 0]),
    "fft": lambda a: fft.fft2(a, s=(4, 2)),
    "irfft": lambda a: fft.irfft(a, n=5),
}


def random(shape, is_complex):
    values = rng.normal(size=tuple(shape))
    return torch.tensor(values + 1j * rng.normal(size=values.shape) if is_complex else values, requires_grad=True)


ALSO_COMPLEX = ("inv", "det", "slogdet", "solve", "lu", "qr", "pinv", "fft", "irfft")
result = {}
for name, function in functions.items():
    for is_complex in (False, True) if name in ALSO_COMPLEX else (False,):
        a = random((2, 3, 3), is_complex)
        value = function(a)
        seed = random(value.shape, value.is_complex())
        (first,) = torch.autograd.grad(value, a, seed, create_graph=True)
        first.backward(random(a.shape, is_complex).detach())
        result[f"{name} {is_complex}"] = [first, seed.grad, None if "fft" in name else a.grad]
