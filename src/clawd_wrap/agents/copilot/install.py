"""clawd's hooks in a file of their own among Copilot CLI's, and the statusline in its settings."""

from collections.abc import Iterator
from pathlib import Path

from clawd_wrap.agents.install import settings_file, statusline_entry
from clawd_wrap.agents.install.hook_entries import HookEntries
from clawd_wrap.agents.install.installer import (
    Obstacle,
    Wiring,
    folder_from,
    hook_groups,
    hook_wiring,
    statusline_launcher,
)
from clawd_wrap.agents.install.settings_entries import SettingsEntries, put
from clawd_wrap.agents.install.settings_file import Values
from clawd_wrap.install.changes import Change, Plan

_SECONDS = {
    "SessionStart": 20,
    "UserPromptSubmit": 20,
    "Notification": 10,
    "PostToolUse": 30,
    "PostToolUseFailure": 30,
    "Stop": 30,
    "SessionEnd": 10,
}


class _Statusline(SettingsEntries):
    def are_in(self, values: Values) -> bool:
        return statusline_entry.is_ours(values.get("statusLine"))

    def added(self, values: Values, wanted: Values) -> Values:
        entry = statusline_entry.statusline_entry(wanted["launcher"], values.get("statusLine"))
        return values | {"statusLine": entry}

    def removed(self, values: Values, original: Values | None) -> Values:
        put(result := dict(values), "statusLine", statusline_entry.former_entry(values["statusLine"], original or {}))
        return result

    def additions(self, values: Values) -> dict[str, str]:
        return {"statusLine": statusline_entry.addition_line(values["statusLine"])}

    def removals(self, values: Values) -> dict[str, str]:
        return {"statusLine": statusline_entry.removal_line(values.get("statusLine"))}


def folder() -> Path:
    return folder_from("COPILOT_HOME", "~/.copilot")


def plan_install() -> Plan:
    hooks = _hooks().plan_addition(hook_groups("copilot", _SECONDS))
    statusline = _statusline().plan_addition({"launcher": statusline_launcher()})
    return Plan([hooks, statusline], [f"{each.detail}. {each.mend}" for each in _switches()])


def plan_uninstall() -> list[Change]:
    return _hooks().plan_removal() + _statusline().plan_removal()


def wiring() -> Wiring | None:
    hooks, parts = _hooks().installed(), statusline_entry.parts_of(_statusline().installed().get("statusLine"))
    if not (hooks or parts):
        return None
    found = hook_wiring(_hooks().path, hooks, _SECONDS, _switches())
    if parts:
        return found._replace(launchers=[*found.launchers, parts.launcher])
    no_pet = Obstacle("the statusline is not clawd's, so no pet shows", "Run `clawd install --agent copilot`.", False)
    return found._replace(obstacles=[*found.obstacles, no_pet])


def _hooks() -> HookEntries:
    return HookEntries(folder() / "hooks" / "clawd.json")


def _statusline() -> _Statusline:
    return _Statusline(folder() / "settings.json", "comments")


def _switches() -> Iterator[Obstacle]:
    if settings_file.load(path := _statusline().path, "comments").values.get("disableAllHooks"):
        yield Obstacle(f"{path} sets disableAllHooks", "Remove that key.")
