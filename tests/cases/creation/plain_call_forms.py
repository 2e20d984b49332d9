"""The call forms and errors of the creation and repeat calls that can become plain Paddle."""

import numpy as np
import torch


def outcome(make):
    try:
        return make()
    except (RuntimeError, TypeError):
        return "error"


x = torch.tensor([[1.0, 2, 3], [4, 5, 6]])
two, scalar, weight = torch.tensor(2), torch.tensor(1.5), torch.ones(2, requires_grad=True)
result = {
    "sizes": [torch.zeros(two), torch.ones(two, 1), torch.zeros(()), torch.zeros(0), torch.ones(np.int64(2)), torch.ones(x.shape)],
    "more sizes": [torch.zeros(x.shape[:1] + (1,)), torch.zeros(*x.shape), torch.zeros(size=[1]), torch.ones([two, np.int32(1)])],
    "Python dtypes": [torch.zeros(1, dtype=kind) for kind in (float, int, bool, None)],
    "like": [torch.ones_like(x, dtype=kind) for kind in (float, int, bool, None)],
    "new": [x.new_zeros(two), x.new_ones(2, 1), x.new_ones(()), x.new_zeros(size=(1,)), x.new_zeros((1,), dtype=float)],
    "no gradient": [torch.ones_like(weight).requires_grad, weight.new_ones(1).requires_grad],
    "repeat": [x.repeat(two, 1), x.repeat((1, 1, 2)), x.repeat(repeats=[1, 2]), scalar.repeat(2), x.repeat(0, 1), x[0].repeat(two)],
    "tile": [x.tile(2), x.tile(2, 1), x.tile(dims=(2,)), x.tile(()), x.tile((1, 0))],
    "triangles": [x.tril(-1), x.triu(diagonal=5), x.tril(two), x[:0].triu(), x.flip(-1), x.flip([]), scalar.flip(0)],
    "errors": [
        outcome(lambda: x.repeat(-1, 1)),
        outcome(lambda: x[0].tril()),
    ],
}
