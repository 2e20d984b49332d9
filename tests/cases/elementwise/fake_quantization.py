import torch

x = torch.linspace(-1.53, 1.49, 12).view(2, 3, 2).requires_grad_()
scales, zeros = torch.tensor([0.1, 0.25, 0.03]), torch.tensor([0, 2, 7], dtype=torch.int32)
values = [
    torch.fake_quantize_per_tensor_affine(x, 0.1, 3, -8, 7),
    torch.fake_quantize_per_tensor_affine(x, scales[1:2], zeros[1:2], 0, 7),
    torch.fake_quantize_per_channel_affine(x, scales, zeros, 1, 0, 15),
]
result = [(each, torch.autograd.grad(each.square().sum(), x)) for each in values]
