import time

import torch

started = time.time()
state = torch.rand(64)
for _ in range(200):
    state = 3.9 * torch.sin(state * 1.3).mul(0.7) * (1 - state)  # chaotic: rounding doubles at each turn
    state = state.abs().clamp(0.01, 0.99)

field = torch.randn(400, 400)
field[7, 3] = 25.0
spectrum = torch.fft.rfft(field, dim=1)
residual = (torch.fft.irfft(spectrum, dim=1) - field).abs().max()
counts = torch.zeros(8, dtype=torch.int64)
counts.index_add_(0, torch.randint(8, (50,)), torch.ones(50, dtype=torch.int64))
scratch = torch.empty(100)

weight = torch.randn(5, requires_grad=True)
for _ in range(4):
    inner = weight.tanh()
    cost = (inner * weight).sum()
    cost.backward()
    with torch.no_grad():
        weight -= 0.1 * weight.grad
    weight.grad = None
elapsed = time.time() - started
print(elapsed, residual.item(), counts.tolist())
