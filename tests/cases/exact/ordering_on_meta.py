import torch

x = torch.empty(3, 4, device="meta")
found = [*x.sort(0), x.argsort(), torch.msort(x), *x.kthvalue(2), *x.topk(2), *x.median(1), *x.mode(1)]
result = [(each.shape, each.dtype, each.is_meta) for each in found]
