import subprocess
import sys


def test_ordinary_calls_convert_without_loading_libcst():
    program = (
        "import sys; from paddleport.source import convert_source\n"
        "print(convert_source('import torch\\ny = (a + b).max(dim=1), torch.ones(2, 3, dtype=t)').text)\n"
        "print('libcst' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines()[-2:] == ["y = rt.method.max(a + b, dim=1), rt.ones(2, 3, dtype=t)", "False"]
