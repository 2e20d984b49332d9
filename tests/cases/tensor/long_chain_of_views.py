import torch

base = torch.zeros(30_001)
rest = base
for _ in range(30_000):
    rest = rest[1:]
rest += 1
del rest

rows = list(torch.zeros(5_000, 2))
for n, row in enumerate(rows):
    row += n
result = base[-2:], rows[-1], rows[0]._base.sum()
