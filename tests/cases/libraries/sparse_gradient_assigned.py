import copy

import torch

dense = torch.tensor([[1.0, 0.0], [0.0, 0.0], [2.0, 3.0]])
result = []
for make, sparse_dim in (torch.optim.SGD, 2), (torch.optim.Adagrad, 2), (torch.optim.SparseAdam, 1), (torch.optim.Adam, 2):
    p = torch.ones(3, 2, requires_grad=True)
    optimizer = make([p], lr=0.1)
    p.grad = dense.to_sparse(sparse_dim)
    try:
        optimizer.step()
    except RuntimeError as error:
        result.append("does not support sparse gradients" in str(error))
    result += [p.detach().clone(), p.grad.is_sparse, copy.deepcopy(p).grad.to_dense()]
    optimizer.zero_grad(set_to_none=False)
    result.append(p.grad.to_dense())
    optimizer.zero_grad()
    result.append(p.grad)

p.grad = dense.to_sparse()
(p * 2).sum().backward()
result += [p.grad.is_sparse, p.grad]

layer = torch.nn.Linear(2, 3)
layer.weight.grad = dense.to_sparse()
result.append(layer.double().weight.grad.to_dense())
