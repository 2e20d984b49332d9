"""Do timm's models give torch's logits and gradients? `python -m benchmarks.timm_models [PATTERN...]`

timm is converted unedited, with `--with timm`. One small model stands for each architecture module. Its weights are
perturbed on torch's side, so that no branch is multiplied by zero, and reach Paddle through a checkpoint. Compared are
the logits, every gradient and the buffers of one training step, and then the logits in evaluation mode.
"""

import sys

import numpy as np

from tests.support.values import Array, difference

from .support import environment
from .two_sides import Library, chosen, report

# Each line is a model, the side of its images, and what makes it small.
MODELS = """
beit_base_patch16_224 64 img_size=64, embed_dim=96, depth=2
eca_halonext26ts 256
test_byobnet 64
cait_xxs24_224 64 img_size=64, depth=2
coat_tiny 64 img_size=64, serial_depths=[1, 1, 1, 1], parallel_depth=2
convit_tiny 64 img_size=64, depth=3, local_up_to_layer=2
convmixer_768_32 56 dim=64, depth=2
test_convnext2 64
cpubone_nano 64
crossvit_tiny_240 240 depth=[[1, 1, 0], [1, 1, 0]]
csatv2 128 depths=(1, 1, 3, 3)
cs3darknet_focus_s 64
cspnext_tiny 64 depths=(1, 3, 3, 1)
davit_tiny 64 depths=(1, 1, 1, 1), embed_dims=(24, 48, 96, 192)
deepseek_vit_412m 126 img_size=126, embed_dim=128, depth=2, num_heads=2
deit_tiny_distilled_patch16_224 64 img_size=64, depth=2
densenet121 64 block_config=(2, 2, 2, 2)
dla46_c 64
dpn48b 64 k_sec=(2, 2, 2, 2)
edgenext_xx_small 64 depths=(2, 2, 2, 2)
efficientformer_l1 224 depths=(1, 1, 1, 2)
efficientformerv2_s0 64 img_size=64
test_efficientnet 64
efficientvim_m1 128 depths=(1, 1, 1)
efficientvit_b0 64
efficientvit_m0 224 depth=[1, 1, 1]
emo_1m 64 depths=(2, 2, 2, 2)
eva02_tiny_patch14_224 56 img_size=56, depth=2
fasternet_t0 64 depths=(1, 1, 2, 1)
fastvit_sa12 64 layers=(1, 1, 1, 1)
focalnet_tiny_srf 64 embed_dim=24, depths=[1, 1, 1, 1]
gcvit_xxtiny 128 img_size=128, embed_dim=16, depths=(2, 2, 2, 2)
gemma4_vit_167m 96 img_size=96, depth=1
ghostnetv3_050 64
hardcorenas_a 64
hgnetv2_b0 64
hiera_tiny_224 64 img_size=(64, 64), embed_dim=24, stages=(1, 2, 2, 2)
sam2_hiera_tiny 64 embed_dim=24, stages=(1, 2, 3, 2), global_att_blocks=(5,)
hrnet_w18_small 64
iformer_t 64
inception_next_atto 64 depths=(1, 1, 1, 1)
inception_resnet_v2 107
inception_v3 107
inception_v4 107
lcnetv2_small 64
levit_128s 128 img_size=128, depth=(1, 1, 1)
lowformer_b0 64 depth_list=[0, 1, 1, 1, 1]
test_mambaout 64
test_maxvit 64 img_size=64
caformer_s18 64 depths=[1, 1, 1, 1]
gmlp_ti16_224 64 img_size=64, num_blocks=2
tf_mobilenetv3_small_075 64
mobilenetv5_base 64 channel_multiplier=0.25
mobilevit_xxs 64
mvitv2_tiny 64 img_size=(64, 64)
naflexvit_base_patch16_gap 64 embed_dim=96, depth=2
nasnetalarge 65 num_features=528
nest_tiny 64 img_size=64, embed_dims=(24, 48, 96), depths=(1, 1, 1)
nextvit_small 64 depths=(1, 2, 5, 1)
test_nfnet 64
pit_ti_224 64 img_size=64, depth=[1, 1, 1]
pnasnet5large 65
pvt_v2_b0 64 depths=(1, 1, 1, 1)
qwen3_vit_88m 64 img_size=64, embed_dim=96, depth=2, num_heads=2
rdnet_tiny 64 num_blocks_list=[1, 1, 1, 1, 1, 1, 1]
regnety_002 64
repghostnet_050 64
repvit_m0_9 64 depth=(2, 2, 2, 2)
res2net50_48w_2s 64 layers=[1, 2, 1, 1]
resnest14d 64
test_resnet 64
resnetv2_18 64 layers=[1, 1, 1, 1]
rexnet_100 64 width_mult=0.5
selecsls42 128
legacy_seresnet18 64 layers=[1, 1, 1, 1]
sequencer2d_s 56 layers=[1, 1, 1, 1]
shvit_s1 128 depth=(1, 1, 1)
skresnet18 64 layers=[1, 1, 1, 1]
starnet_s050 64
swiftformer_xs 64 layers=[2, 2, 2, 2]
swin_tiny_patch4_window7_224 96 img_size=96, embed_dim=24, depths=(2, 2, 2, 2)
swinv2_tiny_window8_256 64 img_size=64, embed_dim=24, depths=(2, 2, 2, 2)
swinv2_cr_tiny_224 64 img_size=(64, 64), embed_dim=24, depths=(2, 2, 2, 2)
tiny_vit_5m_224 64 depths=[1, 1, 1, 1]
tinynext_t 64 depths=(1, 1, 2, 1)
tnt_s_patch16_224 64 img_size=64, embed_dim=96, depth=2
tresnet_m 64 layers=[1, 1, 1, 1]
twins_svt_small 64 img_size=64, depths=[2, 2, 2, 1]
vgg11_bn 32
visformer_tiny 64 img_size=64, depth=(1, 1, 1)
test_vit 64 img_size=64
vit_tiny_r_s16_p8_224 64 img_size=64, depth=2
test_vit_relpos 64 img_size=64
samvit_base_patch16_224 64 img_size=64, embed_dim=96, depth=3, window_size=3
vitamin_small_224 64 img_size=64, depth=2
volo_d1_224 64 img_size=64, layers=(1, 1, 1, 1)
ese_vovnet19b_slim_dw 64
legacy_xception 71
xception41 64
xcit_nano_12_p16_224 64 depth=2
"""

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
}
HUB = "huggingface_hub==2.9.0", "httpx2==2.18.4", "httpcore2==2.18.4", "tqdm==4.70.2", "truststore==0.10.5"


