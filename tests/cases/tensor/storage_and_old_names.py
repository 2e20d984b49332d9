"""Asking whether tensors share memory, and names that older code uses."""
import torch

x = torch.arange(12.0)
others = [x[3:], x.view(3, 4).t(), x.expand(2, 12), x.detach(), x.clone(), x + 0, x[[0, 1]]]
shares = [each.untyped_storage().data_ptr() == x.storage().data_ptr() for each in others]
sizes = [x[3:5].untyped_storage().nbytes(), x[3:5].storage().size(), len(torch.empty(0).storage())]
powers = [torch.vander(torch.tensor([1, 2, 3]), N, increasing) for N in (None, 0, 1, 4) for increasing in (False, True)]
result = [
    shares,
    sizes,
    powers,
    x.resize(3, 4),
    x.resize_as(torch.ones(6, 2)),
    torch.ones(2, 3).swapdims_(0, 1),
    (x - 5).hardshrink(2),
    (x - 5).prelu(torch.tensor([0.25])),
    [torch.typename(each) for each in (x, x.long(), 3, dict)],
    torch.get_device(x),
    isinstance(torch.__config__.show(), str),
]
