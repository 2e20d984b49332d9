import torch

dense = torch.tensor([[0.0, 2.0, 0.0, -1.0], [0.0, 0.0, 0.0, 0.0], [3.0, 4.0, 0.0, 0.0]])
values = torch.tensor([2.0, -1.0, 3.0, 4.0])
rows = torch.sparse_csr_tensor(torch.tensor([0, 2, 2, 4], dtype=torch.int32), torch.tensor([1, 3, 0, 1], dtype=torch.int32), values)
columns, x = dense.to_sparse_csc(), torch.arange(8.0).view(4, 2)
(rows @ x.requires_grad_()).square().sum().backward()
by_rows = dense.to_sparse_csr()
sparse = [by_rows.t(), by_rows + by_rows, by_rows * 2, by_rows.abs(), columns.to_sparse_csr(), columns.to_sparse().coalesce(), by_rows.double()]
result = [
    rows.crow_indices(), rows.col_indices(), tuple(rows.shape), x.grad, columns.ccol_indices(), columns.row_indices(),
    columns.values(), columns @ x, [(str(each.layout), each.to_dense(), each.values()) for each in sparse],
    [torch.sparse.mm(by_rows, x, how) for how in ("sum", "mean", "amax", "amin")],
    by_rows.is_sparse, by_rows.is_sparse_csr, by_rows.sum(), by_rows._nnz(), dense.to_sparse().to_sparse_csr().crow_indices(),
    torch._convert_indices_from_csr_to_coo(rows.crow_indices(), rows.col_indices(), transpose=True),
]
