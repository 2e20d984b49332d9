"""What scripts ask about their machine, and the decorators of torch's compilers."""
from typing import List, Optional

import torch
import torch._dynamo
from torch import nn
from torch.jit import Final
from torch.profiler import ProfilerActivity, profile, record_function
from torch.utils import _pytree as pytree

torch.cuda.manual_seed_all(0)
torch.cuda.empty_cache()
torch.backends.cuda.matmul.allow_tf32 = True
torch._dynamo.config.cache_size_limit = 64
torch.use_deterministic_algorithms(True)
torch.set_num_threads(1)
device = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


@torch.jit.script
def total(items: List[torch.Tensor], extra: Optional[float] = None):
    kept = torch.jit.annotate(List[torch.Tensor], [])
    for item in items:
        kept.append(item * 2)
    return torch.stack(kept).sum()


class Net(nn.Module):
    width: Final[int]

    def __init__(self):
        super().__init__()
        self.width, self.layer = 2, nn.Linear(2, 2)

    @torch.jit.ignore()
    def names(self):
        return ["layer"]

    @torch.compiler.disable
    def forward(self, x):
        torch._assert(x.ndim == 1, "one dimension")
        return x + self.width


net = Net()
compiled = torch.compile(net, backend="eager")
compiled.width = 3
with profile(activities=[ProfilerActivity.CPU]) as profiler, record_function("block"):
    value = compiled(torch.ones(2))
leaves, spec = pytree.tree_flatten({"a": [1, (2, None)], "b": 3})

result = [
    device, torch.cuda.device_count(), torch.version.cuda, torch.backends.cuda.matmul.allow_tf32,
    torch.are_deterministic_algorithms_enabled(), torch.get_num_threads(), torch.__version__ >= (2, 2),
    torch.__version__ > "2.9.1", total([torch.ones(2)]), value, net.width, compiled.names(), list(compiled.state_dict()),
    "block" in profiler.key_averages().table(), torch.jit.is_scripting(), torch.onnx.is_in_onnx_export(),
    torch.overrides.has_torch_function((value,)), torch.jit.isinstance([value], List[torch.Tensor]),
    leaves, pytree.tree_unflatten("wxyz", spec),
]
