from .checks import blocks, convert_body, lines


@lines("""
    y = line.split(","), line.split(), line.split(sep=sep), table.values()
    tags.add(tag); numbers.sort(); plot.scatter(a, b)
    y = np.zeros(3).max(0), np.ones(n)[i].T.repeat(2), np.exp(1.5).max(0), "a b".split(sep)
    y = [1].max(0), super().norm(x), nn.ReLU().norm(x), F.softmax(x, 1)
    y = options.max + 1, result.values, result.indices, image.size[0], layer.norm.weight
    y = image.resize((1, 2), resample=3)
    y = x.view(B, -1).transpose(1, 2).reshape(*shape).mean(dim=1).float()
    model.to(device); loss = F.mse_loss(a, b) + 0.1 * w.mean(); loss.backward(); print(loss.item())
    criterion = nn.L1Loss(); criterion(a, b).backward(); (x * x).mean().backward(retain_graph=True)
    y = x.reshape(n, -1), x.reshape([2, -1]), x.mean(), x[::2], [1, 2][::-1], "ab"[::-1], x.size(0) in x.shape
    def f(x): wanted = (3, 4); return x.shape == wanted, x.shape[1:] != z.size()
    B, N, C = x.shape; n = x.shape[0] * len(x.shape[1:]); y = z.view(*x.shape[:-1], -1)
    y = x.shape == z.shape, x.view(x.shape[:-1] + (2,)), getattr(options, "rate", 1), hasattr(x, "max")
    def f(x): size = x.shape[2:]; return F.interpolate(x, size=size)
    y = x[i, None], x[None, :, None], x[:, None, 0], x[..., i, j], Callable[None, int], tuple[None, int]
    B, C = x.size(); y = x.size(0), x.permute(1, 0).contiguous(), (x / n).sum(), x.squeeze(1)
    def f(self, x): text = self.__class__.__name__; text += "({})".format(x)
    table["k"] = x; made = {}; made[k] = x
    def f(state): state[k] = state.pop(j)
    q, k, v = qkv.unbind(0)
    y = x[0, :, i], x[:, None, i], x // n, x**w, x == 0, x.contiguous(), x.masked_fill(m == 0, -1.0)
    def f(table: dict, name: str): table[k] = name.split(sep); name += other
    y = args.rank, image.astype(kind), operator.attrgetter("label"), f"got {type(x)}"
    y = x.float().sum(), (x.float() > 0).sum(), x.flip(0), x.flip([0, 1])
    """)
def test_left_as_written(before, after):
    assert convert_body(before) == after


@lines("""
    y = x.max(1)  ->  y = rt.method.max(x, 1)
    y = x.max()  ->  y = rt.method.max(x)
    y = torch.rand(2).max(dim=0)  ->  y = rt.max(rt.rand(2), dim=0)
    y = torch.rand(2).where(c, 0)  ->  y = rt.method.where(rt.rand(2), c, 0)
    y = (a + b).max(1)[0].min(0)  ->  y = rt.method.min(rt.method.max(a + b, 1)[0], 0)
    y = x.max(z.max(1), *more, **options)  ->  y = rt.method.max(x, rt.method.max(z, 1), *more, **options)
    y = x.max(keepdim=k, *dims)  ->  y = rt.method.max(x, keepdim=k, *dims)
    y = x.split(n for n in sizes)  ->  y = rt.method.split(x, (n for n in sizes))
    y = (z := x).max(1)  ->  y = rt.method.max(z := x, 1)
    def f(): return (yield x).max(1)  ->  def f(): return rt.method.max((yield x), 1)
    y = x.flip(0, 1), x.reshape([n, 3])  ->  y = rt.method.flip(x, 0, 1), rt.method.reshape(x, [n, 3])
    y = x.to(torch.long), x.to(torch.half).sum()  ->  y = rt.method.to(x, paddle.int64), x.to(paddle.float16).sum()
    y = x.squeeze(dims)  ->  y = rt.method.squeeze(x, dims)
    y.backward(); engine.backward(y)  ->  rt.at(y).backward(); rt.at(engine).backward(y)
    F.l1_loss(a, b, reduction=how).backward()  ->  rt.at(F.l1_loss(a, b, reduction=how)).backward()
    y = x[::-1], x[:, ::k], 1 - (x > 0)  ->  y = rt.at(x)[::-1], rt.at(x)[:, ::k], rt.operator.sub(1, x > 0)
    y = {"best": t.max}, t.size > 0  ->  y = {"best": rt.at(t).max}, rt.at(t).size > 0
    y = x.shape == [3], x.shape != wanted  ->  y = rt.attr.shape(x) == [3], rt.attr.shape(x) != wanted
    s = slice(None, None, -1); y = x[s], x[0]  ->  s = slice(None, None, -1); y = rt.at(x)[s], x[0]
    y = x.view(x.shape + more)  ->  y = x.view(rt.attr.shape(x) + more)
    exec(text, names); y = eval(text)  ->  exec(rt.for_exec(text), names); y = eval(rt.for_eval(text))
    y = compile(text, name, "exec"), model.eval()  ->  y = rt.compile_text(text, name, "exec"), model.eval()
    parts = x.unbind(0)  ->  parts = rt.method.unbind(x, 0)
    y = a if(x).max(1)else(z).real  ->  y = a if rt.method.max(x, 1)else rt.attr.real(z)
    best = x.max; y = best(1)  ->  best = rt.at(x).max; y = best(1)
    y = map(x.max, dims), (x.max if a else x.min)(0)  ->  y = map(rt.at(x).max, dims), (rt.at(x).max if a else rt.at(x).min)(0)
    y = getattr(x, how)(1), getattr(x, "real")  ->  y = getattr(rt.at(x), how)(1), getattr(rt.at(x), "real")
    y = x.real + (a * b).imag  ->  y = rt.attr.real(x) + rt.attr.imag(a * b)
    y = x.shape[:-1] + (2,)  ->  y = rt.attr.shape(x)[:-1] + (2,)
    x[i, None, j] += y  ->  rt.update(x)[i, None, j] += y
    y = np.exp(x).max(1), np.load(f).max(1)  ->  y = rt.method.max(np.exp(x), 1), rt.method.max(np.load(f), 1)
    y = hasattr(x, "astype"), getattr(x, key)  ->  y = hasattr(rt.at(x), "astype"), getattr(rt.at(x), key)
    p.trainable = q.trainable  ->  rt.at(p).trainable = rt.at(q).trainable
    y = isinstance(x.size, int)  ->  y = isinstance(rt.at(x).size, int)
    y = x.masked_fill(m, 0)  ->  y = rt.method.masked_fill(x, m, 0)
    y = cache[x.shape], f(x.size())  ->  y = cache[rt.attr.shape(x)], f(rt.method.size(x))
    x[i] = y  ->  rt.at(x)[i] = y
    def f(d): d[k] = d.get(j) if torch.is_tensor(d) else 0  ->  def f(d): rt.at(d)[k] = d.get(j) if paddle.is_tensor(d) else 0
    y = f"{x.max(1)[0]:.{x.min(0)}f}"  ->  y = f"{rt.method.max(x, 1)[0]:.{rt.method.min(x, 0)}f}"
    """)  # noqa: E501
