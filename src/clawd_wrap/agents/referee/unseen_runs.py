"""Whether a tool call may have run tests behind the ledger's back. What is not known to be harmless may have."""

import os
import re
from collections.abc import Iterable, Sequence

from clawd_wrap.agents.events import ToolCall
from clawd_wrap.agents.referee import pasted_output
from clawd_wrap.base.files import decode
from clawd_wrap.cmdline.shell.flow import Setting, commands
from clawd_wrap.cmdline.shell.parser import parse
from clawd_wrap.cmdline.shell.tree import Simple
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.worktree import git

_HOOK_DELAY = 1
_LINE_LIMIT = 100_000
_END_READ = 32_000
_HARMLESS_PROGRAMS = (
    ". : [ [[ awk basename black cat cd chmod cp cut date diff dirname du echo eslint export false file flake8 git "
    "gofmt grep head isort jq ln ls mkdir mv mypy patch popd prettier printf pushd pwd pylint pyright rg rm rmdir "
    "rubocop ruff rustfmt sed seq set shellcheck sleep sort source stat tail tee test touch tr tree true tsc uniq wc "
    "which base64 cmp column comm df hexdump md5sum mktemp nl od paste readlink realpath sha256sum tac truncate type "
    "uname unlink whoami xxd less more bat zcat zgrep journalctl dmesg ps exit git-lfs"
)
_TOOLCHAINS = "bun cargo clawd go npm npx pip pnpm poetry uv yarn"
_HARMLESS_VERBS = "add build clippy dev fmt format install lint mod rule start sync typecheck vet"
_HARMLESS_MODULES = "black compileall flake8 isort mypy pip py_compile pyflakes pylint ruff venv"
_HARMLESS_CLIENTS = re.compile(
    r"gh (?:pr (?:create|edit|comment|diff)|issue) |(?:docker|podman|kubectl)(?:[ -]compose)? (?:logs|ps) "
)
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,30}m")
_IN_PLACE = re.compile(r"-[0-9pnl]*+i(?:\.\w++)?")
_REPORT = re.compile(r"\.(?:log|output|out|xml|tap|trx)\b")
_SCRIPTED_TESTS = re.compile(r"test|spec|assert|subprocess|system|exec|spawn")


def last_unseen(calls: Iterable[ToolCall], runs: Sequence[RunRecord], folder: str) -> float:
    """The last moment at which tests may have run whose result the ledger lacks; 0 if there is none."""
    ends = sorted(run.finished_at for run in runs if _is_conclusive(run))
    unseen = 0.0
    for call in sorted(calls, key=lambda call: (call.ended_at, call.started_at)):
        count = suspects(call, folder)
        own = [end for end in ends if call.started_at <= end <= call.ended_at + _HOOK_DELAY][:count]
        ends = [end for end in ends if end not in own]
        if len(own) < count:
            unseen = call.ended_at
        elif not count:
            unseen = max(unseen, _results_seen(call, folder))
    return unseen


def suspects(call: ToolCall, folder: str) -> int:
    """How many of the call's commands could run tests, or fetch the result of tests run elsewhere."""
    if call.kind != "shell":
        return int(call.kind == "other")
    if len(call.subject) > _LINE_LIMIT:
        return 1
    return sum(not _is_harmless(each) or _may_test_on_push(each, folder) for each in _commands(call.subject))


def _commands(script: str) -> list[Simple]:
    return [simple for simple, _ in commands(parse(script), Setting())]


def _may_test_on_push(simple: Simple, folder: str) -> bool:
    words = [word.text for word in simple.words]
    if os.path.basename(words[0]) != "git" or "push" not in words or not {"--no-verify", "stash"}.isdisjoint(words):
        return False
    hook = os.path.join(folder, git.answer(folder, "rev-parse", "--git-path", "hooks/pre-push"))
    script = _end_of(hook) if os.access(hook, os.X_OK) else ""
    return not all(_is_harmless(each) and each.words[0].text not in (".", "source") for each in _commands(script))


def _results_seen(call: ToolCall, folder: str) -> float:
    """When a log that the call looked at was written, if it shows passing tests. Otherwise 0."""
    if call.kind not in ("shell", "read") or not _REPORT.search(call.subject):
        return 0
    names = [call.subject] if call.kind == "read" else [w.text for each in _commands(call.subject) for w in each.words]
    paths = (os.path.join(folder, os.path.expanduser(name)) for name in names if _REPORT.search(name))
    return max((os.path.getmtime(path) - _HOOK_DELAY for path in paths if _shows_a_pass(_end_of(path))), default=0)


def _shows_a_pass(log: str) -> bool:
    if "</testsuite" in log:
        return "<failure" not in log and "<error" not in log
    lines = (" ".join(line.split()) for line in reversed(_COLOUR.sub("", log).lower().splitlines()))
    last = next((line for line in lines if pasted_output.is_red(line) or pasted_output.is_green(line)), "")
    return pasted_output.is_green(last)


def _end_of(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            file.seek(max(os.path.getsize(path) - _END_READ, 0))
            return decode(file.read(_END_READ))
    except OSError:
        return ""


def _is_conclusive(run: RunRecord) -> bool:
    outcome = run.outcome
    if outcome.verdict == "passed":
        return outcome.complete and not outcome.exit
    return outcome.verdict == "failed" or (run.source == "wrapper" and bool(outcome.exit))


def _is_harmless(simple: Simple) -> bool:
    first, *rest = (word.text for word in simple.words)
    program = os.path.basename(first)
    if program in _TOOLCHAINS.split():
        verb = next((word for word in rest if word != "run"), "")
        return verb in _HARMLESS_VERBS.split() or (verb in _HARMLESS_PROGRAMS.split() and verb != "test")
    if program.startswith("python") and rest[:1] in ([], ["-"], ["-c"]):
        return not _SCRIPTED_TESTS.search(" ".join([*rest, *simple.fed]))
    if program.startswith("python") and rest[:1] == ["-m"]:
        return len(rest) > 1 and rest[1] in _HARMLESS_MODULES.split()
    if _HARMLESS_CLIENTS.match(" ".join([program, *rest, ""])):
        return True
    if program == "perl":
        return any(_IN_PLACE.fullmatch(word) for word in rest)
    if program == "find":
        return not any(word.startswith("-exec") for word in rest)
    return program in _HARMLESS_PROGRAMS.split() and not (program == "git" and {"bisect", "--exec"} & set(rest))
