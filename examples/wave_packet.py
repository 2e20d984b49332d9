"""A wave packet on a ring, in tensor code alone, so that the NumPy engine can check its conversion."""

import torch

SITES, BINS, STEPS, DT = 48, 6, 20, 0.05


def packet():
    """Complex amplitudes, built from pairs of real numbers."""
    position = torch.arange(SITES) - SITES // 2
    envelope = torch.exp(-((position / 6) ** 2))
    pairs = torch.stack([envelope * torch.cos(0.8 * position), envelope * torch.sin(0.8 * position)], dim=-1)
    return torch.view_as_complex(pairs / pairs.square().sum().sqrt())


def rate(wave, potential):
    neighbours = torch.roll(wave, 1) + torch.roll(wave, -1)
    return 1j * (neighbours - potential * wave)


def simulate():
    wave = packet()
    potential = torch.full((SITES,), 2.0)
    potential[30:34].copy_(torch.tensor(3))  # a barrier: copy_ broadcasts and casts
    bins = torch.arange(SITES) // (SITES // BINS)
    visits = torch.zeros(BINS)
    for _ in range(STEPS):
        midpoint = wave + DT / 2 * rate(wave, potential)
        wave.copy_(wave + DT * rate(midpoint, potential))
        density = torch.view_as_real(wave).square().sum(-1)
        visits = torch.index_add(visits, 0, bins, density, alpha=1 / STEPS)
    return visits


if __name__ == "__main__":
    print("Share of time in each bin:", [round(share, 4) for share in simulate().tolist()])
