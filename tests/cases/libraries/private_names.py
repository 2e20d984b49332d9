"""Names that timm and kornia take from torch's inside."""
import numpy as np
import torch
from functorch import grad, vmap
from torch.optim.optimizer import _default_to_fused_or_foreach, _get_capturable_supported_devices

x = torch.arange(3.0, dtype=torch.float64)
calls = [(), (torch.half,), ("cpu",), (x,), (torch.device("cpu"), torch.int32, True), (float,)]
parsed = [torch._C._nn._parse_to(*args) for args in calls] + [torch._C._nn._parse_to(dtype=torch.float64)]
torch._assert_async(x.sum() > 0, "never")
try:
    torch._assert_async(x.sum() < 0, "negative")
except RuntimeError as error:
    message = str(error)
array = np.zeros(3, np.float32)
shared = torch.from_dlpack(array)
array[1] = 5
result = (
    [(str(device), *rest) for device, *rest in parsed],
    message,
    shared,
    vmap(grad(torch.sin))(x),
    _default_to_fused_or_foreach([x], False),
    "cpu" in _get_capturable_supported_devices(),
    torch._C._get_privateuse1_backend_name(),
    torch._C._functorch.is_functorch_wrapped_tensor(x),
    tuple(torch.autograd.forward_ad.unpack_dual(x)),
)
