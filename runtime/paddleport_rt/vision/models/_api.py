"""Building a model by name, and torchvision's own pretrained weights for it."""

from __future__ import annotations

import enum
import fnmatch
import functools
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from ... import hub, serialization
from ..published import table
from ..transforms import _presets
from ..transforms.functional import InterpolationMode

__all__ = ["Weights", "WeightsEnum", "get_model", "get_model_builder", "get_model_weights", "get_weight", "list_models"]

Builder = Callable[..., Any]
_BUILDERS: dict[str, Builder] = {}
_WEIGHTS: dict[str, Any] = {}


@dataclass(eq=False)
class Weights:
    url: str
    transforms: Callable[..., Any]
    meta: dict[str, Any]


class WeightsEnum(enum.Enum):
    def __init__(self, weights: Weights) -> None:
        self.url, self.transforms, self.meta = weights.url, weights.transforms, weights.meta

    @classmethod
    def verify(cls, obj: Any) -> Any:
        if isinstance(obj, str):
            return cls[obj.removeprefix(f"{cls.__name__}.")]
        if obj is not None and not isinstance(obj, cls):
            raise TypeError(
                f"Invalid Weight class provided; expected {cls.__name__} but received {type(obj).__name__}."
            )
        return obj

    def get_state_dict(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return hub.load_state_dict_from_url(self.url, *args, **{"weights_only": True, **kwargs})
        except OSError as error:
            cached = os.path.join(hub.get_dir(), "checkpoints", os.path.basename(self.url))
            raise OSError(
                f"{self!r} could not be fetched ({error}). Download {self.url} and save it as {cached}, "
                "or pass the file's path as `weights`."
            ) from error

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return get_weight, (repr(self),)


def _weights(url: str, preset: str, transforms: dict[str, Any], meta: dict[str, Any]) -> Weights:
    options = {key: InterpolationMode(value) if key == "interpolation" else value for key, value in transforms.items()}
    meta = {**meta, "min_size": tuple(meta["min_size"]), "categories": table("categories").get(meta["categories"])}
    return Weights(url, functools.partial(getattr(_presets, preset), **options), meta)


def load_into(make: Builder, state: dict[str, Any], options: dict[str, Any]) -> Any:
    model = make(**options)
    model.load_state_dict(state)
    return model


def agreed(name: str, given: Any, trained_with: Any) -> Any:
    if given not in (None, trained_with):
        raise ValueError(f"these weights need {name}={trained_with}, not {given}; replace the head after loading them")
    return trained_with


def is_file(weights: Any) -> bool:
    return isinstance(weights, (str, os.PathLike)) and os.path.isfile(weights)


def state_of(weights: Any, progress: bool) -> dict[str, Any]:
    """Of a path, or of a member of an enum."""
    if is_file(weights):
        return serialization.load(weights, "cpu", weights_only=True)
    return weights.get_state_dict(progress=progress, check_hash=True)


def _builder(make: Builder, load: Builder, choices: Any) -> Builder:
    def build(weights: Any = None, progress: bool = True, *, pretrained: Any = None, **options: Any) -> Any:
        weights = bool(pretrained) or weights
        if isinstance(weights, int):  # the older `pretrained`, by keyword or by position
            weights = choices.IMAGENET1K_V1 if weights else None
        if weights is None:
            return make(**options)
        if not is_file(weights):
            weights = choices.verify(weights)
            agreed("num_classes", options.get("num_classes"), 1000)
        return load(make, state_of(weights, progress), options)

    return build


def publish(namespace: dict[str, Any], makers: dict[str, Builder], load: Builder = load_into) -> list[str]:
    return register(namespace, {name: functools.partial(_builder, make, load) for name, make in makers.items()})


def register(namespace: dict[str, Any], builders: dict[str, Callable[[Any], Builder]]) -> list[str]:
    """Add each model's enum of weights to a module, and the function made for that enum. Returns their names."""
    added = {}
    for name, builder_for in builders.items():
        facts = table("weights")[name]
        members = {key: _weights(**each) for key, each in facts["members"].items()}
        members["DEFAULT"] = members[facts["default"]]
        choices: Any = WeightsEnum(facts["enum"], members, module=namespace["__name__"])  # type: ignore[call-arg]
        build = builder_for(choices)
        build.__name__, build.__qualname__, build.__module__ = name, name, namespace["__name__"]
        added[name] = _BUILDERS[name] = build
        added[facts["enum"]] = _WEIGHTS[name] = choices
    namespace.update(added)
    # A function hides a module of the same name, so it carries that module's names.
    if hiding := added.get(namespace["__name__"].rpartition(".")[2]):
        vars(hiding).update(added, **{name: namespace[name] for name in namespace["__all__"]})
    return list(added)


def get_model_builder(name: str) -> Builder:
    if name.lower() not in _BUILDERS:
        raise ValueError(f"Unknown model {name}; the runtime has those of list_models()")
    return _BUILDERS[name.lower()]


def get_model(name: str, **config: Any) -> Any:
    return get_model_builder(name)(**config)


def get_model_weights(name: Builder | str) -> Any:
    return _WEIGHTS[get_model_builder(name if isinstance(name, str) else name.__name__).__name__]


def get_weight(name: str) -> WeightsEnum:
    owner, _, member = name.partition(".")
    for choices in _WEIGHTS.values():
        if choices.__name__ == owner:
            return choices[member]
    raise ValueError(f"there are no weights named {owner!r}")


def list_models(
    module: ModuleType | None = None, include: Iterable[str] | None = None, exclude: Iterable[str] | None = None
) -> list[str]:
    def matches(name: str, patterns: Iterable[str]) -> bool:
        return any(fnmatch.fnmatch(name, each) for each in ([patterns] if isinstance(patterns, str) else patterns))

    names = [name for name, build in _BUILDERS.items() if module is None or getattr(module, name, None) is build]
    return sorted(name for name in names if matches(name, include or "*") and not matches(name, exclude or ()))


def exported(*families: ModuleType) -> dict[str, Any]:
    """What the package takes from these modules: their models and weights, but not the blocks they are built of."""
    kinds: tuple[str, ...] = (
        "net",
        "_weights",
        "transformer",
        "vgg",
        "outputs",
        "inception3",
        "netv2",
        "netv3",
        "next",
    )
    kinds += ("rcnn", "fcos", "fcn", "deeplabv3", "lraspp")
    return {
        name: getattr(family, name)
        for family in families
        for name in family.__all__
        if name in _BUILDERS or (name.lower().endswith(kinds) and "Extractor" not in name)
    }
