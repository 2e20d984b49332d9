"""Train a small residual classifier while the DropBlock rate rises."""

import argparse

import torch
import torch.nn as nn
import torch.nn.functional as F
from dropblock import DropBlock2D, LinearScheduler
from torch.utils.data import DataLoader, TensorDataset


class Net(nn.Module):
    def __init__(self, classes):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 16, 3, padding=1, bias=False), nn.BatchNorm2d(16), nn.ReLU(inplace=True))
        self.conv = nn.Conv2d(16, 16, 3, padding=1, bias=False)
        self.bn = nn.BatchNorm2d(16)
        self.dropblock = LinearScheduler(DropBlock2D(0.0, block_size=3), start_value=0.05, stop_value=0.25, nr_steps=6)
        self.fc = nn.Linear(16, classes)

    def forward(self, x):
        x = self.dropblock(F.max_pool2d(self.stem(x), 2))
        out = self.bn(self.conv(x))
        out += x
        out = F.adaptive_avg_pool2d(self.dropblock(F.relu(out)), 1)
        return self.fc(out.view(out.size(0), -1))


def make_loader(batches, args, shuffle):
    labels = torch.randint(3, (batches * args.batch_size,))
    images = torch.randn(len(labels), 3, args.length, args.length) + F.one_hot(labels, 3)[:, :, None, None]
    return DataLoader(TensorDataset(images, labels), batch_size=args.batch_size, shuffle=shuffle)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--length", type=int, default=16, help="image side")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)

    train_loader, test_loader = make_loader(3, args, True), make_loader(2, args, False)
    model = Net(3)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9, weight_decay=1e-4, nesterov=True)
    scheduler = torch.optim.lr_scheduler.MultiStepLR(optimizer, milestones=[1], gamma=0.1)

    for epoch in range(2):
        model.train()
        running_loss = 0.0
        for images, labels in train_loader:
            model.dropblock.step()
            optimizer.zero_grad()
            loss = F.cross_entropy(model(images), labels)
            loss.backward()
            optimizer.step()
            running_loss += loss.item() * images.size(0)
        scheduler.step()
        print(f"epoch {epoch}: loss {running_loss / len(train_loader.dataset):.4f}")

    model.eval()
    correct = 0
    with torch.no_grad():
        for images, labels in test_loader:
            _, predicted = torch.max(model(images), 1)
            correct += (predicted == labels).sum().item()
    print(f"accuracy {100 * correct / len(test_loader.dataset):.1f}%")
