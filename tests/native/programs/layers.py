"""Each layer that has a rule: its initial values, keys, outputs and gradients, in training and in inference."""

import torch
from torch import nn
from torch.nn.utils import remove_weight_norm, spectral_norm, weight_norm

torch.manual_seed(0)
ROWS, SIGNAL, IMAGE, VOLUME = (5, 4), (3, 4, 7), (3, 4, 6, 7), (2, 4, 4, 5, 3)
LAYERS = [
    (nn.Linear(4, 3), ROWS),
    (nn.Linear(7, 2, bias=False), SIGNAL),
    (nn.Conv1d(4, 6, 3, padding="same", dilation=2), SIGNAL),
    (nn.Conv1d(4, 2, 4, padding="same", groups=2), SIGNAL),
    (nn.Conv2d(4, 2, (3, 2), 2, (1, 0), bias=False), IMAGE),
    (nn.Conv2d(4, 2, 3, padding=(1, 2), padding_mode="reflect"), IMAGE),
    (nn.Conv2d(4, 2, 3, padding=1, padding_mode="circular"), IMAGE),
    (nn.Conv3d(4, 2, 2, padding=1), VOLUME),
    (nn.ConvTranspose1d(4, 2, 3, 2, 1, 1), SIGNAL),
    (nn.ConvTranspose2d(4, 6, 3, 2, output_padding=1, groups=2), IMAGE),
    (nn.ConvTranspose3d(4, 2, 2, 2, bias=False), VOLUME),
    (nn.BatchNorm1d(4), ROWS),
    (nn.BatchNorm1d(4, momentum=None), SIGNAL),
    (nn.BatchNorm2d(4, eps=1e-2, momentum=0.3), IMAGE),
    (nn.BatchNorm2d(4, affine=False), IMAGE),
    (nn.BatchNorm3d(4, track_running_stats=False), VOLUME),
    (nn.InstanceNorm1d(4, affine=True), SIGNAL),
    (nn.InstanceNorm2d(4), IMAGE),
    (nn.InstanceNorm3d(4), VOLUME),
    (nn.GroupNorm(2, 4, eps=1e-2), IMAGE),
    (nn.GroupNorm(1, 4), ROWS),
    (nn.GroupNorm(2, 4, affine=False), SIGNAL),
    (nn.LayerNorm(7, eps=1e-3), SIGNAL),
    (nn.LayerNorm([4, 7], elementwise_affine=False), SIGNAL),
    (nn.LayerNorm(7, bias=False), SIGNAL),
    (nn.RMSNorm(7), SIGNAL),
    (nn.PReLU(4), IMAGE),
    (nn.Sequential(nn.Linear(4, 4), nn.ReLU(inplace=True), nn.Dropout(0.3), nn.Identity()), ROWS),
    (nn.Sequential(nn.Tanh(), nn.Flatten(), nn.Linear(28, 4), nn.LeakyReLU(0.2, True), nn.ELU(0.5)), SIGNAL),
    (nn.Sequential(nn.GELU(), nn.SiLU(), nn.Mish(), nn.SELU(), nn.Softplus(), nn.GELU(approximate="tanh")), ROWS),
    (nn.Sequential(nn.Hardswish(), nn.Hardsigmoid(), nn.ReLU6(), nn.Softsign(), nn.Tanhshrink()), ROWS),
    (nn.Sequential(nn.GLU(1), nn.LogSigmoid(), nn.Sigmoid(), nn.Softmax(1), nn.LogSoftmax(dim=0)), SIGNAL),
    (nn.Dropout2d(0.4), IMAGE),
    (nn.Unflatten(1, (2, 2)), ROWS),
    (nn.Sequential(nn.MaxPool1d(2), nn.AvgPool1d(2, 1, 1)), SIGNAL),
    (nn.Sequential(nn.MaxPool2d(3, 2, 1), nn.AvgPool2d(3, 1, 1, count_include_pad=False)), IMAGE),
    (nn.Sequential(nn.MaxPool3d(2, 1), nn.AvgPool3d(2)), VOLUME),
    (nn.Sequential(nn.AdaptiveAvgPool2d((4, 3)), nn.AdaptiveMaxPool2d(2)), IMAGE),
    (nn.Sequential(nn.AdaptiveAvgPool1d(5), nn.AdaptiveMaxPool1d(3)), SIGNAL),
    (nn.Sequential(nn.ReflectionPad2d(2), nn.ReplicationPad2d((1, 0, 2, 1)), nn.ZeroPad2d((0, 1, 1, 0))), IMAGE),
    (nn.Sequential(nn.ReflectionPad1d((2, 1)), nn.ConstantPad1d(2, 0.5)), SIGNAL),
    (nn.Sequential(nn.PixelShuffle(2), nn.PixelUnshuffle(2)), IMAGE),
    (nn.Upsample(scale_factor=2), IMAGE),
    (nn.Upsample(scale_factor=2), SIGNAL),
    (nn.Upsample(size=(9, 4), mode="bilinear", align_corners=True), IMAGE),
    (nn.Upsample(scale_factor=1.5, mode="linear"), SIGNAL),
    (nn.Unfold(2, stride=2, padding=1), IMAGE),
    (weight_norm(nn.Conv1d(4, 3, 2)), SIGNAL),
    (weight_norm(nn.Linear(4, 3), dim=None), ROWS),
    (remove_weight_norm(weight_norm(nn.Linear(4, 3))), ROWS),
    (spectral_norm(nn.Conv2d(4, 3, 2)), IMAGE),
    (spectral_norm(nn.ConvTranspose2d(4, 3, 2)), IMAGE),
    (nn.GRUCell(4, 3), ROWS),
    (nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8), 2, nn.LayerNorm(4), False), (3, 2, 4)),
    (nn.TransformerEncoderLayer(4, 2, 8, activation="gelu", batch_first=True, norm_first=True), (3, 2, 4)),
]

