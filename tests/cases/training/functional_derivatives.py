"""autograd.functional and torch.func."""
import torch
from torch import func
from torch.autograd import functional

x, y = torch.tensor([0.5, -1.0, 2.0]), torch.tensor([[1.0, 2.0, 3.0], [0.1, 0.2, 0.3]])


def vector(x, y):
    return torch.tanh(y @ x), x * x


def scalar(x, y):
    return (torch.sin(x) * y * y).sum()


model = torch.nn.Linear(3, 1)
weights = {"weight": y[:1], "bias": x[:1]}


def loss(weights, sample):
    return func.functional_call(model, weights, (sample,)).pow(2).sum()


outer = x.clone().requires_grad_()
func.grad(lambda z: (z * z * outer).sum())(x).sum().backward()

result = {
    "jacobian": functional.jacobian(vector, (x, y)),
    "hessian": functional.hessian(scalar, (x, y)),
    "vjp": functional.vjp(vector, (x, y), (torch.ones(2), x)),
    "jvp": functional.jvp(vector, (x, y), (x, y)),
    "hvp": functional.hvp(lambda x: scalar(x, y), x, x),
    "grad": func.grad(scalar, argnums=(0, 1))(x, y),
    "plain": func.grad(scalar)(x, y).requires_grad,
    "twice": func.grad(func.grad(torch.sin))(torch.tensor(0.3)),
    "aux": func.grad_and_value(lambda x: (x.prod(), x * 2), has_aux=True)(x),
    "jacrev": [func.jacrev(vector)(x, y), func.jacfwd(vector, 1)(x, y), func.hessian(scalar)(x, y)],
    "func.jvp": func.jvp(vector, (x, y), (x, y)),
    "func.vjp": func.vjp(vector, x, y)[1]((torch.ones(2), x)),
    "vmap": torch.vmap(lambda a, b: {"s": a * b}, in_dims=(None, 0), out_dims=1)(x, y),
    "per sample": func.vmap(func.grad(loss), in_dims=(None, 0))(weights, y),
    "outer": outer.grad,
}
