"""clawd's hooks in Gemini CLI's settings."""

from collections.abc import Iterator
from pathlib import Path

from clawd_wrap.agents.fields import Fields
from clawd_wrap.agents.install import settings_file
from clawd_wrap.agents.install.hook_entries import HookEntries
from clawd_wrap.agents.install.installer import Obstacle, Wiring, folder_from, hook_groups, hook_wiring
from clawd_wrap.install.changes import Change, Plan

_NAME = "clawd"
"""Gemini CLI ends a toast with the hook's name, or else with its whole command."""
_MILLISECONDS = {
    "SessionStart": 20_000,
    "BeforeAgent": 20_000,
    "Notification": 10_000,
    "AfterTool": 30_000,
    "AfterAgent": 30_000,
    "SessionEnd": 10_000,
}


def folder() -> Path:
    return folder_from("GEMINI_CLI_HOME", "~") / ".gemini"


def plan_install() -> Plan:
    change = _entries().plan_addition(hook_groups("gemini", _MILLISECONDS, name=_NAME))
    return Plan([change], [f"{each.detail}. {each.mend}" for each in _switches(change.path)])


def plan_uninstall() -> list[Change]:
    return _entries().plan_removal()


def wiring() -> Wiring | None:
    if not (values := _entries().installed()):
        return None
    paths = dict.fromkeys([_entries().path, Path.cwd() / ".gemini" / "settings.json"])
    return hook_wiring(_entries().path, values, _MILLISECONDS, (each for path in paths for each in _switches(path)))


def _entries() -> HookEntries:
    return HookEntries(folder() / "settings.json", "comments")


def _switches(path: Path) -> Iterator[Obstacle]:
    switches = Fields(settings_file.load(path, "comments").values).part("hooksConfig")
    if switches.values.get("enabled") is False:
        yield Obstacle(f"{path} turns hooks off", "Remove hooksConfig.enabled.")
    if _NAME in switches.texts("disabled"):
        yield Obstacle(f"{path} disables clawd's hooks", f"Type /hooks enable {_NAME} in Gemini CLI.")
