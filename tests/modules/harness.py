"""The start of every module_db program: ordinary torch, which is converted along with the samples."""

import pickle

import numpy as np
import torch

result = {}
DEVICE = "cuda:1" if torch.cuda.is_available() else "cpu"  # the second card, while the first is the current one


def load(path):
    with open(path, "rb") as file:
        return pickle.load(file)


def tensors_in(value):
    if isinstance(value, (list, tuple)):
        return [tensor for item in value for tensor in tensors_in(item)]
    return [value] if torch.is_tensor(value) else []


def seeded_like(tensor, low, high):
    shape = tuple(tensor.shape)
    values = np.random.default_rng([len(shape), *shape]).uniform(low, high, (2, *shape))
    return torch.tensor(np.array(values[0] + 1j * values[1] if tensor.is_complex() else values[0])).to(tensor)


def is_placed(value):
    if isinstance(value, torch.nn.utils.rnn.PackedSequence):
        return value.batch_sizes.device.type == "cpu" and is_placed(value.data)
    if isinstance(value, (dict, list, tuple)):
        return all(map(is_placed, value.values() if isinstance(value, dict) else value))
    return not torch.is_tensor(value) or str(value.device) == DEVICE


def settings(module):
    plain = (bool, int, float, str, tuple, list, type(None))
    return {name: value for name, value in vars(module).items() if name[0] != "_" and isinstance(value, plain)}


def observe(make, data, dtype, training):
    inputs = [torch.tensor(array, device=DEVICE, requires_grad=requires_grad) for array, requires_grad in data]
    module, call = make(*inputs)
    module.to(DEVICE, dtype).train(training)
    seen = {"repr": repr(module), "settings": settings(module)}
    if any(map(torch.nn.parameter.is_lazy, module.parameters())):
        call(module)
    state = module.state_dict()
    seen["keys"] = list(state)
    for position, key in enumerate(state):
        if "weight" in key or "bias" in key or "running" in key:
            state[key] = seeded_like(state[key], 0.2 if "var" in key or "Loss" in seen["repr"] else -0.6, 0.6)
            state[key] = state[key] * (1 + position % 7 / 10)
    module.load_state_dict(state)

    if torch.cuda.is_available():
        torch.cuda.set_device(0)
    seen["output"] = call(module)
    outputs = [tensor for tensor in tensors_in(seen["output"]) if tensor.requires_grad]
    if outputs:
        torch.autograd.backward(outputs, [seeded_like(tensor, -1, 1) for tensor in outputs])
    seen["input gradients"] = [tensor.grad for tensor in inputs]
    seen["parameter gradients"] = {name: parameter.grad for name, parameter in module.named_parameters()}
    with torch.no_grad():
        seen["output without autograd"] = call(module)
    seen |= {"state": module.state_dict(), "final repr": repr(module)}
    return {**seen, "misplaced": [name for name, value in seen.items() if not is_placed(value)]}


def check(label, make, data, dtype, training):
    try:
        result[label] = observe(make, data, dtype, training)
    except Exception as error:
        result[label] = f"{type(error).__name__}: {error}"
