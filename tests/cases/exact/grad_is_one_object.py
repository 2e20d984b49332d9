import torch

w = torch.ones(2, requires_grad=True)
(w * 2).sum().backward()
first = w.grad
result = [first is w.grad]
(w * 3).sum().backward()
result += [first is w.grad, first.clone()]
w.grad = None
(w * 4).sum().backward()
result += [first is w.grad, first, w.grad]
