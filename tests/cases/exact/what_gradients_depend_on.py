"""Whether a gradient taken with `create_graph` requires one, and whether its own is zeros or None."""

import torch
import torch.nn.functional as F
from torch.autograd import grad

c = torch.arange(6.0).reshape(2, 3) + 1
i = torch.tensor([1, 0])


def assigned(x, index):
    y = x * 2
    y[index] = 3
    return y * y


FUNCTIONS = [
    lambda x, p: assigned(x, ...),
    lambda x, p: assigned(x, slice(0, 9)),
    lambda x, p: assigned(x, None),
    lambda x, p: x,
    lambda x, p: x+c,
    lambda x, p: x-c,
    lambda x, p: c-x,
    lambda x, p: x*c,
    lambda x, p: x*2,
    lambda x, p: x/c,
    lambda x, p: c/x,
    lambda x, p: x@c.T,
    lambda x, p: F.linear(x,c),
    lambda x, p: F.linear(c,x),
    lambda x, p: x.sum(0),
    lambda x, p: x.mean(),
    lambda x, p: x.t(),
    lambda x, p: x[0],
    lambda x, p: x[i],
    lambda x, p: x[:, ::2],
    lambda x, p: x[x>0],
    lambda x, p: torch.cat([x,c]),
    lambda x, p: torch.stack([x,x]),
    lambda x, p: x.clone(),
    lambda x, p: x.double(),
    lambda x, p: x.cumsum(0),
    lambda x, p: x.flip(0),
    lambda x, p: x.roll(1),
    lambda x, p: x.repeat(2,1),
    lambda x, p: x.expand(2,2,3),
    lambda x, p: x.tril(),
    lambda x, p: F.pad(x,(1,1)),
    lambda x, p: x.gather(0,i[:,None]),
    lambda x, p: x.index_select(0,i),
    lambda x, p: torch.where(c>2,x,c),
    lambda x, p: x.masked_fill(c>2,0),
    lambda x, p: x.abs(),
    lambda x, p: x.relu(),
    lambda x, p: F.leaky_relu(x),
    lambda x, p: F.relu6(x),
    lambda x, p: F.hardtanh(x),
    lambda x, p: F.threshold(x,0.,1.),
    lambda x, p: F.softshrink(x),
    lambda x, p: F.hardshrink(x),
    lambda x, p: F.prelu(x,c[0,:1]),
    lambda x, p: x.clamp(0,1),
    lambda x, p: x.clamp(min=0),
    lambda x, p: torch.maximum(x,c),
    lambda x, p: x.amax(0),
    lambda x, p: x.max(),
    lambda x, p: x.max(0)[0],
    lambda x, p: x.sort()[0],
    lambda x, p: x.topk(1)[0],
    lambda x, p: x.median(),
    lambda x, p: F.max_pool1d(x[None],2),
    lambda x, p: F.max_pool2d(x[None,None],2),
    lambda x, p: F.avg_pool2d(x[None,None],2),
    lambda x, p: F.adaptive_max_pool2d(x[None,None],1),
    lambda x, p: F.interpolate(x[None,None],scale_factor=2),
    lambda x, p: F.interpolate(x[None,None],scale_factor=2,mode="bilinear"),
    lambda x, p: x.floor(),
    lambda x, p: x.round(),
    lambda x, p: x.sign(),
    lambda x, p: x%2,
    lambda x, p: x.frac(),
    lambda x, p: -x,
    lambda x, p: x**1,
    lambda x, p: x**2,
    lambda x, p: x.clone().zero_(),
    lambda x, p: x.clone().fill_(1),
    lambda x, p: x.clone().copy_(c),
    lambda x, p: x.clone().mul_(2),
    lambda x, p: F.l1_loss(x,c),
    lambda x, p: F.mse_loss(x,c),
    lambda x, p: F.nll_loss(x,i),
    lambda x, p: F.embedding(i,x),
    lambda x, p: torch.einsum("ij,ij->i",x,c),
    lambda x, p: x.norm(p=1),
    lambda x, p: torch.lerp(x,c,0.5),
    lambda x, p: F.dropout(x,0.5),
    lambda x, p: x.diagonal(),
    lambda x, p: x.unbind()[0],
    lambda x, p: x.split(1)[0],
    lambda x, p: x.sin(),
    lambda x, p: x.exp(),
    lambda x, p: x.nan_to_num(),
    lambda x, p: x.trace(),
    lambda x, p: torch.outer(x[0],c[0]),
    lambda x, p: x.unfold(1,2,1),
    lambda x, p: x.scatter(0,i[:,None],1.),
    lambda x, p: x.index_add(0,i,c),
    lambda x, p: F.relu(F.linear(x,c))@c,
    lambda x, p: F.relu(x*p)*p,
    lambda x, p: x*p,
    lambda x, p: F.linear(x,p),
    lambda x, p: F.leaky_relu(x*p),
    lambda x, p: F.max_pool2d((x*p)[None,None],2),
    lambda x, p: (x*p).abs(),
    lambda x, p: (x*p).clamp(0,1),
    lambda x, p: F.pad(x,(1,1),"reflect"),
]
result = []
for function in FUNCTIONS:
    x, p = (c - 3.5).requires_grad_(), c.clone().requires_grad_()
    (slope,) = grad(function(x, p).sum(), x, create_graph=True)
    result.append([slope.requires_grad, slope.requires_grad and grad(slope.sum(), x, allow_unused=True)])

# A gradient penalty gives the first bias zeros, and the last one nothing.
torch.manual_seed(0)
critic = torch.nn.Sequential(torch.nn.Linear(3, 4), torch.nn.ReLU(), torch.nn.Linear(4, 1))
(slope,) = grad(critic(x).sum(), x, create_graph=True)
slope.pow(2).sum().backward()
result.append([critic[0].bias.grad, critic[2].bias.grad, x.grad])

# The second derivative of a square is constant, also where the leaf is gone.
y = torch.ones(3, requires_grad=True) * 2
(first,) = grad((y * y).sum(), y, create_graph=True)
(second,) = grad(first.sum(), y, create_graph=True)
result.append([first.requires_grad, second.requires_grad, second])

# The derivative of a gradient that passed through relu still requires one.
active = x.relu()
(first,) = grad((active * active).sum(), x, create_graph=True)
result.append(grad(first.sum(), active, create_graph=True)[0].requires_grad)
