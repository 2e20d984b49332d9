import copy
import re

import numpy as np
import torch
from torch import nn

rng = np.random.default_rng(0)


def data(*shape):
    return torch.tensor(rng.uniform(-1, 1, shape), dtype=torch.float32)


class Versioned(nn.Module):
    _version = 3

    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(data(2))
        self.norm = nn.BatchNorm1d(2)
        self.step = 0

    def get_extra_state(self):
        return {"step": self.step}

    def set_extra_state(self, state):
        self.step = state["step"]

    def _load_from_state_dict(self, state_dict, prefix, local_metadata, *args):
        if prefix + "gamma" in state_dict:
            state_dict[prefix + "weight"] = state_dict.pop(prefix + "gamma")
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *args)


model, log = nn.Sequential(Versioned()), []
model[0].register_state_dict_pre_hook(lambda m, prefix, keep: log.append(prefix))
model[0].register_state_dict_post_hook(lambda m, state, prefix, meta: log.append(dict(meta)))
model[0].register_load_state_dict_pre_hook(lambda m, state, prefix, *rest: log.append(sorted(state)))
model.register_load_state_dict_post_hook(lambda m, keys: log.append([list(each) for each in keys]))
state = model.state_dict()
state["0.weight"].add_(1)
result = [copy.deepcopy(state), copy.deepcopy(state._metadata), state["0.weight"].requires_grad, model[0].weight.clone()]
old = {"0.gamma": data(2).double(), "0._extra_state": {"step": 4}, "0.norm.other": data(1), "1.weight": data(1)}
result += [repr(model.load_state_dict(old, strict=False)), model[0].step, model[0].weight.clone(), list(old)]
for bad, strict in ((old, True), ({"0.weight": data(3)}, False)):
    try:
        model.load_state_dict(bad, strict)
    except RuntimeError as error:
        # The sentence after "size mismatch for KEY:" is our own. Its shapes are compared.
        result.append(re.sub(r"(size mismatch for \S+).*(torch.Size\S+\)).*(torch.Size.*)", r"\1 \2 \3", str(error)))
state["0.weight"] = data(2).double()
result += [repr(model.load_state_dict(state, assign=True)), model[0].weight, model[0].weight.requires_grad, log]
