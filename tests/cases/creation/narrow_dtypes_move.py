"""Joining, rearranging, gathering and scattering keep every dtype, on strided and 0-size tensors too."""

import torch

index = torch.tensor([[2, 0, 1], [1, 2, 0], [0, 1, 2]])
result = []
for dtype in (torch.bool, torch.uint8, torch.int8, torch.int16, torch.float16, torch.bfloat16, torch.complex128):
    x = torch.arange(9).reshape(3, 3).to(dtype).t()
    filled = torch.zeros(5, 2, dtype=dtype).fill_diagonal_(1, wrap=True)
    result.append(
        [
            [torch.cat([x, torch.zeros(0)]), torch.cat([x[:0], x[:0]], 1), torch.stack([x, index]), filled],
            [x.flip(0, 1), x.repeat(2, 1, 1), x.repeat(1, 1, 1, 1, 1, 2, 1), x.repeat_interleave(2, 0), x.repeat(0, 2)],
            [x.tril(), x.triu(1), x.diag(), x[0].diag(-1), torch.block_diag(x, x[0]), torch.meshgrid(x[0], x[1, :0])],
            [x.gather(1, index), x.index_select(1, index[0]), x.take(index), x.masked_select(index > 0), x.nonzero()],
            [x.scatter(1, index, x), x.scatter(0, index[:1], 1), x.scatter_add(1, index, x), x.index_fill(0, index[0, :1], 1)],
            [x.masked_scatter(index > 0, x), x.masked_select(index > 5), torch.zeros_like(x), x.new_ones(2)],
        ]
    )
