"""Write what torchvision publishes beside its code: where weights and datasets are, and the AutoAugment policies.

Run it with an interpreter that has torchvision. The policies are those of Cubuk et al., "AutoAugment" (2019), and the
categories are ImageNet's.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from torchvision import datasets, models, transforms

FOLDER = Path(__file__).parents[1] / "runtime" / "paddleport_rt" / "vision" / "published"
DATASETS = {
    "MNIST FashionMNIST KMNIST": "mirrors resources classes",
    "CIFAR10 CIFAR100": "base_folder url filename tgz_md5 train_list test_list meta",
    "SVHN": "split_list",
}


def weights_of(model: str) -> dict[str, Any]:
    choices = models.get_model_weights(model)
    members = {
        each.name: {
            "url": each.url,
            "transforms": {key: getattr(value, "value", value) for key, value in each.transforms.keywords.items()},
            "meta": {key: value for key, value in each.meta.items() if key not in ("categories", "_docs")},
        }
        for each in choices
    }
    return {"enum": choices.__name__, "default": choices.DEFAULT.name, "members": members}


def tables() -> dict[str, dict[str, Any]]:
    return {
        "weights": {model: weights_of(model) for model in models.list_models(models)},
        "categories": {"imagenet": models.ResNet18_Weights.DEFAULT.meta["categories"]},
        "policies": {each.value: transforms.AutoAugment(each).policies for each in transforms.AutoAugmentPolicy},
        "datasets": {
            name: {field: getattr(getattr(datasets, name), field) for field in fields.split()}
            for names, fields in DATASETS.items()
            for name in names.split()
        },
    }


if __name__ == "__main__":
    for name, table in tables().items():
        rows = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
        (FOLDER / f"{name}.json").write_text(f"{{\n{rows}\n}}\n", encoding="utf-8")
