"""Each transform, in both versions, on each kind of image."""

import pickle
import random

import numpy as np
import torch
import torchvision
import torchvision.transforms.functional as F
from _inputs import IMAGES, numbers, pixels
from PIL import Image
from torchvision import transforms
from torchvision.transforms import InterpolationMode, v2

BILINEAR, BICUBIC, NEAREST = InterpolationMode.BILINEAR, InterpolationMode.BICUBIC, InterpolationMode.NEAREST

FIXED = {
    "resize": lambda T: [
        T.Resize(12),
        T.Resize((33, 8), BICUBIC),
        T.Resize(15, max_size=18),
        T.Resize([9], antialias=False),
    ],
    "resize nearest": lambda T: [
        T.Resize(13, NEAREST),
        T.Resize((40, 7), InterpolationMode.NEAREST_EXACT),
        T.Resize(9, 0),
    ],
    "crop": lambda T: [
        T.CenterCrop(10),
        T.CenterCrop((33, 8)),
        T.CenterCrop(35),
        T.FiveCrop(5),
        T.TenCrop((4, 6), True),
    ],
    "pad": lambda T: [
        T.Pad(2, 1),
        T.Pad((1, -2)),
        *(T.Pad((1, 2, -3, 4), 0, m) for m in ("edge", "reflect", "symmetric")),
    ],
    "gray": lambda T: [T.Grayscale(), T.Grayscale(3)],
    "invert": lambda T: [T.RandomInvert(1), T.RandomSolarize(0.6, 1)],
    "autocontrast": lambda T: [T.RandomAutocontrast(1)],
    "sharpness": lambda T: [T.RandomAdjustSharpness(1.7, 1)],
}
RANDOM = {
    "flip": lambda T: [T.RandomHorizontalFlip(), T.RandomVerticalFlip(0.7)],
    "random gray": lambda T: [T.RandomGrayscale(0.6)],
    "random crop": lambda T: [T.RandomCrop(12, 3, padding_mode="reflect"), T.RandomCrop((28, 17), None, True, 1)],
    "resized crop": lambda T: [T.RandomResizedCrop(11), T.RandomResizedCrop((8, 9), (2, 3), (3, 4), BICUBIC)],
    "jitter": lambda T: [T.ColorJitter(0.4), T.ColorJitter(contrast=0.4), T.ColorJitter(saturation=(0.2, 2))],
    "hue": lambda T: [T.ColorJitter(hue=0.4)],
    "all jitter": lambda T: [T.ColorJitter(0.2, 0.2, 0.2, 0.1)],
    "blur": lambda T: [T.GaussianBlur((3, 7))],
    "rotation": lambda T: [
        T.RandomRotation(70),
        T.RandomRotation((10, 170), expand=True, fill=1),
        T.RandomRotation((90, 90), expand=True),
    ],
    "affine": lambda T: [
        T.RandomAffine(30, (0.2, 0.1), (0.7, 1.3), (-5, 9, 3, 20), center=(4, 7)),
        T.RandomAffine(0, shear=20),
    ],
    "smooth warps": lambda T: [
        T.RandomAffine(30, interpolation=BILINEAR, fill=1),
        T.RandomPerspective(p=0.8),
        T.ElasticTransform(9.0, 1.5),
    ],
    "choices": lambda T: [
        combine([T.CenterCrop(9), T.Pad(2), T.RandomHorizontalFlip()])
        for combine in (T.Compose, T.RandomApply, T.RandomChoice, T.RandomOrder)
    ],
}
ON_BYTES = {
    "levels": lambda T: [T.RandomPosterize(3, 1), T.RandomEqualize(1)],
    "auto": lambda T: [T.AutoAugment(policy) for policy in T.AutoAugmentPolicy] * 2,
    "rand": lambda T: [T.RandAugment(), T.RandAugment(3, 20, fill=[9])] * 3,
    "trivial": lambda T: [T.TrivialAugmentWide()] * 9,
}
ON_FLOATS = {
    "normalize": lambda T: [T.Normalize([0.4, 0.5, 0.6], [0.2, 0.3, 0.4]), T.Normalize((0.5,), (2,), inplace=True)],
    "erase": lambda T: [T.RandomErasing(0.8), T.RandomErasing(1, value="random"), T.RandomErasing(1, value=(1, 2, 3))],
    "dtype": lambda T: [T.ConvertImageDtype(dtype) for dtype in (torch.uint8, torch.int16, torch.float64)],
    "linear": lambda T: [T.Compose([T.Resize((2, 2)), T.LinearTransformation(numbers(12, 12), numbers(12))])],
}


