import copy
import io

import numpy as np
import torch
from torch import nn

rng = np.random.default_rng(0)
edges = torch.tensor([[0, 2, 1, 2, 0, 3], [1, 0, 1, 0, 3, 2]])
weights = torch.tensor([1.0, 2, 3, 4, 5, 6], requires_grad=True)
features = torch.tensor(rng.normal(size=(4, 3)), dtype=torch.float32, requires_grad=True)
adjacency = torch.sparse_coo_tensor(edges, weights, (5, 4))
merged = adjacency.coalesce()

result = [
    [adjacency.is_sparse, features.is_sparse, adjacency.is_coalesced(), merged.is_coalesced()],
    [torch.is_tensor(adjacency), isinstance(adjacency, torch.Tensor), adjacency.layout == torch.sparse_coo],
    [adjacency._nnz(), merged._nnz(), tuple(adjacency.shape), adjacency.size(0), adjacency.dim(), adjacency.dtype],
    [adjacency._indices(), adjacency._values(), merged.indices(), merged.values()],
]
products = [
    torch.sparse.mm(adjacency, features),
    torch.spmm(adjacency, features),
    torch.mm(adjacency, features),
    torch.matmul(adjacency, features),
    adjacency @ features,
    adjacency.t().matmul(adjacency.to_dense()),
    features.T @ adjacency.transpose(0, 1),
    torch.sparse.addmm(features[:1], adjacency, features, alpha=2),
    torch.sparse.mm(adjacency, adjacency.t()).to_dense(),
    torch.sparse.sum(adjacency),
    torch.sparse.sum(adjacency, dim=1).to_dense(),
    (adjacency + 2 * merged - merged / 4).to_dense(),
    torch.ones(5, 4) + adjacency,
    torch.sparse_coo_tensor(edges[:1], torch.outer(weights, features[0])).to_dense(),
]
for product in products:
    found = torch.autograd.grad(product.square().sum(), [weights, features], retain_graph=True, allow_unused=True)
    result.append([product, found])

dense = torch.tensor([[0.0, 2, 0], [0, 0, 0], [1, 0, 3]])
for sparse in (dense.to_sparse(), dense.to_sparse(1), (dense * 0).to_sparse(), dense.long().to_sparse()):
    result.append([sparse.indices(), sparse.values(), sparse.to_dense(), sparse.double().to("cpu").to_dense()])
result.append(torch.sparse.FloatTensor(edges, weights.detach(), torch.Size([4, 4])).to_dense())
result.append([(merged * merged).to_dense(), (merged * features[:, 0]).to_dense(), merged.pow(2).to_dense()])


class Propagate(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("adjacency", adjacency.detach())

    def forward(self, x):
        return torch.sparse.mm(self.adjacency, x)


model = Propagate().to("cpu").double()
result += [model(features.double()), list(model.state_dict())]
file = io.BytesIO()
torch.save(model.state_dict(), file)
model.load_state_dict(torch.load(io.BytesIO(file.getvalue())))
result += [model.adjacency.to_dense(), copy.deepcopy(model)(features.double())]
try:
    adjacency.indices()
except RuntimeError:
    result.append("uncoalesced")
