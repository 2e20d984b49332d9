import torch
import torch.nn.functional as F

layers = {
    "group_norm": lambda x, w: F.group_norm(x, 2, w, w + 0.1),
    "group_norm_plain": lambda x, w: F.group_norm(x * (w + 1), 2),
    "layer_norm": lambda x, w: F.layer_norm(x, (4,), w + 1),
    "batch_norm": lambda x, w: F.batch_norm(x, None, None, w, w + 0.1, True),
    "max_pool": lambda x, w: F.max_pool2d(x + w, 2),
    "avg_pool": lambda x, w: F.avg_pool2d(x + w, 2),
    "resize": lambda x, w: F.interpolate(x + w, scale_factor=2.0, mode="bilinear"),
    "relu6": lambda x, w: F.relu6(x + w),
    "elu": lambda x, w: F.elu(x + w),
    "silu": lambda x, w: F.silu(x + w),
    "pad": lambda x, w: F.pad(x + w, (1, 1, 1, 1), "reflect"),
    "conv1d": lambda x, w: F.conv1d((x + w).flatten(2), torch.ones(2, 4, 3)),
    "conv_transpose": lambda x, w: F.conv_transpose2d(x + w, torch.ones(4, 2, 2, 2)),
}
result = {}
for name, layer in layers.items():
    x = torch.sin(torch.arange(128.0) * 1.7).reshape(2, 4, 4, 4).requires_grad_()
    weight = torch.zeros(4, requires_grad=True)
    y = layer(x, weight)
    same = F.leaky_relu(y, 0.2, inplace=True) is y
    loss = (y * torch.cos(torch.arange(y.numel() * 1.0)).reshape(y.shape)).sum()
    loss.backward(retain_graph=True)
    loss.backward()
    result[name] = [same, y, x.grad, weight.grad]
