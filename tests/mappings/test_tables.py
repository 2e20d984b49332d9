import subprocess
import sys
from pathlib import Path

import pytest

from paddleport_mappings import attributes, functions, methods, nn, resolve, unsupported
from paddleport_mappings.index import GENERATED, method_support, torch_name
from paddleport_mappings.kinds import INT, STRING, TENSOR, TENSORS, UNKNOWN
from paddleport_mappings.libraries import SUPPLIED
from paddleport_mappings.rows import Argument, Plain
from paddleport_mappings.signatures import bind, tensor_members
from tests.support import ROOT
from tests.support.parity import run_text


@pytest.mark.parametrize("script", ["index_torch.py", "index_runtime.py", "index_shapes.py"])
def test_the_generated_tables_are_current(script, tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / script, tmp_path], check=True, capture_output=True)
    written = list(tmp_path.iterdir())
    assert written
    stale = [path.name for path in written if path.read_text() != Path(GENERATED, path.name).read_text()]
    assert not stale, f"run scripts/{script}"


def test_rows_name_only_what_torch_has():
    tables = {"torch.": functions.ROWS, "torch.nn.": nn.LAYERS, "torch.nn.functional.": nn.FUNCTIONAL}
    assert [prefix + name for prefix, rows in tables.items() for name in rows if not torch_name(prefix + name)] == []
    assert [name for name in unsupported.ROWS if not resolve(name).exists] == []
    method_names, attribute_names = tensor_members()
    assert {*methods.ROWS, *methods.COMMON_ELSEWHERE} - method_names == set()
    assert {*attributes.READ, *attributes.ASSIGNED} - attribute_names == set()


def test_plain_rows_name_only_what_paddle_has():
    plain = [name for name, row in {**methods.ROWS, **attributes.READ}.items() if isinstance(row, Plain)]
    assert [name for name in plain if not method_support(name).in_paddle] == []
    names = [row.name or name for name, row in functions.ROWS.items() if isinstance(row, Plain)]
    assert not run_text("paddle", f"import paddle\nresult = [n for n in {names} if not hasattr(paddle, n)]")


def test_every_method_that_a_row_sends_to_the_runtime_is_there():
    sent = [name for name, row in methods.ROWS.items() if not isinstance(row, Plain) or row.when]
    assert [name for name in sent if not method_support(name).in_runtime] == []


def test_a_name_resolves_by_any_of_its_spellings():
    assert resolve("torch.functional.F.relu").path == "paddleport_rt.nn.functional.relu"
    assert resolve("torch.nn.Linear.forward").written == "torch.nn.Linear"
    assert not resolve("torch.nn.NotALayer").exists
    assert "C++" in resolve("torch._C._anything_at_all").why_marked
    assert "--with torchy" in resolve("torchy.nn").why_marked


@pytest.mark.parametrize(
    ("name", "kinds", "keywords", "bound"),
    [
        ("torch.Tensor.max", [], {}, [[]]),
        ("torch.Tensor.max", [UNKNOWN], {"keepdims": INT}, [["dim", "keepdim"]]),
        ("torch.Tensor.max", [UNKNOWN], {}, [["other"], ["dim"]]),
        ("torch.Tensor.max", [INT], {"dim": INT}, []),
        ("torch.Tensor.split", [STRING], {}, []),
        ("torch.Tensor.view", [INT, INT], {}, [["size"]]),
        ("torch.cat", [TENSORS], {"axis": INT}, [["tensors", "dim"]]),
        ("torch.roll", [TENSOR], {}, []),
    ],
)
def test_binding(name, kinds, keywords, bound):
    found = bind(name, [Argument(kind) for kind in kinds], {key: Argument(kind) for key, kind in keywords.items()})
    assert [list(binding.arguments) for binding in found] == bound


def test_the_runtime_finds_modules_where_the_converter_does():
    from paddleport_rt._by_name import COUNTERPARTS, module_name

    assert {name: module_name(name) for name in COUNTERPARTS} == {name: SUPPLIED[name] for name in COUNTERPARTS}
