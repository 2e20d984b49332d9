"""What runs on both sides."""

from pathlib import Path

# Each is a model, the side of its images, and the arguments that make it small.
MODELS = [f"{line} ".split(" ", 2) for line in Path(__file__).with_name("models.txt").read_text().splitlines()]

STEP = """
import timm
import torch

torch.manual_seed(0)
model = timm.create_model("{name}", num_classes=10, {options}).to(torch.{dtype})
if not checkpoint.exists():
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.min() == parameter.max():
                parameter += 0.1 * torch.randn_like(parameter)
    torch.save(model.state_dict(), checkpoint)
model.load_state_dict(torch.load(checkpoint))

share_draws()
images = torch.randn(4, 3, {side}, {side}, dtype=torch.{dtype}, requires_grad=True)
logits = model(images)
keep("logits", logits)
outputs = [each for each in (logits if isinstance(logits, tuple) else [logits]) if isinstance(each, torch.Tensor)]
sum((output * torch.randn_like(output)).sum() for output in outputs).backward()


def sketch(gradient):
    return gradient.flatten()[:: gradient.numel() // 4096 | 1].clone(), gradient.double().square().mean().sqrt()


leaves = dict(model.named_parameters(), images=images)
keep("gradients", {{name: sketch(leaf.grad) for name, leaf in leaves.items() if leaf.grad is not None}})
keep("buffers", dict(model.named_buffers()))
with torch.no_grad():
    keep("logits in evaluation", model.eval()(images))
"""

OTHER_PROGRAMS = {
    "pretrained": """
import timm
import torch

model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
share_draws()
logits = model(torch.nn.functional.interpolate(torch.randn(2, 3, 7, 7), size=224, mode="bicubic"))
keep("logits", logits)
keep("top five", logits.topk(5).indices)
""",
    "one_layer": """
import torch
from timm.layers import DropPath

share_draws()
keep("dropped", DropPath(0.5)(torch.randn(16, 3)))
""",
    "features": """
import timm
import torch

share_draws()
images = torch.randn(2, 3, 64, 64)
for name in ("test_resnet", "test_efficientnet", "test_convnext", "test_vit", "test_byobnet"):
    keep(name, timm.create_model(name, features_only=True).eval()(images))
model = timm.create_model("test_vit", img_size=32)
model.set_input_size(img_size=64, patch_size=8)
keep("resized", (model.state_dict(), model.forward_intermediates(images, indices=2, norm=True)))
""",
    "reparameterized": """
import timm
import torch
from timm.utils import reparameterize_model

share_draws()
images = torch.randn(2, 3, 64, 64)
for name in ("mobileone_s0", "repghostnet_050", "efficientvit_m0"):
    model = timm.create_model(name, num_classes=10, **dict(img_size=64) if "vit" in name else dict()).eval()
    fused = reparameterize_model(model)
    keep(name, (fused.state_dict(), fused(images)))
""",
    "recipe": """
import numpy as np
import timm
import torch
from timm.data import Mixup
from timm.loss import AsymmetricLossMultiLabel, BinaryCrossEntropy, SoftTargetCrossEntropy
from timm.optim import create_optimizer_v2
from timm.scheduler import CosineLRScheduler
from timm.utils import ModelEmaV3, accuracy, dispatch_clip_grad

np.random.seed(0)
share_draws()
model = timm.create_model("test_vit", num_classes=10, img_size=32, drop_path_rate=0.2, patch_drop_rate=0.25)
model.set_grad_checkpointing()
average = ModelEmaV3(model, decay=0.5)
optimizer = create_optimizer_v2(model, "sgd", lr=0.1, weight_decay=0.01, layer_decay=0.8)
schedule = CosineLRScheduler(optimizer, 4, warmup_t=1, warmup_lr_init=0.01)
losses = SoftTargetCrossEntropy(), BinaryCrossEntropy(target_threshold=0.2), AsymmetricLossMultiLabel()
for step, (mode, clipping) in enumerate(zip(("batch", "pair", "elem"), ("norm", "value", "agc"))):
    labels = torch.randint(10, (4,))
    images, targets = Mixup(1.0, 1.0, mode=mode, num_classes=10)(torch.randn(4, 3, 32, 32), labels)
    optimizer.zero_grad()
    loss = losses[step](model(images), targets)
    loss.backward()
    dispatch_clip_grad(list(model.parameters()), 0.1, clipping)
    optimizer.step()
    schedule.step(step + 1)
    average.update(model)
    keep(mode, (loss, accuracy(average(images), labels, (1, 5))))
keep("weights", average.state_dict())
""",
    "loader": """
import random

import numpy as np
import torch
from PIL import Image
from timm.data import create_loader


class Pictures(list):
    def __getitem__(self, index):
        return self.transform(super().__getitem__(index)), index


random.seed(0)
np.random.seed(0)
share_draws()
pictures = Pictures(Image.fromarray(np.random.randint(256, size=(50, 60, 3), dtype=np.uint8)) for _ in range(4))
for prefetch in (False, True):
    options = dict(use_prefetcher=prefetch, num_workers=0, persistent_workers=False, device=torch.device("cpu"))
    keep(prefetch, list(create_loader(pictures, (3, 32, 32), 2, **options)))
""",
    "augmentation": """
import random

import numpy as np
from PIL import Image
from timm.data import create_transform

random.seed(0)
np.random.seed(0)
share_draws()
picture = Image.fromarray(np.random.randint(256, size=(50, 60, 3), dtype=np.uint8))
for policy in (None, "rand-m9-mstd0.5", "augmix-m3"):
    transform = create_transform(32, is_training=True, auto_augment=policy, re_prob=0.7, re_mode="pixel")
    keep(policy, [transform(picture) for _ in range(4)])
""",
}

