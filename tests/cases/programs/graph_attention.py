import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.nn.modules.module import Module
from torch.nn.parameter import Parameter

rng = np.random.default_rng(0)


def randn(*shape):
    return torch.from_numpy(rng.standard_normal(shape)).float()


def reseed(model, scale=0.2):
    for name, p in model.named_parameters():
        p.data.copy_(randn(*p.shape) * scale + (1 if p.dim() == 1 and name.endswith("weight") else 0))
    return model


class SpecialSpmm(torch.autograd.Function):
    @staticmethod
    def forward(ctx, indices, values, shape, b):
        assert indices.requires_grad == False
        a = torch.sparse_coo_tensor(indices, values, shape)
        ctx.save_for_backward(a, b)
        ctx.N = shape[0]
        return torch.matmul(a, b)

    @staticmethod
    def backward(ctx, grad_output):
        a, b = ctx.saved_tensors
        grad_values = grad_b = None
        if ctx.needs_input_grad[1]:
            grad_values = grad_output.matmul(b.t()).view(-1)[a._indices()[0, :] * ctx.N + a._indices()[1, :]]
        if ctx.needs_input_grad[3]:
            grad_b = a.t().matmul(grad_output)
        return None, grad_values, None, grad_b


class GraphConvolution(Module):
    def __init__(self, i, o, bias=True):
        super(GraphConvolution, self).__init__()
        self.weight = Parameter(torch.FloatTensor(i, o))
        self.register_parameter("bias", Parameter(torch.FloatTensor(o)) if bias else None)
        self.weight.data.uniform_(-1, 1)

    def forward(self, x, adj):
        out = torch.spmm(adj, torch.mm(x, self.weight))
        return out if self.bias is None else out + self.bias

    def __repr__(self):
        return self.__class__.__name__ + " " + str(tuple(self.weight.size()))


class SpGAT(nn.Module):
    def __init__(self, i, o):
        super().__init__()
        self.W, self.a = nn.Parameter(torch.zeros(size=(i, o))), nn.Parameter(torch.zeros(size=(1, 2 * o)))

    def forward(self, x, edge):
        N, h = x.size()[0], torch.mm(x, self.W)
        e = torch.exp(-F.leaky_relu(self.a.mm(torch.cat((h[edge[0, :], :], h[edge[1, :], :]), dim=1).t()).squeeze(), 0.2))
        assert not torch.isnan(e).any()
        total = SpecialSpmm.apply(edge, e, torch.Size([N, N]), torch.ones(size=(N, 1)))
        return F.elu(SpecialSpmm.apply(edge, e, torch.Size([N, N]), h).div(total))


def scatter(src, index, size, reduce):
    index = index.view((-1,) + (1,) * (src.dim() - 1)).expand_as(src)
    return src.new_zeros((size,) + src.shape[1:]).scatter_reduce_(0, index, src, reduce, include_self=False)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.gc = GraphConvolution(5, 6)
        self.heads = [SpGAT(6, 3) for _ in range(2)]
        for i, head in enumerate(self.heads):
            self.add_module("attention_{}".format(i), head)
        self.gru, self.gate, self.out = nn.GRUCell(6, 6), nn.Linear(6, 1, False), nn.Bilinear(6, 6, 3)

    def forward(self, x, adj, edge, batch):
        x = F.relu(self.gc(x, adj))
        x = torch.cat([head(x, edge) for head in self.heads], dim=1)
        row, col = edge
        deg = torch.bincount(col, minlength=len(x)).float() - 1
        inv = deg.pow_(-0.5)
        inv.masked_fill_(inv == float("inf"), 0)
        x = self.gru(torch.zeros_like(x).index_add_(0, col, (inv[row] * inv[col]).view(-1, 1) * x[row]), x)
        n = int(batch.max()) + 1
        g = self.gate(x)
        g = (g - scatter(g.detach(), batch, n, "amax")[batch]).exp()
        pooled = scatter(g / scatter(g, batch, n, "sum").index_select(0, batch) * x, batch, n, "sum")
        return F.log_softmax(self.out(x, pooled.repeat_interleave(batch.bincount(), dim=0)), dim=1)


A = np.triu(rng.random((12, 12)) < 0.25, 1)
A = (A | A.T) + np.eye(12)
edge = torch.LongTensor(np.vstack(A.nonzero()))
adj = torch.sparse.FloatTensor(edge, torch.from_numpy((A / A.sum(1, keepdims=True))[A.nonzero()].astype(np.float32)), torch.Size(A.shape))
lap = torch.eye(12).double() * torch.tensor(A.sum(1)) - torch.tensor(A)
x = torch.hstack([randn(12, 4), torch.linalg.eigvalsh(lap).float()[:, None]])
labels, batch = torch.LongTensor(rng.integers(0, 3, 12)), torch.arange(3).repeat_interleave(torch.tensor([5, 3, 4]))
idx_train, val = torch.LongTensor(range(8)), torch.zeros(12, dtype=torch.bool)
val[8:] = 1
model = reseed(Net(), 0.5)
# A large eps, because Adam turns the rounding of a gradient that nearly cancels into a whole step.
opt = torch.optim.Adam(model.parameters(), lr=0.01, eps=1e-3, weight_decay=5e-4)
plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(opt, "max", patience=0, factor=0.5)
log, best = [], 0
for epoch in range(4):
    opt.zero_grad()
    out = model(x, adj, edge, batch)
    loss = F.nll_loss(out[idx_train], labels[idx_train])
    loss.backward()
    opt.step()
    acc = out[val].max(1)[1].type_as(labels).eq(labels[val]).double().sum() / val.sum()
    plateau.step(acc)
    best = max(best, acc)
    log.append("Epoch: {:04d} loss: {:.3f} acc: {:.4f}".format(epoch + 1, loss.data.item(), acc))
key, inverse = torch.unique(batch[edge[0]] * 3 + batch[edge[1]], return_inverse=True)
result = log, float(best), model.state_dict(), repr(model), torch.stack([key // 3, key % 3]), inverse, torch.sparse.sum(adj, 0).to_dense()
