"""Higher derivatives of normalisation are torch's, also where torch takes the saved statistics as constants."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import func, nn
from torch.autograd import functional, grad

generator = np.random.default_rng(0)
point, scales, u, v, w = (torch.tensor(generator.normal(size=(2, 4, 3))) for _ in range(5))


def affine(x, count):
    """A weight and a bias that depend on the input, so that the mixed derivatives count too."""
    return x.flatten()[:count].cos(), (x * x).flatten()[:count].cos()


def weight_normed(dim):
    layer = nn.utils.parametrizations.weight_norm(nn.Conv1d(4, 2, 3).double(), dim=dim).parametrizations.weight
    return lambda x: layer[0](affine(x, layer.original0.numel())[0].view(layer.original0.shape), x)


NORMS = {
    "layer": lambda x: F.layer_norm(x, [3], *affine(x, 3)),
    "plain layer": lambda x: F.layer_norm(x, [4, 3], eps=0.1),
    "batch": lambda x: F.batch_norm(x, None, None, *affine(x, 4), training=True),
    "instance": lambda x: F.instance_norm(x, None, None, *affine(x, 4)),
    "group": lambda x: F.group_norm(x, 2, *affine(x, 4)),
    **{f"weight {dim}": weight_normed(dim) for dim in (0, 1, 2, None)},
}


def backwards(loss, *directions):
    value = loss(x := point.clone().requires_grad_())
    for direction in directions:
        value = (grad(value, x, create_graph=True)[0] * direction).sum()
    return value


def reverse(loss, direction):
    return lambda x: (func.grad(loss)(x) * direction).sum()


def forward(loss, direction):
    return lambda x: func.jvp(loss, (x,), (direction,))[1]


result = {}
for name, norm in NORMS.items():

    def loss(x, norm=norm):
        return (norm(x).sin() * scales).sum()

    found = {"second": backwards(loss, u, v), "third": backwards(loss, u, v, w)}
    found["of a double backward"] = backwards(lambda x: functional.jvp(loss, x, u, create_graph=True)[1], v)
    found["products"] = functional.hvp(loss, point, u)[1], functional.vhp(loss, point, u)[1]
    found["per sample"] = backwards(lambda x: (func.vmap(func.grad(loss))(torch.stack([x, x * x])) * u).sum(), v)
    found["of a Jacobian"] = backwards(lambda x: (func.jacrev(loss)(x) * u).sum(), v)
    if not name.startswith("weight"):  # torch has no forward mode for it
        found["Hessians"] = func.hessian(loss)(point), func.jacrev(func.jacfwd(loss))(point)
        found["of a tangent"] = backwards(forward(loss, u), v)
        found["two tangents"] = forward(forward(loss, u), v)(point)
        found["tangent of a gradient"] = forward(reverse(loss, u), v)(point)
        found["and its gradient"] = reverse(forward(reverse(loss, u), v), w)(point)
    result[name] = found
