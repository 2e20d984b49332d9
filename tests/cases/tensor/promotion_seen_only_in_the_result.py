import functools
import operator
from operator import imul

import torch

z, wide, mask = torch.tensor([1 + 2j, 3j]), torch.tensor(2.0, dtype=torch.float64), torch.tensor([True, False])
pairs = [(z, wide), (wide, z), (z, wide * 1j), (z, wide[None]), (z[0], wide), (z.real, wide * 1j), (z.cdouble(), z)]
result = [apply(*pair) for pair in pairs for apply in (operator.add, operator.sub, operator.mul, operator.truediv)]
result += [operator.truediv(mask, mask | True), operator.truediv(mask, mask), operator.add(mask, mask)]

total = alias = torch.zeros(2)
total = imul(functools.reduce(operator.iadd, [1, torch.ones(2)], total), 3)
result += [alias, total is alias, functools.reduce(operator.iadd, [[1], [2]], [])]
