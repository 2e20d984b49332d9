"""The program catches the error that its own pack hook raised, and goes on recording gradients."""
import torch
import torch.nn.functional as F


def pack(tensor):
    raise KeyError("no room")


x, result = torch.ones(2, requires_grad=True), {}
for name, operation in {"sin": torch.sin, "product": lambda x: x * x, "norm": lambda x: F.layer_norm(x, [2])}.items():
    try:
        with torch.autograd.graph.saved_tensors_hooks(pack, lambda kept: kept):
            operation(x)
    except KeyError as error:
        result[name] = str(error), torch.is_grad_enabled()
