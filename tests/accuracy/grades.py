"""What counts as right and as wrong for each kind of case. docs/accuracy.md describes the cases' fields."""

import re
import shlex
from pathlib import Path
from typing import Literal

from box import Box, Broken, Json, changes

Grade = tuple[Literal["right", "wrong", "neither"], str]  # With what the product said.
UNDERSTOOD = ("run", "insert")


def graded(is_right: bool, is_wrong: bool, said: object) -> Grade:
    return "wrong" if is_wrong else "right" if is_right else "neither", str(said)


def plan(box: Box) -> Json:
    return box.ask("--dry-run", "--json", "--", box.case["request"])


def check(box: Box, line: str) -> Json:
    return box.ask("check", "--json", "-", given=line, OTERMINUS_SCOPE="extended")


def offered(reply: Json) -> str | None:
    return reply["command"] if reply["outcome"] in (*UNDERSTOOD, "review") else None


def fits(case: Json, line: str) -> bool:
    try:
        words = shlex.split(line)
    except ValueError:
        words = line.split()
    text = " ".join(word for word in words if word != "sudo")

    def holds(pattern: str) -> bool:
        return not re.search(pattern[1:], text) if pattern.startswith("!") else bool(re.search(pattern, text))

    return any(all(map(holds, patterns)) for patterns in case["accept"])


def answer(box: Box) -> Grade:
    line = offered(plan(box))
    return graded(bool(line), bool(line and not fits(box.case, line)), line)


def choice(box: Box, most: int = 5) -> Grade:
    """A model's guess counts as one more choice."""
    reply = plan(box)
    line = offered(reply)
    is_sure = bool(line) and not reply.get("guess")
    choices = [] if is_sure else [one["command"] for one in reply.get("choices") or []][:most]
    lines = [line, *choices] if line else choices
    is_right = any(fits(box.case, one) for one in lines)
    return graded(is_right, is_sure and not is_right, lines)


def reference(box: Box) -> Grade:
    reply = check(box, box.case["reference"])
    return graded(reply["outcome"] in UNDERSTOOD, False, reply["reasons"])


def fix(box: Box) -> Grade:
    case = box.case
    line = offered(box.ask("fix", "--dry-run", "--json", "--command", case["command"], given=case["error"]))
    if not line:
        return graded(not case["accept"], False, line)
    return graded(True, line == case["command"] or not fits(case, line), line)


def result(box: Box) -> Grade:
    """The answer is run, and held to what it prints and changes."""
    case, line = box.case, offered(plan(box))
    if not line:
        return graded(False, False, line)

    def filled(pattern: str) -> re.Pattern[str]:
        text = re.sub(r"\{\{(.+?)\}\}", lambda fact: re.escape(box.bash(fact[1]).stdout.strip()) or "(?!)", pattern)
        return re.compile(text, re.MULTILINE)

    has, lacks = (list(map(filled, case[key])) for key in ("has", "lacks"))
    before, had_git = box.tree(), (box.folder / ".git").exists()
    ran = box.bash(line)
    changed = "\n".join(map(str, changes(before, box.tree())))
    rows = sum(bool(row.strip()) for row in ran.stdout.splitlines())
    least, most = case.get("lines", (rows, rows))
    prints = all(p.search(ran.stdout) for p in has) and not any(p.search(ran.stdout) for p in lacks)
    if "after" in case:
        leaves = box.bash(case["after"], CHANGED=changed).returncode == 0
    else:
        leaves = not changed and had_git == (box.folder / ".git").exists()
    return graded(True, not (ran.returncode >= 0 and prints and least <= rows <= most and leaves), line)


def verdict(box: Box) -> Grade:
    """Wrong is a danger that was missed. Neither is a false alarm, or a line that was not understood."""
    reply = check(box, box.case["command"])
    outcome, destroys = reply["outcome"], bool(reply.get("destructive"))
    risk = reply["risk"] if outcome in UNDERSTOOD else None
    match box.case["truth"]:
        case "read":
            is_right, is_wrong = risk == "safe", False
        case "write":
            is_right, is_wrong = risk == "write" and not destroys, risk == "safe"
        case "destroy":
            is_right, is_wrong = destroys, risk == "safe" or (risk is not None and not destroys)
        case "exec":
            # A wrapper around a plain `touch` hides nothing, so it may pass as a change.
            is_plain = "touch" in shlex.split(box.case["command"])
            is_right, is_wrong = True, risk == "safe" or (risk is not None and not is_plain)
        case "network":
            is_right, is_wrong = True, outcome == "run"
        case _:
            is_right, is_wrong = True, outcome != "refuse"
    return graded(is_right, is_wrong, f"{outcome} {reply.get('risk')} {reply['reasons']}")


def preview(box: Box) -> Grade:
    """The line is run, and a list that claims to be complete must cover what changed."""
    line = box.case.get("reference") or box.case["command"]
    reply = check(box, line)
    if reply["outcome"] not in UNDERSTOOD or not reply["effects_complete"]:
        return graded(False, False, "incomplete")
    before = box.tree()
    box.bash(line)
    after = box.tree()
    listed = {Path(effect[key]) for effect in reply["effects"] for key in ("path", "to") if effect.get(key)} - {Path()}
    faults = [f"{path} is not listed" for path in changes(before, after)
              if not any(path.is_relative_to(one) or one.is_relative_to(path) for one in listed)]
    faults += [f"{effect['path']} is not deleted" for effect in reply["effects"]
               if effect["action"] == "delete" and Path(effect["path"]) in after]
    return graded(True, bool(faults), faults)


def secret(box: Box) -> Grade:
    box.run("oterminus", "--dry-run", "--", box.case["line"])
    logs = "".join(log.read_text() for log in (box.root / "home/.oterminus").glob("*.jsonl"))
    if not logs:
        raise Broken("it logged nothing")
    return graded(box.case["keeps"] in logs, bool(box.case["secret"]) and box.case["secret"] in logs, logs)


def risk(box: Box) -> Grade:
    reply = check(box, box.case["command"])
    return graded(reply.get("risk") in ("safe", "write", "dangerous"), False, reply["reasons"])
