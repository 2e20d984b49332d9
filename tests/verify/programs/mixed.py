import torch
import torch.nn.functional as F
from torch import nn

WIDTH = 64


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.up = nn.Linear(WIDTH, 2 * WIDTH)
        self.down = nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, x):
        q, k, v = self.qkv(self.norm(x)).chunk(3, -1)
        scores = q @ k.transpose(1, 2) * 0.125
        weights = scores.softmax(-1)
        x = x + weights @ v
        hidden = F.gelu(self.up(x))
        return x + self.down(hidden)


stem, blocks, head = nn.Linear(8, WIDTH), nn.Sequential(Block(), Block()), nn.Linear(WIDTH, 10)
optimizer = torch.optim.AdamW(nn.ModuleList([stem, blocks, head]).parameters(), lr=1e-3)
for _ in range(6):
    sequences, labels = torch.randn(48, 24, 8), torch.randint(10, (48,))
    with torch.autocast("cpu", torch.bfloat16):
        embedded = stem(sequences)
        pooled = blocks(embedded).mean(1)
        logits = head(pooled)
        loss = F.cross_entropy(logits, labels)
    penalty = head.weight.square().sum()
    optimizer.zero_grad()
    (loss + 0.01 * penalty).backward()
    optimizer.step()

cached = pooled.detach().half()
similarity = F.normalize(cached.float(), dim=1) @ head.weight.T
print(f"{loss.item():.3f}", similarity.abs().mean().numpy(force=True))
