import torch

w = torch.tensor([1.0, 2, 3], requires_grad=True)
base = torch.zeros(2, 3)
flat = base.view(6)
flat.unsqueeze_(0)
flat += w.sum()

y = base * w
row = y[0]
y.t_()
y[0] = 5.0
(base.sum() + (row * w).sum() + y.sum()).backward()
result = [base, flat, y, row, w.grad, torch.ones(1, 1).squeeze(()), torch.empty(0).set_(base.detach(), 1, (2,), (2,))]
