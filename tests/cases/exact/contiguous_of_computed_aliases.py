import torch

image = torch.arange(12, dtype=torch.uint8).view(2, 2, 3).permute(2, 0, 1).float()
work = image.contiguous()
work -= 5
result = image
