"""What training code commonly does with devices. Each function gives values, and whether tensors lie on the device."""

import copy
import io
import pickle
import threading

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

dev = torch.device("cuda:1" if torch.cuda.is_available() else "cpu")
result = {}


def on(*tensors):
    return [each.device == dev for each in tensors]


def use_other_card():
    torch.ones(1, device="cuda:0" if torch.cuda.is_available() else "cpu") + 1


def case(function):
    result[function.__name__] = function()


def linear():
    m = nn.Linear(3, 2)
    nn.init.constant_(m.weight, 0.5)
    nn.init.zeros_(m.bias)
    return m


@case
def optimizer_before_move():
    m = linear()
    o = torch.optim.Adam(m.parameters(), 0.1)
    m.to(dev)
    m(torch.ones(2, 3, device=dev)).sum().backward()
    o.step()
    return m.weight, on(m.weight, o.state[m.weight]["exp_avg"])


@case
def resume():
    m = linear().to(dev)
    o = torch.optim.Adam(m.parameters(), 0.1)
    m(torch.ones(2, 3, device=dev)).sum().backward()
    o.step()
    b = io.BytesIO()
    torch.save([m.state_dict(), o.state_dict()], b)
    b.seek(0)
    ms, os_ = torch.load(b, map_location="cpu")
    m2 = linear().to(dev)
    m2.load_state_dict(ms)
    o2 = torch.optim.Adam(m2.parameters())
    o2.load_state_dict(os_)
    m2(torch.ones(2, 3, device=dev)).sum().backward()
    o2.step()
    return m2.weight, on(m2.weight, o2.state[m2.weight]["exp_avg"])


@case
def move_with_grads():
    m = linear().to(dev)
    m(torch.ones(2, 3, device=dev)).sum().backward()
    m.cpu()
    a = m.weight.grad.device.type
    m.to(dev)
    return a, m.weight.grad, on(m.weight.grad)


@case
def copies():
    m = linear().to(dev)
    use_other_card()
    c = copy.deepcopy(m)
    p = pickle.loads(pickle.dumps(m))
    t = copy.copy(m.weight.detach())
    return on(
        c.weight,
        p.weight,
        t,
        m.weight.clone(),
        torch.tensor(m.weight),
        torch.as_tensor(m.weight),
        m.weight.new([1.0]),
        m.weight.new(2),
        m.weight.data.new(2).normal_(),
        m.weight.new_tensor([1]),
        m.weight.double(),
        torch.tensor([m.weight[0, 0], m.weight[0, 1]], device=dev),
    ), c.weight


@case
def average_on_the_cpu():
    m, e = linear().to(dev), linear()
    for a, b in zip(e.parameters(), m.parameters()):
        a.data.mul_(0.5).add_(b.data.cpu(), alpha=0.25)
    e.weight.data.copy_(m.weight.data * 3)
    x = torch.zeros(2, 3)
    x[:, 1] = m.weight[:, 0]
    return e.weight, e.weight.device.type, x, x.device.type


@case
def cpu_index_and_scalar():
    x = torch.arange(6.0, device=dev).view(2, 3)
    i = torch.tensor([1, 0])
    s = torch.tensor(2.0)
    y = x.clone()
    y[i, i] = s
    y[x > 4] = 7
    y *= s
    y[torch.tensor([True, False])] = 1
    t = torch.tensor(1.0)
    t2 = t + x.sum()
    tot = torch.zeros(())
    return (
        x[i],
        x * s,
        s * x,
        y,
        on(
            x[i],
            s * x,
            s - x,
            s / x,
            y,
            x[[0, 1]],
            x[np.array([1])],
            t2,
            torch.where(x > 1, x, s),
            s > x,
            torch.max(s, x),
            x.masked_fill(x > 1, s),
            x.clamp(min=s),
            x**s,
            s**x,
        ),
    )