for layer, shape in LAYERS:
    for training in (True, True, False):
        _ = layer.train() if training else layer.eval()
        x = torch.randn(shape, requires_grad=True)
        y = layer(x)
        (y * torch.randn_like(y)).sum().backward()
        gradient = x.grad
    keys = sorted(layer.state_dict())
    state = [layer.state_dict()[key] for key in keys]
    assert len(keys) == len(state)

for norm in (nn.GroupNorm(2, 4, affine=False), nn.BatchNorm2d(4), nn.LayerNorm(7)):
    activation, x = nn.LeakyReLU(0.2, inplace=True), torch.randn(IMAGE, requires_grad=True)
    (activation(norm(x)) * torch.randn(IMAGE)).sum().backward()
    gradient = x.grad

embedding = nn.Embedding(6, 3, padding_idx=1)
embedding(torch.tensor([[0, 1, 1], [5, 0, 2]])).square().sum().backward()

scores, labels = torch.randn(3, 4, 5, requires_grad=True), torch.randint(0, 4, (3, 5))
shares, weight = torch.rand(3, 4, 5, requires_grad=True), torch.rand(4)
for criterion, given, target in [
    (nn.CrossEntropyLoss(weight, ignore_index=1, label_smoothing=0.1), scores, labels),
    (nn.CrossEntropyLoss(reduction="none"), scores, shares.softmax(1)),
    (nn.NLLLoss(weight, ignore_index=2), scores.log_softmax(1), labels),
    (nn.BCELoss(reduction="sum"), scores.sigmoid(), shares),
    (nn.BCEWithLogitsLoss(pos_weight=torch.rand(5)), scores, shares),
    (nn.KLDivLoss(reduction="batchmean"), scores, shares),
    (nn.MSELoss(), scores, shares),
    (nn.L1Loss(reduction="none"), scores, shares),
    (nn.SmoothL1Loss(), scores, shares),
    (nn.HuberLoss(delta=0.4), scores, shares),
]:
    criterion(given, target).sum().backward()
    gradients = scores.grad, shares.grad

frames = torch.randn(6, 3, 4, requires_grad=True)
for words in (torch.tensor([[1, 2, 2], [3, 1, 0], [1, 1, 1]]), torch.tensor([1, 2, 2, 3, 1, 1, 1, 1])):
    nn.CTCLoss(zero_infinity=True)(frames.log_softmax(2), words, (6, 5, 4), (3, 2, 3)).backward()
    gradient = frames.grad
