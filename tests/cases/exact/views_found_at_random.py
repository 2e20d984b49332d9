import torch

result = []

# A complex tensor cast to real is a copy.
z = torch.complex(torch.ones(2), torch.ones(2))
z.float().neg_()
result.append(z)

# One element with a new dimension has a second derivative.
w = torch.arange(4.0, requires_grad=True)
for index in ((2, None), (None, 2), (None, ..., -1, None)):
    (first,) = torch.autograd.grad(w[index][None].pow(3).sum(), w, create_graph=True)
    result += [first, torch.autograd.grad(first.sum(), w)]

# A write through a view passes by the view's hook.
base = w * 1
view = base[1:]
view.register_hook(lambda gradient: gradient + 1)
view *= 3
result.append(torch.autograd.grad(base.sum(), w))

# A write to a view with no elements still reaches its base's history.
empty = torch.zeros(0, 3)
empty.flatten().add_(w[0])
result.append(empty.requires_grad)

# `type` is both a method and a builtin.
result += [w.type(torch.float64).dtype, (lambda each: each.to(torch.float64))(torch.nn.Linear(1, 1)).weight.dtype]
