"""backward, autograd.grad, hooks and grad modes, with the errors that programs catch."""
import torch
from torch.autograd import Variable, grad


def leaf(*values):
    return torch.tensor(values or (1.0, 2.0, 3.0), requires_grad=True)


def error_of(call):
    try:
        call()
    except Exception as error:
        return type(error).__name__


result = {}
x = leaf()
y = x * 2
y.retain_grad()
handle = y.register_hook(lambda g: g * 10)
seen = []
x.register_post_accumulate_grad_hook(lambda p: seen.append(p.grad.clone()))
loss = (y * y).sum()
loss.backward(retain_graph=True)
handle.remove()
loss.backward()
result["hooks"] = [x.grad, y.grad, seen, error_of(lambda: loss.backward())]

y, seen = leaf() - 2, []
y.retain_grad()
y.register_hook(seen.append)
(y.relu_() + 1).square().sum().backward()
result["overwritten"] = [y.grad, seen]

x, unused = leaf(), leaf()
x.register_hook(lambda g: g + 1)
y = x * x
result["grad"] = grad([y, y], [x, y, x, unused], [torch.ones(3), torch.full((3,), 2.0)], allow_unused=True)
result["materialized"] = grad((x * x).sum(), unused, materialize_grads=True)
result["batched"] = grad(x * x, x, torch.eye(3), is_grads_batched=True)

a, b = leaf(), leaf()
(a * b).sum().backward(inputs=[a])
result["inputs"] = [a.grad, b.grad]

held = {"a": leaf(), "b": torch.nn.Parameter(torch.ones(3))}
(held["a"] ** 3 * held["b"]).sum().backward(create_graph=True)
result["create_graph"] = [held["a"].grad, held["b"].grad, grad(held["a"].grad.sum(), list(held.values()))]

q, p = (leaf(1.0, 2.0, 3.0, 4.0) * 2).chunk(2)
result["parts"] = grad((q * q * p).sum(), [q, p])
state = leaf(1.0, 2.0)
q, p = (state * 2).unbind()
result["unbound"] = [grad(q * q * p, [q, p]), grad(q * 3, p, materialize_grads=True)]
result["unbound twice"] = grad(grad(q * q * p * p, p, create_graph=True), [q, state])

failing = leaf()
failing.register_hook(lambda g: {}["missing"])


def anomaly():
    with torch.autograd.set_detect_anomaly(True):
        (leaf(0.0).sqrt() * 0).sum().backward()


result["errors"] = [
    error_of(lambda: torch.ones(()).backward()),
    error_of(lambda: (leaf() * 2).backward()),
    error_of(lambda: (leaf() * 2).backward(torch.ones(2))),
    error_of(lambda: grad(leaf().sum(), unused)),
    error_of(lambda: grad(leaf().sum(), torch.ones(1))),
    error_of(lambda: (failing * 2).sum().backward()),
    error_of(anomaly),
]


@torch.no_grad
def bare():
    return torch.is_grad_enabled()


@torch.inference_mode()
def generator():
    yield torch.is_grad_enabled(), torch.is_inference_mode_enabled()


@torch.set_grad_enabled(False)
def switched():
    with torch.enable_grad():
        inner = torch.is_grad_enabled()
    return inner, torch.is_grad_enabled()


result["modes"] = [bare(), [(item, torch.is_grad_enabled()) for item in generator()], switched()]
result["variable"] = [Variable(leaf()).requires_grad, isinstance(x, Variable), Variable(torch.ones(1), True).requires_grad]
