"""One stream of random numbers for both frameworks, so that results agree only if the draws do, and in order."""

import math

import numpy as np

# Drawing millions of weights would take longer than all the rest; a prime period shows any misplaced one.
PERIOD = 10007
_stream = np.random.default_rng(0)


def restart():
    global _stream
    _stream = np.random.default_rng(0)


def draw(distribution, shape, low=0.0, high=1.0, mean=0.0, std=1.0, p=0.5, **others):
    count = min(math.prod(shape), PERIOD)
    if distribution == "randperm":
        return _stream.permutation(count)
    if distribution == "multinomial":
        return np.full(shape, _stream.choice(len(others["weights"]), p=others["weights"] / others["weights"].sum()))
    unit = _stream.random(count)
    values = {
        "uniform": lambda: low + (high - low) * unit,
        "normal": lambda: mean + std * math.sqrt(12) * (unit - 0.5),
        "random": lambda: np.floor(low + (high - low) * unit),
        "bernoulli": lambda: unit < p,
        "_sample_dirichlet": lambda: unit / unit.sum(),
    }[distribution]()
    return np.resize(values.astype(np.float32), shape)


def feed_paddle():
    import paddle

    from paddleport_rt._core import random

    def source(request):
        given = {name: v.numpy() if paddle.is_tensor(v) else v for name, v in request.parameters.items()}
        return paddle.to_tensor(draw(request.distribution, tuple(request.shape), **given)).astype(request.dtype)

    random.source = source


def feed_torch():
    import torch
    from torch.utils._python_dispatch import TorchDispatchMode

    distributions = {"rand": "uniform", "randn": "normal", "randint": "random"}

    class Feeding(TorchDispatchMode):
        def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
            name = operator.overloadpacket.__name__.removesuffix("_like").removesuffix("_")
            result = operator(*args, **(kwargs or {}))
            if torch.Tag.nondeterministic_seeded not in operator.tags or "attention" in name:
                return result
            given = dict(zip((each.name for each in operator._schema.arguments), args)) | (kwargs or {})
            given = {{"from": "low", "to": "high"}.get(key, key): value for key, value in given.items()}
            given["weights"] = given.pop("self").numpy().astype(float) if name == "multinomial" else None
            return result.copy_(torch.as_tensor(draw(distributions.get(name, name), result.shape, **given)))

    Feeding().__enter__()
