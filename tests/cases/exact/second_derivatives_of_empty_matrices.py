"""Decompositions and solutions with no elements have first, second and third derivatives: zeros."""

import torch
from torch import linalg

OF_ONE = {
    **{"inv": linalg.inv, "det": linalg.det, "slogdet": linalg.slogdet, "logdet": torch.logdet, "pinv": linalg.pinv},
    **{"cholesky": linalg.cholesky, "cholesky_inverse": torch.cholesky_inverse, "qr": linalg.qr, "lu": linalg.lu},
    **{"lu_factor": linalg.lu_factor, "eigh": linalg.eigh, "eigvalsh": linalg.eigvalsh, "svd": linalg.svd},
    **{"svdvals": linalg.svdvals, "matrix_exp": linalg.matrix_exp},
    **{"eig": linalg.eig, "eigvals": linalg.eigvals},
    "nuclear": lambda A: linalg.matrix_norm(A, "nuc"),
    "inverse square": lambda A: linalg.matrix_power(A, -2),
}
OF_TWO = {
    **{"solve": linalg.solve, "solve_ex": linalg.solve_ex},
    "solve right": lambda A, B: linalg.solve(A, B.mT, left=False),
    "triangular": lambda A, B: linalg.solve_triangular(A, B, upper=True),
    "triangular_solve": lambda A, B: torch.triangular_solve(B, A),
    "cholesky_solve": lambda A, B: torch.cholesky_solve(B, A),
    "lu_solve": lambda A, B: linalg.lu_solve(*linalg.lu_factor(A), B),
}


def squares(values):
    values = [values] if torch.is_tensor(values) else values
    return sum((each * each).sum() for each in values if each.requires_grad and not each.is_complex())


def derivatives(function, *inputs):
    inputs = [each.clone().requires_grad_() for each in inputs]
    found, values = [], function(*inputs)
    for _ in range(3):
        loss = squares(values) + sum((each * each * each).sum() for each in inputs)
        found.append(values := torch.autograd.grad(loss, inputs, create_graph=True))
    loss.backward()
    return found, [each.grad for each in inputs]


result = {}
for batch, size, columns in [((), 0, 0), ((), 0, 2), ((), 2, 0), ((0,), 2, 3), ((2,), 0, 1), ((2,), 2, 0)]:
    A, B = torch.eye(size).expand(*batch, size, size) * 2, torch.ones(*batch, size, columns)
    for name, function in OF_TWO.items():
        result[f"{name} {batch} {size} {columns}"] = derivatives(function, A, B)
    if not A.numel():
        result[f"vectors {batch} {size}"] = derivatives(linalg.solve, A, torch.ones(*batch, size))
        result[f"unsqueezed {batch} {size}"] = derivatives(lambda A: linalg.inv(A.unsqueeze(0)).log1p(), A)
    for name, function in OF_ONE.items() if not A.numel() else ():
        result[f"{name} {batch} {size}"] = derivatives(function, A)
