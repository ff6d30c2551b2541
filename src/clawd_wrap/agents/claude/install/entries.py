"""clawd's entries in one of Claude Code's settings files: the hooks, the statusline and CLAWD_HOME."""

import os
from pathlib import Path

from clawd_wrap.agents.claude.install import wiring
from clawd_wrap.agents.install.hook_entries import HookEntries, our_hooks
from clawd_wrap.agents.install.settings_entries import ABSENT, empty, put
from clawd_wrap.agents.install.settings_file import Values
from clawd_wrap.agents.install.statusline_entry import (
    Entry,
    addition_line,
    former_entry,
    is_ours,
    removal_line,
    statusline_entry,
)
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.base.folders import state_path

HOME = "CLAWD_HOME"


class ClaudeEntries(HookEntries):
    def __init__(self, path: Path, inherited: Entry | None) -> None:
        """`inherited` is the user's statusline from a wider scope, which ours would hide."""
        super().__init__(path)
        self._inherited = inherited

    def are_in(self, values: Values) -> bool:
        return super().are_in(values) or is_ours(values.get("statusLine"))

    def home(self, values: Values) -> str | None:
        return home_in(values)

    def added(self, values: Values, wanted: Values) -> Values:
        result = super().added(values, wanted)
        result["statusLine"] = statusline_entry(launcher_argv(), values.get("statusLine") or self._inherited)
        if os.environ.get(HOME):
            result["env"] = {**(values.get("env") or {}), HOME: state_path()}
        return result

    def removed(self, values: Values, original: Values | None) -> Values:
        result, before = super().removed(values, original), original or {}
        if is_ours(values.get("statusLine")):
            put(result, "statusLine", former_entry(values["statusLine"], before, self._inherited))
        if original is not None and home_in(values) not in (None, home_in(before)):
            env = dict(values["env"])
            put(env, HOME, home_in(before) or ABSENT)
            put(result, "env", env or empty(before, "env"))
        return result

    def additions(self, values: Values) -> dict[str, str]:
        return super().additions(values) | {
            "statusLine": addition_line(values["statusLine"]),
            "env": f"+ {HOME}={home_in(values)} in env",
        }

    def removals(self, values: Values) -> dict[str, str]:
        return super().removals(values) | {
            "statusLine": removal_line(values.get("statusLine")),
            "env": f"- {HOME} in env",
        }


def route_of(values: Values) -> str | None:
    commands = [hook["command"] for hooks in our_hooks(values).values() for hook in hooks]
    if not commands:
        return None
    options = {route: " ".join(("hook", *arguments)) for route, arguments in wiring.ARGUMENTS.items() if arguments}
    return next((route for route in options if options[route] in commands[0]), wiring.DEFAULT_ROUTE)


def home_in(values: Values) -> str | None:
    home = (values.get("env") or {}).get(HOME)
    return home if isinstance(home, str) else None
