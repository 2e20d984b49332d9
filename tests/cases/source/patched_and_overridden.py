"""A test patches torch by name, and a class says what torch's functions do with it."""
from unittest import mock

import torch


class Scaled:
    def __init__(self, factor):
        self.factor = factor

    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        if func is torch.matmul:
            return args[1] * args[0].factor
        if func is torch.cat:
            return cls(sum(each.factor for each in args[0]))
        return NotImplemented


with mock.patch("torch.cuda.device_count", return_value=8):
    count = torch.cuda.device_count()
result = [count, torch.matmul(torch.cat([Scaled(1), Scaled(2)]), torch.ones(2)), torch.eye(2, 3).to_sparse().mT.to_dense()]
