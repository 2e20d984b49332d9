"""Train a retentive network in parallel, then score the same tokens one at a time."""

import argparse
import math

import torch
import torch.nn.functional as F
from torch.utils.data import DataLoader
from yet_another_retnet.retnet import RetNet

TOKENS = 50


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--batch-size", type=int, default=4)
    parser.add_argument("--length", type=int, default=12, help="tokens in a sequence")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

    data = torch.randint(1, 3, (6 * args.batch_size, args.length + 1)).cumsum(dim=1).remainder(TOKENS)
    test, train = data[: args.batch_size].to(device), data[args.batch_size :]
    model = RetNet(TOKENS, d_model=32, nhead=2, num_layers=2, dim_feedforward=64, device=device, dtype=torch.float32)
    optimizer = torch.optim.AdamW(model.parameters(), lr=2e-3, betas=(0.9, 0.98), weight_decay=0.05)

    model.train()
    for batch in DataLoader(train, batch_size=args.batch_size, shuffle=True):
        batch = batch.to(device, non_blocking=True)
        loss = model(batch[:, :-1], batch[:, 1:].contiguous())
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        optimizer.step()
        optimizer.zero_grad()
        print(f"loss {loss.item():.4f}")

    model.eval()
    states, total = [], 0.0
    with torch.no_grad():
        for position in range(args.length):
            logits, states = model.forward_recurrent(test[:, position], position, states)
            total += F.cross_entropy(logits, test[:, position + 1], reduction="sum").item()
    print(f"perplexity {math.exp(total / test[:, 1:].numel()):.3f}")


if __name__ == "__main__":
    main()
