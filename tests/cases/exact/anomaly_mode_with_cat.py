import torch

x = torch.ones(2, requires_grad=True)
with torch.autograd.detect_anomaly():
    joined = torch.stack([torch.cat([x * 2, x]), torch.cat([x, x * 3])])
    torch.einsum("ij,ij->", joined, joined).backward()
result = x.grad
