"""clawd's hooks in Codex's hooks.json. The user's trust in them is in config.toml, which is only read."""

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from clawd_wrap.agents.fields import Fields
from clawd_wrap.agents.install import settings_file
from clawd_wrap.agents.install.hook_commands import launcher_of
from clawd_wrap.agents.install.hook_entries import HookEntries, hooks_in
from clawd_wrap.agents.install.installer import Obstacle, Wiring, folder_from, hook_groups, hook_wiring
from clawd_wrap.agents.install.settings_file import Values
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode
from clawd_wrap.install import changes
from clawd_wrap.install.changes import Change, Plan

_SECONDS = {"SessionStart": 20, "UserPromptSubmit": 20, "PostToolUse": 30, "Stop": 30, "SessionEnd": 3}
_TRUST_NOTE = (
    'Codex runs no hook until you trust it, and that step is yours: its next start shows "Hooks need review". '
    "Until then `codex exec` skips the hooks without a word."
)
_MOVED_NOTE = "Your hooks that follow them move up, so Codex will ask you to trust those again."
_REVIEW = "Start `codex` and review the hooks, or type /hooks there."


def folder() -> Path:
    return folder_from("CODEX_HOME", "~/.codex")


def plan_install() -> Plan:
    change = _entries().plan_addition(hook_groups("codex", _SECONDS))
    with suppress(ClawdError):  # `clawd doctor` says what is wrong with config.toml
        if change.before == change.after and not list(_obstacles(_entries().installed())):
            return Plan([change], [])
    return Plan([change], [_TRUST_NOTE])


def plan_uninstall() -> list[Change]:
    steps = _entries().plan_removal()
    return [step._replace(summary=[*step.summary, _MOVED_NOTE]) if _moves_theirs(step) else step for step in steps]


def wiring() -> Wiring | None:
    values = _entries().installed()
    return hook_wiring(_entries().path, values, _SECONDS, _obstacles(values)) if values else None


def _entries() -> HookEntries:
    return HookEntries(folder() / "hooks.json")


def _obstacles(values: Values) -> Iterator[Obstacle]:
    config = _load_config(path := folder() / "config.toml")
    if any(config.part("features").values.get(key) is False for key in ("hooks", "codex_hooks")):
        yield Obstacle(f"{path} turns hooks off", "Remove that key from [features].")
    states = _states(config)
    ours = [(event, states.get(key, Fields({})), digest) for event, key, digest in _our_hooks(values)]
    if off := [event for event, state, _ in ours if state.values.get("enabled") is False]:
        yield Obstacle(f"{path} disables the hooks on {', '.join(off)}", _REVIEW)
    if untrusted := [event for event, state, _ in ours if not state.text("trusted_hash")]:
        yield Obstacle(f"the hooks on {', '.join(untrusted)} are not trusted yet, so Codex skips them", _REVIEW)
    if changed := [event for event, state, digest in ours if state.text("trusted_hash") not in ("", digest)]:
        # How Codex makes its hash is not documented, and may change.
        yield Obstacle(f"the hooks on {', '.join(changed)} seem changed since you trusted them", _REVIEW, False)


def _load_config(path: Path) -> Fields:
    try:
        return Fields(tomllib.loads(decode(changes.read(path) or b"")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ClawdError(f"{path}: {error}") from None


def _states(config: Fields) -> dict[str, Fields]:
    """Those of our file, by EVENT:GROUP:HOOK."""
    table, own = config.part("hooks").part("state"), os.path.realpath(_entries().path)
    keys = {key: key.rsplit(":", 3) for key in table.values if "\0" not in key}
    return {":".join(rest): table.part(key) for key, (file, *rest) in keys.items() if os.path.realpath(file) == own}


def _our_hooks(values: Values) -> Iterator[tuple[str, str, str]]:
    """The event of each, its key among the states, and the hash that Codex keeps once it is trusted."""
    for event, key, hook in _keyed_hooks(values):
        if launcher_of(hook):
            identity = {"event_name": key.partition(":")[0], "hooks": [{"async": False} | hook]}
            text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
            yield event, key, f"sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"


def _keyed_hooks(values: Values) -> Iterator[tuple[str, str, Values]]:
    for event in _SECONDS:
        name = re.sub("(?<=.)[A-Z]", r"_\g<0>", event).lower()
        for place, group in enumerate((values.get("hooks") or {}).get(event, [])):
            yield from ((event, f"{name}:{place}:{number}", hook) for number, hook in enumerate(hooks_in(group)))


def _moves_theirs(step: Change) -> bool:
    before, after = (
        list(_keyed_hooks(settings_file.parse(step.path, data).values)) for data in (step.before, step.after)
    )
    return any(hook not in before for hook in after)