def gradients_differ(expected, actual, tolerance):
    """Each gradient is measured against its own size, so that small ones count too.

    One that is zero on paper, such as that of a bias before a norm, holds only rounding. So none is
    taken to be smaller than a hundredth of the model's median.
    """
    floor = np.median([np.abs(sample.values).max() for sample, _ in expected.values()]) / 100
    errors = {}
    for name, (sample, size) in expected.items():
        scale = max(np.abs(sample.values).max(), floor)
        gaps = np.abs(sample.values - actual[name][0].values).max(), abs(size.values - actual[name][1].values)
        errors[name] = np.nan_to_num(np.max(gaps) / scale, nan=np.inf)
    worst = max(errors, key=errors.get)
    return f"the gradient of {worst} is off by {errors[worst]:.1e} of its size" if errors[worst] > tolerance else None


def compare(expected, actual, tolerance=None):
    others = ({label: value for label, value in side.items() if label != "gradients"} for side in (expected, actual))
    problem = difference(expected, actual, shapes_only=True) or difference(*others, tolerance=tolerance)
    if problem or "gradients" not in expected:
        return problem
    is_double = any(isinstance(a, Array) and a.dtype == "float64" for a in expected["gradients"]["images"][:1])
    return gradients_differ(expected["gradients"], actual["gradients"], tolerance or (1e-6 if is_double else 1e-3))


def main(*patterns):
    reference = environment("reference", "torch==2.14.1", "torchvision==0.29.1") / "python"
    timm = Library("timm==1.0.32", needs=HUB, reference_python=reference)
    rows = {name: rest for name, *rest in (f"{line} ".split(" ", 2) for line in MODELS.strip().splitlines())}
    single, double = (
        {
            name: STEP.format(name=name, side=rows[name][0], options=rows[name][1], dtype=dtype)
            for name in chosen(rows, patterns)
        }
        for dtype in ("float32", "float64")
    )
    passed = not single or report(
        timm.judge_settling_rounding(single, double, compare, lambda *sides: compare(*sides, 0.2))
    )
    if others := {name: OTHER_PROGRAMS[name] for name in chosen(OTHER_PROGRAMS, patterns)}:
        print(f"Besides the models, {' and '.join(others)}:")
        passed &= report(timm.judge(others, compare))
    return passed


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
