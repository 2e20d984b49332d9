import os
import subprocess
import sys


class Workspace:
    """A folder in which the real command line runs."""

    def __init__(self, root):
        self.root = root

    def __truediv__(self, path):
        return self.root / path

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write({name: self.read(name).replace(old, new)})

    def snapshot(self, folder):
        """Every file's bytes, without paddleport's own records."""
        paths = [path for path in (self.root / folder).rglob("*") if path.is_file() and ".paddleport" not in path.parts]
        return {path.relative_to(self.root / folder).as_posix(): path.read_bytes() for path in paths}

    def command(self, *words, status=0, **options):
        options.setdefault("cwd", self.root)
        run = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
        assert run.returncode == status, run.stdout + run.stderr
        assert not run.stderr.startswith("Traceback")
        return run.stdout + run.stderr

    def run(self, *words, **options):
        return self.command(sys.executable, "-m", "paddleport", *words, **options)

    def convert(self, *words, **options):
        return self.run("convert", "src", "-o", "out", "--runtime", "installed", *words, **options)

    def git(self, *words, **options):
        return self.command("git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words, **options)

    def with_site(self):
        """An environment in which the packages of the folder `site` count as installed."""
        return {**os.environ, "PYTHONPATH": os.pathsep.join([str(self / "site"), os.environ.get("PYTHONPATH", "")])}
