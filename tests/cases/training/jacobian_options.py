"""Options and dtypes of the functional derivatives."""
import torch
from torch.autograd.functional import jacobian

x = torch.tensor([0.5, -1.5])


def fails(function):
    try:
        function()
    except RuntimeError:
        return True
    return False


def widened(v):
    return v.double() ** 2


_, pull_back = torch.func.vjp(torch.sin, x.clone().requires_grad_())
with torch.no_grad():
    recorded = [pull_back(x)[0].requires_grad, jacobian(widened, x, create_graph=True).requires_grad]
result = [
    recorded,
    [pull_back(x, create_graph=choice)[0].requires_grad for choice in (None, False, True)],
    torch.func.jacrev(widened)(x),
    torch.func.jacfwd(widened, randomness="different")(x),
    torch.func.jvp(lambda v: (v * 2, v.argmax() * 1.0), (x,), (x,)),
    jacobian(widened, x, vectorize=True, strategy="forward-mode"),
    fails(lambda: torch.func.grad(torch.sum)(torch.tensor([1, 2]))),
    fails(lambda: torch.func.jacrev(torch.fft.rfft)(x)),
    fails(lambda: torch.func.vmap(torch.sin, randomness="any")(x)),
    torch.is_anomaly_check_nan_enabled(),
    torch.autograd.set_multithreading_enabled(False)(torch.sin)(x),
]
