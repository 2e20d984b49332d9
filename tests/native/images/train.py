"""Each of torchvision's names that has a helper, on files that it writes itself."""

from pathlib import Path

import numpy as np
import torch
import torchvision
import torchvision.transforms as T
from PIL import Image
from torchvision import datasets, transforms
from torchvision.utils import make_grid, save_image

chance = np.random.RandomState(0)
for number, size in enumerate([(9, 12), (11, 7), (8, 8), (4, 19)]):
    Path(f"folder/{number % 2}").mkdir(parents=True, exist_ok=True)
    Image.fromarray(chance.randint(0, 256, (*size, 3), np.uint8)).save(f"folder/{number % 2}/{number}.bmp")
Path("digits/MNIST/raw").mkdir(parents=True, exist_ok=True)
for split in ("train", "t10k"):
    for part, shape in (("images-idx3", (3, 5, 5)), ("labels-idx1", (3,))):
        header = bytes([0, 0, 8, len(shape)]) + np.array(shape, ">u4").tobytes()
        Path(f"digits/MNIST/raw/{split}-{part}-ubyte").write_bytes(header + chance.bytes(np.prod(shape)))

pipelines = [
    [T.Resize(5), T.CenterCrop((6, 4)), T.ToTensor(), T.RandomVerticalFlip(), T.Normalize([0.1, 0.2, 0.3], 0.5)],
    [T.RandomCrop(4, padding=(1, 2)), T.RandomHorizontalFlip(), T.ColorJitter(0.4, 0, (0.5, 2), 0.2), T.ToTensor()],
    [T.RandomResizedCrop(4, (0.9, 1), interpolation=T.InterpolationMode.BICUBIC), T.RandomRotation(40), T.ToTensor()],
    [T.Resize((3, 4), Image.NEAREST), T.Grayscale(3), T.ToTensor(), T.Lambda(lambda each: each * 2)],
]
for steps in pipelines:
    folder = torchvision.datasets.ImageFolder("folder", transforms.Compose(steps))
    images, labels = next(iter(torch.utils.data.DataLoader(folder, 4, shuffle=True)))
assert (folder.classes, folder.class_to_idx, folder.targets) == (["0", "1"], {"0": 0, "1": 1}, [0, 0, 1, 1])

scaled = transforms.Compose([transforms.ToTensor(), transforms.Normalize((0.1307,), (0.3081,))])
digits = datasets.MNIST("digits", train=False, transform=scaled, target_transform=float)
images, labels = next(iter(torch.utils.data.DataLoader(digits, 3)))
total = digits.data.float().sum() + digits.targets.sum()
grid = make_grid(images, nrow=2, padding=1, pad_value=0.5)
save_image(images, "grid.bmp", normalize=True)
saved = torch.tensor(np.array(Image.open("grid.bmp")))
