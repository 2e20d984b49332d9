import torch

scores = torch.tensor([[low, *range(15)] for low in (-75.0, -3.0, 2.0, 9.0)], requires_grad=True)
masked = scores.masked_fill(torch.arange(16) > 4, float("-inf"))
weights = masked.softmax(-1)
(weights * torch.arange(16.0)).sum().backward()
result = [torch.count_nonzero(weights, 1), weights.log(), masked.log_softmax(-1), scores.grad]
