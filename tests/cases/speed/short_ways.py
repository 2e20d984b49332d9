# Operations take a shorter way for their usual inputs; these are the inputs at the edge of each.
# parity: tol=1e-6
import torch
import torch.nn.functional as F

nan, inf = float("nan"), float("inf")
result = {}

roots = torch.arange(5000.0)
result["squares"] = bool(((roots[:4097] ** 2).sqrt() == roots[:4097]).all())
result["single roots"] = all(torch.tensor(n * n * 1.0).sqrt().item() == n for n in range(300))
result["odd roots"] = torch.tensor([inf, -1.0, nan, 0.0, 1e-40] * 1000).sqrt()[:5], torch.tensor(inf).sqrt()
result["norms"] = torch.tensor([[3.0, 4.0], [inf, 1.0]] * 16).norm(dim=1)
leaf = (roots + 1).view(50, 100).requires_grad_()
(slope,) = torch.autograd.grad(leaf.t().sqrt().sum(), leaf, create_graph=True)
result["root slopes"] = slope, torch.autograd.grad(slope.sum(), leaf), leaf

for size in (6, 6000):
    values = torch.linspace(-1, 1, size)
    for odd in (nan, -inf, -200.0):
        values[3] = odd
        result[f"{size} {odd}"] = values.exp()[3] == 0, values.softmax(0)[3] == 0, values.argmax(), values.sign()[:5]

grid = torch.arange(12.0).view(3, 4)
grid[1].zero_()
grid[2].clamp_(9, 10.5)
grid[:, 0].fill_(7)
grid[0, 1].fill_(-inf)
weight = torch.nn.Parameter(torch.tensor([nan, 1.0, -3.0]))
with torch.no_grad():
    clamped = weight.clamp_(-1, 1).clone()
    weight.zero_().fill_(0.1)
result["in place"] = grid, clamped, weight, weight.requires_grad, torch.ones(2).double().fill_(0.1).tolist()

whole = torch.tensor([-3, 0, 2, 11])
result["powers"] = [torch.pow(whole.to(dtype), n) for n in (0, 1, 2, 3, 6, 13) for dtype in (torch.int64, torch.int8)]
result["counts"] = (
    torch.bincount(whole.abs().int(), minlength=14),
    torch.histc(torch.tensor([nan, 0, 1, 2, 9]), 4, 0, 2),
)
result["one hot"] = F.one_hot(whole.abs().view(2, 2).t()), F.one_hot(torch.tensor(2), 4)
result["diagonals"] = [torch.diag(each, n) for each in (grid, grid.t(), grid[:1]) for n in (-3, -1, 0, 2, 4)]
