import math

import torch
import torch.nn.functional as F


def wave(*shape, rate=0.73):
    count = math.prod(shape)
    return (torch.sin(torch.arange(count, dtype=torch.float64).cumsum(0) * rate + 0.3) * 2).float().reshape(shape)


labels = torch.tensor([1, 3, 0, 1])
layers = {
    "conv1d": ((4, 2, 3), lambda x, w: F.conv1d(x.flatten(2), w, stride=2, groups=2)),
    "conv2d": ((4, 1, 3, 3), lambda x, w: F.conv2d(x, w, padding=1, groups=4)),
    "conv3d": ((2, 2, 2, 2, 2), lambda x, w: F.conv3d(x, w)),
    "conv_transpose1d": ((4, 2, 3), lambda x, w: F.conv_transpose1d(x.flatten(2), w, stride=2)),
    "conv_transpose2d": ((4, 3, 2, 3), lambda x, w: F.conv_transpose2d(x, w, None, 2, 1, 1, 2, (2, 1))),
    "conv_transpose3d": ((2, 2, 2, 2, 2), lambda x, w: F.conv_transpose3d(x, w, stride=2)),
    "linear": ((3, 6), lambda x, w: F.linear(x, w, w[:, 0])),
    "batch_norm": ((4,), lambda x, w: F.batch_norm(x, None, None, w, w * 2, True)),
    "batch_norm_plain": ((6,), lambda x, w: F.batch_norm(x * w, None, None, training=True)),
    "batch_norm_eval": ((4,), lambda x, w: F.batch_norm(x, wave(4), wave(4) + 3, w, w * 2)),
    "layer_norm": ((6,), lambda x, w: F.layer_norm(x, (6,), w, w * 2)),
    "layer_norm_planes": ((6, 6), lambda x, w: F.layer_norm(x, (6, 6), w)),
    "group_norm": ((4,), lambda x, w: F.group_norm(x, 2, w, w * 2)),
    "instance_norm": ((4,), lambda x, w: F.instance_norm(x, weight=w)),
    "rms_norm": ((6,), lambda x, w: F.rms_norm(x, (6,), w)),
    "prelu": ((4,), F.prelu),
    "embedding": ((5, 6), lambda x, w: x[0, :, 0] * F.embedding(labels, w, padding_idx=0)),
    "attention": ((6,), lambda x, w: F.scaled_dot_product_attention(x * w, x, x, is_causal=True, attn_mask=None)),
}
for name in (
    "relu relu6 leaky_relu elu selu celu gelu silu mish hardswish hardtanh softplus logsigmoid softsign tanhshrink "
    "softshrink hardshrink glu normalize"
).split():
    layers[name] = ((6,), lambda x, w, name=name: getattr(F, name)(x * w))
for name, function in {
    "softmax": lambda x: F.softmax(x, 1),
    "log_softmax": lambda x: F.log_softmax(x, 1),
    "max_pool2d": lambda x: F.max_pool2d(x, 3, 2, 1),
    "max_pool2d_dilated": lambda x: F.max_pool2d(x, 2, dilation=2),
    "avg_pool2d": lambda x: F.avg_pool2d(x, 3, 2, 1, ceil_mode=True),
    "avg_pool3d": lambda x: F.avg_pool3d(x, 2),
    "adaptive_avg_pool2d": lambda x: F.adaptive_avg_pool2d(x, 4),
    "adaptive_max_pool2d": lambda x: F.adaptive_max_pool2d(x, 4),
    "nearest": lambda x: F.interpolate(x, scale_factor=2),
    "nearest_uneven": lambda x: F.interpolate(x, size=7),
    "bilinear": lambda x: F.interpolate(x, scale_factor=2, mode="bilinear"),
    "bicubic": lambda x: F.interpolate(x, size=4, mode="bicubic", antialias=True),
    "pad": lambda x: F.pad(x, (1, -1, 2, 0), value=0.5),
    "pad_reflect": lambda x: F.pad(x, (1, 2, 2, 0), "reflect"),
    "unfold": lambda x: F.fold(F.unfold(x, 2), 6, 2),
    "pixel_shuffle": lambda x: F.pixel_shuffle(x, 2),
    "cross_entropy": lambda x: F.cross_entropy(x[0].flatten(1), labels, label_smoothing=0.1),
    "binary_cross_entropy": lambda x: F.binary_cross_entropy(torch.sigmoid(x), torch.full_like(x, 0.3)),
    "with_logits": lambda x: F.binary_cross_entropy_with_logits(x, torch.full_like(x, 0.3)),
    "mse_loss": lambda x: F.mse_loss(x, torch.ones_like(x)),
    "smooth_l1_loss": lambda x: F.smooth_l1_loss(x, torch.ones_like(x)),
}.items():
    layers[name] = ((6,), lambda x, w, function=function: function(x * w))

result = {}
for name, (shape, layer) in layers.items():
    x, w = wave(2, 4, 6, 6).requires_grad_(), wave(*shape, rate=1.9).requires_grad_()
    # torch's fused attention has no second derivative.
    with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH):
        y = layer(x, w)
    slopes = torch.autograd.grad((y * y * wave(*y.shape, rate=0.4)).mean(), (x, w), create_graph=True)
    sum((slope * wave(*slope.shape, rate=2.3)).sum() for slope in slopes).backward()
    result[name] = [slopes[0], slopes[1], x.grad, w.grad]
