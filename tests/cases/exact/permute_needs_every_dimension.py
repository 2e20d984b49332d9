import torch

result = []
for call in (lambda x: x.permute(1, 0), lambda x: x.permute((1, 0)), lambda x: x.permute(dims=[1, 0])):
    try:
        result.append(call(torch.ones(2, 3, 4)))
    except RuntimeError:
        result.append("refused")
