"""Images and datasets on disk, all written here."""

import pickle
from pathlib import Path

import numpy as np
import torch
import torchvision
from _inputs import IMAGES, numbers, pixels
from PIL import Image
from torchvision import datasets, io, transforms
from torchvision.models._utils import IntermediateLayerGetter
from torchvision.utils import make_grid, save_image

MODES = list(io.ImageReadMode)


def saved(name, mode, **options):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels(9, 12, 4, seed=len(name))).convert("RGBA" if "A" in mode else "RGB").convert(mode).save(
        name, **options
    )
    return name


def reading(name, mode, wanted):
    return lambda: [io.read_image(saved(name, mode), each) for each in wanted]


def writing():
    image, turned = IMAGES["bytes"](), Image.Exif()
    turned[0x112] = 6
    io.write_png(image, "written.png")
    upright = io.decode_image(saved("turned.jpg", "RGB", exif=turned), "RGB", apply_exif_orientation=True)
    return Image.open("written.png").copy(), io.decode_jpeg(io.encode_jpeg(image, 90)), upright


def grids():
    batch = numbers(5, 3, 4, 6)
    save_image(batch, "grid.png", nrow=2, normalize=True)
    return (
        [make_grid(each) for each in (batch, batch[:, :1], batch[0], batch[0, 0], list(batch), IMAGES["bytes"]())],
        make_grid(batch, 3, 1, True, scale_each=True, pad_value=0.5),
        make_grid(batch, 2, 0, True, (-1, 1)),
        Image.open("grid.png").copy(),
    )


def folder():
    for name in ("b/2.png", "b/10.JPG", "b/deeper/1.bmp", "a c/x.png", "a c/skipped.gif"):
        saved(f"pictures/{name}", "L")
    data = datasets.ImageFolder("pictures", transforms.ToTensor(), lambda target: target + 1)
    return data.samples, data.class_to_idx, data.targets, list(torch.utils.data.DataLoader(data, 3))


def mnist():
    raw = Path("FashionMNIST/raw")
    raw.mkdir(parents=True)
    for split, count in (("train", 3), ("t10k", 2)):
        for part, values in (("images-idx3", pixels(count, 28, 28)), ("labels-idx1", pixels(count) % 10)):
            header = np.array([0x800 + values.ndim, *values.shape], ">u4")
            (raw / f"{split}-{part}-ubyte").write_bytes(header.tobytes() + values.tobytes())
    train, test = datasets.FashionMNIST("."), datasets.FashionMNIST(".", False, transforms.ToTensor())
    return train.data, train.targets, train[1], test[-1], len(test), test.class_to_idx, test._check_exists()


def cifar():
    class Small(datasets.CIFAR100):
        train_list, test_list = [["train", None]], [["test", None]]
        meta = {**datasets.CIFAR100.meta, "md5": None}

    Path(Small.base_folder).mkdir()
    batch = {"data": pixels(3, 3072), "fine_labels": [1, 0, 1], "fine_label_names": ["ant", "bee"]}
    for name in ("train", "test", "meta"):
        Path(Small.base_folder, name).write_bytes(pickle.dumps(batch))
    data = Small(".")
    return data.data, data.targets, data.class_to_idx, data[2], data._check_integrity()


def default_norm():
    return list(torchvision.models.regnet_x_400mf(norm_layer=None).stem.state_dict())


def layers():
    getter = IntermediateLayerGetter(torchvision.models.squeezenet1_1().features, {"1": "low", "3": "high"})
    return getter(numbers(1, 3, 16, 16)), list(getter)


CHECKS = {each.__name__: each for each in (writing, grids, folder, mnist, cifar, default_norm, layers)}
CHECKS |= {f"png {mode}": reading("image.png", mode, MODES) for mode in ("RGB", "RGBA", "L", "LA")}
# torchvision garbles a palette that it is asked to give an alpha channel.
CHECKS["png P"] = reading("image.png", "P", [MODES[0], MODES[1], MODES[3]])
CHECKS |= {f"jpeg {mode}": reading("image.jpg", mode, [MODES[0], MODES[1], MODES[3]]) for mode in ("RGB", "L")}
CHECKS |= {
    "gif": reading("image.gif", "RGB", MODES[:1]),
    "webp": reading("image.webp", "RGB", [MODES[0], MODES[3]]),
    "fake data": lambda: datasets.FakeData(3, (3, 4, 4))[1][1],
    "refuses a missing file": lambda: io.read_image("missing.png"),
    "refuses a bitmap": lambda: io.read_image(saved("image.bmp", "RGB")),
    "refuses a missing dataset": lambda: datasets.CIFAR10("nowhere"),
    "refuses a folder with no classes": lambda: datasets.ImageFolder(Path(saved("flat/1.png", "L")).parent),
}
