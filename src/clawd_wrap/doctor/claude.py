"""Checks Claude Code's settings as they apply in the working folder."""

import os
import shutil
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from clawd_wrap.agents.claude import install
from clawd_wrap.agents.claude.locations import MANAGED_FOLDER, path_of, scopes_here
from clawd_wrap.agents.install import hook_commands, hook_entries, settings_file
from clawd_wrap.agents.install.settings_file import SettingsFile
from clawd_wrap.agents.install.statusline_entry import is_ours, parts_of
from clawd_wrap.base.environment import is_disabled
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.folders import state_path
from clawd_wrap.doctor.agents import another_is_wired, launcher_trouble
from clawd_wrap.doctor.finding import Finding

MANAGED = Path(MANAGED_FOLDER, "managed-settings.json")
Files = dict[str, SettingsFile]


def check_client() -> Iterator[Finding]:
    paths = {scope: path_of(scope) for scope in scopes_here()} | {"managed": MANAGED}
    if not shutil.which("claude"):
        if not any(path.parent.exists() for path in paths.values() if path != MANAGED):
            yield Finding("claude", "note", "there is no sign of Claude Code", "If you use it, run `clawd install`.")
            return
        yield Finding("claude", "note", "Claude Code is not on PATH")
    files = {}
    for scope, path in paths.items():
        try:
            files[scope] = settings_file.load(path)
        except (ClawdError, OSError) as error:
            yield Finding("claude", "fail", str(error), "Mend the file; clawd leaves it untouched until then.")
    if not _is_wired(files) and another_is_wired():
        yield Finding("claude", "note", "Claude Code is here, without clawd", "If you use it, run `clawd install`.")
        return
    yield from _switches(files)
    yield from _hooks(files)
    yield from _statusline(files)


def _is_wired(files: Files) -> bool:
    return _plugin_is_on(files) or any(install.ClaudeEntries(it.path, None).are_in(it.values) for it in files.values())


def _switches(files: Files) -> Iterator[Finding]:
    for key in ("disableAllHooks", "allowManagedHooksOnly"):
        if (file := files.get(_deciding(files, key))) and file.values[key]:
            mend = "Remove that key, or ask whoever manages the file."
            yield Finding("hooks", "fail", f"{file.path} sets {key}", mend)
    for scope, file in files.items():
        if is_disabled(str((file.values.get("env") or {}).get("CLAWD_DISABLE", ""))):
            yield Finding("hooks", "fail", f"{file.path} sets CLAWD_DISABLE", 'Remove it from "env".')
        if (home := install.home_in(file.values)) and os.path.abspath(os.path.expanduser(home)) != state_path():
            mend = f"Set CLAWD_HOME to it in this shell, or to the one you want and run `{_install(scope)}`."
            yield Finding("hooks", "note", f"Claude Code keeps another pet than this shell, in {home}", mend)


def _hooks(files: Files) -> Iterator[Finding]:
    routes = {scope: route for scope, file in files.items() if (route := install.route_of(file.values))}
    for scope, route in routes.items():
        yield _hooks_in(files[scope], route, f"Run `{_install(scope)}`.")
    if len(set(routes.values())) > 1:
        yield Finding("hooks", "fail", "the scopes have different routes", "Keep one: `clawd uninstall --scope SCOPE`.")
    if not routes and _plugin_is_on(files):
        yield Finding("hooks", "ok", "from the Claude Code plugin")
    elif not routes:
        yield Finding("hooks", "fail", "not installed", "Run `clawd install`.")


def _hooks_in(file: SettingsFile, route: str, mend: str) -> Finding:
    hooks = hook_entries.our_hooks(file.values)
    if missing := [hook.event for hook in install.HOOKS[route] if hook.event not in hooks]:
        return Finding("hooks", "fail", f"{file.path} has no hook on {', '.join(missing)}", mend)
    if lack := _lack_on_stop(hooks["Stop"]):
        return Finding("hooks", "fail", f"{file.path} has no Stop hook for {lack}", mend)
    for hook in chain.from_iterable(hooks.values()):
        if trouble := launcher_trouble("hooks", hook_commands.launcher_of(hook) or [], mend):
            return trouble
    if route == "rewrite" and not shutil.which("clawd"):
        return Finding("hooks", "fail", "the rewrite route needs clawd on PATH", "Add its folder to PATH.")
    return Finding("hooks", "ok", f"{len(hooks)} events in {file.path}, route {route}")


def _lack_on_stop(hooks: list[settings_file.Values]) -> str:
    second = [hook for hook in hooks if hook["command"].endswith(" --opinion")]
    if len(second) == len(hooks):
        return "the referee"
    return "" if any(hook.get("asyncRewake") is True for hook in second) else "the second opinion, with asyncRewake"


def _statusline(files: Files) -> Iterator[Finding]:
    scope = _deciding(files, "statusLine")
    if scope and (parts := parts_of(files[scope].values["statusLine"])):
        detail = f"in {files[scope].path}" + (", with yours kept" if parts.own_command else "")
        trouble = launcher_trouble("statusline", parts.launcher, f"Run `{_install(scope)}`.")
        yield trouble or Finding("statusline", "ok", detail)
    elif any(is_ours(file.values.get("statusLine")) for file in files.values()):
        mend = (
            "Ask whoever manages the file." if scope == "managed" else "Run `clawd install --scope local` to show both."
        )
        yield Finding("statusline", "fail", f"shadowed by the one in {files[scope].path}", mend)
    elif _plugin_is_on(files):
        yield Finding("statusline", "note", "the plugin draws the rows", "Where mods are off, run `clawd install`.")
    else:
        yield Finding("statusline", "fail", "not installed", "Run `clawd install`.")


def _deciding(files: Files, key: str) -> str:
    """The scope whose value of `key` counts, or ""."""
    return next((scope for scope in reversed(files) if files[scope].values.get(key) is not None), "")


def _plugin_is_on(files: Files) -> bool:
    tables = (file.values.get("enabledPlugins") for file in files.values())
    plugins = {name: on for table in tables if isinstance(table, dict) for name, on in table.items()}
    return any(on for name, on in plugins.items() if name.startswith("clawd@"))


def _install(scope: str) -> str:
    return f"clawd install --scope {scope}" if scope in ("project", "local") else "clawd install"