@case
def cpu_scalar_grad():
    s = torch.tensor(2.0, requires_grad=True)
    x = torch.arange(3.0, device=dev)
    (x * s).sum().backward()
    o = torch.optim.SGD([s], 0.1)
    g = s.grad.clone()
    o.step()
    return g, s.grad.device.type, s, s.device.type


@case
def data_assign():
    p = nn.Parameter(torch.ones(2))
    p.data = p.data.to(dev)
    (p * 2).sum().backward()
    return p.grad, on(p, p.grad)


@case
def checkpointing():
    from torch.utils.checkpoint import checkpoint

    out = []
    for r in (True, False):
        x = torch.ones(50, device=dev, requires_grad=True)
        y = checkpoint(lambda t: F.dropout(t * 1, 0.5), x, use_reentrant=r)
        y.sum().backward()
        out += [torch.equal(x.grad, y), on(x.grad)]
    return out


@case
def distributions():
    D = torch.distributions
    l = torch.zeros(3, device=dev)
    o = []
    for d in (
        D.Normal(l, 1),
        D.Categorical(logits=l),
        D.Bernoulli(logits=l),
        D.MultivariateNormal(l, torch.eye(3, device=dev)),
        D.Beta(l + 1, 2),
        D.Uniform(l, 1),
        D.Dirichlet(l + 1),
        D.Gamma(l + 1, 1),
        D.Laplace(l, 1),
        D.OneHotCategorical(logits=l),
        D.StudentT(l + 3),
        D.Gumbel(l, 1),
    ):
        s = d.sample((2,))
        o += on(s, d.log_prob(s), d.entropy())
    return o


@case
def initializers():
    w = torch.empty(4, 4, 3, device=dev)
    I = nn.init
    for f in (I.orthogonal_, I.dirac_, I.trunc_normal_, I.kaiming_normal_, I.xavier_uniform_):
        f(w)
    I.eye_(w[:, :, 0])
    return on(w), w[:, :, 0]


@case
def layer_utilities():
    m = nn.utils.spectral_norm(linear().to(dev))
    n = nn.utils.parametrizations.weight_norm(linear().to(dev))
    x = torch.ones(2, 3, device=dev)
    from torch.nn.utils import prune

    p = prune.l1_unstructured(linear().to(dev), "weight", 2)
    s = nn.utils.rnn.pad_sequence([x, x[:1]])
    a = torch.optim.swa_utils.AveragedModel(linear().to(dev))
    a.update_parameters(linear().to(dev))
    a.update_parameters(linear().to(dev))
    return (
        m(x),
        n(x),
        on(
            m.weight_u,
            n.weight,
            p.weight_mask,
            s,
            a(x),
            nn.utils.parameters_to_vector(n.parameters()),
            nn.utils.clip_grad_norm_([m.weight_orig], 1) + x,
        ),
    )


@case
def lazy():
    m = nn.LazyLinear(2).to(dev)
    m(torch.ones(1, 3, device=dev))
    b = nn.LazyBatchNorm1d().to(dev)
    b(torch.ones(2, 3, device=dev))
    return on(m.weight, b.running_mean, b.num_batches_tracked)


@case
def transforms():
    x = torch.arange(3.0, device=dev)
    j = torch.autograd.functional.jacobian(lambda t: t * t, x)
    v = torch.vmap(torch.func.grad(lambda t: t**3))(x)
    h = torch.autograd.functional.hessian(lambda t: (t**3).sum(), x)
    return j, v, h, on(j, v, h, torch.func.jacrev(torch.sin)(x), torch.func.jvp(torch.sin, (x,), (x,))[1])


@case
def thread():
    out = []
    x = torch.ones(2, device=dev)
    t = threading.Thread(target=lambda: out.extend([(x + x).exp().sum(), on(torch.tanh(x), x.abs())]))
    t.start()
    t.join()
    return out


