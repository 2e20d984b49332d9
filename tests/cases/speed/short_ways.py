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

for odd in (0.5, inf, -inf, nan, 3e38):
    values = torch.tensor([[2.0, odd, -1.0, 2.0], [0.0, 7.0, 1e-30, -4.0]])
    edges, plain = torch.tensor([-inf, -1.0, 2.0, inf]), torch.ones(2, 4)
    result[f"moderate {odd}"] = (
        [torch.searchsorted(edges, values[:, ::2] if odd != odd else values, right=right) for right in (False, True)],
        torch.unique(values, return_inverse=True, return_counts=True)[::2],
        (values.median(), values.median(1).values, values.logsumexp(1), values.t().logsumexp([0, 1], True)),
        (torch.isclose(values, values + 1e-6), torch.isclose(values, -values), torch.equal(values, values.clone())),
        (F.huber_loss(values, plain, "none", 1.5), F.smooth_l1_loss(values, plain, reduction="none")),
        (F.elu(values), F.softplus(values * 9), F.logsigmoid(values * 9), torch.erfinv(values / 2)),
    )
result["distinct"] = whole.view(2, 2).t().clamp(0).unique(return_inverse=True), whole.int().unique(), whole.median()


def is_refused(build, *values):
    try:
        build(*map(torch.tensor, values))
    except (ValueError, RuntimeError):
        return True
    return False


D = torch.distributions
result["validation"] = [
    (is_refused(D.Normal, odd, 1.0), is_refused(D.Normal, 0.0, odd), is_refused(D.Bernoulli, odd))
    for odd in (0.0, 1e-40, 1.0, 1.0000001, -1e-40, 1e30, nan)
] + [is_refused(D.Categorical(torch.ones(3)).log_prob, label) for label in (0, 2, 3, -1, 1.0, 1.5)]
