"""Optimizer state that is no dict or is still None, averaged integer buffers, and losses that come from a generator."""
import torch
from torch import nn
from torch.optim import swa_utils

weight = torch.ones(3, requires_grad=True)
own = torch.optim.Optimizer([weight], {})
own.state[weight] = [torch.ones(3, dtype=torch.float64), 2]
own.load_state_dict(own.state_dict())

half = torch.ones(3, dtype=torch.bfloat16, requires_grad=True)
sgd = torch.optim.SGD([half], 0.25, momentum=0.5)
sgd.state[half]["momentum_buffer"] = None
for _ in range(3):
    half.grad = torch.ones_like(half)
    sgd.step()

counts = []
for options in ({"multi_avg_fn": swa_utils.get_ema_multi_avg_fn(0.9)}, {"avg_fn": swa_utils.get_ema_avg_fn(0.9)}, {}):
    model = nn.Linear(1, 1)
    model.register_buffer("count", torch.arange(40))
    averaged = swa_utils.AveragedModel(model, use_buffers=True, **options)
    for _ in range(3):
        averaged.update_parameters(model)
        model.count += 10
    counts.append(averaged.module.count)

scaled = list(torch.amp.GradScaler("cpu", 4.0).scale(loss for loss in [torch.ones(2)]))

precisions = []
for allowed in (True, False):
    torch.backends.cuda.matmul.allow_tf32 = allowed
    precisions.append(torch.get_float32_matmul_precision())

result = [own.state[weight], half, counts, scaled, precisions]
