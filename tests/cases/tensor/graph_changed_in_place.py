# In-place calls on a tensor that a graph, a hook or a view already holds.
import torch


def leaf(*shape):
    return torch.arange(1.0, 7.0).reshape(shape).clone().requires_grad_()


result = []

# A retained gradient survives detach_(), and a graph that was made before still adds to it.
w = leaf(2, 3)
y = w * 2
y.retain_grad()
loss = (y * 3).sum()
loss.backward(retain_graph=True)
y.detach_()
result.append(y.grad.clone())
loss.backward()
result.append((y.grad, w.grad))

# A view of a detached tensor stays in the graph while nothing is written.
w = leaf(2, 3)
y = w * 2
row = y[1]
y.detach_()
row.sum().backward()
result.append(w.grad)

# A base that changes its shape sees the gradients of its older views.
for change in (lambda y: y.t_(), lambda y: y.unsqueeze_(1), lambda y: y.squeeze_(), lambda y: y.transpose_(0, 0)):
    w = leaf(1, 6)
    y = w * 2
    part = y[:, 2:]
    change(y)
    y.retain_grad()
    y.register_hook(lambda gradient: gradient * 3)
    (y.sum() + (part * part).sum()).backward()
    result.append((y.grad, w.grad))

# A view that changes its shape keeps its own hook. The other views lose theirs.
w = leaf(2, 3)
y = w * 2
first, second = y[0], y[1]
first.register_hook(lambda gradient: gradient * 3)
second.register_hook(lambda gradient: gradient * 5)
first.unsqueeze_(0)
(first.sum() + second.sum()).backward()
result.append(w.grad)

# It still follows its base, also where Paddle made it by copying.
y = leaf(2, 3) * 2
wide = y.expand(2, 2, 3).transpose_(0, 1)
y.fill_(1)
result.append(wide)

# A gradient is a tensor like any other.
w = leaf(2, 3)
w.sum().backward()
w.grad.requires_grad_()
result.append(w.grad.requires_grad)
w.grad.requires_grad_(False).unsqueeze_(0)
result.append((w.grad.requires_grad, w.grad))

# What copy_ overwrites gets a gradient of zero, not none.
w, u = leaf(2, 3), leaf(2, 3)
(w * 2).copy_(u).sum().backward()
result.append((w.grad, u.grad))

# So does a value that is written to an empty slice.
for base in (torch.ones(2, 3), leaf(2, 3) * 2):
    u = leaf(6)
    row = base[0]
    base[:0] = u[:3]
    base.sum().backward()
    result.append((base, row.requires_grad, u.grad))
