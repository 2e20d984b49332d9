import torch

w = torch.tensor([1.0, 2, 3], requires_grad=True)
(w * w).sum().backward()
result = [w.grad.requires_grad, (w.grad * 2).requires_grad]

w.grad[0] = 0
w.grad.mul_(3)
w.grad /= 2
w.data -= 0.1 * w.grad
w.data.add_(w.grad, alpha=2)
result += [w.grad.numpy().copy(), w.clone(), w.is_leaf]

attacked = (w.detach() + w.grad.sign()).requires_grad_()
(attacked * attacked).sum().backward()
w.grad.zero_()
result += [attacked.grad, w.grad]
