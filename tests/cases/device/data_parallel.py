"""DataParallel takes its inputs from the CPU, and keeps its module's name in the state."""

import torch
from torch import nn

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
model = nn.DataParallel(nn.Linear(2, 1)).to(device)
model.load_state_dict({"module.weight": torch.ones(1, 2), "module.bias": torch.zeros(1)})
output = model(torch.arange(8.0).view(4, 2))
output.sum().backward()
result = [output, output.device.type == device.type, model.module.weight.grad]
