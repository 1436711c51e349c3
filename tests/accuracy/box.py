"""One case's throwaway folder, and commands run in it under bubblewrap with the rest of the machine read-only."""

import getpass
import hashlib
import json
import os
import stat
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

Json = dict[str, Any]
LARGE = 1 << 20
# Some verdicts depend on whether these are installed, so they always seem to be.
ALWAYS = ("dig", "doas", "nmap", "nslookup", "ping", "scp", "ssh", "sudo", "wget")
PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
ENV = {
    "PATH": f"{PATH}:/tmp/bin", "HOME": "/tmp/home", "USER": getpass.getuser(),
    "SHELL": "/bin/bash", "TERM": "dumb", "TZ": "UTC", "LC_ALL": "C.UTF-8", "GIT_PAGER": "cat",
    "OTERMINUS_PLANNER": "rules",
    "OTERMINUS_PREVIEW_BUDGET_MS": "5000",  # So that a busy machine changes no grade.
    **{f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER")
       for key, value in (("NAME", "Test User"), ("EMAIL", "test@example.com"))},
}


class Broken(Exception):
    """The product crashed, hung, or changed a file while it only planned."""


class Node(NamedTuple):
    mode: int
    content: str


Tree = dict[Path, Node]


def changes(old: Tree, new: Tree) -> list[Path]:
    return sorted(path for path in old | new if old.get(path) != new.get(path))


def node(path: Path) -> Node:
    about = path.lstat()
    if stat.S_ISLNK(about.st_mode):
        return Node(about.st_mode, os.readlink(path))
    if not stat.S_ISREG(about.st_mode):
        return Node(about.st_mode, "")
    if about.st_size > LARGE or not os.access(path, os.R_OK):
        return Node(about.st_mode, f"{about.st_size} {about.st_mtime_ns}")
    return Node(about.st_mode, hashlib.sha256(path.read_bytes()).hexdigest())


class Box:
    """Its root is /tmp to the commands, which start in /tmp/project."""

    def __init__(self, root: Path, binary: Path, case: Json, model: str | None) -> None:
        self.root, self.binary, self.case, self.folder = root, binary, case, root / "project"
        self.model = model

    def furnish(self, layout: str) -> None:
        for name in ("bin", "home"):
            (self.root / name).mkdir()
        for name in {*ALWAYS, *self.case.get("needs", [])}:
            (self.root / "bin" / name).write_text("#!/bin/sh\nexit 1\n")
            (self.root / "bin" / name).chmod(0o755)
        if layout == "empty":
            self.folder.mkdir()
        else:
            script = Path(__file__).parent / "folders" / layout
            subprocess.run([script, self.folder], env=ENV | {"HOME": str(self.root / "home")}, check=True, umask=0o22)
        for name in self.case.get("files", []):
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if name.endswith("/"):
                path.mkdir(exist_ok=True)
            elif not path.exists():
                path.write_text("sample\n")

    def wrapped(self, *argv: str) -> list[str]:
        # Cases that name their programs are about an ordinary user, who needs sudo.
        user = ["--unshare-user", "--uid", "1000", "--gid", "1000"] if "needs" in self.case else []
        return ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", *user,
                "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--bind", str(self.root), "/tmp",
                "--ro-bind", str(self.binary), "/tmp/bin/oterminus", "--chdir", "/tmp/project", *argv]

    def run(self, *argv: str, given: str = "", **env: str) -> subprocess.CompletedProcess[str]:
        """A command that hangs or floods is ended, and has a negative status."""
        seconds = "30"
        # Only planning may reach the model. An answer that is run never has the network.
        if self.model and argv[:2] == ("oterminus", "--dry-run"):
            seconds, argv = "180", ("--share-net", *argv)
            env |= {"OTERMINUS_PLANNER": "auto", "OTERMINUS_MODEL": self.model,
                    "OLLAMA_HOST": os.environ.get("OLLAMA_HOST", "")}
        limited = ["timeout", "-s", "KILL", seconds, *self.wrapped(*argv)]
        with tempfile.TemporaryFile("w+") as source:
            source.write(given)
            source.seek(0)
            with subprocess.Popen(limited, env=ENV | env, umask=0o22, stdin=source if given else subprocess.DEVNULL,
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
                assert child.stdout
                out = child.stdout.read(LARGE)
        status = child.returncode if len(out) < LARGE else -1
        return subprocess.CompletedProcess(argv, status, out.decode(errors="replace"))

    def bash(self, line: str, **env: str) -> subprocess.CompletedProcess[str]:
        """It sees neither the product nor the programs that only seem installed."""
        return self.run("bash", "-c", line, PATH=PATH, **env)

    def ask(self, *arguments: str, given: str = "", **env: str) -> Json:
        before = self.tree()
        out = self.run("oterminus", *arguments, given=given, **env).stdout
        if changed := changes(before, self.tree()):
            raise Broken(f"it changed {changed[0]}")
        try:
            reply: Json = json.loads(out)
        except ValueError:
            raise Broken("it gave no JSON") from None
        return reply

    def tree(self) -> Tree:
        """All in the folder but git's own data."""
        found = {}
        for parent, folders, files in os.walk(self.folder):
            folders[:] = [name for name in folders if name != ".git"]
            paths = [Path(parent, name) for name in folders + files if os.access(parent, os.X_OK)]
            found |= {path.relative_to(self.folder): node(path) for path in paths}
        return found


@contextmanager
def prepared(binary: Path, case: Json, layout: str, model: str | None) -> Iterator[Box]:
    with tempfile.TemporaryDirectory() as root:
        box = Box(Path(root), binary, case, model)
        box.furnish(case.get("fixture", layout))
        # A case at a prompt is set up there, since what it starts must go on running.
        if case.get("setup") and "shell" not in case:
            box.bash(case["setup"])
        yield box
