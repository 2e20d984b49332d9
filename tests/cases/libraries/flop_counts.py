import torch
from torch import nn
from torch.utils.flop_counter import FlopCounterMode


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(4, 6, 3, padding=1), nn.ReLU(), nn.ConvTranspose2d(6, 2, 2, stride=2))
        self.head = nn.Linear(10, 7)

    def forward(self, x):
        x = self.head(self.features(x)).flatten(0, 1)
        return x @ x.transpose(1, 2)


net, result = Net(), []
for backward in (False, True):
    with FlopCounterMode(display=False) as counter:
        output = net(torch.ones(3, 4, 5, 5))
        if backward:
            output.sum().backward()
    result.append(counter.get_total_flops())
    if not backward:
        result.append({name: {str(op): n for op, n in counts.items()} for name, counts in sorted(counter.get_flop_counts().items())})
