"""Train a feedback transformer on counting sequences, with gradient accumulation, and sample from it."""

import argparse

import torch
import torch.nn.functional as F
from feedback_transformer_pytorch import FeedbackTransformer

TOKENS, ACCUMULATE = 32, 2

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=3)
parser.add_argument("--length", type=int, default=8, help="tokens in a sequence")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)


def counting():
    while True:
        start = torch.randint(0, TOKENS, (args.batch_size, 1))
        stride = torch.randint(1, 4, (args.batch_size, 1))
        yield (start + stride * torch.arange(args.length + 1)) % TOKENS


batches = counting()
model = FeedbackTransformer(
    num_tokens=TOKENS, dim=24, depth=2, mem_len=6, seq_len=2, heads=2, dim_head=8, attn_dropout=0.1, ff_dropout=0.1
)
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)

for step in range(4):
    model.train()
    for _ in range(ACCUMULATE):
        sequence = next(batches)
        loss = F.cross_entropy(model(sequence[:, :-1]).permute(0, 2, 1), sequence[:, 1:])
        (loss / ACCUMULATE).backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 0.5)
    optimizer.step()
    optimizer.zero_grad()
    print(f"step {step}: training loss {loss.item():.4f}")

model.eval()
with torch.no_grad():
    sequence = next(batches)
    logits, memory = model(sequence[:, :-1], return_memory=True)
    print(f"validation loss: {F.cross_entropy(logits.permute(0, 2, 1), sequence[:, 1:]).item():.4f}")
    generated = []
    for _ in range(4):
        token = torch.multinomial(F.softmax(logits[:, -1] / 0.8, dim=-1), 1)
        generated.append(token)
        logits, memory = model(token, memory=memory, return_memory=True)
    print("continuation:", torch.cat(generated, dim=1)[0].tolist())
