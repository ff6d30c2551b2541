"""The hooks that a plugin may implement.

A wrapper of `clawd_commands` or `clawd_readers` gets and returns a list of lists, one for each implementation, and
makes every run load all the built-in runners. A wrapper that fails is skipped, and the others' answer stands.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import pluggy

from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Invocation, Selection

if TYPE_CHECKING:
    from clawd_wrap.sdk.command import Command, Launcher
    from clawd_wrap.sdk.reader import Reader

hookspec = pluggy.HookspecMarker("clawd")
hookimpl = pluggy.HookimplMarker("clawd")


class Hooks:
    @hookspec
    def clawd_commands(self) -> Iterable[Command | Launcher]:
        """The commands that this plugin's runners answer to. Detection, the shell functions and the docs use them."""
        raise NotImplementedError

    @hookspec
    def clawd_readers(self) -> Iterable[type[Reader]]:
        """The readers of this plugin's output formats."""
        raise NotImplementedError

    @hookspec(firstresult=True)
    def clawd_rematch(self, boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
        """Commands that rerun only `failures`, through the launcher of `invocation`; None for another's boss.

        Each is a list of arguments that starts with `invocation.argv[: invocation.arguments_at]`. Make it name its
        passing tests, which proves that they ran. Return None, too, for a launcher that may not pass arguments on.
        """
        raise NotImplementedError

    @hookspec(firstresult=True)
    def clawd_selected(
        self, boss: str, selection: Selection, folder: str, failures: Sequence[Failure]
    ) -> Mapping[str, bool] | None:
        """By name, whether a run of `selection` must have picked each of `failures`; None for another's boss.

        False means that it cannot have. Leave out a test of which that cannot be told, as under a filter that
        you do not know. The paths of `selection` and `failures` start at the suite's root, and the filters are as
        they were typed, in `folder`.
        """
        raise NotImplementedError

    @hookspec(firstresult=True)
    def clawd_excerpt(self, boss: str, failure: Failure, lines: Sequence[str]) -> Sequence[str] | None:
        """The lines of a run's plain output that report `failure`; None for another's boss, or if they are missing."""
        raise NotImplementedError
