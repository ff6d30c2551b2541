"""clawd's plugin for OpenCode: a small file that loads the hooks, and the pet's entry in the screen's settings."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from clawd_wrap.agents.install.hook_commands import harmless_command, launcher_of
from clawd_wrap.agents.install.installer import Obstacle, Wiring, folder_from, statusline_launcher
from clawd_wrap.agents.install.settings_entries import SettingsEntries, empty, put
from clawd_wrap.agents.install.settings_file import Values
from clawd_wrap.agents.install.statusline_entry import statusline_entry
from clawd_wrap.base.bundled import bundled, launcher_argv
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode
from clawd_wrap.install import changes
from clawd_wrap.install.changes import Change, Plan

_PET = "plugins/opencode/pet.tsx"
_MARK = "// Written by `clawd install --agent opencode`."
_LOADER = """{mark} It does nothing once clawd is gone.
const source = {source}
const commands = {commands}

export const Clawd = context => import(source).then(({{ hooks }}) => hooks(context, commands)).catch(() => ({{}}))
"""


class _Pet(SettingsEntries):
    def are_in(self, values: Values) -> bool:
        return any(map(_is_pet, self._plugins(values)))

    def added(self, values: Values, wanted: Values) -> Values:
        pet = [Path(bundled(_PET)).as_uri(), wanted]
        plugins = [pet if _is_pet(plugin) else plugin for plugin in self._plugins(values)]
        return values | {"plugin": plugins if pet in plugins else [*plugins, pet]}

    def removed(self, values: Values, original: Values | None) -> Values:
        theirs = [plugin for plugin in self._plugins(values) if not _is_pet(plugin)]
        put(result := dict(values), "plugin", theirs or empty(original or {}, "plugin"))
        return result

    def additions(self, values: Values) -> dict[str, str]:
        return {"plugin": "+ the pet, at the bottom of the screen"}

    def removals(self, values: Values) -> dict[str, str]:
        return {"plugin": "- the pet"}

    def _plugins(self, values: Values) -> list[Any]:
        if not isinstance(plugins := values.get("plugin") or [], list):
            raise ClawdError(f'{self.path}: "plugin" must be a list')
        return plugins


def folder() -> Path:
    return folder_from("XDG_CONFIG_HOME", "~/.config") / "opencode"


def plan_install() -> Plan:
    path, after = _loader_path(), _loader()
    if (before := changes.read(path)) and not _is_ours(before):
        raise ClawdError(f"{path} was not written by clawd, so nothing was changed; rename it and run this again")
    receipt = changes.receipt_for(path, None, after, changes.load_receipt(path) if before else None)
    loader = Change(path, before, after, ["+ the plugin that hands OpenCode's events to clawd"], receipt)
    pet = {"command": statusline_entry(statusline_launcher(), None)["command"]}
    return Plan([loader, _pet_to_write().plan_addition(pet)], [])


def plan_uninstall() -> list[Change]:
    before = changes.read(path := _loader_path())
    loader = Change(path, before, None, ["- clawd's plugin"], changes.load_receipt(path), removes=True)
    return [*([loader] if _is_ours(before) else []), *(step for pet in _pets() for step in pet.plan_removal())]


def wiring() -> Wiring | None:
    loader, has_pet = changes.read(path := _loader_path()), any(pet.installed() for pet in _pets())
    if not (_is_ours(loader) or has_pet):
        return None
    launchers = list(filter(None, (launcher_of({"command": each}) for each in _commands_in(decode(loader or b"")))))
    no_pet = Obstacle("tui.json does not list the pet", "Run `clawd install --agent opencode`.", False)
    return Wiring(path, launchers, [] if launchers else ["plugin of clawd's"], [] if has_pet else [no_pet])


def _loader_path() -> Path:
    return folder() / "plugins" / "clawd.js"


def _loader() -> bytes:
    commands = {
        "hook": harmless_command(launcher_argv(), "opencode", after_tool=False),
        "afterTool": harmless_command(launcher_argv(), "opencode", after_tool=True),
    }
    source = Path(bundled("plugins/opencode/server.mjs")).as_uri()
    return _LOADER.format(mark=_MARK, source=json.dumps(source), commands=json.dumps(commands)).encode()


def _commands_in(loader: str) -> list[object]:
    with suppress(ValueError):
        if found := re.search(r"(?m)^const commands = (\{.*)", loader):
            return list(json.loads(found[1]).values())
    return []


def _is_ours(loader: bytes | None) -> bool:
    return _MARK in decode(loader or b"")


def _pets() -> list[_Pet]:
    return [_Pet(folder() / name, "comments and trailing commas") for name in ("tui.json", "tui.jsonc")]


def _pet_to_write() -> _Pet:
    """The file that has the pet already, else the one that the user keeps."""
    return max(_pets(), key=lambda pet: (bool(pet.installed()), pet.path.exists()))


def _is_pet(plugin: object) -> bool:
    return isinstance(plugin, list) and bool(plugin) and str(plugin[0]).endswith(_PET)
