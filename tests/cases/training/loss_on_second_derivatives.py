import torch
import torch.nn.functional as F

functions = {
    "square": lambda x: x.square() + x.pow(2) + torch.pow(x, 3),
    "norm": lambda x: F.normalize(x) + x.norm(dim=1, keepdim=True) + x.std(),
    "mse": lambda x: F.mse_loss(x, x.flip(0)),
    "softplus": lambda x: F.softplus(x, beta=30) + F.logsigmoid(x) + F.mish(x),
    "clamp": lambda x: x.clamp(-0.5, 0.5) * x.log_softmax(1),
    "slopes": lambda x: x.atan() + x.tan() + torch.exp(-200 * x * x),
    "periodic": lambda x: x % 0.5 * x.amax(1, keepdim=True),
}
result = {}
for name, function in functions.items():
    x = torch.tensor([[0.3, -0.2, 0.9], [1.1, 0.1, -0.7]], dtype=torch.float64)
    x.requires_grad = True
    (first,) = torch.autograd.grad(function(x.sin()).sin().sum(), x, create_graph=True)
    (second,) = torch.autograd.grad(first[:, 0].sum(), x, create_graph=True)
    (second**2).sum().backward()
    result[name] = x.grad
