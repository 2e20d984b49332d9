"""Operators written in Python with torch.library."""
import torch


@torch.library.custom_op("case::scaled_sine", mutates_args=())
def scaled_sine(x: torch.Tensor, scale: float = 2.0, *, shift: float = 0.0) -> torch.Tensor:
    return torch.from_numpy(__import__("numpy").sin(x.detach().numpy())) * scale + shift


@scaled_sine.register_fake
def _(x, scale=2.0, *, shift=0.0):
    return torch.empty_like(x)


def setup_context(ctx, inputs, keyword_only_inputs, output):
    ctx.save_for_backward(inputs[0])
    ctx.scale = inputs[1]


def backward(ctx, grad):
    return grad * ctx.saved_tensors[0].cos() * ctx.scale, None


torch.library.register_autograd("case::scaled_sine", backward, setup_context=setup_context)


@torch.library.custom_op("case::fill", mutates_args=["x"], device_types="cpu")
def fill(x: torch.Tensor) -> None:
    x.fill_(3)


@torch.library.custom_op("case::twice", mutates_args=())
def twice(x: torch.Tensor) -> torch.Tensor:
    return x * 2


@twice.register_kernel("cpu")
def _(x):
    return x * 2 + 1


x, filled = torch.tensor([0.5, 1.5], requires_grad=True), torch.zeros(2)
y = scaled_sine(x, 3.0, shift=1.0) + scaled_sine(x)
y.sum().backward()
fill(filled)
try:
    twice(x).sum().backward()
except RuntimeError as error:
    refused = "no autograd formula" in str(error)
result = y, x.grad, filled, twice(x), refused