def test_methods_and_attributes(before, after):
    assert convert_body(before) == after


@lines("""
    x += y  ->  x = rt.iadd(x, y)
    x//=y.max(1)  ->  x=rt.ifloordiv(x, rt.method.max(y, 1))
    self.total *= a + b  ->  self.total = rt.imul(self.total, a + b)
    table[key] -= y  ->  rt.update(table)[key] -= y
    f().total += y  ->  rt.update(f()).total += y
    p.data -= step  ->  rt.update(p).data -= step
    x.max(1)[0][i] += y  ->  rt.update(rt.method.max(x, 1)[0])[i] += y
    x[:, 0] += y  ->  rt.update(x)[:, 0] += y
    items += [y]; text += f"{y}"; shape += 1, 2
    n = 0; n += 1; n *= len(y); n += y.item()
    total = 0; total += y; total += z  ->  total = 0; total += y; total = rt.iadd(total, z)
    """)
def test_augmented_assignment(before, after):
    assert convert_body(before) == after


@blocks("""
    class Net(nn.Module):
        def __init__(self, width: int):
            self.norm, self.steps, self.count = nn.LayerNorm(width), 0, 0
            self.register_buffer("count", make())
            width *= 2
        def forward(self, x: torch.Tensor):
            self.steps += 1
            self.count += 1
            x = x * 2
            return self.norm(x.split(2))
    ----
    class Net(nn.Module):
        def __init__(self, width: int):
            self.norm, self.steps, self.count = nn.LayerNorm(width), 0, 0
            self.register_buffer("count", make())
            width = rt.imul(width, 2)
        def forward(self, x: paddle.Tensor):
            self.steps += 1
            self.count = rt.iadd(self.count, 1)
            x = x * 2
            return self.norm(rt.method.split(x, 2))
    ====
    a = np.ones(2)
    b = a
    for step in range(3):
        step += 1
        y = b.max(0)
        b = c
        c = make()
    ----
    a = np.ones(2)
    b = a
    for step in range(3):
        step += 1
        y = rt.method.max(b, 0)
        b = c
        c = make()
    ====
    y = (
        x  # the scores
        .max(1)[0]  # best of each row
        .min()
    )
    z = x.max(  # opening
        1,  # rows
    )
    w = (  # inside
        a + b
    ).max(1)
    ----
    y = (
        rt.method.min(rt.method.max(x,  # the scores
        1)[0]  # best of each row
        )
    )
    z = rt.method.max(  # opening
        x,
        1,  # rows
    )
    w = rt.method.max((  # inside
        a + b
    ), 1)
    """)
def test_receivers_and_layout(before, after):
    assert convert_body(before) == after


@lines("""
    y = np.clip(np.ones(2), 0, 1)
    y = np.clip(a, 0, 1)  ->  y = np.clip(rt.for_numpy(a), 0, 1)
    y = str(kind)
    with open(str(path)) as file: pass
    y = str(kind) == "torch.int64"  ->  y = rt.dtype_str(kind) == "torch.int64"
    print(str(x.dtype))
    y = str(x.dtype)  ->  y = rt.dtype_str(x.dtype)
    y = "torch" in str(type(x))  ->  y = "torch" in str(rt.named_as_in_torch(type(x)))
    y = x.__class__.__module__  ->  y = rt.module_of(x.__class__)
    """)
def test_functions_of_numpy_and_python(before, after):
    assert convert_body(before) == after
