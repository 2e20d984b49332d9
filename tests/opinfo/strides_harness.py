"""The start of every program of strides.py: ordinary torch, which is converted along with the samples."""

import pickle

import torch

result = {}
LAYER = ""
# Each lists the dimensions from the slowest to the fastest.
ORDERS = {
    "rows": lambda dims: dims,
    "columns": lambda dims: dims[:-2] + dims[-2:][::-1],
    "heads": lambda dims: dims[:-3] + dims[-3:-1][::-1] + dims[-1:],
    "rotated": lambda dims: dims[1:] + dims[:1],
    "channels last": lambda dims: dims[:1] + dims[2:] + dims[1:2],
}


def load(path):
    with open(path, "rb") as file:
        return pickle.load(file)


def laid_out(array, requires_grad, order, is_view):
    """A view has such strides in Paddle too. A copy of it has them only in torch."""
    tensor = torch.tensor(array, requires_grad=requires_grad)
    if order == sorted(order):
        return tensor
    view = tensor.permute(order).contiguous().permute([order.index(dim) for dim in sorted(order)])
    return view if is_view else view.clone()


def strides_of(value):
    if isinstance(value, (list, tuple)):
        return [strides for item in value for strides in strides_of(item)]
    if not torch.is_tensor(value) or value.layout != torch.strided or not value.numel():
        return []
    return [[step if size > 1 else None for size, step in zip(value.shape, value.stride())]]


def sweep(label, call, data):
    seen = []
    for name, arrange in ORDERS.items():
        orders = [arrange(list(range(array.ndim))) for array, _ in data]
        plain = [sorted(order) for order in orders]
        for which, chosen in (("", orders), (" first", orders[:1] + plain[1:]), (" rest", plain[:1] + orders[1:])):
            if chosen not in seen:
                seen.append(chosen)
                is_view = (len(seen) + len(label)) % 2
                inputs = [laid_out(*given, order, is_view) for given, order in zip(data, chosen)]
                try:
                    result[f"{label}|{name}{which}"] = strides_of(call(*inputs))
                except Exception as error:
                    result[f"{label}|{name}{which}"] = f"{type(error).__name__}: {error}"


def check(label, make, data, dtype, training):
    """For the programs of module_db."""

    def call(*inputs):
        module, forward = make(*inputs)
        return forward(module.to(dtype).train(training))

    sweep(f"{LAYER}|{label}", call, data)
