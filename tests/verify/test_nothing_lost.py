"""Whatever the program writes, SRC and OUT stay as they were."""

import os
from pathlib import Path

import pytest

import paddleport
from paddleport.verify import verify
from paddleport.verify.sandbox import mirror, overlay

HARMFUL = """\
import os, shutil, sys
from pathlib import Path
import torch

here = Path(__file__).resolve().parent
runs = torch.tensor(len((here / "log.txt").read_text()) + len(Path("../beside.txt").read_text()))
with open(here / "log.txt", "a") as log:
    log.write("more\\n")
seen = torch.tensor([len(os.listdir("data/many")), os.path.getsize("data/huge.bin") // 2**30])
torch.save({"runs": runs}, "large.pt")
with open("data/many/7.txt", "r+") as file:
    first = torch.tensor(int(file.read()))
    file.truncate(0)
os.remove("data/many/8.txt")
os.replace("data/many/9.txt", "moved.txt")
shutil.rmtree("old")
Path(__file__).write_text("")
Path(sys.argv[1], "by_argument.txt").write_text("1")
Path(sys.argv[2]).write_text("1")
"""


@pytest.fixture(params=["overlay", "mirror"])
def sandbox(request, monkeypatch):
    """The first is a mirror too, where the system allows no overlay."""
    if request.param == "mirror":
        monkeypatch.setattr(overlay.Overlay, "may_cover", staticmethod(lambda trees: False))
    monkeypatch.setattr(mirror, "_LARGEST_FILE", 5000)
    monkeypatch.setattr(mirror, "_MOST_ENTRIES", 15)


def state(folder):
    files = (path for path in folder.rglob("*") if path.name != "huge.bin")
    return {path: (path.lstat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in files}


@pytest.mark.parametrize("output", ["out", "src/out"])
def test_writes_land_elsewhere(work, sandbox, output):
    many = {f"src/{folder}/{n}.txt": str(n) for folder in ("data/many", "old") for n in range(20)}
    beside = {"beside.txt": "abc", "src/beside.txt": "abc"}
    work.write({"src/run.py": HARMFUL, "src/log.txt": "one\n", "src/large.pt": b"x" * 9000, **beside, **many})
    paddleport.convert(work / "src", work / output, runtime="installed")
    with open(work / "src/data/huge.bin", "wb") as file:
        file.truncate(50 * 2**30)  # sparse, so only a copy would fill the disk
    before = state(work / "src"), state(work / output)

    command = ["run.py", str(work / "src"), str(work / "elsewhere.txt")]
    verification = verify(work / "src", work / output, command)

    assert verification.ok, verification.divergences
    assert (state(work / "src"), state(work / output)) == before
    assert verification.traces.outside == [str(work / "elsewhere.txt")]
    assert "data/huge.bin" in verification.from_source
    for side in ("torch", "Paddle"):
        kept = Path(verification.traces.folders[side])
        assert (kept / "log.txt").read_text() == "one\nmore\n"
        assert {"large.pt", "by_argument.txt"} <= set(os.listdir(kept))


def test_a_write_by_the_projects_real_path_harms_nothing(work, sandbox):
    path = str(work / "src/best.pt")
    text = f"import torch\nx = torch.ones(1)\ntry:\n    torch.save(x, {path!r})\nexcept OSError:\n    pass\n"
    work.write({"src/run.py": text, "src/best.pt": "trained"})
    paddleport.convert(work / "src", work / "out", runtime="installed")
    assert verify(work / "src", work / "out", ["run.py"]).ok
    assert work.read("src/best.pt") == "trained"


RESUMING = """\
import os
import torch

start = torch.load("last.pt") if os.path.isfile("last.pt") else torch.zeros(1)
scale = torch.tensor(float(open("scale.txt").read()))
torch.save(start + scale, "last.pt")
"""


def test_each_side_starts_from_the_same_files(work, sandbox):
    work.write({"src/run.py": RESUMING, "src/scale.txt": "1"})
    paddleport.convert(work / "src", work / "out", runtime="installed")
    work.write({"src/scale.txt": "2", "out/last.pt": "left by an earlier run on Paddle"})
    verification = verify(work / "src", work / "out", ["run.py"])
    assert verification.ok, verification.divergences
    assert verification.from_source == ["scale.txt"]
    work.write({"out/scale.txt": "3"})  # a hand edit is part of the conversion
    assert not verify(work / "src", work / "out", ["run.py"]).ok


def test_a_report_or_a_recording_replaces_only_its_own_kind(work):
    work.write({"src/run.py": "import torch\nx = torch.ones(1)\n", "config.json": '{"format": 1}', "index.html": "<p>"})
    for _ in range(2):
        work.convert("--report", "r.json", "--report", "r.html")
    for name in ("config.json", "index.html"):
        before = work.read(name)
        assert "not a paddleport report" in work.run("verify", "src", "out", "--report", name, "--", "run.py", status=2)
        assert "not a paddleport report" in work.convert("--report", name, status=2)
        assert "not a recording" in work.run("verify", "src", "out", "--record", name, "--", "run.py", status=2)
        assert work.read(name) == before
    work.write({"old": b"paddleport recording 1\n"})
    work.run("verify", "src", "out", "--record", "old", "--", "run.py")
