"""Write what torchvision publishes beside its code: where weights and datasets are, and the AutoAugment policies.

Run it with an interpreter that has torchvision. The policies are those of Cubuk et al., "AutoAugment" (2019), and the
categories are those of ImageNet, COCO and Pascal VOC.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from torchvision import datasets, models, transforms

FOLDER = Path(__file__).parents[1] / "runtime" / "paddleport_rt" / "vision" / "published"
TASKS = (models, models.detection, models.segmentation)
DATASETS = {
    "MNIST FashionMNIST KMNIST": "mirrors resources classes",
    "CIFAR10 CIFAR100": "base_folder url filename tgz_md5 train_list test_list meta",
    "SVHN": "split_list",
}


CATEGORIES = {
    "imagenet": models.ResNet18_Weights.DEFAULT.meta["categories"],
    "coco": models.detection.MaskRCNN_ResNet50_FPN_Weights.DEFAULT.meta["categories"],
    "coco_person": models.detection.KeypointRCNN_ResNet50_FPN_Weights.DEFAULT.meta["categories"],
    "voc": models.segmentation.FCN_ResNet50_Weights.DEFAULT.meta["categories"],
}


def member(weights: Any) -> dict[str, Any]:
    """Its categories are given by name."""
    options = getattr(weights.transforms, "keywords", {})
    categories = next((name for name, each in CATEGORIES.items() if each == weights.meta["categories"]), None)
    return {
        "url": weights.url,
        "preset": getattr(weights.transforms, "func", weights.transforms).__name__,
        "transforms": {key: getattr(value, "value", value) for key, value in options.items()},
        "meta": {key: value for key, value in weights.meta.items() if key != "_docs"} | {"categories": categories},
    }


def weights_of(model: str) -> dict[str, Any]:
    choices = models.get_model_weights(model)
    members = {each.name: member(each) for each in choices}
    return {"enum": choices.__name__, "default": choices.DEFAULT.name, "members": members}


def tables() -> dict[str, dict[str, Any]]:
    return {
        "weights": {model: weights_of(model) for task in TASKS for model in models.list_models(task)},
        "categories": CATEGORIES,
        "policies": {each.value: transforms.AutoAugment(each).policies for each in transforms.AutoAugmentPolicy},
        "datasets": {
            name: {field: getattr(getattr(datasets, name), field) for field in fields.split()}
            for names, fields in DATASETS.items()
            for name in names.split()
        }
        | {"VOC": datasets.voc.DATASET_YEAR_DICT},
    }


if __name__ == "__main__":
    for name, table in tables().items():
        rows = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
        (FOLDER / f"{name}.json").write_text(f"{{\n{rows}\n}}\n", encoding="utf-8")
