import torch

values = torch.tensor([1.0, -2.0, 0.5, 3.0, -1.0], requires_grad=True)
graph = torch.sparse_coo_tensor([[0, 0, 2, 2, 0], [1, 2, 0, 2, 1]], values, (3, 3))
picks = torch.tensor([2, 0, 2, 1])
found = [torch.sparse.softmax(graph, dim) for dim in (0, 1)] + [graph.index_select(dim, picks) for dim in (0, 1)]
result = [each.to_dense() for each in (*found, torch.abs(graph.detach()), graph.detach().abs().sqrt())]
result.append(torch.autograd.grad(result[1][2, 0] + result[0].square().sum(), values))
