import torch

x, i = torch.arange(120.0).reshape(2, 3, 4, 5), torch.tensor([1, 0, 1])
result = []
for source in (x, x.permute(3, 1, 0, 2), x.transpose(1, 2) * 2, x.to(memory_format=torch.channels_last), x[..., ::2]):
    for index in (i, [0, 1], (slice(None), i), (i, slice(None), i), (..., i, i), (i[:, None], i), source[:, 0, 0, 0] > -1):
        picked = source[index]
        picked.contiguous().add_(1)  # which changes `picked` only if it was contiguous
        result.append([picked, picked.stride()])
