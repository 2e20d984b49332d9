"""A project's own optimizer and scheduler, overrides that Paddle would not call, hooks, and layers chosen by name."""

import torch
from torch import nn
from torch.nn.utils import parametrize
from torch.optim import lr_scheduler

try:
    from torch.nn.utils.parametrizations import weight_norm
except ImportError:
    from torch.nn.utils import weight_norm

torch.manual_seed(0)


class Frozen(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.BatchNorm1d(3)
        self.scale = nn.Parameter(torch.ones(3))

    def train(self, mode=True):
        super().train(mode)
        self.norm.eval()
        return self

    def _load_from_state_dict(self, state_dict, prefix, *others):
        if prefix + "gain" in state_dict:
            state_dict[prefix + "scale"] = state_dict.pop(prefix + "gain")
        super()._load_from_state_dict(state_dict, prefix, *others)

    def forward(self, x):
        return self.norm(x) * self.scale


class Symmetric(nn.Module):
    def forward(self, weight):
        return weight.triu() + weight.triu(1).T


class Signs(torch.optim.Optimizer):
    def __init__(self, params, lr):
        super().__init__(params, {"lr": lr})

    @torch.no_grad()
    def step(self):
        for group in self.param_groups:
            for parameter in group["params"]:
                state = self.state[parameter]
                state["count"] = state.get("count", 0) + 1
                parameter.add_(parameter.grad.tanh(), alpha=-group["lr"] / state["count"])


class Halving(lr_scheduler.LRScheduler):
    def get_lr(self):
        return [base / 2**self.last_epoch for base in self.base_lrs]


square = nn.Linear(3, 3)
parametrize.register_parametrization(square, "weight", Symmetric())
activation = getattr(nn, ["Tanh", "LeakyReLU"][1])()
model = nn.Sequential(square, nn.LayerNorm(3), activation, Frozen(), weight_norm(nn.Linear(3, 1)))
undecayed = (nn.LayerNorm, nn.Embedding)
print([isinstance(each, undecayed) for each in model], list(model.state_dict()))
seen = []
model[3].register_full_backward_hook(lambda layer, inputs, outputs: seen.append(inputs[0] + outputs[0]))

state = model.state_dict()
state["3.gain"] = state.pop("3.scale") * 2
model.load_state_dict(state)
model.train()
print([each.training for each in model[3].modules()])
kept = []
for optimizer in (
    Signs(model.parameters(), 0.1),
    torch.optim.Adamax(model.parameters()),
    torch.optim.RAdam(model.parameters()),
):
    scheduler = lr_scheduler.SequentialLR(optimizer, [lr_scheduler.ConstantLR(optimizer), Halving(optimizer)], [5])
    for _ in range(7):
        optimizer.zero_grad()
        with parametrize.cached():
            model(torch.randn(4, 3)).square().mean().backward()
        kept.append(square.bias.grad)
        optimizer.step()
        scheduler.step()
totals = torch.stack(kept).sum(0), torch.stack(seen).sum(0)
model.eval()
model.double()
result = model(torch.ones(2, 3, dtype=torch.float64)), model[3].norm.num_batches_tracked
