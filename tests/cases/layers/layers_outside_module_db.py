import numpy as np
import torch
from torch import nn

rng = np.random.default_rng(0)


def data(*shape):
    return torch.tensor(rng.uniform(-1, 1, shape), dtype=torch.float32)


def seeded(module):
    with torch.no_grad():
        for parameter in module.parameters():
            parameter.copy_(data(*parameter.shape))
    return module


def gradients(module):
    return {name: parameter.grad for name, parameter in module.named_parameters()}


x, result = data(2, 4, 4, 4), []
for layer in [
    nn.Flatten(), nn.Unflatten(1, (2, 2)), nn.Identity(1), nn.Hardsigmoid(), nn.RReLU(), nn.Dropout(), nn.Dropout2d(),
    nn.AlphaDropout(), nn.PixelShuffle(2), nn.PixelUnshuffle(2), nn.ChannelShuffle(2),
    nn.Sequential(nn.Unfold(2), nn.Fold(4, 2)), nn.Upsample(scale_factor=(1, 2)),
    nn.UpsamplingBilinear2d(3), nn.DataParallel(nn.Conv2d(4, 1, 2, padding="same", padding_mode="reflect")),
    nn.SyncBatchNorm.convert_sync_batchnorm(nn.Sequential(nn.BatchNorm2d(4, bias=False))),
]:
    result += [repr(layer), seeded(layer).eval()(x), layer.state_dict()]
a, b, c = data(3, 4), data(3, 4), data(3, 4)
result += [nn.PairwiseDistance()(a, b), nn.CosineSimilarity()(a, b), nn.MSELoss(reduce=False)(a, b)]
result += [nn.TripletMarginLoss(swap=True)(a, b, c), nn.TripletMarginWithDistanceLoss()(a, b, c)]
result += [nn.MaxUnpool2d(2)(*nn.MaxPool2d(2, return_indices=True)(x))]
result += [seeded(nn.ConvTranspose2d(4, 1, 3, 2))(x, output_size=(10, 9))]
bag, table = nn.EmbeddingBag.from_pretrained(a, mode="max"), nn.Embedding(3, 2, padding_idx=-1)
result += [repr(bag), bag(torch.tensor([[0, 1], [2, 2]])), bag.weight.requires_grad, repr(table), table.weight[2]]
softmax = seeded(nn.AdaptiveLogSoftmaxWithLoss(4, 9, [2, 5, 7], 1.5))
output = softmax(a, torch.tensor([1, 8, 3]))
output.loss.backward()
result += [output, gradients(softmax), softmax.log_prob(a), softmax.predict(a), softmax(a[0], torch.tensor(6))]
result += [nn.grad.conv2d_input(x.shape, data(2, 2, 3, 3), data(2, 2, 2, 2), 2, 1, groups=2)]
result += [nn.grad.conv2d_weight(x, (2, 2, 3, 3), data(2, 2, 2, 2), 2, 1, groups=2)]
