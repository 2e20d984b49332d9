"""How much of a package comes out as plain Paddle: `python -m benchmarks.plain_share [PACKAGE]`.

A use is one place in the source that names a function of `torch`, `torch.linalg`, `torch.fft`, `torch.special` or
`torch.nn.functional`, or a tensor's method or attribute. Layers, optimizers, types, dtypes and switches such as
`no_grad` are not tensor operations. A use is plain only if Paddle has the name natively and the converter does not
send it to the runtime; a method that the runtime adds counts as the runtime's. Operators and subscripts are counted
only where they had to be rewritten, so the row "all" understates the share. Receivers are inferred, so a few uses
belong to other objects: `model.to(device)` counts as plain, and `block.norm(x)` as the runtime's.
"""

import sys
from collections import Counter

from paddleport.source import ProjectIndex, convert_source
from paddleport_mappings.index import torch_name
from paddleport_mappings.signatures import overloads, tensor_members

from .convert_speed import package

SWITCHES = ("is_grad_enabled", "is_inference_mode_enabled", "manual_seed")


def group(name):
    namespace, _, last = name.rpartition(".")
    if namespace == "torch.Tensor":
        return "operators" if last.startswith("__") else "attributes" if last in tensor_members()[1] else "methods"
    if not (known := torch_name(name)) or known.category not in ("function", "builtin") or last in SWITCHES:
        return None
    if namespace == "torch.nn.functional":
        return "nn.functional"
    is_operation = overloads(name) or last.startswith("_foreach")
    return "functions" if is_operation or namespace in ("torch.linalg", "torch.fft", "torch.special") else None


def main(name="timm"):
    root = package(name)
    texts = {path.relative_to(root).as_posix(): path.read_text(encoding="utf-8") for path in root.rglob("*.py")}
    index = ProjectIndex(texts, texts.__getitem__, package=name)
    uses = [use for path, text in texts.items() for use in convert_source(text, index.context(path)).uses]
    counts = Counter((group(use.name), use.outcome) for use in uses)
    calls = ["methods", "functions", "nn.functional"]
    rows = {each: [each] for each in (*calls, "attributes", "operators")}
    rows |= {"calls": calls, "calls and attributes": [*calls, "attributes"], "all": list(rows)}
    print(f"{name:20}{'plain':>8}{'runtime':>8}{'marked':>8}{'share':>8}")
    for label, groups in rows.items():
        found = [sum(counts[each, outcome] for each in groups) for outcome in ("paddle", "runtime", "marked")]
        print(f"{label:20}{''.join(f'{count:8}' for count in found)}{found[0] / max(sum(found), 1):8.1%}")
    commonest = Counter(use.name for use in uses if use.outcome != "paddle" and group(use.name)).most_common(25)
    print("Commonest that are not plain:", ", ".join(f"{each.removeprefix('torch.')} {n}" for each, n in commonest))


if __name__ == "__main__":
    main(*sys.argv[1:])
