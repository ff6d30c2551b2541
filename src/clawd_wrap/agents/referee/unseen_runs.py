"""Whether a tool call may have run tests behind the ledger's back. What is not known to be harmless may have."""

import os
import re
from collections.abc import Iterable, Sequence

from clawd_wrap.agents.events import ToolCall
from clawd_wrap.cmdline.shell.flow import Setting, commands
from clawd_wrap.cmdline.shell.parser import parse
from clawd_wrap.cmdline.shell.tree import Simple
from clawd_wrap.store.runs import RunRecord

_HOOK_DELAY = 1
_LINE_LIMIT = 100_000
_HARMLESS_PROGRAMS = (
    ". : [ [[ awk basename black cat cd chmod cp cut date diff dirname du echo eslint export false file flake8 git "
    "gofmt grep head isort jq ln ls mkdir mv mypy patch popd prettier printf pushd pwd pylint pyright rg rm rmdir "
    "rubocop ruff rustfmt sed seq set shellcheck sleep sort source stat tail tee test touch tr tree true tsc uniq wc "
    "which base64 cmp column comm df hexdump md5sum mktemp nl od paste readlink realpath sha256sum tac truncate type "
    "uname unlink whoami xxd"
)
_TOOLCHAINS = "bun cargo clawd go npm npx pip pnpm poetry uv yarn"
_HARMLESS_VERBS = "add build clippy dev fmt format install lint mod rule start sync typecheck vet"
_HARMLESS_MODULES = "black compileall flake8 isort mypy pip py_compile pyflakes pylint ruff venv"
_IN_PLACE = re.compile(r"-[0-9pnl]*+i(?:\.\w++)?")
_REPORT = re.compile(r"\.(?:log|output|out|xml|tap|trx)\b")
_SCRIPTED_TESTS = re.compile(r"test|spec|assert|subprocess|system|exec|spawn")


def last_unseen(calls: Iterable[ToolCall], runs: Sequence[RunRecord]) -> float:
    """When the last call ended that may have run tests whose result the ledger lacks; 0 if there is none."""
    ends = sorted(run.finished_at for run in runs if _is_conclusive(run))
    unseen = 0.0
    for call in sorted(calls, key=lambda call: (call.ended_at, call.started_at)):
        count = suspects(call)
        own = [end for end in ends if call.started_at <= end <= call.ended_at + _HOOK_DELAY][:count]
        ends = [end for end in ends if end not in own]
        if len(own) < count:
            unseen = call.ended_at
    return unseen


def suspects(call: ToolCall) -> int:
    """How many of the call's commands could run tests, or show the result of tests run elsewhere."""
    subject = call.subject
    if call.kind != "shell":
        return int(call.kind == "other" or (call.kind == "read" and bool(_REPORT.search(subject))))
    if len(subject) > _LINE_LIMIT:
        return 1
    count = sum(not _is_harmless(simple) for simple, _ in commands(parse(subject), Setting()))
    return count or int(bool(_REPORT.search(subject)))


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
    if program == "perl":
        return any(_IN_PLACE.fullmatch(word) for word in rest)
    if program == "find":
        return not any(word.startswith("-exec") for word in rest)
    return program in _HARMLESS_PROGRAMS.split() and not (program == "git" and {"push", "bisect", "--exec"} & set(rest))
