import torch
from torch.autograd import grad


class First(torch.autograd.Function):
    @staticmethod
    def forward(ctx, a, b):
        return a + b

    @staticmethod
    def backward(ctx, gradient):
        return gradient, None


def watched(tensor):
    tensor.register_hook(lambda gradient: seen.append(gradient))
    tensor.retain_grad()
    return tensor


result = {}
w = torch.tensor([[1.0, 2.0], [3.0, 4.0]], requires_grad=True)
for name, make in {
    "unbind": lambda: (w * 2).unbind(),
    "split": lambda: (w * 2).split(1),
    "chunk": lambda: (w * 2).chunk(2, 1),
    "tensor_split": lambda: (w * 2).tensor_split(2),
    "meshgrid": lambda: torch.meshgrid(w[0] * 2, w[1] * 2, indexing="ij"),
    "broadcast": lambda: torch.broadcast_tensors(w[0] * 2, w * 2),
    "eigh": lambda: torch.linalg.eigh(w @ w.T)[::-1],
}.items():
    for factor in (1, 0):
        seen = []
        unused, used = map(watched, make())
        (used.sum() * factor).backward()
        result[name, factor] = [each for each in seen if each is not None], unused.grad, used.grad

seen = []
y = watched(w * 3)
First.apply(w * 2, y.sin()).sum().backward()
result["function"] = seen, y.grad

# A hook's change counts only if the pass ends at its tensor.
y = w * 2
y.register_hook(lambda gradient: gradient * 5)
loss = (y * y).sum()
result["inputs"] = grad(loss, [y, w], retain_graph=True), grad(loss, [y])

v = torch.tensor([1.0, 3.0], requires_grad=True)
loss = (v - 2).relu().sqrt().sum()
loss.backward(retain_graph=True)
loss.backward()
result["twice"] = v.grad

# A tensor that is made a leaf keeps its hook.
y = v * 2
y.register_hook(lambda gradient: gradient * 2)
y.detach_().requires_grad_().sum().backward()
result["leaf"] = y.grad

# A later pass adds to a gradient's memory, which an expanded view shows.
rows = y.grad.expand(2, 2)
y.sum().backward()
result["expanded"] = rows

# After an in-place change of shape, a new hook runs after the old ones.
u = torch.ones(2, requires_grad=True)
y = u * 3
y.register_hook(lambda gradient: gradient + 1)
y.unsqueeze_(0).register_hook(lambda gradient: gradient * 2)
y.sum().backward()
result["reshaped"] = u.grad

y = u * 3
y.register_hook(lambda gradient: gradient + 1)
y.unsqueeze_(0).retain_grad()
y.sum().backward()
result["retained"] = u.grad, y.grad

# A reshape of an expanded tensor is a copy, so a write keeps its hook.
u = torch.ones(2, requires_grad=True)
y = u.expand(2, 2).reshape(1, -1)
y.register_hook(lambda gradient: gradient * 2)
y[0, :] *= 3
y.sum().backward()
result["copy"] = u.grad

# A write through a part of a hooked view drops the hook.
u = torch.ones(2, 3, requires_grad=True)
y = u * 2
row = y[1]
row.register_hook(lambda gradient: gradient + 1)
row[:1].mul_(2)
(y.sum() + row.sum()).backward()
result["part"] = u.grad