@case
def other_card_active():
    x = torch.ones(2, 2, device=dev)
    o = []
    for f in (
        torch.tanh,
        torch.abs,
        torch.zeros_like,
        lambda t: t.exp(),
        lambda t: torch.matmul(t, t),
        lambda t: t @ t,
        F.relu,
        F.gelu,
        torch.sigmoid,
        lambda t: t.sqrt(),
        lambda t: t.T.contiguous(),
        lambda t: -t,
        lambda t: t.data + 1,
        lambda t: torch.stack([t, t]),
        lambda t: t[0],
        str,
        lambda t: t.tolist(),
        nn.ReLU(),
        nn.Tanh(),
        nn.Dropout(0.0),
        lambda t: t.clone().zero_(),
        lambda t: t.clone().add_(1),
    ):
        use_other_card()
        r = f(x)
        o.append(r.device == dev if torch.is_tensor(r) else True)
    return o


@case
def transforms_of_signals():
    x = torch.ones(2, 3, device=dev)
    e = torch.fft.irfft(torch.fft.rfft(x))
    s = torch.stft(torch.ones(64, device=dev), 16, window=torch.hann_window(16, device=dev), return_complex=True)
    return on(
        e,
        s,
        F.affine_grid(torch.ones(1, 2, 3, device=dev), (1, 1, 2, 2), False),
        torch.normal(x, 1),
        torch.multinomial(x, 1),
        torch.meshgrid(x[0], x[1], indexing="ij")[0],
        nn.Transformer.generate_square_subsequent_mask(2, device=dev),
    )


@case
def optimizers():
    o = []
    for name in "SGD Adam AdamW Adagrad Adadelta Adamax ASGD NAdam RAdam RMSprop Rprop Adafactor Muon LBFGS".split():
        p = nn.Parameter(torch.arange(4.0, device=dev).view(2, 2))
        opt = getattr(torch.optim, name)([p], lr=0.1)

        def cl():
            opt.zero_grad()
            l = (p**2).sum()
            l.backward()
            use_other_card()
            return l

        opt.step(cl)
        opt.step(cl)
        o.append([name, p.round(decimals=1), on(p)])
    return o


@case
def formatting():
    x = torch.tensor(1.5, device=dev)
    return (
        f"{x:.2f}",
        float(x),
        int(x),
        bool(x),
        [1, 2][x.long()],
        x.item(),
        x.cpu().numpy(),
        x.to("cpu", torch.float64).dtype,
    )


@case
def cpu_scalar_twice():
    s = torch.tensor(2.0, requires_grad=True)
    x = torch.arange(3.0, device=dev)
    o = torch.optim.Adam([s], 0.1)
    r = []
    for _ in range(3):
        (x * s.exp()).sum().backward()
        r.append(s.grad.clone())
        o.step()
        use_other_card()
        r.append(s.detach() * x)
    return r, s, s.device.type, s.grad.device.type


@case
def more_distributions():
    D = torch.distributions
    l = torch.zeros(3, device=dev)
    o = []
    for d in (D.Categorical(logits=l), D.Bernoulli(logits=l), D.Binomial(2, logits=l), D.OneHotCategorical(logits=l)):
        o += on(d.enumerate_support(), d.mean)
    for d in (
        D.Multinomial(2, logits=l),
        D.VonMises(l, 1),
        D.Cauchy(l, 1),
        D.Exponential(l + 1),
        D.LKJCholesky(2, l[0] + 1),
        D.Wishart(l[0] + 4, torch.eye(2, device=dev)),
        D.HalfNormal(l + 1),
        D.Poisson(l + 1),
        D.Geometric(logits=l),
        D.RelaxedBernoulli(l + 1, logits=l),
        D.Chi2(l + 1),
        D.Weibull(l + 1, 1),
        D.Kumaraswamy(l + 1, 1),
        D.LogNormal(l, 1),
    ):
        o += on(s := d.sample(), d.log_prob(s))
    return o, on(D.kl_divergence(D.Normal(l, 1), D.Normal(l, 2)), D.Cauchy(l, 1).mean, D.Normal(l, 1).scale)
