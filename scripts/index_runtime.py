"""Write the tables of what the runtime supplies. Run it after adding a name to the runtime; it needs only Paddle."""

from __future__ import annotations

import importlib
import inspect
import pkgutil
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import paddle

from paddleport_mappings.index import SIGNATURES, torch_name
from paddleport_mappings.libraries import RUNTIME, SUPPLIED

GENERATED = Path(__file__).parents[1] / "mappings" / "paddleport_mappings" / "generated"
# The runtime's own packages that happen to share a name with one of torch's.
INTERNAL = {f"{RUNTIME}._engine", f"{RUNTIME}._ops", f"{RUNTIME}._tensor"}
# Modules of torch that the table of its names leaves out.
UNLISTED = {
    f"{RUNTIME}.{name}"
    for name in (
        "_C._functorch",
        "_C._nn",
        "distributed.nn.functional",
        "ops.aten",
        "distributed.checkpoint.state_dict",
        "nn.utils._per_sample_grad",
        "distributed.tensor.placement_types",
        "utils.tensorboard.writer",
    )
}


def is_public(path: str) -> bool:
    if any(path.startswith(root) or root.startswith(path) for root in SUPPLIED.values() if root != RUNTIME):
        return True
    return path in UNLISTED or (path not in INTERNAL and torch_name("torch" + path.removeprefix(RUNTIME)) is not None)


def names_in(module: ModuleType, path: str) -> Iterator[str]:
    yield f"{path}\tmodule"
    children = {child.name for child in pkgutil.iter_modules(getattr(module, "__path__", []))}
    # A package may also register modules that have no file.
    children |= {name.rpartition(".")[2] for name in list(sys.modules) if name.rpartition(".")[0] == path}
    children = {child for child in children if is_public(f"{path}.{child}")}
    listed = set(getattr(module, "__all__", ()))
    if path == RUNTIME:
        listed |= {name for name in dir(module) if is_public(f"{path}.{name}")}
    for name in listed:
        # A function hides a module of the same name, as torch.nn.parallel.replicate does.
        if not isinstance(getattr(module, name), ModuleType):
            children.discard(name)
        if name not in children:
            yield f"{path}.{name}"
    for child in children:
        yield from names_in(importlib.import_module(f"{path}.{child}"), f"{path}.{child}")


def tables() -> dict[str, str]:
    if RUNTIME in sys.modules:
        raise RuntimeError("Paddle's own methods must be listed before the runtime adds to them")
    native = set(dir(paddle.Tensor))
    names = sorted(names_in(importlib.import_module(RUNTIME), RUNTIME))
    registry = importlib.import_module(f"{RUNTIME}._core.registry")
    added = (set(dir(paddle.Tensor)) - native) | set(registry.METHODS)
    methods = []
    for name in (name.removeprefix("torch.Tensor.") for name in SIGNATURES.names() if name.startswith("torch.Tensor.")):
        facts = {
            "paddle": name in native,
            "runtime": name in added,
            "function": registry.FUNCTIONS.get(name, 0) is registry.METHODS.get(name)
            and is_public(f"{RUNTIME}.{name}"),
        }
        methods.append("\t".join([name, *(fact for fact, holds in facts.items() if holds)]))
    own = importlib.import_module(f"{RUNTIME}._tensor.paddle_only").paddle_only_members()
    members = [name + "\tproperty" * inspect.isdatadescriptor(member) for name, member in sorted(own.items())]
    listed = {"runtime_names.txt": names, "runtime_methods.txt": methods, "paddle_members.txt": members}
    return {file_name: "\n".join(lines) + "\n" for file_name, lines in listed.items()}


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else GENERATED
    for file_name, text in tables().items():
        (folder / file_name).write_text(text, encoding="utf-8")
