"""Write the tables of torch's names and signatures from the installed torch."""

from __future__ import annotations

import ast
import importlib
import inspect
import pkgutil
import re
import sys
import typing
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import torch

from paddleport_mappings.native import RULES

GENERATED = Path(__file__).parents[1] / "mappings" / "paddleport_mappings" / "generated"
IN_RUNTIME = Path(__file__).parents[1] / "runtime" / "paddleport_rt" / "_core" / "torch_names.txt"
TORCH = Path(torch.__file__).parent

# Modules whose members are listed. Of the others only the top is recorded, and any name under it is taken to exist.
LISTED = re.compile(
    r"torch(\.(amp|autograd|backends|cpu|cuda|distributions|fft|func|functional|linalg|nn|optim|random|serialization"
    r"|signal|sparse|special|types|utils\.data|utils\.checkpoint)(\.\w+)*|\.(utils|distributed|jit|testing|_tensor))?"
)
UNLISTED = re.compile(r"torch\.(nn\.(intrinsic|qat|quantiz\w+)|utils\.data\.datapipes|backends\.(_\w+|xeon))\b.*")


def submodules(name: str) -> list[str]:
    folder = TORCH.joinpath(*name.split(".")[1:])
    found = [path.stem for path in folder.glob("*.py")] + [path.parent.name for path in folder.glob("*/__init__.py")]
    return sorted(
        f"{name}.{child}" for child in found if not child.startswith("__") or child in ("__config__", "__future__")
    )


def sort_of(value: object) -> str:
    if isinstance(value, ModuleType):
        return "module" if is_listed(value.__name__) else "unlisted"
    if isinstance(value, torch.dtype):
        return "dtype"
    if inspect.isbuiltin(value):
        return "builtin"
    return "class" if inspect.isclass(value) else "function" if inspect.isroutine(value) else "value"


def is_listed(name: str) -> bool:
    return bool(LISTED.fullmatch(name) and not UNLISTED.fullmatch(name))


def usual_first(name: str, value: object) -> tuple[bool, bool, bool, int, str]:
    own_name = value.__name__ if isinstance(value, ModuleType) else ""
    renamed = name.rpartition(".")[2] != getattr(value, "__name__", "")
    return name != own_name, "._" in name, renamed, name.count("."), name


def is_borrowed(value: object, module: str, name: str) -> bool:
    """Whether a module merely imported it for its own use."""
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    is_alias = typing.get_origin(value) is not None and name.startswith("_")  # such as `_collate_fn_t`
    return isinstance(home, str) and not home.startswith("torch") and not is_alias and module.count(".") > 2


def name_lines() -> list[str]:
    modules, sorts = ["torch"], {"torch": "module"}
    for module in modules:
        for child in submodules(module):
            sorts[child] = "module" if is_listed(child) else "unlisted"
            modules += [child] * is_listed(child)
    loaded = {name: importlib.import_module(name) for name in modules}
    values: dict[str, object] = dict(loaded)
    starred = set()
    for name, module in loaded.items():
        members = dict(vars(module))
        # Settings such as cudnn.benchmark are properties of a module's class.
        members |= {key: None for key in dir(type(module)) if key not in members and not key.startswith("_")}
        members |= {key: value for key, value in vars(members.get("m", module)).items() if key not in members}
        for key, value in members.items():
            if (key == "__version__" or not key.startswith("__")) and not is_borrowed(value, name, key):
                values[f"{name}.{key}"], sorts[f"{name}.{key}"] = value, sort_of(value)
        public = getattr(module, "__all__", [key for key in members if not key.startswith("_")])
        starred |= {f"{name}.{key}" for key in public}
    spellings = defaultdict(list)
    for name, value in values.items():
        if sorts[name] in ("module", "class", "function", "builtin"):
            spellings[id(value)].append(name)
    others = {}
    for group in spellings.values():
        usual, *rest = sorted(group, key=lambda name: usual_first(name, values[name]))
        others |= {usual: " ".join(name for name in rest if name.count(".") < 4), **dict.fromkeys(rest, f"={usual}")}
    return [f"{name}\t{sorts[name]}{'*' * (name in starred)}\t{others.get(name, '')}".rstrip() for name in sorts]


# What an argument of each annotated type can be, in the letters of paddleport_mappings.kinds.
ACCEPTED = [
    (r"Sequence|tuple|list|_size|Size|_symsize", "l"),
    (r"Tensor|_int|int|SymInt|_bool|bool|_float|float|Number|_complex|complex|PyNumber", "Tifo"),
    (r"str", "s"),
    (r"None", "n"),
    (r"_dtype|dtype", "do"),
    (r"DeviceLikeType|_device|Device", "sio"),
]
RETURNED = {
    "Tensor": "T",
    "Self": "T",
    "_int": "i",
    "int": "i",
    "_bool": "i",
    "bool": "i",
    "_float": "f",
    "Number": "if",
    "str": "s",
    "Size": "z",
    "tuple[_int, ...]": "z",
    "tuple[Tensor, ...]": "L",
    "tuple[Tensor, Tensor]": "L",
    "list[Tensor]": "L",
    "_dtype": "d",
    "_device": "o",
}


UNDECLARED = {
    "torch.Size": "iterable",
    "torch.device": "type, index=None",
    "torch.nn.Parameter": "data, requires_grad=True",
    "torch.backends.mps.is_available": "",
    "torch.autograd.Variable": "data, requires_grad=False",
    "torch.unique_consecutive": "input, return_inverse=False, return_counts=False, dim=None",
    "torch.unique": "input, sorted=True, return_inverse=False, return_counts=False, dim=None",
}


