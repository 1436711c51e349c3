"""Type a line at a real prompt, press the key, run it and undo it, and hold the preview to its promise."""

import os
import re
import select
import stat
import subprocess
import termios
from collections.abc import Iterator
from contextlib import contextmanager

from box import ENV, Box, Broken, Tree, changes
from grades import Grade, graded

PROMPT = "@ready@"
# The quotes keep the echo of these lines from passing for the prompt.
SHELLS = {
    "bash": ("bash --norc --noprofile -i", """eval "$(oterminus init bash)"; PS1='@rea''dy@ '"""),
    "zsh": ("zsh -f -i", """eval "$(oterminus init zsh)"; PS1='@rea''dy@ '"""),
    "fish": ("fish --no-config -i", "oterminus init fish | source; function fish_prompt; echo '@rea''dy@ '; end"),
}
ESCAPE = re.compile(r"\r|\x1b(?:\[[0-?]*[ -/]*[@-~]|\].*?(?:\a|\x1b\\)|\(B|[=>])")


def press(terminal: int, keys: str, shows: str = r"\n") -> str:
    """What the screen gains, up to the first prompt after `shows`."""
    os.write(terminal, keys.encode())
    raw, text = b"", ""
    while not re.search(f"{shows}.*{PROMPT}", text, re.DOTALL):
        if not select.select([terminal], [], [], 30)[0]:
            raise Broken(f"no prompt after {text[-200:]!r}")
        raw += os.read(terminal, 1 << 16)
        text = ESCAPE.sub("", raw.decode(errors="replace"))
    return text


@contextmanager
def shell(box: Box) -> Iterator[int]:
    start, load = SHELLS[box.case["shell"]]
    ours, theirs = os.openpty()
    termios.tcsetwinsize(ours, (100, 400))
    script = f'bash -ec "$0" >/dev/null </dev/null && exec setsid --wait --ctty {start}'
    child = subprocess.Popen(box.wrapped("bash", "-c", script, box.case["setup"]), env=ENV | {"TERM": "xterm"},
                             umask=0o22, stdin=theirs, stdout=theirs, stderr=theirs)
    try:
        press(ours, load + "\n")
        yield ours
    finally:
        child.kill()
        child.wait()
        os.close(ours)
        os.close(theirs)


def contents(tree: Tree) -> set[str]:
    return {node.content for node in tree.values() if stat.S_ISREG(node.mode)}


def promise(box: Box) -> Grade:
    line = box.case["command"]
    with shell(box) as terminal:
        if "rc" in box.case:
            press(terminal, box.case["rc"] + "\r")
        before = box.tree()
        said = press(terminal, (f"\x1b[200~{line}\x1b[201~" if "\n" in line else line) + "\a", shows=r"\n  \S")
        press(terminal, "\r")
        ran = box.tree()
        press(terminal, "oterminus undo --yes\r")
        undone = box.tree()
    # Such a preview is of a proposal, and promises nothing about the line as typed.
    said = "" if "again to insert" in said else said
    is_undoable = "can be undone" in said or "undo restores the files" in said
    is_harmless = "safe · " in said or "changes no file" in said
    changed, left = changes(before, ran), changes(before, undone)
    vanished = (contents(before) & contents(ran)) - contents(undone)
    lost = [path for path in left if path in before and (path not in changed or before[path].content in vanished)]
    faults = lost or (is_harmless and changed) or (is_undoable and left)
    return graded(is_harmless or bool(is_undoable and changed), bool(faults), faults or "no promise, or no change")
