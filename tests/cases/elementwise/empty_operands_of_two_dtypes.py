# Paddle checks no dtypes where there are no elements.
import torch

result = []
dtypes = (torch.bool, torch.uint8, torch.int32, torch.int64)
for first in dtypes[1:]:
    for second in dtypes:
        for shapes in (((0, 3), (0, 3)), ((), (0, 3)), ((0, 3), ())):
            x, y = torch.ones(shapes[0], dtype=first), torch.ones(shapes[1], dtype=second)
            result.append((x & y, x | y, x ^ y, x << y, x >> y, y & x))

mask = torch.ones(0, 3, dtype=torch.bool)
result.append((mask / True, True / mask))
result.append(torch.tensor(2.0, dtype=torch.float64) ** torch.ones(0, 3, dtype=torch.complex64))
