import torch
import torch.nn.functional as F

result = {}
for name in "relu relu6 hardtanh leaky_relu elu selu silu mish hardswish hardsigmoid".split():
    x = torch.linspace(-7, 7, 12).reshape(3, 4).requires_grad_()
    y = x * 1
    row = y[1]
    same = getattr(F, name)(y, inplace=True) is y
    (y * y).sum().backward()
    result[name] = [same, y, row, x.grad]

x = torch.linspace(-2, 2, 5, requires_grad=True)
(slope,) = torch.autograd.grad(F.silu(x * 2, inplace=True).sum(), x, create_graph=True)
(slope * slope).sum().backward()
result["penalty"] = x.grad

x = torch.linspace(-2, 2, 6, requires_grad=True)
hidden = torch.sin(x)
hidden += x * x
F.relu(hidden, inplace=True)
(slope,) = torch.autograd.grad((hidden * hidden).sum(), x, create_graph=True)
(slope * slope).sum().backward()
result["residual"] = [hidden, slope, x.grad]
