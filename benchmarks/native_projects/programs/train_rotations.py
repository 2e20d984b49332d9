"""Regress the rotation of a point cloud, and compare with direct registration."""

import argparse

import roma
import torch


class PoseNet(torch.nn.Module):
    def __init__(self, width=32):
        super().__init__()
        self.points = torch.nn.Sequential(torch.nn.Linear(6, width), torch.nn.ReLU(), torch.nn.Linear(width, width))
        self.head = torch.nn.Linear(width, 9)

    def forward(self, source, target):
        features = self.points(torch.cat((source, target), dim=-1)).max(dim=1)[0]
        return roma.special_procrustes(self.head(features).reshape(-1, 3, 3))


def make_pairs(count, points):
    source = torch.randn(count, points, 3)
    rotation = roma.rotvec_to_rotmat(roma.random_rotvec(count))
    target = torch.einsum("bij,bnj->bni", rotation, source)
    return source, target + 0.05 * torch.randn_like(target), rotation


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--length", type=int, default=20, help="points in a cloud")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)

    model = PoseNet()
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
    for step in range(5):
        source, target, rotation = make_pairs(args.batch_size, args.length)
        loss = torch.sum(torch.square(model(source, target) - rotation), dim=(-2, -1)).mean()
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_value_(model.parameters(), 1.0)
        optimizer.step()
        print(f"step {step}: loss {loss.item():.4f}")

    model.eval()
    with torch.no_grad():
        source, target, rotation = make_pairs(args.batch_size, args.length)
        registered, _ = roma.rigid_points_registration(source, target)
        for name, estimate in (("network", model(source, target)), ("registration", registered)):
            degrees = torch.rad2deg(roma.rotmat_geodesic_distance(estimate, rotation))
            print(f"{name}: median error {degrees.median().item():.2f} degrees")


if __name__ == "__main__":
    main()
