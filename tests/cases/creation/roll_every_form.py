"""roll for every dtype and call form, on 0-size, 0-d and strided tensors, with its errors."""

import numpy as np
import torch

DTYPES = [torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64, torch.float16, torch.bfloat16]
DTYPES += [torch.float32, torch.float64, torch.complex64, torch.complex128]
MOVES = [(1, None), (0, 0), (-7, -1), ((1, 2), (0, 1)), ((1, 1), (1, 1)), ([2], []), (np.int64(1), np.int64(0))]
MOVES += [(torch.tensor(1), 1), (10**12 + 1, 1), ((1, 2), 0), ((1, 2), None), (1, 2), ((), ())]


def outcome(make):
    try:
        return make()
    except (RuntimeError, IndexError) as error:
        return type(error).__name__


grid = torch.arange(12).reshape(3, 4)
inputs = [grid.to(dtype) for dtype in DTYPES]
inputs += [grid.t(), grid[1:, ::2], grid[:1].expand(2, 4), torch.zeros(0, 3), torch.zeros(2, 0).bool(), torch.tensor(2.0)]
result = [[outcome(lambda: torch.roll(x, shifts, dims)) for shifts, dims in MOVES] for x in inputs]
result.append([outcome(lambda: x.roll(dims=dims, shifts=shifts)) for shifts, dims in MOVES for x in inputs[-6:]])

copy = grid.roll(0, 0)
copy[0, 0] = 99
result.append(grid)

for dtype in (torch.float16, torch.float64, torch.complex64):
    x = grid.to(dtype).requires_grad_()
    torch.roll(x.t()[1:], (1, -1), (0, 1)).backward(grid[:, :3].to(dtype))
    result.append(x.grad)
empty = torch.zeros(0, 2, requires_grad=True)
torch.roll(empty, 1, 1).sum().backward()
result.append(empty.grad)
