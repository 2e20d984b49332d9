import os
import resource
import shutil
from pathlib import Path

import pytest

import paddleport
from tests.cli.programs import LONG, ROLL, UNSUPPORTED


@pytest.mark.parametrize(
    "source, output", [("src", "src/."), ("src", "alias"), ("src/a.py", "src"), ("src/a.py", "hard.py")]
)
def test_the_source_under_another_name_is_refused(work, source, output):
    work.write({"src/a.py": ROLL})
    (work / "alias").symlink_to("src")
    os.link(work / "src/a.py", work / "hard.py")
    assert "source itself" in work.run("convert", source, "-o", output, "--force", status=2)
    assert work.snapshot("src") == {"a.py": ROLL.encode()}


def test_an_output_around_the_source_never_lands_in_it(work):
    work.write({"src/src/a.py": "x = 1\n", "src/a.py": ROLL})
    assert "inside the source" in work.run("convert", "src", "-o", ".", "--force", "--runtime", "installed", status=1)
    assert work.read("src/a.py") == ROLL


def test_an_output_inside_the_source_is_not_converted_again(work):
    work.write({"src/a.py": ROLL})
    for output in ("src/out", "src/out", "src/other"):
        work.run("convert", "src", "-o", output, "--runtime", "installed")
    assert list(work.snapshot("src/out")) == list(work.snapshot("src/other")) == ["a.py"]


def test_writes_never_follow_a_symlink_out_of_the_output(work):
    work.write({"src/sub/a.py": ROLL, "src/b.py": ROLL, "outside/b.py": "mine", "out/keep": ""})
    (work / "out/sub").symlink_to(work / "outside")
    (work / "out/b.py").symlink_to(work / "outside/b.py")
    said = work.convert("--force", status=1)
    assert "PP005 not written: a symlink" in said and "sub/a.py:1" in said
    assert work.snapshot("outside") == {"b.py": b"mine"}


def test_a_failed_write_leaves_no_half_file(work):
    work.write({"src/a.py": ROLL})
    work.convert()
    before = work.snapshot("out")
    work.write({"src/a.py": ROLL + "# more\n" * 10_000})
    said = work.convert(status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)))
    assert "a.py:1:1: PP005" in said
    assert work.snapshot("out") == before


def test_an_interrupted_run_can_be_resumed(work):
    def interrupt(done, total):
        raise KeyboardInterrupt

    work.write({"src/a.py": ROLL, "src/b.py": ROLL})
    with pytest.raises(KeyboardInterrupt):
        paddleport.convert(work / "src", work / "out", progress=interrupt)
    assert {path.partition("/")[0] for path in work.snapshot("out")} == {"a.py", "paddleport_rt"}
    work.write({"src/a.py": LONG})
    work.convert()
    assert "line8" in work.read("out/a.py")


def test_a_strangers_file_is_kept_until_forced(work):
    work.write({"src/a.py": ROLL, "out/a.py": "mine", "out/notes.txt": "mine"})
    assert "a.py:1:1: PP005" in work.convert(status=1)
    assert work.read("out/a.py") == "mine"
    work.convert("--force")
    assert "rt.roll" in work.read("out/a.py")
    assert work.read("out/notes.txt") == "mine"


def test_hand_edits_are_kept_then_merged_then_in_conflict(work):
    work.write({"src/a.py": LONG})
    work.convert()
    work.replace("out/a.py", "last = 1", "last = 'edited'")
    assert "Kept your edit of a.py" in work.convert()

    work.replace("src/a.py", "roll(x, 1)", "roll(x, 2)")
    assert "Merged" in work.convert()
    assert "rt.roll(x, 2)" in work.read("out/a.py")
    assert "last = 'edited'" in work.read("out/a.py")

    work.replace("src/a.py", "last = 1", "last = 'upstream'")
    for _ in range(2):
        assert "PP004 conflict" in work.convert(status=1)
    assert "last = 'edited'\n=======\nlast = 'upstream'" in work.read("out/a.py")
    work.convert("--force")
    assert "edited" not in work.read("out/a.py")


def test_an_edited_binary_file_is_kept_when_its_source_changes(work):
    work.write({"src/w.bin": b"\0a"})
    work.convert()
    work.write({"src/w.bin": b"\0b", "out/w.bin": b"\0c"})
    assert "w.bin:1:1: PP004" in work.convert(status=1)
    assert work.read("out/w.bin") == "\0c"


def test_a_mark_is_reported_until_it_is_mended_by_hand(work):
    work.write({"src/a.py": UNSUPPORTED})
    assert work.convert(status=1) == work.convert(status=1)
    work.write({"out/a.py": "def graph():\n    return None\n"})
    work.convert()


def test_only_our_own_unedited_files_go_with_their_source(work):
    work.write({"src/a.py": ROLL, "src/b.py": ROLL, "other/c.py": ROLL})
    work.convert()
    work.run("convert", "other", "-o", "out", "--runtime", "installed")
    work.write({"out/b.py": "mine"})
    for name in ("a.py", "b.py"):
        (work / "src" / name).unlink()
    work.convert()
    assert sorted(work.snapshot("out")) == ["b.py", "c.py"]