def accepted(annotation: ast.expr | None) -> str:
    if annotation is None:
        return "?"
    if isinstance(annotation, ast.BinOp):
        return "".join(dict.fromkeys(accepted(annotation.left) + accepted(annotation.right)))
    head = ast.unparse(annotation).partition("[")[0].rpartition(".")[2]
    return next((letters for pattern, letters in ACCEPTED if re.fullmatch(pattern, head)), "?")


def signature_text(function: ast.FunctionDef, is_method: bool) -> str:
    def word(parameter: ast.arg, optional: bool) -> str:
        # Unannotated in torch, and what tells `Tensor.split` from `str.split`.
        letters = "Tifol" if parameter.arg == "split_size" else accepted(parameter.annotation)
        return f"{parameter.arg}:{letters}{'=' * optional}"

    arguments = function.args
    positional = [*arguments.posonlyargs, *arguments.args]
    words = [word(each, at >= len(positional) - len(arguments.defaults)) for at, each in enumerate(positional)]
    words += ["*" + word(arguments.vararg, False)] if arguments.vararg else ["*"] * bool(arguments.kwonlyargs)
    words += [word(each, bool(default)) for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults)]
    words += ["**"] * bool(arguments.kwarg)
    returns = ast.unparse(function.returns) if function.returns else ""
    return " ".join([*words[is_method:], "->", "L" if "return_types" in returns else RETURNED.get(returns, "?")])


def definitions(file_name: str, class_name: str = "") -> Iterator[ast.stmt]:
    body = ast.parse((TORCH / file_name).read_text(encoding="utf-8")).body
    if class_name:
        body = next(node.body for node in body if isinstance(node, ast.ClassDef) and node.name == class_name)
    return iter(body)


def declared_signatures(name: str) -> list[str]:
    """For a name with native rules that the stubs above lack: from its own definition, or from its docstring."""
    if name.startswith(("torch.utils.tensorboard", "torchvision")):  # not installed; helpers take torch's arguments
        return []
    if name.endswith("Tensor"):
        return ["data:? -> T", "*size:Tifo -> T"]
    found = pkgutil.resolve_name(name)
    if name in UNDECLARED:
        parameters = UNDECLARED[name]
    elif inspect.isbuiltin(found):
        match = re.search(r"\w\((.*?)\)\s*(?:->|\n)", found.__doc__ or "", re.DOTALL)
        parameters = match[1].replace("\\", "") if match else "*args, **kwargs"
    elif inspect.isfunction(found) or (inspect.isclass(found) and inspect.isfunction(found.__init__)):
        declared = inspect.signature(found if inspect.isfunction(found) else found.__init__)
        bare = [each.replace(annotation=each.empty) for each in declared.parameters.values() if each.name != "self"]
        bare = [each if each.default is each.empty else each.replace(default=None) for each in bare]
        parameters = str(inspect.Signature(bare))[1:-1]
    else:
        return []
    return [signature_text(ast.parse(f"def f({parameters}): pass").body[0], False)]


def signature_lines() -> list[str]:
    sources = [
        ("torch", torch, definitions("_C/_VariableFunctions.pyi")),
        ("torch", torch, definitions("functional.py")),
        ("torch", torch, (node for node in definitions("__init__.py") if getattr(node, "name", "") == "is_tensor")),
        ("torch.nn.functional", torch.nn.functional, definitions("nn/functional.pyi")),
        ("torch.Tensor", torch.Tensor, definitions("_C/__init__.pyi", "TensorBase")),
        ("torch.Tensor", torch.Tensor, definitions("_tensor.py", "Tensor")),
    ]
    table: dict[str, list[str]] = {}
    for prefix, owner, body in sources:
        found = defaultdict(list)
        for node in body:
            if isinstance(node, ast.FunctionDef) and callable(getattr(owner, node.name, None)):
                found[f"{prefix}.{node.name}"].append(signature_text(node, owner is torch.Tensor))
        table |= found
    for name in RULES.keys() - table.keys() | UNDECLARED.keys():
        if not name.startswith("torch.Tensor.") and (found := declared_signatures(name)):
            table[name] = found
    for name in dir(torch.Tensor):
        # A method with no stub takes anything; an attribute has no signature.
        table.setdefault(f"torch.Tensor.{name}", ["*args:? ** -> ?"] * callable(getattr(torch.Tensor, name)))
    return ["\t".join([name, *dict.fromkeys(texts)]) for name, texts in table.items() if "._" not in name]


def members_of_packages(names: str) -> str:
    """What the runtime needs to tell a name that it lacks from one that torch lacks too."""
    members = defaultdict(list)
    for line in names.splitlines():
        package, _, member = line.partition("\t")[0].rpartition(".")
        if package and TORCH.joinpath(*package.split(".")[1:]).is_dir():
            members[package].append(member)
    return "".join(f"{package} {' '.join(each)}\n" for package, each in members.items())


def tables() -> dict[str, str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found = {"torch_names.txt": name_lines(), "signatures.txt": signature_lines()}
    return {file_name: "\n".join(sorted(lines)) + "\n" for file_name, lines in found.items()}


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else GENERATED
    for file_name, text in tables().items():
        (folder / file_name).write_text(text, encoding="utf-8")
    if folder == GENERATED:
        IN_RUNTIME.write_text(members_of_packages((folder / "torch_names.txt").read_text("utf-8")), encoding="utf-8")
