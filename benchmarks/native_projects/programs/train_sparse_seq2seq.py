"""Reverse sequences with a GRU encoder and decoder whose attention and outputs are sparse."""

import argparse

import torch
from entmax import Entmax15Loss, entmax_bisect, sparsemax
from torch import nn

VOCAB, WIDTH = 20, 24


class Seq2Seq(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Sequential(nn.Embedding(VOCAB, WIDTH), nn.Dropout(0.1))
        self.encoder = nn.GRU(WIDTH, WIDTH, batch_first=True)
        self.decoder = nn.GRU(WIDTH, WIDTH, batch_first=True)
        self.alpha = nn.Parameter(torch.tensor(0.0))
        self.out = nn.Linear(2 * WIDTH, VOCAB)

    def forward(self, source, previous):
        memory, state = self.encoder(self.embed(source))
        queries, _ = self.decoder(self.embed(previous), state)
        scores = torch.bmm(queries, memory.transpose(1, 2))
        attention = entmax_bisect(scores, 1 + torch.sigmoid(self.alpha), dim=-1, n_iter=25)
        return self.out(torch.cat([queries, attention @ memory], dim=-1)), attention


def make_batch(size, length):
    source = torch.randint(1, VOCAB, (size, length))
    target = source.flip(1)
    return source, torch.cat([target.new_zeros(size, 1), target[:, :-1]], dim=1), target


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--batch-size", type=int, default=5)
    parser.add_argument("--length", type=int, default=10, help="tokens in a sequence")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)

    model = Seq2Seq()
    criterion = Entmax15Loss(k=8)
    optimizer = torch.optim.Adam(model.parameters(), lr=5e-3)
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(1.0, (step + 1) / 3))
    for step in range(5):
        source, previous, target = make_batch(args.batch_size, args.length)
        logits, _ = model(source, previous)
        loss = criterion(logits.reshape(-1, VOCAB), target.reshape(-1))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        scheduler.step()
        print(f"step {step}: loss {loss.item():.4f}")

    model.eval()
    with torch.no_grad():
        source, previous, target = make_batch(args.batch_size, args.length)
        logits, attention = model(source, previous)
        likelihood = sparsemax(logits, dim=-1).gather(-1, target.unsqueeze(-1)).mean()
    print(f"mean probability of the target {likelihood.item():.4f}")
    print(f"share of attention that is zero {(attention == 0).float().mean().item():.3f}")


if __name__ == "__main__":
    main()
