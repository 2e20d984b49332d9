import torch
import torch.nn.functional as F

result = {}
words = torch.tensor([[1, 3, 1], [0, 1, 4]])
for name, options in {
    "padding": {"padding_idx": -4},
    "frequency": {"scale_grad_by_freq": True},
    "max_norm": {"max_norm": 1.1},
}.items():
    table = torch.sin(torch.arange(18.0)).reshape(6, 3).requires_grad_()
    rows = F.embedding(words, table, **options)
    (rows * rows).sum().backward()
    result[name] = [rows, table, table.grad]

for mode in ("sum", "mean", "max"):
    table = torch.sin(torch.arange(18.0)).reshape(6, 3).requires_grad_()
    bags = F.embedding_bag(words.flatten(), table, torch.tensor([0, 2, 2, 5]), mode=mode, padding_idx=4)
    (bags * bags).sum().backward()
    result[mode] = [bags, table.grad]

# A repeated label, an empty target, and a target too long for its frames.
targets, frames, lengths = torch.tensor([[1, 1, 2], [3, 0, 0], [2, 2, 2], [1, 3, 0]]), [7, 4, 4, 2], [3, 0, 3, 2]
for reduction in ("none", "mean"):
    logits = torch.sin(torch.arange(112.0)).reshape(7, 4, 4).requires_grad_()
    loss = F.ctc_loss(logits.log_softmax(2), targets, frames, lengths, reduction=reduction, zero_infinity=True)
    loss.sum().backward()
    result[reduction] = [loss, logits.grad]
result["infinite"] = F.ctc_loss(logits.log_softmax(2), targets, frames, lengths, reduction="none")
