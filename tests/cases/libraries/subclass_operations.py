"""A subclass survives functions, methods, operators, subscripts, writes, copies and checkpoints."""
import copy
import io
import pickle

import torch
import torch.nn.functional as F


class Tagged(torch.Tensor):
    def new_empty(self, size):  # torch's deepcopy needs it
        return torch.empty(size).as_subclass(Tagged)


class Clipped(torch.Tensor):
    def __new__(cls, data, limit=1.0):
        return super().__new__(cls, data)

    def __init__(self, data, limit=1.0):
        self.limit = limit

    def max(self, *args):
        return super().max(*args)[0].clamp(max=self.limit)


x = torch.arange(6.0).view(2, 3).requires_grad_()
plain = x * 2
t = plain.as_subclass(Tagged)
made = [
    t + 1, 1 - t, x * t, t @ x.T, t.T, t[0], t[:, [0, 2]], x[torch.tensor([1]).as_subclass(Tagged)], t.sum(), t.exp(),
    torch.cat([x, t]), t.max(1).values, t.split(1)[1], F.relu(t), F.softmax(t, 1), t.clone(), t.detach(), t.data,
    t.to(torch.float64), torch.zeros_like(t), t.view(-1), t > 3, t.new_ones(2), next(iter(t)), t.as_subclass(torch.Tensor),
]
row = t[0]
row.mul_(x[1])
t[1, 0] = 7.0
t += 1
(plain.sum() + t.square().sum()).backward()

leaf = Tagged([1.0, 2.0])
leaf.note = "kept"
torch.save(leaf, file := io.BytesIO())
file.seek(0)
copies = [copy.deepcopy(leaf), copy.copy(leaf), pickle.loads(pickle.dumps(leaf)), torch.load(file, weights_only=False)]
result = [
    [type(each).__name__ for each in (*made, t)],
    [each.tolist() for each in made],
    x.grad,
    plain,
    [(type(each).__name__, each.note, each.tolist()) for each in copies],
    Clipped(torch.tensor([[0.5, 3.0], [0.1, 0.2]]), limit=2.0).max(1).tolist(),
    isinstance(t, torch.Tensor), isinstance(x, Tagged), issubclass(Tagged, torch.Tensor), tuple(t.shape), len(t),
]