def applying(make, version, image, times):
    def check():
        random.seed(0)
        return [transform(image()) for transform in make(version) for _ in range(times)]

    return check


CHECKS = {
    f"{label} {name}, {kind}": applying(make, version, IMAGES[kind], times)
    for label, version in (("v1", transforms), ("v2", v2))
    for table, kinds, times in (
        (FIXED, IMAGES, 1),
        (RANDOM, IMAGES, 2),
        (ON_BYTES, ("pil", "bytes"), 2),
        (ON_FLOATS, ("floats",), 2),
    )
    for name, make in table.items()
    for kind in kinds
}


def conversions():
    pictures = [IMAGES["pil"]().convert(mode) for mode in ("RGB", "L", "1", "P", "I", "F", "RGBA", "CMYK", "LA")]
    arrays = [pixels(4, 5), pixels(4, 5, 3)[::2], pixels(4, 5, 1).astype(np.float64)]
    tensors = [IMAGES["bytes"](), IMAGES["floats"]()[0], IMAGES["floats"]()[0, 0], IMAGES["bytes"]()[:1].int()]
    return (
        [transforms.ToTensor()(each) for each in pictures + arrays],
        [F.pil_to_tensor(each) for each in pictures],
        [transforms.ToPILImage()(each) for each in tensors + arrays],
        [F.convert_image_dtype(tensors[0], dtype) for dtype in (torch.float32, torch.int16, torch.int8)],
        [(F.get_dimensions(each), F.get_image_size(each)) for each in pictures[:2] + tensors],
    )


def functions(image):
    crops = [F.crop(image, *box) for box in ((-2, -3, 9, 9), (15, 12, 20, 25), (2, 3, 4, 5))]
    return (
        crops,
        F.adjust_gamma(image, 0.7, 0.9),
        F.gaussian_blur(image, 5),
        F.affine(image, 20, [1, 2], 1.1, 10),
        F.rotate(image, 33),
    )


def gradients():
    image = IMAGES["floats"]().requires_grad_()
    changed = F.adjust_hue(F.adjust_contrast(F.resize(image, 12), 0.8), 0.1)
    F.normalize(F.gaussian_blur(F.rotate(changed, 20, BILINEAR), 3), [0.5], [0.2]).square().sum().backward()
    return image.grad


def samples():
    steps = [v2.ToImage(), v2.RandomCrop(9), v2.RandomHorizontalFlip(0.9), v2.ToDtype(torch.float32, scale=True)]
    pipeline = pickle.loads(pickle.dumps(v2.Compose([*steps, v2.Normalize([0.5], [0.2]), v2.ToPureTensor()])))
    pil, label = IMAGES["pil"](), torch.tensor([3])
    return pipeline(pil, pil, label), pipeline({"image": IMAGES["bytes"](), "label": label, "name": "a"})


def additions():
    steps = (
        v2.GaussianNoise(),
        v2.RandomChannelPermutation(),
        v2.RandomPosterize(3, 1),
        v2.RandomEqualize(1),
        v2.Identity(),
    )
    mixes = v2.MixUp(num_classes=3), v2.CutMix(num_classes=3)
    batch, gray = IMAGES["floats"](), IMAGES["gray pil"]()
    others = v2.RGB()(gray), v2.RGB()(batch[:, :1]), v2.Resize(None, max_size=9)(gray), v2.Lambda(lambda x: -x)(batch)
    return [step(batch) for step in steps], [mix(batch, torch.tensor([2, 0])) for mix in mixes], others


