"""Operands of different dtypes that torch accepts, and the dtypes of sparse results."""
import torch
from torch.distributions import MultivariateNormal

A, B = torch.tensor([[2.0, 1.0], [1.0, 3.0]]), torch.tensor([[1.0, 2.0], [0.0, -4.5]], dtype=torch.float64)
sparse = B.to_sparse()
frequencies = torch.fft.fftfreq(4, 0.3, out=torch.zeros(4, dtype=torch.float64))
result = [
    torch.linalg.solve_triangular(A, B, upper=True),
    MultivariateNormal(torch.zeros(2), A).log_prob(B),
    MultivariateNormal(torch.zeros(2), A.double()).log_prob(A),
    torch.normal(A, torch.zeros(2, dtype=torch.float64)),
    frequencies == torch.fft.fftfreq(4, 0.3, dtype=torch.float64),
    A.new(torch.Size([3, 2])).shape,
    [each.to_dense() for each in (sparse.long(), sparse.int(), sparse.bool(), sparse.type(torch.float32))],
    [sparse.type(), sparse.long().type()],
    [sparse.bool().sum(0).to_dense(), sparse.int().sum(1).to_dense(), torch.sparse.sum(sparse.int(), 1).to_dense()],
    torch.div(sparse, 2, rounding_mode="floor").to_dense(),
]
