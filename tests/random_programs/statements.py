"""Drawing one statement for the tensors that a program holds so far. Values stay exact, so nothing rounds apart."""

import re

import torch

DTYPES = ["float32"] * 6 + ["float64", "float64", "int64", "int32", "uint8", "bool", "float16", "complex64"]
SHAPES = [[], [1], [3], [4], [2, 3], [3, 3], [3, 1], [1, 4], [2, 3, 4], [2, 2, 3], [0, 3], [2, 0]]

WORDS = re.compile(r"\b([XYWKIDEN])\b")
# In a form, W is a tensor to write from, X is a tensor, Y another, D and E are dimensions of X,
# K is an index for it, I a NumPy or tensor integer, and N a small number.
VIEWS = """
    X[K]; X[K]; X[K]; X.view(-1); X.reshape(-1); X.flatten(); X.ravel(); X.t(); X.mT; X.transpose(D, E); X.squeeze()
    X.unsqueeze(D); X.squeeze(D); X.narrow(D, 0, 1); X.select(D, -1); X.diagonal(); X.movedim(D, E); X.view_as(X)
    X.expand(2, *X.shape); X.expand_as(Y); X.unbind(D)[-1]; X.chunk(2, D)[-1]; X.split(2, D)[0]; X.unfold(D, 2, 2)
    X.detach(); X.data; X.contiguous(); X.real; X.imag; torch.view_as_real(X); X.unflatten(D, (1, -1)); X.to(X.dtype)
    X.permute(*reversed(range(X.dim()))); X.reshape(1, -1); torch.broadcast_tensors(X, Y)[0]; X.float(); X.double()
    X[I]; X.tensor_split(2, D)[-1]; X.T; list(X)[-1]; X.flatten(0, D); torch.atleast_2d(X); X.broadcast_to(Y.shape)
"""
RESULTS = """
    X + Y; X - Y; X * Y; X + Y; X * Y; X * N; N - X; X / 2; X + 0.5; -X; X.clone(); X.abs(); X.relu(); X ** 2; X // 2
    X % 3; X > N; X == Y; X != 0; ~X; X & Y; X.sum(); X.sum(D); X.sum(D, keepdim=True); X.cumsum(D); X.amax(D)
    X.clamp(1, 4); torch.maximum(X, Y); torch.where(X > 2, X, Y); torch.cat([X, Y], D); torch.stack([X, X], D); X @ Y
    X.flip(D); X.roll(1, D); X.repeat(2, *[1] * X.dim()); X.masked_fill(X > 3, N); X.tril(); X.long(); X.bool()
    X.half(); X.type_as(Y); X.index_select(D, torch.tensor([0, 0])); X.square(); torch.zeros_like(X); X.any()
    X.sort(dim=D, stable=True)[0]; torch.nn.functional.pad(X, (1, 1)); copy.deepcopy(X); X.new_ones(2); X.grad
    X.max(D)[0]; X.cummax(D)[0]; X.cumprod(D); X.prod(D); X.diff(dim=D); X.trace(); torch.diag(X); X.diag_embed()
    X.gather(D, torch.zeros_like(X, dtype=torch.long)); X.take(torch.tensor([0, -1])); X.masked_select(X > 1)
    X.scatter_add(D, torch.zeros_like(X, dtype=torch.long), X); X.repeat_interleave(2, D) + 0; X.tile(2);
    X.rot90() + 0
    torch.outer(X.flatten(), Y.flatten()); torch.einsum("...i,...i->...", X, Y); F.linear(X, Y); X.sign(); X.floor()
    F.leaky_relu(X - 2, 0.5); F.hardtanh(X, 1.5, 4.5); F.max_pool1d(X, 2); F.avg_pool1d(X, 2); F.conv1d(X, Y)
    F.pad(X, (1, 1), "replicate"); F.interpolate(X, scale_factor=2); F.embedding(torch.tensor([0, 0]), X)
    torch.lerp(X, Y, 0.5); torch.addcmul(X, X, Y); F.l1_loss(X, Y, reduction="sum"); sum(X); X.nan_to_num()
"""
WRITES = """
    X += W; X -= W; X *= W; X *= N; X.add_(W, alpha=2); X.mul_(2); X.zero_(); X.fill_(N); X.copy_(W); X.neg_()
    X[K] = N; X[K] = W; X[K] += N; X[K] *= 2; X[K] = X[K] * 2; X[X > 2] = N; X.clamp_(max=3); X.relu_()
    X.masked_fill_(X < 2, N); X.data.add_(1); X.data = X.data * 2; X.index_fill_(D, torch.tensor([0]), N)
    X.index_add_(D, torch.tensor([0]), X.narrow(D, 0, 1).clone()); X.unsqueeze_(0); X.transpose_(D, E); X.squeeze_()
    torch.add(X.detach().clone(), N, out=X); X.numpy()[...] = 1; X.grad.zero_(); X.grad.mul_(2); X.grad = None
    X[I] = N; X[I] += 1; X.scatter_(D, torch.zeros_like(X, dtype=torch.long), N); X.addcmul_(W, W); X.abs_()
    X.cumsum_(D); X.tril_(); X.fill_diagonal_(N); F.relu(X, inplace=True); X.index_put_((torch.tensor([0]),), W)
    X.index_copy_(D, torch.tensor([0]), X.narrow(D, -1, 1).clone()); X.masked_scatter_(X > 2, X.clone()); X.t_()
"""
AUTOGRAD = """
    X.requires_grad_(); X.retain_grad(); X.register_hook(lambda g: g * 2); X.register_hook(lambda g: g + 1)
    loss(X).backward(); loss(X).backward(retain_graph=True); loss(X).backward(retain_graph=True)
    (loss(X) + loss(Y)).backward(retain_graph=True); X.backward(torch.ones_like(X), retain_graph=True); X.detach_()
"""
GRADIENTS = """
    torch.autograd.grad(loss(X), Y, retain_graph=True)[0]; torch.autograd.grad(loss(X * X), Y, create_graph=True)[0]
    torch.autograd.grad(loss(X * X), Y, create_graph=True)[0]; torch.autograd.grad(loss(X), Y, create_graph=True)[0]
"""


