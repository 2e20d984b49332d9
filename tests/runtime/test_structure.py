"""Imports run one way, and editors can follow the runtime's names."""

import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RUNTIME = ROOT / "runtime" / "paddleport_rt"
PACKAGES = [RUNTIME, ROOT / "converter" / "paddleport", ROOT / "mappings" / "paddleport_mappings"]
# A part of the runtime imports only from its own level and from earlier ones. Parts that are not named stand at "*".
LEVELS = ["_core _cpu", "_ops", "linalg fft signal special", "_functions", "*", "vision libraries"]


def _executed_imports(node):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ImportFrom) and child.level:
            yield child
        elif not (isinstance(child, ast.If) and "TYPE_CHECKING" in ast.dump(child.test)):
            yield from _executed_imports(child)


def import_graph(package):
    """For each module, those that it imports, at its top or inside a function."""
    paths = {path.relative_to(package).with_suffix("").parts: path for path in package.rglob("*.py")}
    modules = {parts[:-1] if parts[-1] == "__init__" else parts: parts for parts in paths}
    graph = {module: set() for module in modules}
    for module, parts in modules.items():
        for statement in _executed_imports(ast.parse(paths[parts].read_bytes())):
            source = (*parts[: -statement.level], *filter(None, (statement.module or "").split(".")))
            for name in statement.names:
                used = (*source, name.name) if (*source, name.name) in modules else source
                graph[module] |= {used} - {module}
    return graph


@pytest.mark.parametrize("package", PACKAGES, ids=lambda path: path.name)
def test_there_is_no_import_cycle(package):
    graph = import_graph(package)
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) >= len(graph) > 10


IMPORT_EACH_FIRST = """
import importlib, os, sys
import paddleport_rt

for name in sys.argv[1:]:
    if not os.fork():
        importlib.import_module(f"paddleport_rt.{name}")
        os._exit(0)
    assert os.wait()[1] == 0, name
"""


def test_any_namespace_can_be_the_first_to_load():
    """A module loads the packages around it, and those may import it again."""
    names = [".".join(module) for module in import_graph(RUNTIME) if len(module) == 1 and module[0] != "_engine"]
    names += ["nn.utils", "utils.data", "utils.checkpoint", "vision.models", "vision.transforms"]
    subprocess.run([sys.executable, "-c", IMPORT_EACH_FIRST, *names], check=True)


def test_the_runtime_imports_downwards():
    levels = {part: level for level, parts in enumerate(LEVELS) for part in parts.split()}

    def level(module):
        return levels.get(module[0], levels["*"]) if module else len(LEVELS)

    graph = import_graph(RUNTIME)
    upwards = [(module, used) for module in graph for used in graph[module] if level(used) > level(module)]
    assert upwards == []


def test_no_operation_is_looked_up_by_a_fixed_name():
    lookup = re.compile(r'(?<![\w.])(FUNCTIONS|METHODS)\["')
    paths = [path for path in RUNTIME.rglob("*.py") if "_engine" not in path.parts]
    assert [str(path) for path in paths if lookup.search(path.read_text("utf-8"))] == []


def test_the_stubs_are_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "write_stubs.py", tmp_path], check=True, capture_output=True)
    written = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert written and written == {name: (RUNTIME / name).read_text() for name in written}, "run `make index`"


def test_an_editor_completes_the_names_in_an_output(tmp_path):
    import jedi

    import paddleport

    (tmp_path / "torch").mkdir()
    (tmp_path / "torch" / "model.py").write_text("import torch\n\nx = torch.zeros(1)\n")
    paddleport.convert(tmp_path / "torch", tmp_path / "paddle")
    assert (tmp_path / "paddle" / "paddleport_rt" / "py.typed").exists()

    def script(line):
        project = jedi.Project(tmp_path / "paddle")
        return jedi.Script(f"import paddleport_rt as rt\n{line}", project=project)

    assert "cat" in [each.name for each in script("rt.ca").complete()]
    assert "max" in [each.name for each in script("rt.method.ma").complete()]
    assert [each.name for each in script("rt.cat(").get_signatures()[0].params] == ["tensors", "dim"]


# What would let a call mean one thing for one caller and another for the next, or reach behind the interpreter.
INTROSPECTION = {
    *("_getframe", "_current_frames", "currentframe", "f_back", "getouterframes", "extract_stack", "walk_stack"),
    *("format_stack", "findCaller", "setprofile", "settrace", "monitoring"),
    *("get_objects", "get_referrers", "get_referents"),
}


def _names_used(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            yield from (node.attr, ast.unparse(node))
        elif isinstance(node, ast.ImportFrom):
            yield from (name for each in node.names for name in (each.name, f"{node.module}.{each.name}"))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):  # as in getattr
            yield node.value


@pytest.mark.parametrize(
    "package", [RUNTIME, RUNTIME.with_name("paddleport_helper_modules")], ids=lambda path: path.name
)
def test_nothing_looks_at_the_calling_frame_or_scans_the_heap(package):
    forbidden = {*INTROSPECTION, "inspect.stack"}
    used = {str(path): forbidden & {*_names_used(ast.parse(path.read_bytes()))} for path in package.rglob("*.py")}
    assert len(used) > 10 and {path: names for path, names in used.items() if names} == {}


def test_only_the_leak_in_paddles_grad_fn_touches_a_reference_count():
    root = ROOT / "runtime"
    users = [path for path in root.rglob("*.py") if "pythonapi" in path.read_text(encoding="utf-8")]
    assert users == [root / "paddleport_rt/_core/nodes.py"]
