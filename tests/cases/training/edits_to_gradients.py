"""Every way of changing `p.grad` reaches the gradient that the optimizer reads."""
import pytest
import torch


def by_data(p):
    p.grad.data = p.grad.data.clamp(max=3)


def by_item(p):
    p.grad[0] = p[1]


def by_private_name(p):
    p._grad = p.grad * 3


def by_setattr(p):
    kept = p.grad
    setattr(p, "grad", kept * 2)  # noqa: B010
    return kept


result = []
for edit in (by_data, by_item, by_private_name, by_setattr, lambda p: p.grad.add_(p, alpha=0.5).detach().clone()):
    p = torch.tensor([1.0, 2.0], requires_grad=True)
    optimizer = torch.optim.SGD([p], lr=0.1, momentum=0.9)
    for _ in range(2):
        optimizer.zero_grad()
        p.square().sum().backward()
        result.append(edit(p))
        optimizer.step()
    result += [p, p.grad.detach()]

p.grad = None
p.pow(3).sum().backward(create_graph=True)
p.grad.mul_(2)
result.append(torch.autograd.grad(p.grad.sum(), p))
p.grad.detach_()
result += [p.grad.requires_grad, p.detach()[0] == pytest.approx(p[0].item())]

seen, p.grad = [], None
p.register_hook(seen.append)
for scale in (2, 3):
    (p * scale).sum().backward()
    p.detach_().requires_grad_()
result += [seen[0], p.grad]

table = torch.ones(2, 3, requires_grad=True)
hidden = table.t().contiguous()
hidden.retain_grad()
(hidden * torch.arange(2)).sum().backward()
table.grad.view(-1)[::2] = 5
hidden.grad.data = hidden.grad.data + 1
result += [table.grad, hidden.grad]
