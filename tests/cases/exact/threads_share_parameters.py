"""Several threads add their gradients into one parameter."""
import sys
from concurrent.futures import ThreadPoolExecutor

import torch

sys.setswitchinterval(1e-5)
w = torch.ones(200_000, requires_grad=True)
with ThreadPoolExecutor(4) as pool:
    list(pool.map(lambda k: (w * 2).sum().backward(), range(200)))
result = w.grad.min(), w.grad.max()
