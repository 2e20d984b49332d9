"""einops' torch layers are modules: they train, copy, pickle and print."""
import copy
import pickle

import einops.layers.torch
import torch
from einops.layers.torch import EinMix, Rearrange

model = torch.nn.Sequential(
    Rearrange("b c (h p) -> b h (p c)", p=2),
    EinMix("b h (g c) -> b (g d) h", weight_shape="g c d", bias_shape="g d", g=2, c=3, d=4),
    EinMix("b d h -> b e h", weight_shape="d e", d=8, e=2),
    einops.layers.torch.Reduce("b e h -> b e", "max"),
)
bounded = bool(model[1].weight.abs().max() <= 1) and bool(model[1].weight.std() > 0.2)
with torch.no_grad():
    for parameter in model.parameters():
        parameter.copy_(torch.arange(parameter.numel()).sin().reshape(parameter.shape))
x = torch.arange(24.0).reshape(2, 3, 4).cos()
model(x).sum().backward()
copies = copy.deepcopy(model), pickle.loads(pickle.dumps(model))
result = bounded, repr(model), model.state_dict(), [p.grad for p in model.parameters()], [each(x) for each in copies]
