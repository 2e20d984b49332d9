"""einops' functions keep torch's dtypes, gradients, views and empty results."""
import einops
import numpy as np
import torch
from einops import EinopsError, asnumpy, einsum, pack, parse_shape, rearrange, reduce, repeat, unpack
from einops._torch_specific import allow_ops_in_compiled_graph
from einops.parsing import ParsedExpression

allow_ops_in_compiled_graph()
result = {"parsed": sorted(ParsedExpression("a (b c)").identifiers), "version": einops.__version__}
ties = [[[1.0, 3, 3], [0, 2, 0]], [[3, 3, 0], [5, 2, 2]]]
for how in ("max", "min", "prod", "sum", "mean", torch.logsumexp):
    for pattern in ("a b c -> a", "a b c -> c a", "a b c ->", "a b c -> a () c"):
        x = torch.tensor(ties, requires_grad=True)
        y = reduce(x, pattern, how)
        y.sum().backward()
        result[f"{getattr(how, '__name__', how)} {pattern}"] = y, x.grad
for dtype in (torch.bool, torch.uint8, torch.int32):
    x = (torch.tensor(ties) * 50).to(dtype)
    result[str(len(result))] = [einops.reduce(x, "a b c -> b", how) for how in ("sum", "prod", "max", "min", "any", "all")]

x = torch.arange(24.0).reshape(2, 3, 4)
empty = x[:, :0]
result["empty"] = rearrange(empty, "a b c -> (a b) c"), reduce(empty, "a b c -> c a", "sum"), repeat(x, "a b c -> (r a) b c", r=0)
result["repeat"] = repeat(x, "a b c -> a (b r) s c", r=2, s=3), repeat(torch.tensor(True), "-> n", n=2)
result["list"] = rearrange([x, x.long()], "n a b c -> a (n b) c"), rearrange([np.ones(2), np.zeros(2)], "n a -> a n")
result["einsum"] = einsum(x, x, "... i d, ... j d -> ... i j"), einsum(x[0, :, :3].long(), "i i ->")
packed, shapes = pack([x, x[:, 0].long(), empty], "a * c")
result["pack"] = packed, [list(shape) for shape in shapes], unpack(packed, shapes, "a * c"), unpack(x, [[1], [-1]], "a * c")
result["shape"] = parse_shape(x, "a _ c")

base = torch.zeros(2, 6)
rearrange(base, "a (b c) -> c a b", c=2)[1] = 7
unpack(base, [[2], [4]], "a *")[0].add_(1)
asnumpy(base)[0, 0] = -1
result["writes"] = base
try:
    rearrange(x, "a (b e) c -> a b e c", e=2)
except EinopsError:
    result["refused"] = True
