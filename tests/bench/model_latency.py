#!/usr/bin/env python3
"""Time OTerminus's model answers beside a bare request to the same Ollama model, in one run.

OLLAMA_HOST and OTERMINUS_MODEL choose the model. The requests come one to a line on standard input, and
are planned in the working directory. Nothing is executed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path

INSTRUCTION = "Turn the request into one Linux shell command. Reply in JSON."
EXAMPLES = [
    ("list all files with details", "ls -la"),
    ("find the text files", "find . -type f -name '*.txt'"),
    ("search for hello in notes.md", "grep hello notes.md"),
    ("how big is the vendor folder", "du -sh vendor"),
    ("copy a.txt to b.txt", "cp a.txt b.txt"),
    ("show the last 4 commits", "git log --oneline -n 4"),
]
SCHEMA = {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]}
WARM_UP = "print the working directory"


def bare(request: str) -> None:
    """One line of instruction, six fixed examples as chat turns, and no checks."""
    messages = [{"role": "system", "content": INSTRUCTION}]
    for ask, line in EXAMPLES:
        messages += [{"role": "user", "content": ask}, {"role": "assistant", "content": json.dumps({"command": line})}]
    body = {
        "model": os.environ["OTERMINUS_MODEL"],
        "messages": [*messages, {"role": "user", "content": request}],
        "format": SCHEMA,
        "stream": False,
        "options": {"temperature": 0, "num_predict": 160},
    }
    host = os.environ["OLLAMA_HOST"]
    url = f"{host if '://' in host else f'http://{host}'}/api/chat"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, json.dumps(body).encode(), timeout=300) as reply:
        reply.read()


def ours(binary: Path, home: str, request: str) -> None:
    """The whole process, with its checks and any repair."""
    env = os.environ | {"HOME": home, "OTERMINUS_PLANNER": "model"}
    done = subprocess.run([binary, "--dry-run", "--json", "--", request], env=env, capture_output=True, check=False)
    trace = json.loads(done.stdout)["trace"]
    if not any(step.startswith("model:ask") for step in trace):
        raise LookupError(f"it did not reach the model: {done.stdout.decode().strip()}")


def seconds(ask: Callable[[str], None], request: str) -> float:
    start = time.perf_counter()
    ask(request)
    return time.perf_counter() - start


def measure(name: str, ask: Callable[[str], None], requests: list[str]) -> dict[str, float]:
    """Each side runs as a block, because the server caches the start of only one prompt."""
    first = seconds(ask, WARM_UP)
    times = {}
    for request in requests:
        try:
            times[request] = seconds(ask, request)
        except LookupError as why:
            print(f"skipped {request!r}: {why}", file=sys.stderr)
    if not times:
        sys.exit("no request reached the model")
    median, longest = statistics.median(times.values()), max(times.values())
    print(f"{name}: median {median:.2f} s, longest {longest:.2f} s, of {len(times)}; first use {first:.1f} s", flush=True)
    return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--limit", type=float, default=2, help="greatest ratio of the medians that passes")
    args = parser.parse_args()
    if not {"OLLAMA_HOST", "OTERMINUS_MODEL"} <= os.environ.keys():
        parser.error("set OLLAMA_HOST and OTERMINUS_MODEL")
    requests = [line.strip() for line in sys.stdin if line.strip()]
    with tempfile.TemporaryDirectory() as home:
        own = measure("oterminus", lambda request: ours(args.binary.resolve(), home, request), requests)
    plain = measure("bare", bare, list(own))
    ratio = statistics.median(own.values()) / statistics.median(plain.values())
    print(f"ratio of medians: {ratio:.2f}")
    return int(ratio > args.limit)


if __name__ == "__main__":
    sys.exit(main())
