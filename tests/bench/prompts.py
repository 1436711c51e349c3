"""Time keys at the prompts of real shells, on a pseudo-terminal."""

import os
import pty
import select
import signal
import statistics
import termios
import time
from collections.abc import Callable
from pathlib import Path

ALIASES = 3000
PRESSES = 21
# How each starts with no start-up file, loads the integration, sets its prompt and defines an alias.
SHELLS = {
    "zsh": ("zsh -f -i", 'eval "$(oterminus init zsh)"; PS1="ready> "', "alias a{0}='git log -n {0}'"),
    "bash": ("bash --norc -i", 'eval "$(oterminus init bash)"; PS1="ready> "', "alias a{0}='git log -n {0}'"),
    "fish": ("fish --no-config -i", "oterminus init fish | source; function fish_prompt; echo 'ready> '; end",
             "function a{0}; git log -n {0} $argv; end"),
}


class Prompt:
    def __init__(self, shell: str, binary: Path, folder: Path, env: dict[str, str], setup: str) -> None:
        start, load, _ = SHELLS[shell]
        (folder / "oterminus").symlink_to(binary)
        (folder / "setup").write_text(f"{setup}\n{load}\n")
        self.child, self.terminal = pty.fork()
        if self.child == 0:
            termios.tcsetwinsize(0, (50, 200))
            os.chdir(folder)
            os.execvpe(shell, start.split(), env | {"PATH": f"{folder}:{env['PATH']}"})
        self.time("source ./setup\r", "ready>")

    def time(self, keys: str, *awaited: str) -> float:
        """Milliseconds from typing the keys until these texts have appeared, one after another."""
        while select.select([self.terminal], [], [], 0.05)[0]:
            os.read(self.terminal, 1 << 16)
        start, seen = time.perf_counter(), b""
        os.write(self.terminal, keys.encode())
        for text in map(str.encode, awaited):
            while text not in seen:
                if not select.select([self.terminal], [], [], 60)[0]:
                    raise TimeoutError(f"no {text!r} after {seen[-300:]!r}")
                seen += os.read(self.terminal, 1 << 16)
            seen = seen.partition(text)[2]
        return 1000 * (time.perf_counter() - start)

    def close(self) -> None:
        os.kill(self.child, signal.SIGKILL)
        os.waitpid(self.child, 0)
        os.close(self.terminal)


def key_press(shell: str, binary: Path, folder: Path, env: dict[str, str]) -> float:
    """The median time from the key on a request until the prompt is back, each time at a fresh prompt."""
    prompt = Prompt(shell, binary, folder, env, "\n".join(map(SHELLS[shell][2].format, range(ALIASES))))
    times = []
    for _ in range(PRESSES):
        prompt.time("where am i", "i")
        times.append(prompt.time("\a", "pwd", "ready>"))
        prompt.time("\r", folder.name, "ready>")
    prompt.close()
    return statistics.median(times)


def typed_line(shell: str, binary: Path, folder: Path, env: dict[str, str], line: str,
               prepare: Callable[[Path], None], runs: int) -> tuple[float, float]:
    """The median times from Enter on a line until the next prompt, without `protect` and with it, taken in turns."""
    places = [folder / setting for setting in ("false", "true")]
    for place in places:
        place.mkdir()
    prompts = [Prompt(shell, binary, place, env | {"OTERMINUS_PROTECT": place.name}, "") for place in places]
    times: tuple[list[float], list[float]] = [], []
    for _ in range(runs):
        for prompt, place, own in zip(prompts, places, times):
            prepare(place)
            prompt.time(f"{line}; printf %s-%s has ended", "d")
            own.append(prompt.time("\r", "has-ended", "ready>"))
    for prompt in prompts:
        prompt.close()
    return statistics.median(times[0]), statistics.median(times[1])
