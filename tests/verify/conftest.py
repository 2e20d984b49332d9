import tempfile
import textwrap

import pytest

import paddleport
from paddleport.verify import compare, record


@pytest.fixture(autouse=True)
def _own_temporary_folder(tmp_path_factory, monkeypatch):
    """The files that a run wrote are kept there."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path_factory.mktemp("t")))


class Program:
    """`src/run.py`, converted and recorded once."""

    def __init__(self, work, text, files=None, **options):
        self.work, self._options = work, options
        work.write({"src/run.py": textwrap.dedent(text), **(files or {})})
        paddleport.convert(work / "src", work / "out", runtime="installed", jobs=1)
        self.converted = work.read("out/run.py")
        record(work / "src", ["run.py"], work / "recording", **options)

    def compare(self, *edits):
        """Edits are pairs of old and new text in the conversion."""
        self.work.write({"out/run.py": self.converted})
        for old, new in edits:
            self.work.replace("out/run.py", old, new)
        paths = (self.work / name for name in ("src", "out", "recording"))
        return compare(*paths, keep_going=self._options.get("keep_going", False))

    def assert_same(self, *edits):
        verification = self.compare(*edits)
        assert verification.ok, verification.divergences
        return verification

    def divergence(self, old, new):
        (found,) = self.compare((old, new)).divergences
        return found


@pytest.fixture
def program(work):
    return lambda *args, **options: Program(work, *args, **options)
