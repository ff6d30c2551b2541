"""How a plugin declares test commands and the programs that start them, and arguments as a declaration reads them.

Lists of names are strings, separated by spaces; sdk.options has the notation for options.
"""

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import Literal, NamedTuple

from clawd_wrap.sdk.options import FORWARDED, OPERAND, SEPARATOR, Option, Token, table, tokens
from clawd_wrap.sdk.script_arguments import passed_on, runs_nothing, stops_early
from clawd_wrap.sdk.selection import DEFAULT_TARGET, WIDER, Invocation, Selection

_NOT_IN_A_PATH = frozenset("$`{}")
_NOT_IN_A_PLAIN_PATH = _NOT_IN_A_PATH | frozenset("^*+?|()[]\\")
_OFF = ("0", "false")

_HELP = "-h|-help|--help --version"


class Arguments:
    """The words after a runner's name. Options are named by their last declared spelling."""

    def __init__(self, command: "Command", words: Sequence[str]) -> None:
        self.command = command
        self.words = tuple(words)
        self._tokens = self._split()
        leading = [token for token in self._tokens if token.role == OPERAND]
        self.verb = _verb(command.verbs, [token.name for token in leading])
        """The declared verb that the operands start with, or None."""
        self._operands = leading[len((self.verb or "").split()) :]
        self.forwarded = [token.name for token in self._tokens if token.role == FORWARDED]
        """The words after `--`."""
        if command.forwards == "operands":
            self._operands += [token for token in self._tokens if token.role == FORWARDED]

    @classmethod
    def of(cls, command: "Command", invocation: Invocation) -> "Arguments":
        """The runner's own arguments in `invocation`, without its launchers."""
        return cls(command, invocation.argv[invocation.arguments_at :])

    @property
    def operands(self) -> list[str]:
        """The words that are no verb, option or option's value."""
        return [token.name for token in self._operands]

    @property
    def tasks(self) -> list[str]:
        """The operands that name a test task."""
        return [word for word in self.operands if self._is_task(word)]

    @property
    def runs_tests(self) -> bool:
        if self.verb is None or self._with_role("help") or self._switched_on("idle"):
            return False
        if not self.verb and set(self.operands[:1]) & set(self.command.idle_verbs.split()):
            return False
        if self.command.launcher and runs_nothing(self.forwarded):
            return False
        return not self.command.tasks or bool(self.tasks)

    @property
    def fail_fast(self) -> bool:
        if self.command.launcher and stops_early(self.words):
            return True
        declared = self.command.stops_early
        by_default = declared(self) if callable(declared) else declared
        return (by_default or self._switched_on("fail_fast")) and not self._switched_on("keep_going")

    @property
    def folders(self) -> list[str]:
        """The changes of working folder, in order."""
        places = [token.value for token in self._with_role("chdir") if token.value]
        return [posixpath.dirname(place) if self._is_manifest(place) else place for place in places]

    def narrows(self, selection: Selection) -> bool:
        """Whether `selection` is less than what the bare command runs."""
        here = (path == "." or (path.startswith("*.") and path[2:].isalnum()) for path in selection.paths)
        return bool(self.with_variants_apart(selection).filters) or (bool(selection.paths) and not any(here))

    def with_variants_apart(self, selection: Selection) -> Selection:
        declared = {token.text for token in self._with_role("variant")} | set(self.command.variants.split())
        widening = self.command.widening.split()
        variants = (
            WIDER * (word.partition("=")[0] in widening) + word for word in selection.filters if word in declared
        )
        return selection._replace(
            filters=tuple(word for word in selection.filters if word not in declared),
            variants=(*selection.variants, *variants),
        )

    def has(self, *names: str) -> bool:
        """Whether any of these options is given."""
        return bool(self._named(names))

    def values(self, *names: str) -> list[str]:
        """The values of these options, in order."""
        return [token.value for token in self._named(names) if token.value is not None]

    def split_at_operand(self) -> tuple["Arguments", tuple[str, ...]]:
        """The arguments up to and including the first of `operands`, and the words after it."""
        end = self._operands[0].end if self._operands else len(self.words)
        return Arguments(self.command, self.words[:end]), self.words[end:]

    def selection(
        self, *, paths: Iterable[str] | None = None, filters: Iterable[str] = (), target: str | None = None
    ) -> Selection:
        """What the declaration says is selected, plus `filters`. Given `paths`, the operands are left to the caller."""
        found = [token.value for token in self._with_role("path") if token.value]
        narrowing = [*filters, *(token.text for token in self._with_role("filter") + self._with_role("variant"))]
        if paths is None:
            paths, others = self._sort_operands()
            narrowing += others
        if self.command.forwards == "script":
            narrowing += passed_on(self.forwarded)
        places, parts = _places([*found, *paths])
        return Selection(
            tuple(sorted(set(places))) or ((".",) if self.command.runs_here else ()),
            tuple(sorted({*narrowing, *parts})),
            self._target() if target is None else target,
        )

    def without_selection(self, *also: str) -> list[str]:
        """The words without paths, filters and the options named in `also`. Verbs, tasks and the rest stay."""
        dropped = {token for token in self._tokens if token.role in ("filter", "path")} | set(self._named(also))
        if self.command.operands != "ignored":
            dropped |= {token for token in self._operands if not self._is_task(token.name)}
        if self.command.forwards == "script" and passed_on(self.forwarded):
            dropped |= set(self._with_role(FORWARDED))
        kept = [token for token in self._tokens if token not in dropped]
        if kept and kept[-1].role == SEPARATOR:
            kept.pop()
        return self._respell(kept, broken={token.start for token in dropped})

    def without(self, *names: str) -> list[str]:
        """The words without these options."""
        dropped = self._named(names)
        return self._respell([one for one in self._tokens if one not in dropped], {token.start for token in dropped})

    def spelt(self, *names: str) -> list[str]:
        """The words that give these options."""
        return self._respell(self._named(names), {token.start for token in self._clustered()})

    @staticmethod
    def passed_on(words: Sequence[str]) -> list[str] | None:
        """The filters in arguments for an unknown script, or None if they ask for help or a list."""
        return None if runs_nothing(words) else passed_on(words)

    def _split(self) -> list[Token]:
        options, clusters = self.command.option_table, self.command.clusters
        found = list(tokens(self.words, options, clusters))
        separator = next((token for token in found if token.role == SEPARATOR), None)
        if separator and self.command.forwards == "options":
            return [*found[: found.index(separator) + 1], *tokens(self.words, options, clusters, separator.end)]
        return found

    def _respell(self, kept: list[Token], broken: set[int]) -> list[str]:
        words: list[str] = []
        written = 0
        for token in kept:
            if token.start in broken:
                words.append(token.text)
            else:
                words += self.words[max(token.start, written) : token.end]
            written = token.end
        return words

    def _clustered(self) -> list[Token]:
        return [token for token, following in pairwise(self._tokens) if token.start == following.start]

    def _sort_operands(self) -> tuple[list[str], list[str]]:
        kind = self.command.operands
        paths: list[str] = []
        filters: list[str] = []
        for word in self.operands:
            if self._is_task(word) or (kind == "ignored" and _NOT_IN_A_PATH.isdisjoint(word)):
                continue
            is_path = kind == "paths" or (kind == "patterns" and _is_plain_path(word))
            (paths if is_path else filters).append(word)
        return paths, filters

    def _target(self) -> str:
        if not self.command.launcher:
            return ""
        return " ".join(sorted(set(self.tasks))) or DEFAULT_TARGET

    def _is_task(self, word: str) -> bool:
        return "=" not in word and any(fnmatchcase(word, glob) for glob in self.command.tasks.split())

    def _is_manifest(self, path: str) -> bool:
        return any(fnmatchcase(posixpath.basename(path), glob) for glob in self.command.manifests.split())

    def _named(self, names: Sequence[str]) -> list[Token]:
        return [token for token in self._tokens if token.name in names and token.role not in (OPERAND, FORWARDED)]

    def _with_role(self, role: str) -> list[Token]:
        return [token for token in self._tokens if token.role == role]

    def _switched_on(self, role: str) -> bool:
        return any(token.value not in _OFF for token in self._with_role(role))


