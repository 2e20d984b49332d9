"""A sparse tensor moves with its indices, and its products stay on its device."""

import torch

device = torch.device("cuda:1" if torch.cuda.device_count() > 1 else "cpu")
edges = torch.sparse_coo_tensor([[0, 1, 1], [1, 0, 2]], [1.0, 2.0, 3.0], (2, 3)).to(device)
features = torch.arange(6.0, device=device).view(3, 2).requires_grad_()
outputs = [torch.sparse.mm(edges, features), torch.matmul(edges, features), edges.t().to_dense(), edges._indices()]
outputs[0].sum().backward()
result = [outputs, features.grad, [each.device == device for each in outputs], edges.type().endswith("sparse.FloatTensor")]
