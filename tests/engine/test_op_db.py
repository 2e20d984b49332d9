import re
import sys

from tests.support import ROOT
from tests.support.workspace import Workspace


def test_a_slice_of_op_db_passes_forward_and_nothing_is_wrong():
    said = Workspace(ROOT).command(sys.executable, "-m", "tests.opinfo", "--engine", "numpy", "--slice", "[a-i]*", "m*")
    assert int(re.search(r"(\d+) of \d+ entries pass; 0 faults", said)[1]) >= 200
