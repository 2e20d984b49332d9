"""full, full_like and new_full for every dtype, kind of fill, shape and call form."""

import numpy as np
import torch

DTYPES = [torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64, torch.float16, torch.bfloat16]
DTYPES += [torch.float32, torch.float64, torch.complex64, torch.complex128]
FILLS = [True, 0, 3, -1, 300, 2.5, -2.5, 0.1, 1e10, 2**53 + 1, -(2**63), float("inf"), float("nan"), 1 + 2j, 2 + 0j]
FILLS += [np.float64(1.5), np.int32(4), torch.tensor(7), torch.tensor(0.25, dtype=torch.float64), torch.tensor(True)]


def outcome(make):
    try:
        return make()
    except (RuntimeError, TypeError) as error:
        return type(error).__name__


result = {"inferred": [torch.full(size, fill) for fill in FILLS for size in [(), (0, 2), [2], torch.Size([1, 2])]]}
for dtype in DTYPES:
    like = torch.zeros(3, 2, dtype=dtype).t()
    for number, fill in enumerate(FILLS):
        result[f"dtype {DTYPES.index(dtype)}, fill {number}"] = [
            outcome(lambda: torch.full((2,), fill, dtype=dtype)),
            outcome(lambda: torch.full_like(like, fill)),
            outcome(lambda: like.new_full((2, 1), fill)),
        ]

weight = torch.ones(2, requires_grad=True)
leaf = torch.full(fill_value=2.0, size=(2,), requires_grad=True, device="cpu", layout=torch.strided)
(leaf * leaf).sum().backward()
out = torch.zeros(0, dtype=torch.int32)
result["options"] = [
    leaf.grad,
    torch.full((2,), 2.5, out=out) is out,
    out,
    torch.full_like(input=weight, fill_value=3, dtype=torch.int8, memory_format=torch.preserve_format),
    torch.full_like(weight, 1).requires_grad,
    torch.full_like(torch.tensor(1), 2.9),
    torch.full_like(torch.zeros(0, 3), 2),
    weight.new_full(size=(torch.tensor(2), np.int64(1)), fill_value=1, requires_grad=True).requires_grad,
    torch.full((1,), 1, dtype=float),
    outcome(lambda: torch.full((-1,), 1)),
    outcome(lambda: torch.full((2.0,), 1)),
    outcome(lambda: torch.full((2,), "1")),
    outcome(lambda: torch.full((2,), 1, requires_grad=True)),
]