def where_v2_differs():
    image, gray, pil = IMAGES["bytes"](), IMAGES["floats"]()[0, :1], IMAGES["pil"]()
    mask, wide = image[:1] > 120, image.short() * 100
    return (
        [v2.Grayscale(3)(gray), v2.Normalize([0.1, 0.2, 0.3], [1, 2, 3])(gray), v2.RandomErasing(1)(pil)],
        [v2.GaussianNoise(clip=clip)(image) for clip in (True, False)],
        [v2.functional.rotate(mask, 31, BILINEAR), v2.functional.gaussian_blur(inpt=mask, kernel_size=[3, 3])],
        [v2.functional.posterize(wide, 3), *map(v2.functional.equalize, (wide, image[0], image[None][:0]))],
        v2.functional.perspective(gray, None, None, coefficients=[1, 0.1, 0, 0, 1, 0, 0, 0]),
    )


def what_stays_an_image():
    to_image, to_floats, batch = v2.ToImage(), v2.ToDtype(torch.float32, scale=True), IMAGES["floats"]()
    image, plain, labels = to_image(IMAGES["pil"]()), IMAGES["bytes"](), torch.tensor([2, 0])
    sample = {"id": labels + 5, "image": to_image(batch), "label": labels, "other": to_image(batch + 1)}
    return (
        to_floats(v2.FiveCrop(4)(image)),
        to_floats(plain, v2.functional.hflip(image)),
        to_floats(plain, v2.Lambda(lambda x: x + 1)(image)),
        [mix(num_classes=3)(sample) for mix in (v2.MixUp, v2.CutMix)],
    )


def subclasses():
    class Counting(v2.Transform):
        _transformed_types = (torch.Tensor, lambda leaf: isinstance(leaf, int))

        def check_inputs(self, flat_inputs):
            self.count = len(flat_inputs)

        def transform(self, inpt, params):
            return self._call_kernel(v2.functional.horizontal_flip, inpt) + self.count

    class Blanking(v2.RandomHorizontalFlip):
        def transform(self, inpt, params):
            return inpt * 0

    return Counting()(IMAGES["bytes"](), 3, "a"), [Blanking(p)(IMAGES["bytes"]()) for p in (0, 1)]


def presets():
    weights = torchvision.models.ResNet50_Weights.DEFAULT, torchvision.models.get_weight("Swin_T_Weights.IMAGENET1K_V1")
    facts = [(each.url, repr(each), each.meta["categories"][7], each.meta["num_params"]) for each in weights]
    return facts, [each.transforms()(IMAGES["pil"]()) for each in weights]


CHECKS |= {each.__name__: each for each in (conversions, gradients, samples, additions, presets)}
CHECKS |= {each.__name__: each for each in (where_v2_differs, what_stays_an_image, subclasses)}
CHECKS |= {f"functions, {kind}": lambda image=image: functions(image()) for kind, image in IMAGES.items()}
CHECKS |= {
    "palette": lambda: [F.pad(IMAGES["pil"]().convert("P"), 2, 3, m).convert("RGB") for m in ("constant", "edge")],
    "sizes in an array": lambda: transforms.CenterCrop(np.array([4, 5]))(IMAGES["pil"]()),
    "parameters of a policy": lambda: transforms.AutoAugment.get_params(25),
    "images by keyword": lambda: [
        transforms.Normalize([0.5], [2])(tensor=numbers(1, 2, 2)),
        transforms.LinearTransformation(numbers(4, 4), numbers(4))(tensor=numbers(1, 2, 2)),
        transforms.ConvertImageDtype(torch.float64)(image=numbers(1, 2, 2)),
    ],
    "hue of a plane": lambda: F.adjust_hue(numbers(4, 5), 0.1),
    "refuses a tensor for ToTensor": lambda: F.to_tensor(numbers(3, 4, 4)),
    "refuses an array": lambda: F.resize(pixels(4, 4, 3), 2),
    "refuses to normalize bytes": lambda: F.normalize(IMAGES["bytes"](), [0], [1]),
    "refuses to normalize gray as RGB": lambda: F.normalize(numbers(1, 4, 4), [0, 0, 0], [1, 1, 1]),
    "refuses a zero deviation": lambda: F.normalize(numbers(1, 4, 4), [0], [0]),
    "refuses a large crop": lambda: transforms.RandomCrop(50)(Image.new("L", (9, 9))),
    "hue beyond the range": lambda: F.adjust_hue(IMAGES["floats"]() * 1.4 - 0.2, 0.13),
    "refuses a hue": lambda: transforms.ColorJitter(hue=0.7),
}
