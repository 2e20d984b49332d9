"""Operations on tensors that are large enough for the CPU's quick kernels, with first and second derivatives."""

import numpy as np
import torch
import torch.nn.functional as F

random = np.random.default_rng(0)


def normal(*shape):
    return torch.tensor(random.standard_normal(shape).astype("float32"))


def relative(tensor):
    return tensor.detach() / (tensor.detach().abs().max() + 1e-6) + 2


def derivatives(function, *shapes, frozen=None):
    inputs = [normal(*shape).requires_grad_(at != frozen) for at, shape in enumerate(shapes)]
    trained, found = [each for each in inputs if each.requires_grad], []
    for twice in False, True:
        output = function(*[each * 1 for each in inputs])
        grads = torch.autograd.grad((output * output * normal(*output.shape)).sum(), trained, create_graph=twice)
        found += torch.autograd.grad(sum((each * each).mean() for each in grads), trained) if twice else grads
    with torch.no_grad():
        return [relative(each) for each in (function(*inputs), output, *found)]


CUBE = 6, 80, 72
result = []
for shapes in (CUBE, (72,)), ((6, 1, 72), (80, 1)), ((), CUBE), (CUBE, (1, *CUBE)), ((3000, 3), (3000, 1)):
    for operator in torch.add, lambda a, b: a - b, lambda a, b: a * b, lambda a, b: a / (b * b + 1):
        result.append(derivatives(operator, *shapes, frozen=(None, 0, 1)[len(result) % 3]))
for dims in 0, 1, 2, (0, 1), (0, 2), (1, 2):
    result.append(derivatives(lambda x, dims=dims: torch.sum(x, dims), CUBE))
    result.append(derivatives(lambda x, dims=dims: torch.mean(x.transpose(0, 2), dims, keepdim=True), (3, 700, 9)))
for function in (
    F.gelu,
    F.silu,
    lambda x: F.gelu(x.transpose(0, 1), approximate="tanh"),
    lambda x: F.softmax(x, 1),
    lambda x: F.softmax(x * 30, -1),
    lambda x: F.log_softmax(x * 30, -1),
    lambda x: F.log_softmax(x.permute(2, 0, 1), 0),
    lambda x: F.normalize(x, dim=1),
    lambda x: x[1:, ::2, None, 3:] * x[0, 1::2, None, :-3],
    lambda x: torch.cat(x.chunk(3, -1)[::-1], 1),
    lambda x: x.permute(2, 0, 1).reshape(-1, 80) ** 2,
    lambda x: x.view(6, 80, 8, 9).transpose(1, 2).contiguous(),
    lambda x: x.transpose(1, 2) @ x,
    lambda x: x[:, :1, None].expand(6, 5, 7, -1) + x[0, 0].expand(6, 5, 7, 72),
    lambda x: torch.einsum("bij,bkj,bk->ikb", x, x, x[..., 0]),
    lambda x: F.interpolate(x[None], scale_factor=(2, 4)),
    lambda x: F.interpolate(x[None], size=(99, 31), mode="bilinear"),
    lambda x: F.interpolate(x[None], size=(90, 100), mode="bicubic", align_corners=True),
    lambda x: F.interpolate(x.view(8, -1, 1, 72), size=(3, 80), mode="bilinear", align_corners=True),
    lambda x: F.log_softmax(x.view(6, 4, 20, 72), 1),
    lambda x: x.clamp(-1, 1).amax(1) + x.amin((0, 1), keepdim=True)[0] + x.max(),
    lambda x: torch.atan2(x, x[0].flip(0) + 9) + x.abs().log1p() + (x / 9).asin() + x.sinh().atan(),
):
    result.append(derivatives(function, CUBE))
for frozen in None, 0, 1, 2:
    result.append(derivatives(F.linear, CUBE, (40, 72), (40,), frozen=frozen))
    result.append(derivatives(lambda x, w, b: F.layer_norm(x + 30, [72], w, b), CUBE, (72,), (72,), frozen=frozen))
U, S, Vh = torch.linalg.svd(matrix := normal(2, 70, 64), full_matrices=False)
L, V = torch.linalg.eigh(matrix[:, :64], "U")
result += [S, L, relative(U * S[:, None] @ Vh), relative(V * L[:, None] @ V.mT), torch.cdist(matrix, matrix + 1)]
result.append(derivatives(lambda x, w: F.linear(x.transpose(0, 1), w.t()).transpose(0, 2), CUBE, (72, 40)))

for rows in 1, 5, 70:
    x, w, b = (each.bfloat16().requires_grad_() for each in (normal(rows, 128), normal(96, 128) / 11, normal(96)))
    y = F.linear(x, w, b) + x @ w.t()
    y.float().sum().backward()
    exact = 2 * x.float() @ w.float().t() + b.float()
    slopes = 2 * w.float().sum(0), 2 * x.float().sum(0), torch.tensor(float(rows))
    pairs = zip((y, x.grad, w.grad, b.grad), (exact, *slopes))
    result.append([(found.dtype, bool((found - right).abs().max() < right.abs().max() / 64)) for found, right in pairs])

scores = normal(*CUBE)
scores[0, 0, 0], scores[0, 1, 0], scores[0, 2], scores[0, 3, 1:] = torch.nan, torch.inf, -torch.inf, -torch.inf
scores[0, 4, 0] = 95
result += [F.softmax(scores, -1), F.softmax(scores, -1) > 0, F.log_softmax(scores, -1), scores.sum(1), scores / 0]
result.append(torch.full((300_000, 2), 0.1).sum(0))

view = (base := torch.zeros(CUBE)).transpose(1, 2)
view.reshape(6, 8, 9, 80)[1] = 1
view.reshape(-1).add_(5)
view[2].copy_(normal(72, 80))
result.append(base)

x, weight = normal(*CUBE), normal(40, 72).requires_grad_()
loss = F.linear(x, weight).sum()
x.mul_(2)
try:
    loss.backward()
except RuntimeError:
    result.append("modified")