class Command(NamedTuple):
    """A command that runs tests."""

    boss: str
    """The name of the boss that its failures summon, in capitals."""
    programs: str
    """Its names, without a folder."""
    example: str = ""
    """A usual command line, for the table of runners. Each built-in boss has exactly one."""
    modules: str = ""
    """Its names after `python -m`."""
    locations: str = ""
    """The paths by which it is often called, such as ./gradlew."""
    manifests: str = ""
    """File names or globs that mark the root of a suite."""
    verbs: tuple[str, ...] = ("",)
    """The first operands of a test run, such as "nextest run"; "" if none is needed, `*` for any one word."""
    idle_verbs: str = ""
    """First operands with which it runs no test."""
    tasks: str = ""
    """Globs, one of which an operand must match, for a tool that takes a list of tasks. `test` is the usual one."""
    hints: str = ""
    """Globs, one of which matches a word of every test run; needed only where `verbs` and `tasks` do not tell."""
    operands: Literal["paths", "patterns", "filters", "ignored"] = "paths"
    """What its other operands are. A pattern that looks like a plain path counts as one."""
    forwards: Literal["operands", "script", "options"] = "operands"
    """What the words after `--` are: more operands, arguments for an unknown script, or more options."""
    options: str = ""
    """Options that do not narrow the run. Only those that take a value need declaring."""
    filters: str = ""
    """Options that narrow the run."""
    shifting: str = ""
    """Those of `filters`, by their last spelling, that pick other tests as files or results change, as a shard does."""
    variants: str = ""
    """Options and filters that pick another suite, such as a config file: part of the selection, but not partial."""
    widening: str = ""
    """Those of `variants`, by their last spelling, that only add tests to the bare command's."""
    paths: str = ""
    """Options whose value is a file or folder to run."""
    idle: str = ""
    """Options with which it runs no test, besides -h, --help and --version."""
    fail_fast: str = ""
    """Options with which a red run stops early."""
    keep_going: str = ""
    """Options that overrule `fail_fast` and `stops_early`."""
    chdir: str = ""
    """Options that change the working folder; one that names a manifest means its folder."""
    variables: str = ""
    """Environment variables that narrow the run."""
    options_variable: str = ""
    """An environment variable that holds more options."""
    clusters: bool = True
    """`-xq` means `-x -q`. False for tools whose long options have one dash."""
    stops_early: bool | Callable[[Arguments], bool] = False
    """A red run stops early by default; a function, if that depends on the arguments."""
    runs_here: bool = False
    """Given no path, it runs only what is under the working folder."""
    launcher: bool = False
    """It starts other runners."""
    select: Callable[[Arguments], Selection | None] = Arguments.selection
    """The escape hatch: what the arguments ask to run, or None if they run no test."""
    options_first: bool = False
    """It takes no option after an operand."""

    @property
    def option_table(self) -> Mapping[str, Option]:
        return table(
            help=_HELP,
            option=self.options,
            filter=self.filters,
            variant=self.variants,
            path=self.paths,
            idle=self.idle,
            fail_fast=self.fail_fast,
            keep_going=self.keep_going,
            chdir=self.chdir,
        )

    @property
    def cues(self) -> list[str]:
        """Globs, one of which matches an argument of every test run. Empty if the bare program runs tests."""
        if self.hints or self.tasks:
            return (self.hints or self.tasks).split()
        return [] if "" in self.verbs else sorted({verb.split()[0] for verb in self.verbs})


