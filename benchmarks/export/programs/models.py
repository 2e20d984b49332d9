"""Each model's name, how to build it, and its inputs: None is an open size, and a list is of integers below 50."""

import handwritten
import timm
import torchvision
import vit_pytorch
from torch import nn
from vit_pytorch.cct import CCT
from vit_pytorch.max_vit import MaxViT
from vit_pytorch.pit import PiT

IMAGES, ANY_IMAGES, TOKENS = (None, 3, 64, 64), (None, 3, None, None), [None, None]
SMALL = {"image_size": 64, "patch_size": 16, "num_classes": 10, "dim": 32, "heads": 2, "mlp_dim": 32}


def from_torchvision(name, images=IMAGES):
    return lambda: torchvision.models.get_model(name, num_classes=10), images


def from_timm(name, side=64, **options):
    return lambda: timm.create_model(name, num_classes=10, **options), (None, 3, side, side)


MODELS = {
    "torchvision.resnet": from_torchvision("resnet18", ANY_IMAGES),
    "torchvision.mobilenet": from_torchvision("mobilenet_v3_small", ANY_IMAGES),
    "torchvision.squeezenet": from_torchvision("squeezenet1_1", ANY_IMAGES),
    "torchvision.shufflenet": from_torchvision("shufflenet_v2_x0_5"),
    "torchvision.densenet": from_torchvision("densenet121"),
    "torchvision.efficientnet": from_torchvision("efficientnet_b0"),
    "torchvision.convnext": from_torchvision("convnext_tiny"),
    "torchvision.swin": from_torchvision("swin_t"),
    "timm.vit": from_timm("vit_tiny_patch16_224", img_size=64, depth=2),
    "timm.beit": from_timm("beit_base_patch16_224", img_size=64, embed_dim=96, depth=2),
    "timm.cait": from_timm("cait_xxs24_224", img_size=64, depth=2),
    "timm.swin_v2": from_timm("swinv2_tiny_window8_256", img_size=64, depths=(2, 2, 1, 1)),
    "timm.mlp_mixer": from_timm("mixer_s32_224", img_size=64),
    "timm.nfnet": from_timm("test_nfnet"),
    "timm.mobilevit": from_timm("mobilevit_xxs"),
    "timm.levit": from_timm("levit_128s", 224),
    "timm.xcit": from_timm("xcit_nano_12_p16_224", img_size=64),
    "vit_pytorch.vit": (lambda: vit_pytorch.ViT(depth=2, **SMALL), IMAGES),
    "vit_pytorch.pit": (lambda: PiT(depth=(1, 1), **SMALL), IMAGES),
    "vit_pytorch.cct": (lambda: CCT(img_size=64, embedding_dim=32, num_layers=1, num_heads=2, num_classes=10), IMAGES),
    "vit_pytorch.max_vit": (lambda: MaxViT(num_classes=10, dim=32, depth=(1, 1), window_size=4), IMAGES),
    "lstm": (lambda: handwritten.Tagger(nn.LSTM), TOKENS),
    "attending_decoder": (handwritten.AttendingDecoder, TOKENS),
    "transformer": (handwritten.Translator, TOKENS, TOKENS),
    "rotary_decoder": (handwritten.RotaryDecoder, TOKENS),
    "text_cnn": (handwritten.TextCNN, TOKENS),
    "unet": (handwritten.UNet, ANY_IMAGES),
    "detector": (handwritten.Detector, ANY_IMAGES),
    "recommender": (handwritten.Recommender, [None, 3], (None, 4)),
    "graph_network": (handwritten.GraphNetwork, (None, 8), [None, 2]),
    "wavenet": (handwritten.WaveNet, (None, 4, None)),
    "autoencoder": (handwritten.QuantizingAutoencoder, ANY_IMAGES),
    "experts": (handwritten.Experts, (None, 8)),
}
