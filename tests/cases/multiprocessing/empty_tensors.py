import torch

empty, whole = torch.empty(0, 2), torch.ones(3)
result = [empty.is_shared(), whole[:0].is_shared(), empty.share_memory_().is_shared(), empty.clone().is_shared()]
model = torch.nn.Module()
model.marker = torch.nn.Parameter(torch.empty(0))
result += [model.share_memory().marker.is_shared(), whole.share_memory_()[:0].is_shared()]
other = torch.ones(3)
other[:0].share_memory_()
result.append(other.is_shared())
