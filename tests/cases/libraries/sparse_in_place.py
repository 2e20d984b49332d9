import torch

s = torch.tensor([[1.0, 0.0], [0.0, 0.0], [2.0, 3.0]]).to_sparse()
y = torch.arange(6.0).reshape(3, 2)
masked = y.sparse_mask(s)
masked.add_(s * s, alpha=2)
masked._values().add_(1)
y.add_(masked, alpha=-1)
y += s
y -= s * 3
s.t().mul_(5)
s.mul_(2).div_(4).neg_()
alias = s
s *= 3
s += s
made = s.new(s._indices(), s._values() * 2, s.size())
result = y, masked.to_dense(), alias.to_dense(), made.to_dense(), torch.is_complex(s), s.data.is_floating_point()


class Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx, sparse, dense):
        ctx.sparse = sparse
        return torch.mm(sparse, dense)

    @staticmethod
    def backward(ctx, gradient):
        return None, torch.mm(ctx.sparse.t(), gradient)


w = torch.ones(2, 2, requires_grad=True)
Product.apply(s, w).sum().backward()
result += s.norm(), torch.norm(s, 1), s.norm(-1, (0, 1))
zeros = torch.zeros_like(s, dtype=torch.float64)
result += zeros.is_sparse, zeros._nnz(), zeros.to_dense(), s.to_dense()
result += w.grad, y.sparse_mask(y.to_sparse_csr()).to_dense(), y.sparse_mask(y.to_sparse(1)).values()
