"""autocast and GradScaler, enabled on the CPU and switched off for a missing GPU."""
import torch
import torch.nn.functional as F
from torch import nn

model = nn.Linear(3, 2)
nn.init.constant_(model.weight, 0.5)
nn.init.zeros_(model.bias)
optimizer = torch.optim.SGD(model.parameters(), 0.25)
scaler = torch.amp.GradScaler("cpu", init_scale=8.0, growth_interval=2)
x, scales = torch.tensor([[1.0, 0.0, 2.0]]), []
for step in range(5):
    optimizer.zero_grad()
    with torch.autocast("cpu"):
        logits = model(x)
        loss = F.cross_entropy(logits, torch.tensor([1])) * (float("inf") if step == 2 else 1)
        with torch.autocast("cpu", enabled=False):
            exact = model(x)
    scaler.scale(loss).backward()
    scaler.unscale_(optimizer)
    scaler.step(optimizer)
    scaler.update()
    scales.append(scaler.get_scale())

idle = torch.cuda.amp.GradScaler()
with torch.cuda.amp.autocast():
    plain = model(x).dtype, torch.is_autocast_enabled()
# parity: tol=2e-2 because the gradients pass through bfloat16
result = [logits, loss, exact, model.weight, scales, scaler.state_dict(), plain, idle.is_enabled(), idle.scale(x)]
