import torch
from torch import nn


def written(x):
    y = x * 1
    y[0] = x[1]
    return y


result = []
for dtype in (torch.bfloat16, torch.float16):
    for function in (
        lambda x: torch.cat([x, x * 2], 1),
        lambda x: torch.hstack([x, x[:, :0]]),
        lambda x: x.repeat(2, 3),
        lambda x: x.log(),
        written,
    ):
        weight = (2.0 ** torch.arange(6.0)).view(2, 3).requires_grad_()
        function(weight.to(dtype)).float().sum().backward()
        result.append(weight.grad)

layer = nn.GRU(2, 2, 2, bidirectional=True).bfloat16()
steps = torch.ones(3, 2, 2, dtype=torch.bfloat16, requires_grad=True)
output, final = layer(nn.utils.rnn.pack_padded_sequence(steps, [3, 2]))
(output.data.float().sum() + final.float().sum()).backward()
result.append((steps.grad.dtype, steps.grad.shape))
