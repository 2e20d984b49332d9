"""Pretrained weights and dataset archives. Nothing here opens a connection: `urlopen` is replaced."""

from tests.support.parity import run_converted

OFFLINE = """
import gzip, hashlib, io, os
import numpy as np, pytest, torch
from torchvision import datasets, models

served = {}

def urlopen(request):
    if request.full_url not in served:
        raise OSError("offline")
    response = io.BytesIO(served[request.full_url])
    response.headers = {}
    return response

torch.hub.urlopen = urlopen
torch.hub.set_dir("hub")
"""


def test_weights_come_from_the_cache_or_a_path_and_are_never_substituted():
    program = """
weights = models.SqueezeNet1_1_Weights.DEFAULT
cached = os.path.join("hub", "checkpoints", os.path.basename(weights.url))
with pytest.raises(OSError, match=f"Download {weights.url} and save it as {cached}"):
    models.squeezenet1_1(weights="DEFAULT")
saved = models.squeezenet1_1().state_dict()
torch.save(saved, cached)
forms = {"weights": weights}, {"weights": "IMAGENET1K_V1"}, {"pretrained": True}, {"weights": cached}, {}
loaded = [models.squeezenet1_1(**form) for form in forms] + [models.squeezenet1_1(True)]
loaded += [models.squeezenet1_1(pretrained="imagenet")]
result = [all(torch.equal(each.state_dict()[key], saved[key]) for key in saved) for each in loaded]
with pytest.raises(ValueError, match="num_classes"):
    models.squeezenet1_1(weights=weights, num_classes=3)
with pytest.raises(TypeError, match="SqueezeNet1_1_Weights"):
    models.squeezenet1_1(weights=models.ResNet18_Weights.DEFAULT)
"""
    assert run_converted(OFFLINE + program) == [True, True, True, True, False, True, True]


def test_the_older_keys_of_published_files_load():
    program = """
from torchvision.models.alexnet import AlexNet
from torchvision.models.vision_transformer import MLPBlock

block = MLPBlock(2, 3, 0)
old = {key.replace("0.", "linear_1.").replace("3.", "linear_2."): x * 0 for key, x in block.state_dict().items()}
block.load_state_dict(old)
state = models.densenet121().state_dict()
old = {key.replace(".norm1.", ".norm.1.").replace(".conv2.", ".conv.2."): value for key, value in state.items()}
torch.save({key: value for key, value in old.items() if "num_batches" not in key}, "old.pth")
key = "features.denseblock2.denselayer10.conv2.weight"
result = not block[3].weight.any(), torch.equal(models.densenet121(weights="old.pth").state_dict()[key], state[key])
result += (AlexNet is models.AlexNet,)
"""
    assert run_converted(OFFLINE + program) == [True, True, True]


def test_weights_bring_the_settings_that_they_were_trained_with():
    program = """
torch.save(models.googlenet(init_weights=False).state_dict(), "googlenet.pth")
model = models.googlenet(weights="googlenet.pth").eval()
x = torch.rand(1, 3, 32, 32)
mean, std = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
model.conv1.register_forward_pre_hook(lambda layer, args: result.append(torch.allclose(args[0], 2 * x - 1, 0, 1e-5)))
result = [model.aux1, model.aux_logits]
model((x - mean) / std)
"""
    assert run_converted(OFFLINE + program) == [None, False, True]


def test_a_detectors_published_file_brings_its_settings_also_by_path():
    program = """
from torchvision.models import detection

state = detection.retinanet_resnet50_fpn(weights_backbone=None).state_dict()
torch.save(state, "retinanet.pth")
result = detection.retinanet_resnet50_fpn(weights="retinanet.pth").backbone.body.bn1.eps
with pytest.raises(ValueError, match="num_classes=91"):
    detection.retinanet_resnet50_fpn(weights="DEFAULT", num_classes=3)
with pytest.raises(OSError, match="ResNet50_Weights.IMAGENET1K_V1 could not be fetched"):
    detection.retinanet_resnet50_fpn()
"""
    assert run_converted(OFFLINE + program) == 0.0


def test_svhn_labels_zero_as_zero():
    program = """
from scipy.io import savemat

images = np.arange(32 * 32 * 3 * 2).astype("u1").reshape(32, 32, 3, 2)
savemat("test_32x32.mat", {"X": images, "y": np.array([[10], [3]], "u1")})
datasets.SVHN.split_list["test"][2] = datasets.utils.calculate_md5("test_32x32.mat")
result = [(np.array_equal(image, images[..., n]), label) for n, (image, label) in enumerate(datasets.SVHN(".", "test"))]
"""
    assert run_converted(OFFLINE + program) == [[True, 0], [True, 3]]


def test_a_download_is_checked_and_unpacked_once():
    program = """
parts = {"train-images-idx3-ubyte.gz": np.ones((2, 28, 28), "u1"), "train-labels-idx1-ubyte.gz": np.array([7, 4], "u1")}
files = {
    name: gzip.compress(np.array([0x800 + part.ndim, *part.shape], ">u4").tobytes() + part.tobytes())
    for name, part in parts.items()
}
with pytest.raises(RuntimeError, match="save it as data/MNIST/raw/train-images-idx3-ubyte.gz"):
    datasets.MNIST("data", download=True)
served.update({datasets.MNIST.mirrors[0] + name: data for name, data in files.items()})
with pytest.raises(RuntimeError, match="corrupted"):
    datasets.MNIST("data", download=True)
datasets.MNIST.resources = [(name, hashlib.md5(data).hexdigest()) for name, data in files.items()]
datasets.MNIST("data", download=True)
served.clear()
result = datasets.MNIST("data", download=True).targets.tolist()
"""
    assert run_converted(OFFLINE + program) == [7, 4]
