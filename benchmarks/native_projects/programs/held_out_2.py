"""Restore masked tokens with a Linformer."""

import argparse

import torch
import torch.nn.functional as F
from linformer import LinformerLM

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=4)
parser.add_argument("--length", type=int, default=16, help="tokens")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

VOCABULARY = 20
model = LinformerLM(num_tokens=VOCABULARY, dim=16, seq_len=args.length, depth=2, k=4, heads=2, dropout=0.1)
optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
for step in range(4):
    tokens = (torch.randint(VOCABULARY, (args.batch_size, 1)) + torch.arange(args.length)) % (VOCABULARY - 1) + 1
    hidden = torch.rand(tokens.shape) < 0.3
    logits = model(tokens.masked_fill(hidden, 0))
    loss = F.cross_entropy(logits[hidden], tokens[hidden])
    optimizer.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    print(f"step {step}: loss {loss.item():.4f}")
