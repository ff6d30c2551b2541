"""Checks the wiring of the coding agents other than Claude Code."""

import os
from collections.abc import Iterator

from clawd_wrap.agents.adapter import AGENTS
from clawd_wrap.agents.install.installer import OTHER_AGENTS, installer_of, is_on_this_machine
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.doctor.finding import Finding


def check_agent(name: str) -> Iterator[Finding]:
    install = f"`clawd install --agent {name}`"
    if (wiring := installer_of(name).wiring()) is None:
        if is_on_this_machine(name):
            yield Finding(
                name, "note", f"{AGENTS[name].title} is here, without clawd", f"If you use it, run {install}."
            )
        return
    troubles = dict.fromkeys(launcher_trouble(name, each, f"Run {install}.") for each in wiring.launchers)
    findings = [trouble for trouble in troubles if trouble]
    if wiring.missing:
        findings.append(
            Finding(name, "fail", f"{wiring.path} has no {', no '.join(wiring.missing)}", f"Run {install}.")
        )
    findings += [Finding(name, "fail" if it.is_certain else "note", it.detail, it.mend) for it in wiring.obstacles]
    yield from findings or [Finding(name, "ok", f"wired in {wiring.path}")]


def another_is_wired() -> bool:
    try:
        return any(installer_of(name).wiring() for name in OTHER_AGENTS)
    except (ClawdError, OSError):  # only a file that names clawd is parsed
        return True


def launcher_trouble(link: str, launcher: list[str], mend: str) -> Finding | None:
    if gone := [path for path in launcher[:1] + launcher[-1:] if not os.path.exists(path)]:
        return Finding(link, "fail", f"{gone[0]} is gone", mend)
    if launcher[-1:] != launcher_argv()[-1:]:
        return Finding(link, "note", f"starts another copy of clawd: {' '.join(launcher)}", mend)
    return None
