"""How a plugin declares the commands that run tests, and the programs that start other programs.

Lists of names are strings, separated by spaces; kit.options has the notation for options.
"""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from clawd_wrap.sdk.arguments import Arguments
from clawd_wrap.sdk.options import Option, table
from clawd_wrap.sdk.selection import Selection

__all__ = ["Arguments", "Command", "Launcher"]

_HELP = "-h|-help|--help --version"


class Command(NamedTuple):
    """A command that runs tests."""

    boss: str
    programs: str
    """Its names, without a folder."""
    example: str = ""
    """A usual command line, for the table of runners."""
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
