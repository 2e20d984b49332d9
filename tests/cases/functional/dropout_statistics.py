import torch
import torch.nn.functional as F

torch.manual_seed(0)
ones = torch.ones(100, 200, 2, 2, requires_grad=True)
dropped = F.dropout(ones, 0.2)
dropped.sum().backward()
channels = F.dropout2d(ones, 0.2)
normal = F.alpha_dropout(torch.randn(200_000), 0.3, training=True)
hard = F.gumbel_softmax(torch.tensor([0.2, 0.8]).log().expand(20_000, 2), hard=True)
result = [
    dropped.unique(),
    bool((ones.grad == dropped).all()),
    bool((channels == channels[:, :, :1, :1]).all()),
    [round(float(value), 1) + 0 for value in (dropped.mean(), channels.mean(), normal.mean(), normal.std())],
    round(float(hard[:, 1].mean()), 1),
    F.dropout(ones, 0.2, training=False) is ones,
    F.dropout(torch.ones(2), 1.0),
]