OPTIMIZER = """
import torch
from timm.optim import create_optimizer_v2

share_draws()
layers = torch.nn.Conv2d(3, 4, 3), torch.nn.Flatten(), torch.nn.Linear(36, 40), torch.nn.Tanh(), torch.nn.Linear(40, 2)
model = torch.nn.Sequential(*layers).to(torch.{dtype})
# By default this one rounds its momentum to bfloat16, where a last digit can fall either way.
options = dict(momentum_dtype=torch.float32) if "adafactorbv" in "{name}" else dict()
optimizer = create_optimizer_v2(model, "{name}", lr=0.01, weight_decay=0.1, **options)
start = [parameter.detach().clone() for parameter in model.parameters()]
for step in range(7):
    optimizer.zero_grad()
    model(torch.randn(4, 3, 5, 5, dtype=torch.{dtype})).square().mean().backward(create_graph="{name}" == "adahessian")
    # Muon orthogonalises in bfloat16, which blows up the rounding in a gradient of low rank.
    for parameter in model.parameters() if "muon" in "{name}" else ():
        parameter.grad = torch.randn_like(parameter)
    optimizer.step()
# Its steps are good to one rounding of bfloat16, so their sum is compared in half precision.
moved = [(now - then).half() for now, then in zip(model.parameters(), start)]
keep("weights", moved if "muon" in "{name}" else model.state_dict())
"""
# All that timm registers, but for those of apex and bitsandbytes.
OPTIMIZERS = """
adabelief adadelta adafactor adafactorbv adafactorbvc adagrad adahessian adam adamax adamc adamp adamw
adamwlegacy adan adanw adopt adoptc adoptw cadafactor cadafactorbv cadafactorbvc cadamc cadamp cadamw cadan cadanw
cadopt cadoptc cadoptw clamb clambw claprop clion clionc cmars cnadamc cnadamw crmsproptf csgdc csgdp csgdw kron
kronc kronw lamb lambc lambcd lambcw lambw laprop lapropc larc lars lion lionc madgrad madgradw mars momentum
nadam nadamc nadamlegacy nadamw nesterov nesterovw nlarc nlars novograd novogradc novogradw
radabelief radam radamlegacy radamw rmsprop rmsproptf rmsproptfc rmsproptfw sgd sgdc sgdp sgdw
adamuon muon nadamuon nmuon
"""