class Launcher(NamedTuple):
    """A program that starts the command in its arguments, such as `uv run` or `timeout 60`."""

    programs: str
    """Its names, without a folder."""
    verbs: tuple[str, ...] = ("",)
    """The operands that make it start a command; "" if none is needed.

    A `*` is one word, which narrows the run. A last `--` means that the command follows that word.
    """
    locations: str = ""
    """The paths by which it is often called."""
    options: str = ""
    """Its options that take a value."""
    filters: str = ""
    """Options that narrow the run."""
    idle: str = ""
    """Options with which it starts no such command, besides -h, --help and --version."""
    chdir: str = ""
    """Options that change the working folder."""
    module: str = ""
    """Options whose value is a Python module to run."""
    script: str = ""
    """Options whose value is a shell line to run."""
    assigns: str = ""
    """Options whose value is NAME=VALUE for the command's environment."""
    skips: int = 0
    """How many operands come before the command: a duration, an image."""
    joins: bool = False
    """It joins the command's words into a shell line."""
    appends: bool = False
    """It adds arguments that the line does not show."""
    contained: bool = False
    """The command runs as another user or in a container."""
    builtin: bool = False
    """It is part of the shell, and no program."""
    wraps: bool = False
    """It is clawd itself."""

    @property
    def option_table(self) -> Mapping[str, Option]:
        return table(
            help=_HELP,
            option=self.options,
            filter=self.filters,
            idle=self.idle,
            chdir=self.chdir,
            module=self.module,
            script=self.script,
            assign=self.assigns,
        )


def _verb(verbs: Sequence[str], operands: Sequence[str]) -> str | None:
    for verb in sorted(verbs, key=len, reverse=True):
        parts = verb.split()
        if len(parts) <= len(operands) and all(map(fnmatchcase, operands, parts)):
            return " ".join(operands[: len(parts)])
    return None


def _is_plain_path(word: str) -> bool:
    return ("/" in word or "." in word) and _NOT_IN_A_PLAIN_PATH.isdisjoint(word)


def _places(words: Iterable[str]) -> tuple[list[str], list[str]]:
    """Paths, and the filters among them: `a.py::test`, `a.rb:27`, `a.rb[1:2]` and what the shell has yet to expand."""
    paths, filters = [], []
    unknown = False
    for word in filter(None, words):
        path = word.partition(":")[0]
        if not _NOT_IN_A_PATH.isdisjoint(path) or word.startswith("@"):
            filters.append(word)
            unknown = True
            continue
        if path != word:
            path = path.partition("[")[0]
            filters.append(posixpath.normpath(path) + word[len(path) :])
        paths.append(posixpath.normpath(path))
    return ([], filters + paths) if unknown else (paths, filters)
