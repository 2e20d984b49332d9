"""Imitate a distorting amplifier, with losses on the waveform and on several spectrograms."""

import argparse

import auraloss
import torch


class Amplifier(torch.nn.Module):
    def __init__(self, channels=8):
        super().__init__()
        self.input = torch.nn.Conv1d(1, channels, 1)
        self.convs = torch.nn.ModuleList(
            [torch.nn.Conv1d(channels, channels, 5, dilation=3**i, padding="same") for i in range(3)]
        )
        self.activation = torch.nn.PReLU(channels)
        self.output = torch.nn.Conv1d(channels, 1, 1)

    def forward(self, audio):
        x = self.input(audio)
        for conv in self.convs:
            x = x + self.activation(conv(x))
        return torch.tanh(self.output(x))


def record(count, samples):
    dry = 0.3 * torch.randn(count, 1, samples)
    return dry, torch.tanh(3 * dry + torch.roll(dry, 1, dims=-1))


def main(args):
    torch.manual_seed(args.seed)
    model = Amplifier()
    spectral = auraloss.freq.MultiResolutionSTFTLoss(
        fft_sizes=[64, 128, 256], hop_sizes=[16, 32, 64], win_lengths=[48, 128, 200]
    )
    error_ratio, offset = auraloss.time.ESRLoss(), auraloss.time.DCLoss()
    optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
    scheduler = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, factor=0.5, patience=1)

    for step in range(5):
        dry, wet = record(args.batch_size, args.length)
        output = model(dry)
        loss = spectral(output, wet) + error_ratio(output, wet) + offset(output, wet)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        scheduler.step(loss.item())
        print(f"step {step}: loss {loss.item():.4f}")

    model.eval()
    with torch.no_grad():
        dry, wet = record(args.batch_size, args.length)
        print(f"SI-SDR {-auraloss.time.SISDRLoss()(model(dry), wet).item():.2f} dB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--batch-size", type=int, default=3)
    parser.add_argument("--length", type=int, default=512, help="samples in a clip")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    main(args)
