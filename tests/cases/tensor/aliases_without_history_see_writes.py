import torch

w = torch.tensor([1.0, 2, 3], requires_grad=True)
x, y = torch.ones(3), torch.ones(3)
x.data.add_(w)
y.detach().mul_(w)
result = [x, y, x.requires_grad, y.requires_grad]
