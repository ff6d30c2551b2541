"""The plugins' declarations, cut down to what a shell can check without starting Python."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from clawd_wrap.cmdline.declarations import Declarations
from clawd_wrap.cmdline.launchers import GENERAL
from clawd_wrap.cmdline.vocabulary import plain_name
from clawd_wrap.sdk.command import Command, Launcher

# The other general launchers are part of the shell, change user or machine, or take a line rather than words.
_GENERAL_NAMES = {"timeout", "gtimeout", "env", "nice", "xvfb-run", "mise", "asdf"}
_PYTHONS = ["python3", *(f"python3.{minor}" for minor in range(10, 16))]
_FUNCTION_NAME = re.compile(r"[A-Za-z_.][A-Za-z0-9_./+-]*")
_SHELL_WORDS = re.compile(
    r"clawd.*|\.+|alias|and|begin|break|builtin|case|cd|command|contains|continue|declare|do|done|echo|elif|else|end"
    r"|esac|eval|exec|exit|export|false|fi|for|functions?|if|in|kill|local|not|or|path|printf|pwd|read|return|select"
    r"|set|shift|source|status|string|switch|test|then|time|trap|true|type|typeset|unset|until|wait|whence|while"
)


class Program(NamedTuple):
    """How to read a program's arguments. All lists hold globs whose only wildcard is `*`."""

    bare: bool = False
    """It runs tests unless its first argument is one of `idle`."""
    idle: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    """Words that make it a test run."""
    roams: bool = False
    """A cue may come after other operands."""
    starts: bool = False
    """It starts another program without a verb."""
    verbs: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Words after which comes a program ("open"), any one word ("wild") or just more ("skip")."""


def programs(declared: Declarations) -> dict[Program, list[str]]:
    """Names without their versions, grouped by how their arguments are read."""
    by_name: dict[str, list[Command | Launcher]] = defaultdict(list)
    for each in _reachable(declared):
        modules = each.modules if isinstance(each, Command) else ""
        for name in f"{each.programs} {modules}".split():
            by_name[plain_name(name)].append(each)
    grouped = defaultdict(list)
    for name in sorted(filter(_FUNCTION_NAME.fullmatch, by_name)):
        grouped[_program(by_name[name])].append(name)
    return grouped


def names(declared: Declarations) -> list[str]:
    """What to look for on PATH. Each name costs start-up time, and a source file is not called that way."""
    found = [name for each in _reachable(declared) for name in each.programs.split()]
    return _definable(name for name in found + _PYTHONS if not name.endswith((".js", ".mjs", ".py", ".phar")))


def locations(declared: Declarations) -> list[str]:
    found = [path.removeprefix("./") for each in _reachable(declared) for path in each.locations.split()]
    found += [f"{path}3" for path in found if path.endswith("/python")]
    return _definable([f"./{path}" for path in found] + [path for path in found if "/" in path])


def latecomers(declared: Declarations) -> list[str]:
    """What `pip install` may add to an environment that is already active."""
    return _definable(
        ["python", *(name for each in declared.commands if each.modules for name in each.programs.split())]
    )


def _definable(found: Iterable[str]) -> list[str]:
    return sorted({name for name in found if _FUNCTION_NAME.fullmatch(name) and not _SHELL_WORDS.fullmatch(name)})


def _reachable(declared: Declarations) -> list[Command | Launcher]:
    launchers = [each for each in declared.launchers if each not in GENERAL and not each.contained]
    general = [each._replace(programs=name) for each in GENERAL for name in _GENERAL_NAMES & {*each.programs.split()}]
    return [*declared.commands, *launchers, *general]


def _program(declared: list[Command | Launcher]) -> Program:
    commands = [each for each in declared if isinstance(each, Command)]
    if bare := [command for command in commands if not command.cues]:
        return Program(bare=True, idle=_globs(["--help", "-h", "--version", *bare[0].idle_verbs.split()]))
    return Program(
        cues=_globs(cue for command in commands for cue in _cues(command)),
        roams=any("" in command.verbs and not all(cue.startswith("-") for cue in command.cues) for command in commands),
        starts=any(isinstance(each, Launcher) and "" in each.verbs for each in declared),
        verbs=_verbs(declared),
    )


def _cues(command: Command) -> list[str]:
    return command.cues if command.hints or command.tasks else [verb.split()[-1] for verb in command.verbs]


def _verbs(declared: list[Command | Launcher]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    roles: dict[str, set[str]] = {"wild": set(), "open": set(), "skip": set()}
    for each in declared:
        for words in map(str.split, each.verbs):
            for word, following in itertools.pairwise([*words, ""]):
                last = "open" if isinstance(each, Launcher) and not following else "skip"
                roles["wild" if following == "*" else last].add(word)
    return tuple((role, globs) for role, words in roles.items() if (globs := _globs(words - {"*"})))


def _globs(patterns: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({glob for pattern in patterns for glob in _without_classes(pattern)}))


def _without_classes(pattern: str) -> list[str]:
    """`a[-_]b` as `a-b` and `a_b`, since fish has no classes. Ranges, `?` and any further class widen to `*`."""
    if listed := re.fullmatch(r"([^[]*+)\[(-?[^]!^-]++-?)\](.*)", pattern):
        head, members, tail = listed.groups()
        return [_widen(head + member + tail) for member in members]
    return [_widen(pattern)]


def _widen(pattern: str) -> str:
    return re.sub(r"\[[^][]*+\]|[?\\]", "*", pattern)
