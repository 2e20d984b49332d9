"""A `__torch_dispatch__` gets the operators that torch makes of a composite operation, with torch's operands."""

import torch
import torch.nn.functional as F
from torch.utils._pytree import tree_leaves, tree_map_only

aten = torch.ops.aten
KNOWN = {
    aten.addmm: "addmm", aten.mm: "mm", aten.mv: "mv", aten.dot: "dot", aten.bmm: "bmm", aten.t: "t", aten.view: "view",
    aten._unsafe_view: "_unsafe_view", aten.expand: "expand", aten.permute: "permute", aten.transpose: "transpose",
    aten.split: "split", aten.split_with_sizes: "split_with_sizes", aten.pow: "pow", aten.div: "div", aten.add: "add",
    aten.mul: "mul", aten.rsub: "rsub", aten.reciprocal: "reciprocal", aten._softmax: "_softmax", aten.neg: "neg",
    aten._log_softmax: "_log_softmax", aten.embedding: "embedding", aten.convolution: "convolution", aten.gelu: "gelu",
    aten.maximum: "maximum", aten._local_scalar_dense: "item", aten.unsqueeze: "unsqueeze", aten.linear: "linear",
    aten.cat: "cat", aten.slice: "slice", aten.sub: "sub", aten.flip: "flip", aten.unbind: "unbind",
}  # fmt: skip
seen = []


class Wrapped(torch.Tensor):
    def __new__(cls, data):
        wrapped = torch.Tensor._make_wrapper_subclass(cls, data.shape, dtype=data.dtype)
        wrapped.held = data
        return wrapped

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        operands = [type(each) is Wrapped if isinstance(each, torch.Tensor) else each for each in tree_leaves(args)]
        seen.append((KNOWN.get(func.overloadpacket), operands))
        result = func(*tree_map_only(Wrapped, lambda each: each.held, args), **(kwargs or {}))
        return tree_map_only(torch.Tensor, Wrapped, result)


def numbers(*shape):
    return torch.arange(float(torch.Size(shape).numel())).sin().view(shape)


w, v, cube, bias = Wrapped(numbers(2, 3)), Wrapped(numbers(3)), Wrapped(numbers(2, 3, 3)), numbers(2)
calls = {
    "linear": lambda: F.linear(numbers(4, 3), w, bias),
    "linear of a batch": lambda: F.linear(cube, w, bias=bias),
    "linear of a vector": lambda: F.linear(v, w, bias),
    "no bias": lambda: F.linear(numbers(5, 4, 3), w),
    "products": lambda: (v @ v, w @ v, cube @ v, cube @ cube, w @ cube, numbers(4, 2) @ w),
    "shapes": lambda: (w.reshape(3, 2), w.view(3, 2), cube.flatten(1), w.ravel(), v.expand_as(w), w.T, cube.mT),
    "pieces": lambda: (cube.chunk(2, 1), w.split(1), w.split([1, 2], 1), cube.permute(2, 0, 1), w.swapaxes(0, 1)),
    "numbers": lambda: (w / 2, 2 / (w + 3), 1 - w, 1 + w, 2 * w, -w, w.square(), torch.max(w, v)),
    "softmax": lambda: (w.softmax(1), F.softmax(w, dim=0), F.log_softmax(w, dim=-1), F.gelu(w)),
    "embedding": lambda: (F.embedding(torch.tensor([1, 0]), w), F.embedding(torch.tensor([1]), w, padding_idx=0)),
    "convolution": lambda: F.conv1d(numbers(1, 3, 5), cube, stride=2),
    "joins": lambda: (torch.hstack([w, w]), torch.vstack([v, w]), w.tensor_split(2, 1), w.diff(), v.diff(prepend=v)),
    "orders": lambda: (w.argsort(), w.argsort(0, True), w.flipud(), w.fliplr(), [*iter(w)], F.pad(w, (1, 0))),
    "one hot": lambda: F.one_hot(Wrapped(torch.tensor([0, 2]))),
    "in place": lambda: (ones := Wrapped(torch.ones(2))).mul_(2) is ones,
    "item": lambda: Wrapped(torch.tensor(2.0)).item(),
}
result = {}
for name, call in calls.items():
    seen.clear()
    result[name] = tree_map_only(Wrapped, lambda each: each.held, call()), list(seen)
