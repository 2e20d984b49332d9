"""A checkpoint records where each tensor lay, and map_location moves it."""

import torch

device = torch.device("cuda:1" if torch.cuda.device_count() > 1 else "cpu")
torch.save({"far": torch.arange(3.0, device=device), "near": torch.arange(2)}, "both.pt")
locations = []
loaded, on_cpu = torch.load("both.pt"), torch.load("both.pt", map_location="cpu")
moved = torch.load("both.pt", map_location=device)
torch.load("both.pt", map_location=lambda storage, location: locations.append(location) or storage)
result = [
    loaded,
    [each.device == at for each, at in zip(loaded.values(), [device, torch.device("cpu")])],
    [each.device.type for each in on_cpu.values()],
    [each.device == device for each in moved.values()],
    locations == [str(device), "cpu"],
]
