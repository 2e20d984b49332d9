"""Reporting torch in files that are not converted."""

from __future__ import annotations

import re
from functools import cache

from ..project.project import Project
from ..results import TORCH_LEFT, FileResult, Finding

_TORCH = re.compile(r"(?<![\w-])(?:py)?torch(?:vision|audio|text|run)?(?![\w-])")
_TORCH_HEADER = re.compile(r"#\s*include\s*[<\"](?:torch|ATen|c10|THC?)/|find_package\(Torch")
_QUOTED_REQUIREMENT = re.compile(r"""["']torch(?:vision|audio|text)?\s*(?:["'<>=~!;@\[])""")

INSTALL = "install your device's build of Paddle in place of torch"
_NATIVE = "a C++/CUDA extension is not converted; rebuild it as a Paddle custom operator"
_LAUNCH = "launch with `python -m paddle.distributed.launch`"
_NAME_IN_TEXT = "if code imports this name from text, write paddleport_rt in place of torch"


@cache
def advice_for(name: str) -> str | None:
    if name == "CMakeLists.txt" or name.endswith((".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".cu", ".cuh")):
        return _NATIVE
    if name.endswith((".sh", ".bash", ".bat", ".ps1", ".slurm", ".sbatch", ".yml", ".yaml", ".cfg", ".ini", ".toml")):
        return INSTALL
    return INSTALL if re.search(r"(?i)dockerfile|containerfile|^makefile|^pipfile$|^(uv|poetry)\.lock", name) else None


def _advice_at(line: str, found: re.Match[str], default: str) -> str:
    if found[0] == "torchrun" or "torch.distributed." in line:
        return _LAUNCH
    return _NAME_IN_TEXT if re.match(r"\.[a-zA-Z_]", line[found.end() :]) and found[0] != "pytorch" else default


def scan(
    path: str, text: str, advice: str = INSTALL, pattern: re.Pattern[str] = _TORCH, cell: int = 0
) -> list[Finding]:
    findings = []
    for number, line in enumerate(text.split("\n"), 1) if pattern.search(text) else ():
        code = line if advice == _NATIVE else re.sub(r"(^|\s)#.*", "", line)
        if (found := pattern.search(code)) and "paddleport: skip" not in line:
            message = f"torch is left here: {_advice_at(line, found, advice)}"
            findings.append(Finding(path, number, found.start() + 1, TORCH_LEFT, message, cell))
    return findings


def report(data: bytes, result: FileResult, project: Project) -> bytes:
    advice = advice_for(result.path.rpartition("/")[2]) or INSTALL
    found = scan(
        result.path, data.decode("utf-8-sig", "replace"), advice, _TORCH_HEADER if advice == _NATIVE else _TORCH
    )
    result.findings += found[:1] if advice == _NATIVE or result.path.endswith(".lock") else found
    return data


def in_setup_script(path: str, text: str) -> list[Finding]:
    return scan(path, text, "remove it, and install your device's build of Paddle yourself", _QUOTED_REQUIREMENT)


def in_notebook_commands(path: str, source: str, cell: int) -> list[Finding]:
    if not re.match(r"\s*%%(?!time|capture|prun)", source):
        source = re.sub(r"(?m)^(?![ \t]*(!|%?pip |%?conda )).*$", "", source)
    return scan(path, source, cell=cell)
