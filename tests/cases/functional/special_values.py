import torch
import torch.nn.functional as F

nan, inf = float("nan"), float("inf")
names = (
    "relu relu6 leaky_relu elu selu celu gelu silu mish hardswish hardsigmoid hardtanh softplus logsigmoid softsign "
    "tanhshrink softshrink hardshrink"
).split()
result = {}
for name in names:
    x = torch.tensor([-200.0, -30, -6, -3, -1, -0.5, 0, 0.5, 1, 3, 6, 30, 200], requires_grad=True)
    y = getattr(F, name)(x)
    y.sum().backward()
    result[name] = [y, x.grad, getattr(F, name)(torch.tensor([nan, 1.0]))]

image = torch.tensor([[nan, 1, -inf, -inf], [2, 3, -inf, -inf], [5, 5, inf, 0], [5, 5, 0, nan]])[None].requires_grad_()
pooled, indices = F.max_pool2d(image, 2, return_indices=True)
pooled.backward(torch.ones_like(pooled))
result["max_pool"] = [pooled, indices, image.grad, F.adaptive_max_pool2d(image, 3)]

logits = torch.tensor([[0.0, -inf, 1.0], [500.0, -500.0, 0.0]], requires_grad=True)
loss = F.cross_entropy(logits, torch.tensor([0, 1]), reduction="none")
loss.sum().backward()
result["cross_entropy"] = [loss, logits.grad, F.cross_entropy(logits, torch.tensor([-100, -100]))]

sure = torch.tensor([0.0, 1.0, 0.0, 1.0], requires_grad=True)
loss = F.binary_cross_entropy(sure, torch.tensor([0.0, 1.0, 1.0, 0.0]), reduction="none")
loss.sum().backward()
result["binary"] = [loss, sure.grad[:2], sure.grad[2:]]
result["tiny_losses"] = F.binary_cross_entropy_with_logits(torch.tensor([-12.0, 12]), torch.tensor([0.0, 1]))

zeros = torch.zeros(2, 3, requires_grad=True)
(F.normalize(zeros).sum() * 1e-12 + F.cosine_similarity(zeros, torch.ones(2, 3)).sum() * 1e-8).backward()
result["zero_vectors"] = zeros.grad
result["zero_probability"] = F.kl_div(torch.tensor([-1.0, -2]), torch.tensor([0.0, 1]), reduction="none")
