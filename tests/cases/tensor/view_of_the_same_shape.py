"""A view that changes no size is still another tensor."""
import torch

x = torch.ones(2, 3)
x.reshape(2, 3).unsqueeze_(0).add_(1)
x.reshape(2, -1).requires_grad_()
x[0:8].requires_grad_()
w = torch.ones(3, requires_grad=True)
y = w * 2
same = y.reshape(3)
same.register_hook(lambda grad: grad * 0)
(y.sum() + same.sum()).backward()
result = [x, x.requires_grad, w.grad.clone(), w.reshape(3).is_leaf, w.t().is_leaf]
del w.grad
result.append(w.grad)

base = torch.zeros(2, 3)
turned = base.t()
for copy in (turned[:, :].contiguous(), turned[..., :].contiguous(), turned.unsqueeze(0).contiguous()):
    copy += 5
turned[:, :1] += 1
base[:1, :].contiguous().add_(2)
result.append(base)
