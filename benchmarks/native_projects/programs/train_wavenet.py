"""Train a speaker-conditioned WaveNet with a mixture of logistics, and generate a few samples."""

import argparse

import numpy as np
import torch
from wavenet_vocoder import WaveNet
from wavenet_vocoder.mixture import discretized_mix_logistic_loss

SPEAKERS, MELS, HOP = 3, 6, 4

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=2)
parser.add_argument("--length", type=int, default=64, help="samples in a clip, a multiple of 4")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)
rng = np.random.default_rng(args.seed)


def make_batch():
    speakers = rng.integers(SPEAKERS, size=args.batch_size)
    phase = np.outer(0.1 * (speakers + 1), np.arange(args.length)) + rng.uniform(0, 6, (args.batch_size, 1))
    audio = torch.from_numpy(0.7 * np.sin(phase)).float().unsqueeze(1)
    mels = torch.FloatTensor(rng.random((args.batch_size, MELS, args.length // HOP)))
    return audio, mels, torch.from_numpy(speakers)


def negative_log_likelihood(audio, mels, speakers):
    output = model(audio, c=mels, g=speakers)
    target = audio.transpose(1, 2)[:, 1:]
    return discretized_mix_logistic_loss(output[:, :, :-1], target, num_classes=256, reduce=False).mean()


model = WaveNet(
    out_channels=9,
    layers=4,
    stacks=2,
    residual_channels=12,
    gate_channels=16,
    skip_out_channels=12,
    dropout=0.05,
    cin_channels=MELS,
    gin_channels=4,
    n_speakers=SPEAKERS,
    upsample_conditional_features=True,
    upsample_scales=[2, 2],
    scalar_input=True,
)
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3, amsgrad=True)

for step in range(5):
    loss = negative_log_likelihood(*make_batch())
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"step {step}: loss {loss.item():.4f}")

model.eval()
with torch.no_grad():
    audio, mels, speakers = make_batch()
    print(f"validation loss {negative_log_likelihood(audio, mels, speakers).item():.4f}")
    generated = model.incremental_forward(c=mels[:1, :, :2], g=speakers[:1], T=2 * HOP)
    print(f"generated level {generated.pow(2).mean().sqrt().item():.4f}")
