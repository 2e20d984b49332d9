"""Millions of float32 values add up without drifting."""
import torch

x = torch.full((4, 2_000_000), 0.1, requires_grad=True)
loss = (x * 3).mean()
loss.backward()
result = [loss, x.grad[0, :2], x.float().sum(), x.mean(1), x.float().sum(dim=-1, keepdim=True), x.mean(dim=(0, 1))]
