"""Where strides cannot describe it, a reshape of an expanded tensor is a copy, whichever side is written to."""
import torch

result = []
for expand in (lambda x: x[:, None].expand(3, 2), lambda x: torch.meshgrid(x, x[:2], indexing="ij")[0]):
    for reshape in (torch.flatten, torch.ravel, lambda e: e.reshape(-1, 1), lambda e: e.flatten()[1:]):
        x = torch.arange(3.0)
        expanded = expand(x)
        written, other, still_view = reshape(expanded), reshape(expanded), expanded.reshape(3, 1, 2)
        tail = written[2:]
        written[0] = 9
        written += 0.5
        result.append([each.clone() for each in (x, expanded, written, tail, other)])
        unwritten = reshape(expanded)
        x.mul_(2)
        result.append([expanded, written, unwritten, still_view])

    x, scale = torch.arange(3.0, requires_grad=True), torch.tensor(3.0, requires_grad=True)
    for base in (x, x * 2):
        flat = expand(base).flatten()
        flat[1] = scale
        flat *= scale
        (flat.square().sum() + base.sum()).backward()
        result.append([flat, base, x.grad.clone(), scale.grad.clone()])

    flat = expand(x).flatten()
    torch.optim.SGD([x], 0.1).step()
    result.append(flat)
