"""The helpers for torchvision. To renew the recording, in a copy of images/ and with a Python that has torchvision:

paddleport verify . . --record ../images.recording --torch-python PYTHON -- train.py
"""

import sys
from pathlib import Path

import pytest

from paddleport.helpers import helpers_text
from tests.support.native import convert_natively

HERE = Path(__file__).parent
FETCH = """
import hashlib, io, pathlib, pickle, tarfile
import numpy as np
from paddleport_helpers import CIFAR100

def md5(data):
    return hashlib.md5(data).hexdigest()

pixels = np.arange(2 * 3072).astype("uint8").reshape(2, 3072) // 3
files = {"meta": {"fine_label_names": ["a", "b"]}, "train": {"data": pixels, "fine_labels": [1, 0]}}
files = {name: pickle.dumps(each) for name, each in files.items()}
with tarfile.open(packed := pathlib.Path("own.tar.gz").resolve(), "w:gz") as archive:
    for name, data in files.items():
        member = tarfile.TarInfo(f"cifar-100-python/{name}")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
CIFAR100.url = packed.as_uri()
CIFAR100.meta, CIFAR100.train_list = CIFAR100.meta | {"md5": md5(files["meta"])}, [("train", md5(files["train"]))]
for download in (False, True):
    try:
        CIFAR100("data", download=download)
    except RuntimeError as error:
        assert ("is damaged" if download else "download=True") in str(error)
assert not pathlib.Path("data").exists()
CIFAR100.tgz_md5 = md5(packed.read_bytes())
image, label = (found := CIFAR100("data", download=True))[1]
assert (len(found), label, found.class_to_idx) == (2, 0, {"a": 0, "b": 1})
assert image.getpixel((5, 1)) == tuple(pixels[1, 37::1024])
"""


def test_they_give_torchvisions_answers(work):
    work.write({"src/train.py": (HERE / "images/train.py").read_text()})
    assert "No line needs the runtime" in work.run("convert", "src", "-o", "out", "--native")
    assert "The same" in work.run("verify", "src", "out", "--against", str(HERE / "images.recording"))


def test_a_dataset_is_fetched_only_if_it_is_whole(work):
    work.write({"paddleport_helpers.py": helpers_text(["CIFAR100"]), "fetch.py": FETCH})
    work.command(sys.executable, "fetch.py")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("steps = [T.Resize(2) if small else T.CenterCrop(2), T.ToTensor()]", "helpers.Resize(2) if"),
        ("steps = [T.ToTensor(), T.Resize(2)]", "rt.vision.transforms.Resize(2)"),
        ("steps = [T.Resize(2, max_size=4), T.ToTensor()]", "rt.vision.transforms.Resize(2, max_size=4)"),
        ("is_last = isinstance(T.ToTensor(), T.ToTensor)", "isinstance(rt.vision.transforms.ToTensor(), rt."),
    ],
)
def test_the_rest_comes_from_the_runtime(line, expected):
    assert expected in convert_natively(f"from torchvision import transforms as T\n{line}\n").text