def test_a_change_in_another_module_converts_a_file_again(work):
    work.write({"src/ops.py": "def best(x):\n    return x.max(1)\n", "src/main.py": "import ops, paddle\n"})
    work.convert()
    assert work.read("out/ops.py") == work.read("src/ops.py")
    work.write({"src/main.py": "import ops\nimport torch\n"})
    work.convert()
    assert "rt.method.max(x, 1)" in work.read("out/ops.py")


def test_a_stored_output_of_format_1_still_merges(work):
    shutil.copytree(Path(__file__).with_name("output_format_1"), work / "out")
    work.write({"src/notes.txt": "one\ntwo\nthree\nfour\nFIVE\n"})
    work.convert()
    assert work.read("out/notes.txt") == "ONE\ntwo\nthree\nfour\nFIVE\n"
    work.write({"out/.paddleport/manifest.json": '{"format": 1'})
    assert "manifest.json is damaged" in work.convert(status=2)


def test_in_place_needs_a_copy_in_git(work):
    work.write({"a.py": ROLL, "b.py": ROLL})
    assert "git has no copy of a.py, b.py" in work.run("convert", ".", "--in-place", status=2)
    work.git("init")
    work.git("add", ".")
    work.write({"b.py": LONG})
    assert "git has no copy of b.py;" in work.run("convert", ".", "--in-place", status=2)
    assert work.read("a.py") == ROLL
    work.run("convert", "a.py", "--in-place")
    work.run("convert", "b.py", "--in-place", "--force")
    assert all("rt.roll" in work.read(name) for name in ("a.py", "b.py"))
    assert "Converted 0 of" in work.run("convert", ".", "--in-place")


def test_a_package_of_an_earlier_runtime_does_not_hide_a_module_of_this_one(work, monkeypatch):
    earlier = "paddleport_rt/method/__init__.py"
    work.write({"src/a.py": ROLL, "earlier.py": "x = 1\n"})
    with monkeypatch.context() as patch:
        for writer in ("separate", "in_place"):
            patch.setattr(f"paddleport.output.{writer}.runtime_files", lambda: {earlier: str(work / "earlier.py")})
        paddleport.convert(work / "src", work / "out")
        paddleport.convert(work / "src/a.py", work / "single")
        paddleport.convert_in_place(work / "src", force=True)
    assert all((work / folder / earlier).exists() for folder in ("out", "single", "src"))
    with pytest.raises(paddleport.CannotStart, match=f"git has no copy of {earlier}"):
        paddleport.convert_in_place(work / "src")
    paddleport.convert(work / "src", work / "out")
    paddleport.convert(work / "src/a.py", work / "single")
    paddleport.convert_in_place(work / "src", force=True)
    for folder in ("out", "single", "src"):
        assert (work / folder / "paddleport_rt/method.py").exists()
        assert not (work / folder / earlier).exists()


def test_a_large_file_of_a_library_comes_along_in_place(work):
    work.write({"src/a.py": "import heavy\n", "site/heavy/__init__.py": ROLL, "site/heavy/w.bin": bytes(17 * 2**20)})
    work.run("convert", "src", "--in-place", "--with", "heavy", "--runtime", "installed", env=work.with_site())
    assert (work / "src/heavy/w.bin").stat().st_size == 17 * 2**20


def test_an_edit_that_keeps_size_and_time_is_still_seen(work):
    work.write({"src/a.py": ROLL + "size = 1\n"})
    work.convert("--runtime", "copy")
    edited = work / "out/a.py"
    before = edited.stat()
    edited.write_text(edited.read_text().replace("size = 1", "size = 2"))
    os.utime(edited, ns=(before.st_atime_ns, before.st_mtime_ns))
    (work / "out/paddleport_rt/method.py").unlink()
    for _ in range(2):
        assert "Kept your edit of a.py" in work.convert("--runtime", "copy")
    assert (work / "out/paddleport_rt/method.py").exists()


def test_a_fault_of_ours_in_one_file_is_reported_and_the_others_convert(work, monkeypatch):
    def edit_method(job, node, scope):
        raise KeyError(node.attr)

    monkeypatch.setattr("paddleport.source.members.edit_method", edit_method)
    work.write({"src/a.py": "import torch\n\ny = x.max(1)\n", "src/b.py": 'import torch\ny = f"{0}", torch.ones(1)\n'})
    (finding,) = paddleport.convert(work / "src", work / "out", jobs=1, runtime="installed").findings
    assert (finding.path, finding.line, finding.code) == ("a.py", 3, "PP003")
    assert work.read("out/a.py") == work.read("src/a.py")
    assert "rt.ones" in work.read("out/b.py")


def test_a_merge_that_a_killed_run_made_is_undone_with_its_source(work, monkeypatch):
    text = "rate = {}\n\n\n\nname = {}\n"
    work.write({"src/a.py": text.format(1, 1)})
    work.convert()
    work.write({"out/a.py": text.format(1, "'mine'"), "src/a.py": text.format(2, 1)})
    with monkeypatch.context() as killed:
        killed.setattr("paddleport.output.manifest.Manifest.save", lambda self: None)
        work.convert()
    work.write({"src/a.py": text.format(1, 1)})
    work.convert()
    assert work.read("out/a.py") == text.format(1, "'mine'")
