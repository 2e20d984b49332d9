"""Writes to shared memory, `requires_grad` and `backward()`: what torch refuses, and the near cases that it takes."""

import torch

WRITES = """
    y.fill_(1); y.zero_(); y.add_(1); y.mul_(y); y.copy_(full); y.copy_(y); y.fill_(torch.tensor(2.0))
    y.masked_fill_(full > 0, 1); y.index_fill_(0, first, 1); y.index_put_((first,), torch.tensor(1.0))
    y[0] = 1; y[:] = 1; y[:] = full; y[:, 0] = 2.0; y[y > 0] = 2.0; y[[0]] = full[0]; y += 1; y[0] += 1; y[:, 0] += 1
    y[:1].add_(1); y[:0].add_(1); y.normal_(); y.uniform_(); y.bernoulli_(0.5); y.random_(); y.clamp_(0, 1); y.relu_()
    y.abs_(); y.cumsum_(0); y.index_add_(0, first, full[:1]); y.scatter_(0, first[None], 1.0); y.fill_diagonal_(1)
    y.contiguous().add_(1); y.clone().add_(1); y.reshape(-1).add_(1); (y * 2).add_(1); y.detach().add_(1)
    y.t().add_(1); torch.add(full, 1, out=y); torch.cat([full], out=y); torch.zeros(2, 3, out=y)
    x[1:].add_(x[:-1]); x[1:] = x[:-1]; x[1:] += x[:-1]; x[1:].copy_(x[:-1]); x.add_(x[0]); x /= x[0, 1]; x.add_(x.t())
    x[0] = x[1]; x[0] += x[1]; x[:] = x; x += x; x[0] *= x[0]; x[:, 0] = x[:, 1]; x[1:] = x[:-1].clone(); x += x.detach()
    x[:] = x[1]; x[0] = x[0, 1]; x.fill_(x[1, 1]); x.copy_(x[1]); x[:2] = x[None, 1:]; x.masked_fill_(x > 4, x[0, 1])
    x[:2, :2] = x[1:, 1:].clone(); x[[0, 1]] = x[[1, 0]]; x[::-1] = x * 2; x[:, ::-1] = 1; x[::-1] += 1
    x.t().view(-1); x[:, :2].view(6); x.t().view(3, 3, 1); x[:, ::2].view(3, 2); x.T.view_as(x.flatten()); y.view(-1)
    (x * 2).t().contiguous().view(-1); y.view(2, 1, 3); torch.view_copy(x.t(), [9]); torch.linalg.qr(x)[0].mT.view(-1)
    torch.tensor([[1, 2], [3, 4]]).t().view(4); torch.tensor(x.numpy().T).t().view(9); torch.maximum(x, 0); x.hypot(1)
    (w * 2).requires_grad = True; (w * 2).requires_grad = False; (w * 2).requires_grad_(); (w * 2).requires_grad_(False)
    first.requires_grad = True; first.requires_grad = False; x.requires_grad = 1; x.requires_grad_(1)
    w.long().requires_grad = False; w.detach().requires_grad = True; w.requires_grad = False
    w.backward(); w.sum().backward(); w[:1].backward(); (w * 1j).sum().backward(); w.detach().sum().backward()
"""


def outcome(statement):
    base, x = torch.ones(3), torch.arange(9.0).reshape(3, 3)
    names = {"y": base.expand(2, 3), "x": x, "full": torch.ones(2, 3), "first": torch.tensor([0])}
    try:
        exec(statement, names | {"torch": torch, "w": torch.ones(2, requires_grad=True)})
    except (RuntimeError, TypeError, ValueError) as error:
        return type(error).__name__
    return base, x


result = {each: outcome(each) for line in WRITES.strip().splitlines() for each in line.strip().split("; ")}
