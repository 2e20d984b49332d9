import torch
from torch import nn
from torch.distributed.checkpoint.state_dict import StateDictOptions, get_model_state_dict, set_model_state_dict
from torch.nn.utils._per_sample_grad import call_for_per_sample_grads

model = nn.Sequential(nn.Linear(3, 2), nn.Tanh())
state = {name: torch.arange(each.numel()).view(each.shape) / 7 for name, each in get_model_state_dict(model).items()}
set_model_state_dict(model, state, options=StateDictOptions(full_state_dict=True))
output = call_for_per_sample_grads(model, loss_reduction="mean")(torch.arange(12.0).view(4, 3).cos())
calls = []
loss = output.square().mean()
loss.grad_fn.register_hook(lambda *gradients: calls.append(len(gradients)))
loss.backward()
result = output, calls, [(each.grad_sample, each.grad) for each in model.parameters()]
