"""Train a Conformer speech recogniser with CTC on random filterbank frames."""

import argparse

import torch
from conformer import ConformerBlock
from torch import nn

MELS, WIDTH, LETTERS, STEPS = 20, 32, 12, 5


class Recogniser(nn.Module):
    def __init__(self):
        super().__init__()
        self.subsample = nn.Conv1d(MELS, WIDTH, kernel_size=3, stride=2, padding=1)
        dropout = {"attn_dropout": 0.1, "ff_dropout": 0.1, "conv_dropout": 0.1}
        self.blocks = nn.ModuleList(
            ConformerBlock(dim=WIDTH, dim_head=8, heads=4, conv_kernel_size=7, **dropout) for _ in range(2)
        )
        self.classifier = nn.Linear(WIDTH, LETTERS)

    def forward(self, frames, lengths):
        x = self.subsample(frames).relu().transpose(1, 2)
        lengths = torch.div(lengths + 1, 2, rounding_mode="floor")
        mask = torch.arange(x.size(1), device=x.device)[None, :] < lengths[:, None]
        for block in self.blocks:
            x = block(x, mask=mask)
        return self.classifier(x).log_softmax(-1), lengths


def make_batch(size, length):
    frames = torch.randn(size, MELS, length)
    lengths = torch.randint(3 * length // 4, length + 1, (size,))
    return frames, lengths, torch.randint(1, LETTERS, (size, 5)), torch.randint(2, 6, (size,))


parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=4)
parser.add_argument("--length", type=int, default=32, help="frames in an utterance")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

model = Recogniser()
ctc = nn.CTCLoss(blank=0, zero_infinity=True)
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3, betas=(0.9, 0.98))
scheduler = torch.optim.lr_scheduler.OneCycleLR(optimizer, max_lr=2e-3, total_steps=STEPS + 1)

for step in range(STEPS):
    frames, lengths, text, text_lengths = make_batch(args.batch_size, args.length)
    log_probs, lengths = model(frames, lengths)
    loss = ctc(log_probs.transpose(0, 1), text, lengths, text_lengths)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    scheduler.step()
    print(f"step {step}: CTC loss {loss.item():.4f}")

model.eval()
with torch.no_grad():
    frames, lengths, text, text_lengths = make_batch(args.batch_size, args.length)
    log_probs, lengths = model(frames, lengths)
    print(f"validation loss {ctc(log_probs.transpose(0, 1), text, lengths, text_lengths).item():.4f}")
    best = torch.unique_consecutive(log_probs[0, : lengths[0]].argmax(dim=-1))
    print("first transcript:", best[best != 0].tolist())
