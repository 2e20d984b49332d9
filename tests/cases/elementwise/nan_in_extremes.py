import torch

nan = float("nan")
x = torch.tensor([[1.0, nan, 5.0, nan], [2.0, 7.0, 7.0, -1.0]])
result = [
    [*x.max(1), *x.min(0), x.argmax(), x.argmin(1), x.amax(1), *x.cummax(1)],
    [x.relu(), x.sign(), x.clamp(0, 3), x.clamp(min=x.flip(1)), torch.fmax(x, x.flip(0)), x.nanmean(1)],
]
