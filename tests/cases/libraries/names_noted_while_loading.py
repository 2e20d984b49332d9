"""Libraries note float8's limits and tensors' placements while they load, and check their arguments."""
import torch
from torch.distributed.tensor import DTensor, Partial, Replicate, Shard
from torch.distributed.tensor.placement_types import Placement

FLOAT8_MAX, UINT64_MAX = torch.finfo(torch.float8_e4m3fn).max, torch.iinfo(torch.uint64).max
placements = [Replicate(), Shard(1), Partial()]
x = torch.arange(3)
torch._check_tensor_all(x >= 0)
try:
    torch._check_tensor_all_with(ValueError, x > 0, lambda: "a zero")
except ValueError as error:
    message = str(error)
result = (
    [(each.is_replicate(), each.is_shard(), each.is_shard(0), each.is_partial("sum")) for each in placements],
    [isinstance(each, Placement) for each in placements],
    Shard(1) in placements,
    isinstance(x, DTensor),
    message,
)
