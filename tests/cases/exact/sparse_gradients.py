"""A table that is only looked up with `sparse=True` has a sparse gradient, and each optimizer treats it as torch's."""

import copy
import pickle
import warnings

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.checkpoint import checkpoint

warnings.simplefilter("ignore")
device = "cuda" if torch.cuda.is_available() else "cpu"
table = torch.linspace(-1, 1, 12, device=device).view(6, 2)
ids, later = torch.tensor([[2, 0], [2, 5]], device=device), torch.tensor([1, 2], device=device)


def new(kind=nn.Embedding, **options):
    return kind.from_pretrained(table.clone(), freeze=False, sparse=True, **options)


def described(gradient):
    if not gradient.is_sparse:
        return str(gradient.layout), gradient.clone()
    summed = gradient.coalesce()
    return str(gradient.layout), summed.indices(), summed.values().clone(), gradient.to_dense()


def outcome(call):
    try:
        return call()
    except RuntimeError:
        return "raises"


result = {}
for name, layer in {"rows": new(padding_idx=0), "bags": new(nn.EmbeddingBag, padding_idx=5)}.items():
    layer(ids).square().sum().backward()
    g = layer.weight.grad
    result[name] = g._indices().clone(), g._values().clone(), g.is_coalesced(), g.sparse_dim(), described(g)
    layer(later[None]).sum().backward()
    result[name, "added"] = described(g), layer.weight.grad is g
    layer.zero_grad(set_to_none=False)
    result[name, "zeroed"] = described(layer.weight.grad)
    layer(ids[:0]).sum().backward()
    result[name, "empty"] = described(layer.weight.grad)

losses = {
    "twice": lambda e: e(ids).sum() + e(later).square().sum(),
    "tied": lambda e: (e(ids) @ e.weight.T).sum(),
    "no penalty": lambda e: e(ids).sum() + 0 * e.weight.norm(),
    "scaled": lambda e: F.embedding(ids, e.weight * 2, sparse=True).square().sum(),
    "written": lambda e: e(ids).mul_(3).sum(),
    "recomputed": lambda e: checkpoint(lambda i: e(i).sin(), ids, use_reentrant=False).sum(),
    "by frequency": lambda e: F.embedding(ids, e.weight, sparse=True, scale_grad_by_freq=True).sum(),
}
for name, loss in losses.items():
    layer = new()
    result[name] = outcome(lambda: loss(layer).backward() or described(layer.weight.grad))
for order in (("twice", "tied"), ("tied", "twice")):
    layer = new()
    for name in order:
        losses[name](layer).backward()
    result[order] = described(layer.weight.grad)

layer, seen = new(), []
layer.weight.register_post_accumulate_grad_hook(lambda weight: seen.append(weight.grad.is_sparse))
layer(ids).square().sum().backward()
g = layer.weight.grad
g /= 2
layer.weight.grad.data.mul_(3).div_(2)
layer.weight.grad.data.div_(4)
torch._foreach_mul_([g], 2.0)
layer.weight.data.add_(g, alpha=-0.1)
with torch.no_grad():
    layer.weight -= 0.1 * g
result["by hand"] = seen, layer.weight, g[2], g[5, 1], g.data.norm(2), g.isnan().any(), described(g.nan_to_num())
result["clipped"] = outcome(lambda: nn.utils.clip_grad_norm_(layer.parameters(), 1.0))
layer = new()
layer(ids).sum().backward()
for copied in (copy.deepcopy(layer), pickle.loads(pickle.dumps(layer))):
    copied(later).sum().backward()
    result["copy", len(result)] = described(copied.weight.grad)

optimizers = [
    *((name, {}) for name in ("SGD", "Adagrad", "SparseAdam", "Adam", "AdamW", "RMSprop", "Adadelta", "Adafactor")),
    *((name, {key: 1}) for name in ("SGD", "Adagrad") for key in ("weight_decay", "maximize")),
    ("SGD", {"momentum": 0.9, "dampening": 0.5}),
    ("SGD", {"momentum": 0.9, "nesterov": True}),
    ("Adagrad", {"eps": 0, "lr_decay": 0.5}),
]


def train(name, options):
    layer, scaler = new(), torch.amp.GradScaler(device)
    optimizer = getattr(torch.optim, name)(layer.parameters(), lr=0.1, **options)
    for step, batch in enumerate((ids, later, later, ids)):
        optimizer.zero_grad()
        scaler.scale(layer(batch).square().sum()).backward()
        scaler.step(optimizer)
        scaler.update()
        if step == 1:
            optimizer.load_state_dict(copy.deepcopy(optimizer.state_dict()))
    return layer.weight, {key: described(torch.as_tensor(each)) for key, each in optimizer.state[layer.weight].items()}


for name, options in optimizers:
    result[name, str(options)] = outcome(lambda: train(name, options))

# The other ways to a gradient.
layer, seen = new(), []
loss = layer(ids).square().sum()
(found,) = torch.autograd.grad(loss, layer.weight, create_graph=True)
result["grad"] = described(found), layer.weight.grad, found._indices()
for options in ({"inputs": [layer.weight]}, {"inputs": [layer.weight]}, {}):
    loss.backward(retain_graph=True, **options)
    result["backward", len(result)] = described(layer.weight.grad)
losses["tied"](layer).backward(inputs=[layer.weight])
result["made dense"] = described(layer.weight.grad)
layer = new()
layer.weight.register_hook(lambda gradient: seen.append(gradient.is_sparse) or gradient * 2)
layer(ids).sum().backward()
result["hooked"] = seen, described(layer.weight.grad)
result["func"] = described(torch.func.grad(lambda w: F.embedding(ids, w, sparse=True).square().sum())(table))
result["jvp"] = torch.func.jvp(lambda w: F.embedding(ids, w, sparse=True), (table,), (table,))
