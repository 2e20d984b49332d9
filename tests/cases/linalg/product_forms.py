import numpy as np
import torch

rng = np.random.default_rng(0)


def make(*shape):
    return torch.tensor(rng.normal(size=shape), dtype=torch.float32)


a, b, v = make(2, 3, 4), make(2, 4, 5), make(4)
whole = (a * 100).long()
result = [
    torch.einsum("b i j, b j k -> b i k", [a, b]),
    torch.einsum(a, [..., 0, 1], b, [..., 1, 2], [2, ..., 0]),
    torch.einsum(a, [0, 1, 2], v, [2]),
    torch.einsum("...j,...j", a, make(3, 1)),
    torch.einsum("...j->j", a),
    torch.einsum("iij,jB,A", make(3, 3, 4), b[0], v),
    torch.einsum("bij,bkj->ik", whole, whole),
    torch.einsum("bij,j->bi", a.half(), v.half()),
    torch.einsum("bixy,ioxy->boxy", make(2, 3, 4, 2) * 1j, make(3, 5, 4, 2) + 1j),
    torch.einsum("abcdij,abcdjk->abcdki", make(2, 2, 2, 2, 3, 4), make(2, 2, 2, 2, 4, 3)),
    torch.einsum("ij,jk", make(3, 0), make(0, 2)),
    torch.einsum(",i->i", torch.tensor(2.0), v),
    whole @ whole.transpose(1, 2),
    torch.mm(whole[0].to(torch.uint8), whole[0].T.to(torch.uint8)),
    torch.matmul(a.bfloat16(), v.bfloat16()),
    torch.addmm(torch.full((5,), float("nan")), a[0], b[0], beta=0),
    torch.outer(whole[0, 0], v),
    torch.kron(a, b[0]),
    torch.tensordot(a, b, dims=torch.tensor([[0, 2], [0, 1]])),
    torch.cross(make(3, 3), make(3, 3)),
    [torch.linalg.slogdet(make(2, 100, 100).double() * factor) for factor in (1e-9, 30j, 0)],
    torch.linalg.solve(make(120, 120).double(), make(120, 2).double()),
]
for multiply in (torch.matmul, lambda x, y: x @ y, lambda x, y: x.matmul(y)):
    many, few = make(3, 2, 3, 4).requires_grad_(), make(2, 4, 5).requires_grad_()
    result.append(torch.autograd.grad(multiply(many, few).square().sum(), [many, few]))
with torch.autocast("cpu", dtype=torch.bfloat16):
    lowered = [a @ b, torch.bmm(a, b), torch.einsum("bij,bjk", a, b), torch.einsum("j,j->j", v, v), torch.dot(v, v)]
    result += [*lowered, torch.linalg.inv((b[0] @ b[0].T).float() + 50 * torch.eye(4)).dtype]
