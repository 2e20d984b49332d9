"""Train a convolutional VAE on gratings, with a loss on the spectrum as well as on the pixels."""

import argparse
import math

import torch
import torch.nn.functional as F
from focal_frequency_loss import FocalFrequencyLoss
from torch import nn


class VAE(nn.Module):
    def __init__(self, width=16, latent=4):
        super().__init__()
        self.encoder = nn.Sequential(nn.Conv2d(3, width, 4, 2, 1), nn.SiLU(), nn.Conv2d(width, 2 * latent, 4, 2, 1))
        self.decoder = nn.Sequential(
            nn.ConvTranspose2d(latent, width, 4, 2, 1),
            nn.SiLU(),
            nn.Upsample(scale_factor=2, mode="bilinear", align_corners=False),
            nn.Conv2d(width, 3, 3, padding=1),
            nn.Tanh(),
        )

    def forward(self, x):
        mean, logvar = self.encoder(x).chunk(2, dim=1)
        z = mean + torch.randn_like(mean) * torch.exp(0.5 * logvar) if self.training else mean
        return self.decoder(z), -0.5 * torch.mean(1 + logvar - mean.pow(2) - logvar.exp())


def gratings(count, side, device):
    axis = torch.linspace(0, 2 * math.pi, side, device=device)
    fx, fy = 4 * torch.rand(2, count, 3, 1, 1, device=device)
    return torch.sin(fx * axis[None, :] + fy * axis[:, None])


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--batch-size", type=int, default=4)
    parser.add_argument("--length", type=int, default=16, help="image side, a multiple of 4")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"

    model = VAE().to(device)
    spectral = FocalFrequencyLoss(loss_weight=2.0, patch_factor=2, log_matrix=True).to(device)
    optimizer = torch.optim.Adam(model.parameters(), lr=2e-3, betas=(0.5, 0.999))
    for step in range(1, 6):
        images = gratings(args.batch_size, args.length, device)
        output, kl = model(images)
        losses = {"pixel": F.mse_loss(output, images), "spectrum": spectral(output, images), "kl": 0.01 * kl}
        model.zero_grad()
        sum(losses.values()).backward()
        optimizer.step()
        print(step, {name: round(value.item(), 4) for name, value in losses.items()})

    model.eval()
    with torch.no_grad():
        images = gratings(args.batch_size, args.length, device)
        psnr = 10 * torch.log10(4 / F.mse_loss(model(images)[0], images))
    print(f"PSNR {psnr.item():.2f} dB")


if __name__ == "__main__":
    main()
