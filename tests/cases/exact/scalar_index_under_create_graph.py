import numpy as np
import torch
from torch.autograd import grad

result = []
for shape, index in (
    ([3], torch.tensor(1)),
    ([3], np.int64(1)),
    ([2, 3], (torch.tensor(1), 2)),
    ([2, 4], (np.int64(1), slice(None, None, 2))),
):
    x = (torch.arange(8.0)[: np.prod(shape)].reshape(shape) + 2).requires_grad_()
    (slope,) = grad((x[index] ** 3).sum(), x, create_graph=True)
    result += [slope, *grad(slope.sum(), x)]

empty = torch.zeros(2, 0, requires_grad=True)
columns = empty.t()
result += grad((empty[1:] @ columns).sum(), columns)

# A write makes the element's view again.
for shape, index in (([3], 1), ([2, 3], (1, 2))):
    x = torch.full(shape, 2.0, requires_grad=True)
    y = x * 3
    y[index] += 1
    element = y[index]
    y.mul_(2)
    (slope,) = grad((y**2).sum() + element**3, x, create_graph=True)
    result += [slope, *grad(slope.sum(), x)]
