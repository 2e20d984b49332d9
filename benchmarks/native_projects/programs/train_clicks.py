"""Predict clicks from categorical fields with two factorization machines."""

import argparse

import numpy as np
import torch
from torch.utils.data import DataLoader, TensorDataset
from torchfm.model.afi import AutomaticFeatureInteractionModel
from torchfm.model.xdfm import ExtremeDeepFactorizationMachineModel


def area_under_curve(scores, clicks):
    return (scores[clicks == 1][:, None] > scores[clicks == 0][None, :]).float().mean().item()


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--batch-size", type=int, default=16)
    parser.add_argument("--length", type=int, default=5, help="categorical fields")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    rng = np.random.RandomState(args.seed)

    sizes = rng.randint(4, 12, args.length)
    fields = torch.as_tensor(rng.randint(0, sizes, (5 * args.batch_size, args.length)))
    clicks = (fields[:, 0] + fields[:, 1]) % 2
    split = 3 * args.batch_size
    loader = DataLoader(TensorDataset(fields[:split], clicks[:split]), batch_size=args.batch_size, shuffle=True)
    models = {
        "xDeepFM": ExtremeDeepFactorizationMachineModel(sizes, 8, (16, 16), dropout=0.2, cross_layer_sizes=(8, 8)),
        "AutoInt": AutomaticFeatureInteractionModel(sizes, 8, 8, 2, 2, (16,), (0.1, 0.2)),
    }
    criterion = torch.nn.BCELoss()

    for name, model in models.items():
        optimizer = torch.optim.Adagrad(model.parameters(), lr=0.02, weight_decay=1e-6)
        total = 0
        for x, y in loader:
            loss = criterion(model(x), y.float())
            model.zero_grad()
            loss.backward()
            optimizer.step()
            total += loss.item()

        model.eval()
        with torch.no_grad():
            auc = area_under_curve(model(fields[split:]), clicks[split:])
        print(f"{name}: loss {total / len(loader):.4f}, AUC {auc:.3f}")


if __name__ == "__main__":
    main()
