"""The ways in which libraries give memory to a model that was built on the meta device."""

import torch
from torch import nn


def build():
    return nn.Sequential(nn.Linear(3, 2), nn.BatchNorm1d(2))


loaded = {name: torch.ones_like(value) for name, value in build().state_dict().items()}
x = torch.arange(6.0).view(2, 3)

emptied = build().to("meta")
flags = [each.is_meta for each in emptied.state_dict().values()]
emptied.to_empty(device="cpu").load_state_dict(loaded)
emptied(x).square().sum().backward()

torch.set_default_device("meta")
assigned, by_hand = build(), build()[0]
torch.set_default_device(None)
assigned.load_state_dict(loaded, assign=True)
for name, old in list(by_hand.named_parameters()):
    by_hand._parameters[name] = type(old)(loaded[f"0.{name}"].to(old.dtype), requires_grad=old.requires_grad)

is_one_copy = assigned[0].weight.data_ptr() == loaded["0.weight"].data_ptr()
result = [flags, emptied[1].weight.grad, assigned.eval()(x), by_hand(x), is_one_copy]
