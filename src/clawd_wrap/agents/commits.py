"""The commits that a shell command made. The line says where to look, and git's reflog says what happened."""

import functools
import os
import re
from collections import Counter
from collections.abc import Iterator

from clawd_wrap.agents.events import ShellCommand
from clawd_wrap.agents.tool_calls import CLOCK_SLACK
from clawd_wrap.cmdline.shell.flow import Setting, commands, moved
from clawd_wrap.cmdline.shell.parser import parse
from clawd_wrap.cmdline.shell.tree import Group, Step
from clawd_wrap.worktree import reflog

_LAUNCHERS = ("command", "env", "exec", "nice", "nohup", "sudo", "time", "timeout", "xargs")
_SHELLS = ("bash", "sh", "zsh")
_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_NOTHING_TO_COMMIT = r"(?m)^(?:nothing|nothing added|no changes added) to commit"
_REPOSITORIES = 10


def commits_made(command: ShellCommand) -> list[str]:
    if "commit" not in command.line:
        return []
    attempts = list(_attempts(command.line, Setting()))
    repeats = "xargs" in command.line or _has_loop(parse(command.line))
    if len(attempts) == 1 and not repeats and _was_refused(attempts[0], command):
        return []
    made = []
    for folder, count in Counter(attempt.folder or "." for attempt in attempts).most_common(_REPOSITORIES):
        recent = _committed_since(os.path.join(command.cwd, folder), command.started_at - CLOCK_SLACK, command.text)
        made += recent if repeats else recent[:count]
    return made


def _was_refused(attempt: Setting, command: ShellCommand) -> bool:
    """The reflog counts in seconds, so alone it could offer someone else's commit from just before the call."""
    if attempt.owns_exit:
        return command.exit != 0
    return "status" not in command.line and re.search(_NOTHING_TO_COMMIT, command.text) is not None


def _has_loop(steps: list[Step]) -> bool:
    groups = (step.command for step in steps if isinstance(step.command, Group))
    return any(group.opener in ("for", "while", "until") or _has_loop(group.body) for group in groups)


def _attempts(line: str, outer: Setting, depth: int = 0) -> Iterator[Setting]:
    for simple, setting in commands(parse(line), outer):
        words = [word.text for word in simple.words]
        programs = [os.path.basename(word) for word in words]
        if programs[0] in _SHELLS and len(words) > 2 and words[1].endswith("c") and not depth:
            yield from _attempts(words[2], setting, depth + 1)
        elif programs[0] in ("git", *_LAUNCHERS) and "git" in programs:
            verb, folders = _git_verb(words[programs.index("git") + 1 :])
            if verb == "commit" and "--dry-run" not in words:
                yield setting._replace(folder=functools.reduce(moved, folders, setting.folder))


def _git_verb(arguments: list[str]) -> tuple[str, list[str]]:
    """Also the folders that git changes to on the way."""
    folders: list[str] = []
    words = iter(arguments)
    for word in words:
        if not word.startswith("-"):
            return word, folders
        option, equals, value = word.partition("=")
        if option in _OPTIONS_WITH_VALUE and not equals:
            value = next(words, "")
        if option in ("-C", "--git-dir"):
            folders.append(value)
    return "", folders


def _committed_since(folder: str, since: float, output: str) -> list[str]:
    """Newest first. One that git announced in `output` counts however late the hook is."""
    announced = tuple(re.findall(r"(?m)^\[[^]\n]{1,300} ([0-9a-f]{7,64})\] ", output))
    made = (move for move in reflog.moves(folder, seconds=5) or () if move.is_commit)
    return [move.commit for move in made if move.at >= int(since) or move.commit.startswith(announced)]
