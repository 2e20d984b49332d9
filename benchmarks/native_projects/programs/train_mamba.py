"""Train a character-level Mamba language model with tied embeddings."""

import argparse
import math

import torch
import torch.nn.functional as F
from mambapy.mamba import Mamba, MambaConfig, RMSNorm
from torch import nn

TEXT = "a slow barge drifts past the mill while seven geese quarrel over half a loaf. " * 20
STEPS = 5


class LanguageModel(nn.Module):
    def __init__(self, vocab_size, config):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, config.d_model)
        self.backbone = Mamba(config)
        self.norm = RMSNorm(config.d_model)
        self.head = nn.Linear(config.d_model, vocab_size, bias=False)
        self.head.weight = self.embedding.weight
        nn.init.normal_(self.embedding.weight, std=0.02)

    def forward(self, tokens, targets):
        logits = self.head(self.norm(self.backbone(self.embedding(tokens))))
        return F.cross_entropy(logits.view(-1, logits.size(-1)), targets.view(-1))


parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=4)
parser.add_argument("--length", type=int, default=24, help="context in characters")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

alphabet = sorted(set(TEXT))
data = torch.tensor([alphabet.index(character) for character in TEXT], dtype=torch.long)


def get_batch():
    starts = torch.randint(len(data) - args.length - 1, (args.batch_size,))
    x = torch.stack([data[i : i + args.length] for i in starts])
    y = torch.stack([data[i + 1 : i + 1 + args.length] for i in starts])
    return x, y


model = LanguageModel(len(alphabet), MambaConfig(d_model=16, n_layers=2, d_state=8))
print(sum(p.numel() for p in model.parameters()), "parameters")
groups = [
    {"params": [p for p in model.parameters() if p.dim() >= 2], "weight_decay": 0.1},
    {"params": [p for p in model.parameters() if p.dim() < 2], "weight_decay": 0.0},
]
optimizer = torch.optim.AdamW(groups, lr=3e-3, betas=(0.9, 0.95))

for step in range(STEPS):
    for group in optimizer.param_groups:
        group["lr"] = 3e-3 * (1 + math.cos(math.pi * step / STEPS)) / 2
    loss = model(*get_batch())
    loss.backward()
    norm = torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    optimizer.zero_grad(set_to_none=True)
    print(f"step {step}: loss {loss.item():.4f}, gradient norm {norm:.3f}")

model.eval()
with torch.no_grad():
    losses = torch.stack([model(*get_batch()) for _ in range(2)])
print(f"bits per character {losses.mean().item() / math.log(2):.4f}")
