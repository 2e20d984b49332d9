import torch
import torch.nn.functional as F

image, table, scores = torch.ones(1, 2, 4, 4), torch.ones(5, 3), torch.ones(2, 3)
calls = {
    "embedding_high": lambda: F.embedding(torch.tensor([5]), table),
    "embedding_negative": lambda: F.embedding(torch.tensor([-1]), table),
    "embedding_float": lambda: F.embedding(torch.tensor([1.0]), table),
    "bag": lambda: F.embedding_bag(torch.tensor([[9]]), table),
    "one_hot": lambda: F.one_hot(torch.tensor([3]), 3),
    "label": lambda: F.cross_entropy(scores, torch.tensor([0, 3])),
    "label_negative": lambda: F.nll_loss(scores, torch.tensor([0, -1])),
    "label_count": lambda: F.cross_entropy(scores, torch.tensor([0])),
    "probability": lambda: F.binary_cross_entropy(scores * 2, scores),
    "target_size": lambda: F.binary_cross_entropy_with_logits(scores, scores[0]),
    "reduction": lambda: F.mse_loss(scores, scores, reduction="max"),
    "features": lambda: F.linear(scores, torch.ones(3, 2)),
    "linear_dtype": lambda: F.linear(scores.double(), table),
    "channels": lambda: F.conv2d(image, torch.ones(1, 3, 1, 1)),
    "kernel": lambda: F.conv2d(image, torch.ones(1, 2, 5, 5)),
    "strided_same": lambda: F.conv2d(image, torch.ones(1, 2, 3, 3), stride=2, padding="same"),
    "window": lambda: F.max_pool2d(image, 5),
    "unpool": lambda: F.max_unpool2d(image, torch.full((1, 2, 4, 4), 64), 2),
    "one_value": lambda: F.batch_norm(scores[:1], None, None, training=True),
    "normalized_shape": lambda: F.layer_norm(scores, (2,)),
    "reflect": lambda: F.pad(image, (4, 0, 0, 0), "reflect"),
    "size_and_scale": lambda: F.interpolate(image, 2, 2.0),
    "mode": lambda: F.interpolate(image, 2, mode="linear"),
    "dropout": lambda: F.dropout(image, 1.5),
}
result = {}
for name, call in calls.items():
    try:
        result[name] = call()
    except (NotImplementedError, IndexError, ValueError, RuntimeError) as error:
        result[name] = type(error).__name__
