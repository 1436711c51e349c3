#!/usr/bin/env python3
"""Record a real zsh in tmux, in a throwaway project, and draw its screen as docs/terminal.svg.

Usage: tests/picture.py BINARY
"""

import html
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COLUMNS, ROWS = 96, 40
CELL_WIDTH, CELL_HEIGHT, MARGIN = 8.4, 19, 16
COLOURS = {31: "#f47067", 32: "#8ddb8c", 33: "#e3b341", 34: "#6cb6ff", 35: "#dcbdfb", 36: "#76e3ea"}
FILES = {"src/app.py": 900, "src/db.py": 400, "src/__pycache__/app.pyc": 5200, "src/__pycache__/db.pyc": 3100,
         "tests/old.pyc": 4000, "data/orders.csv": 480_000, "media/intro.mov": 9_400_000, "notes.txt": 80}
ZSHRC = """PROMPT='%F{blue}%~%f $ '
unsetopt prompt_sp
eval "$(oterminus init zsh)"
"""
KEY, ENTER = "C-g", "Enter"
STEPS = [
    ["what are the 2 biggest files here", KEY, ENTER],
    ["delete the pyc files", KEY, KEY, ENTER],
    ["oterminus undo", ENTER, "y", ENTER],
    ["clean up old docker stuff", KEY],
]


def record(binary: Path, home: Path) -> str:
    for name, size in FILES.items():
        path = home / "shop" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"x" * size)
    (home / ".zshrc").write_text(ZSHRC)
    env = {"HOME": str(home), "PATH": f"{binary.parent}:{os.environ['PATH']}", "LANG": "C.UTF-8", "TERM": "xterm-256color",
           "OTERMINUS_PLANNER": "rules"}

    def tmux(*args: str) -> str:
        command = ["tmux", "-S", str(home / "tmux"), *args]
        return subprocess.run(command, env=env, cwd=home / "shop", check=True, capture_output=True, text=True).stdout

    tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), "zsh")
    try:
        for keys in (keys for step in STEPS for keys in step):
            time.sleep(1)
            tmux("send-keys", keys)
        time.sleep(1)
        return tmux("capture-pane", "-p", "-e").rstrip()
    finally:
        tmux("kill-server")
        time.sleep(1)  # The shell writes its last event as it exits.


def draw(screen: str) -> str:
    rows, look = [], dict[str, str]()
    for number, line in enumerate(screen.split("\n"), 1):
        spans = ""
        for index, piece in enumerate(re.split(r"\x1b\[([0-9;]*)m", line)):
            if index % 2:
                restyle(look, [int(code or 0) for code in piece.split(";")])
            elif piece:
                attributes = "".join(f' {name}="{value}"' for name, value in look.items())
                spans += f"<tspan{attributes}>{html.escape(piece)}</tspan>"
        rows.append(f'<text x="{MARGIN}" y="{MARGIN + number * CELL_HEIGHT - 5}" xml:space="preserve">{spans}</text>')
    width, height = round(COLUMNS * CELL_WIDTH) + 2 * MARGIN, len(rows) * CELL_HEIGHT + 2 * MARGIN
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" fill="#d1d7e0" font-size="14"'
        ' font-family="Menlo, Consolas, DejaVu Sans Mono, monospace">',
        '<rect width="100%" height="100%" rx="8" fill="#1c2128"/>', *rows, "</svg>\n"])


def restyle(look: dict[str, str], codes: list[int]) -> None:
    for code in codes:
        if code == 0:
            look.clear()
        elif code == 1:
            look["font-weight"] = "bold"
        elif code == 2:
            look["fill-opacity"] = "0.6"
        elif code == 39:
            look.pop("fill", None)
        elif code in COLOURS:
            look["fill"] = COLOURS[code]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as home:
        screen = record(Path(sys.argv[1]).resolve(), Path(home).resolve())
    (Path(__file__).resolve().parents[1] / "docs/terminal.svg").write_text(draw(screen))


if __name__ == "__main__":
    main()