def forms(text):
    return [each.strip() for line in text.strip().splitlines() for each in line.split(";")]


def _index(draw, shape):
    items = []
    for size in shape[: draw.randint(0, len(shape))]:
        at = draw.randrange(max(size, 1))
        mask = [draw.random() < 0.6 for _ in range(size)]
        choices = [":", ":", f"{at}:", ":-1", "::2", str(at), "-1", str(at)]
        choices += [f"[{at}]", f"torch.tensor({at})", f"torch.tensor({mask}, dtype=torch.bool)"]
        items.append(draw.choice(choices))
    if draw.random() < 0.2:
        items.insert(draw.randint(0, len(items)), draw.choice(["None", "..."]))
    return ", ".join(items) or "..."


def _share(a, b):
    return a.untyped_storage().data_ptr() == b.untyped_storage().data_ptr()


def _filled(form, draw, tensors):
    names = list(tensors)
    x, y = draw.choice(names[-4:] if draw.random() < 0.6 else names), draw.choice(names)
    if "hook" in form and tensors[x]._is_view() and tensors[x]._version:  # on which torch itself crashes
        return "pass"
    # torch then says that the older views require a gradient too, but sends none through them.
    is_shared = tensors[x]._is_view() or any(each._base is tensors[x] for each in tensors.values())
    if "requires_grad_" in form and is_shared:
        return "pass"
    # It writes to an element once for each place where an expanded tensor shows it, in no defined order.
    if "tril_" in form and 0 in tensors[x].stride():
        return "pass"
    # Known gap: whether such a gradient requires one depends on the shortcuts that torch takes for no elements.
    if "create_graph" in form and not (tensors[x].numel() and tensors[y].numel()):
        form += ".detach()"
    # Known gap: torch's gradient of a sum is expanded, so that a write to one element changes all.
    if form in forms(WRITES) and all(0 in each.stride() for each in tensors.values() if _share(each, tensors[x])):
        return "pass"
    ndim = max(tensors[x].dim(), 1)
    # A write from memory that it also changes has no defined result.
    parts = {
        "X": x,
        "Y": y,
        "W": f"{y}.clone()" if _share(tensors[x], tensors[y]) else y,
        "K": _index(draw, tensors[x].shape),
    }
    parts |= {"D": draw.randrange(-ndim, ndim), "E": draw.randrange(ndim), "N": draw.randint(1, 3)}
    parts["I"] = draw.choice(["np.int64(0)", "torch.tensor(-1)", "..., np.int64(0)", "np.array([0, 0])"])
    return "".join(str(parts.get(word, word)) for word in WORDS.split(form))


def statement(draw, tensors, name):
    """It may bind `name`."""
    chance = draw.random()
    if not tensors or chance < 0.1:
        dtype = draw.choice(DTYPES)
        needs_gradient = getattr(torch, dtype).is_floating_point and draw.random() < 0.6
        made = f"numbers({draw.choice(SHAPES)}, {draw.randint(0, 6)}).to(torch.{dtype})"
        return f"{name} = {made}" + ".requires_grad_()" * needs_gradient
    for limit, text in ((0.35, VIEWS), (0.6, RESULTS), (0.66, GRADIENTS)):
        if chance < limit:
            return f"{name} = {_filled(draw.choice(forms(text)), draw, tensors)}"
    if chance < 0.84:
        write = _filled(draw.choice(forms(WRITES)), draw, tensors)
        return f"with torch.no_grad(): {write}" if draw.random() < 0.2 else write
    return _filled(draw.choice(forms(AUTOGRAD)) if chance < 0.95 else "del X", draw, tensors)
