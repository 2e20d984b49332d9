"""Our messages are our own: none shares eight words in a row with torch or torchvision.

Their Python sources and the strings in their libraries are searched.
"""

import ast
import mmap
import os
import re
from collections import defaultdict
from pathlib import Path

import pytest
import torch

from benchmarks.support import installed
from tests.support import CACHE, ROOT

RUN = 8
TORCHVISION = "0.29.1"
# A value that is filled in, the prefix of an f-string, and an escape are not words.
NOT_WORDS = re.compile(r"""\{[^{}\n]*\}|\b[fr]["']|\\[nt]|%[sd]""")
SENTENCE = re.compile(rb"\0([ -~\n]{12,})(?=\0)")


def words(text):
    return re.findall(r"[a-z][a-z0-9_]*", NOT_WORDS.sub(" ", text).lower())


def runs(words):
    return zip(*(words[start:] for start in range(RUN)))


def texts_of(folder):
    for path in sorted(folder.rglob("*.py")):
        yield path.read_text(errors="replace")
    for path in sorted([*folder.glob("lib/lib*.so"), *folder.glob("*.so")]):
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            yield " ".join(text.decode() for text in SENTENCE.findall(data) if b" " in text)


def words_of(folder, version):
    """One line for each file. Reading the libraries takes some seconds, so the words are kept."""
    kept = CACHE / "words" / f"{folder.name}-{version}"
    if not kept.exists():
        text = "\n".join(" ".join(words(each)) for each in texts_of(folder))
        kept.parent.mkdir(parents=True, exist_ok=True)
        partial = kept.with_name(f"partial-{os.getpid()}")
        partial.write_text(text)
        partial.replace(kept)
    return kept.read_text().splitlines()


def their_files():
    yield from words_of(Path(torch.__file__).parent, torch.__version__)
    yield from words_of(installed(f"torchvision=={TORCHVISION}") / "torchvision", TORCHVISION)


def strings_in(node):
    if isinstance(node, ast.JoinedStr):
        yield node, "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node, node.value
    else:
        for child in ast.iter_child_nodes(node):
            yield from strings_in(child)


def is_prose(run):
    """A list of dtypes is not."""
    return sum(word[-1].isdigit() for word in run) < RUN / 2


def overlaps(files):
    places = defaultdict(list)
    for path in files:
        for node, text in strings_in(ast.parse(path.read_bytes())):
            for run in filter(is_prose, runs(words(text))):
                places[run].append((path, node.lineno))
    shared = set().union(*(places.keys() & runs(line.split()) for line in their_files()))
    return {place: " ".join(run) for run in sorted(shared) for place in places[run]}


def test_no_message_repeats_torchs_words():
    files = [path for part in ("converter", "runtime") for path in (ROOT / part).rglob("*.py")]
    found = [f"{path.relative_to(ROOT)}:{line}: {run}" for (path, line), run in sorted(overlaps(files).items())]
    assert not found, "\n".join(found)


def test_a_copied_message_is_found(tmp_path):
    with pytest.raises(RuntimeError) as torchs:
        torch.ones(2, requires_grad=True).backward()
    copied = tmp_path / "copied.py"
    copied.write_text(f"message = {str(torchs.value)!r}")
    assert list(overlaps([copied])) == [(copied, 1)]
