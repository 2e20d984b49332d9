"""Write docs/coverage.md from the mappings and from the files that `python -m tests.opinfo --json FILE` wrote."""

from __future__ import annotations

import fnmatch
import json
import runpy
import sys
from collections import Counter
from pathlib import Path

from paddleport_mappings import methods, resolve
from paddleport_mappings.index import SIGNATURES, TORCH_NAMES, method_support, torch_name
from paddleport_mappings.rows import Plain

ROOT = Path(__file__).parents[1]
NAMESPACES = """
    torch torch.nn torch.nn.functional torch.nn.init torch.nn.utils torch.linalg torch.fft torch.special torch.optim
    torch.optim.lr_scheduler torch.autograd torch.utils.data torch.distributions torch.distributed torch.cuda torch.jit
""".split()  # noqa: SIM905
Counts = dict[str, dict[str, Counter[str]]]


def table(header: list[str], rows: list[list[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))


def members(namespace: str, names: list[str]) -> list[str]:
    inside = (name for name in names if name.rpartition(".")[0] == namespace)
    return [name for name in inside if not name.rpartition(".")[2].startswith("_")]


def names_table() -> str:
    outcomes: dict[str, Counter[str]] = {}
    for namespace in NAMESPACES:
        outcomes[namespace] = Counter()
        for name in members(namespace, TORCH_NAMES.names()):
            known, found = torch_name(name), resolve(name)
            if known and known.category in ("class", "function", "builtin", "dtype") and known.starred:
                outcomes[namespace][
                    "marked" if found.why_marked else "plain" if isinstance(found.row, Plain) else "runtime"
                ] += 1
    outcomes["torch.Tensor"] = Counter()
    for name in members("torch.Tensor", SIGNATURES.names()):
        method = name.rpartition(".")[2]
        is_plain = isinstance(methods.ROWS.get(method), Plain)
        outcomes["torch.Tensor"][
            "plain" if is_plain else "runtime" if method_support(method).in_runtime else "marked"
        ] += 1
    rows: list[list[object]] = [[f"`{name}`", n["plain"], n["runtime"], n["marked"]] for name, n in outcomes.items()]
    return table(["Namespace", "Plain Paddle, in some or all uses", "Runtime", "Marked"], rows)


def results_table(counts: Counts) -> str:
    rows: list[list[object]] = []
    for group in ("all", "0-size", "bool", "complex"):
        entries = [each[group] for each in counts.values() if group == "all" or each[group]]
        calls = sum(entries, Counter[str]())
        passing = sum(set(each) == {"match"} for each in entries)
        rows.append(
            [group, f"{passing} of {len(entries)}", *(f"{calls[v]:,}" for v in ("match", "raised", "wrong", "crashed"))]
        )
    return table(["Samples", "Entries that pass", "Calls that match", "Raise", "Wrong", "Crash"], rows)


def gaps_table(counts: Counts) -> str:
    gaps = runpy.run_path(str(ROOT / "tests/opinfo/gaps.py"))["GAPS"]
    failing = sorted(name for name, each in counts.items() if set(each["all"]) != {"match"})
    return table(
        ["Entry", "Why"],
        [[f"`{name}`", next(why for gap, why in gaps.items() if fnmatch.fnmatchcase(name, gap))] for name in failing],
    )


def main(files: list[str]) -> None:
    stored = {name: groups for file in files for name, groups in json.loads(Path(file).read_text()).items()}
    counts = {name: {group: Counter(each) for group, each in groups.items()} for name, groups in stored.items()}
    (ROOT / "docs/coverage.md").write_text(f"""\
# Coverage

`make coverage` writes this page. [Known gaps](known-gaps.md) gives the reasons, and
`paddleport explain NAME` answers for one name.

## Operations

Every sample of torch 2.13's `op_db`, in float32, float64, int64, bool and complex64, is written as source text,
converted, run on Paddle 3.3.1, and compared with torch in value, dtype, shape and gradient. Each runs as a function
and in one other form in rotation: method, in-place, keywords in reverse order, `out=`, operator or strided input. The
first three samples of each dtype run in every form. Random and uninitialised results are compared by dtype and shape,
and `tests/opinfo/tolerances.py` lists each loosened comparison with its reason.

{results_table(counts)}

The entries that do not pass:

{gaps_table(counts)}

## Names

Public classes, functions and dtypes. This says what exists; the tests say what is right.

{names_table()}
""")


if __name__ == "__main__":
    main(sys.argv[1:])
