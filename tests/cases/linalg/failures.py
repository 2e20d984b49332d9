import torch
from torch import linalg

singular = torch.tensor([[1.0, 2], [2, 4]])
indefinite = torch.tensor([[1.0, 2], [2, 1]])
batch = torch.stack([torch.eye(2), singular, indefinite])
nans = singular * float("nan")
ones = torch.ones(2, 3)


def outcome(call):
    try:
        return call()
    except linalg.LinAlgError:
        return "LinAlgError"
    except (RuntimeError, IndexError, ValueError) as error:
        return [isinstance(error, kind) for kind in (RuntimeError, IndexError, ValueError)]


calls = [
    lambda: linalg.inv(batch),
    lambda: batch.inverse(),
    lambda: torch.inverse(singular.to(torch.complex64)),
    lambda: linalg.inv_ex(batch).info,
    lambda: linalg.inv(nans),
    lambda: linalg.solve(singular, ones),
    lambda: linalg.solve(torch.ones(100, 100), torch.ones(100)),
    lambda: linalg.solve_ex(batch, ones[:, :1]).info,
    lambda: linalg.cholesky(indefinite),
    lambda: indefinite.cholesky(),
    lambda: linalg.cholesky(nans),
    lambda: linalg.cholesky_ex(batch),
    lambda: linalg.svd(nans),
    lambda: linalg.eig(nans),
    lambda: linalg.eigvalsh(nans),
    lambda: linalg.lu_factor(singular),
    lambda: linalg.slogdet(batch),
    lambda: batch.logdet(),
    lambda: linalg.cond(batch, 1),
    lambda: linalg.det(ones),
    lambda: linalg.inv(singular.long()),
    lambda: torch.matmul(ones, ones),
    lambda: torch.mm(ones, ones.T.double()),
    lambda: torch.mm(batch, batch),
    lambda: torch.bmm(batch, batch[:1]),
    lambda: torch.dot(ones[0], ones[:, 0]),
    lambda: torch.addmm(batch, singular, singular),
    lambda: torch.einsum("ij,jk", ones, ones),
    lambda: torch.einsum("ijk", ones),
    lambda: torch.norm(ones.long()),
    lambda: linalg.norm(ones, dim=2),
    lambda: torch.fft.rfft(ones.to(torch.complex64)),
    lambda: torch.stft(torch.ones(64), 16),
]
eigenvalues = linalg.eigh(indefinite.clone().requires_grad_()).eigenvalues
calls += [lambda: eigenvalues.sum().backward(retain_graph=True)] + [lambda: eigenvalues.sum().backward()] * 2
result = [outcome(call) for call in calls]
