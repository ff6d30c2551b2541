"""Turborepo."""

import re

from clawd_runners.javascript.scripts import TEST_SCRIPTS, TEST_TASK
from clawd_wrap.api import Command, LauncherReader, Reader, hookimpl, on

TURBO = Command(
    "TURBO",
    "turbo",
    example="turbo test",
    manifests="turbo.json turbo.jsonc package.json",
    verbs=("", "run", "watch"),
    idle_verbs="prune gen generate ls query",
    tasks=f"{TEST_SCRIPTS} *#test",
    operands="ignored",
    forwards="script",
    options="""
        --concurrency= --cache-dir= --cache= --output-logs= --log-order= --log-prefix= --env-mode= --ui= --token=
        --team= --api= --cache-workers= --global-deps= --remote-cache-timeout= --verbosity= --root-turbo-json=
    """,
    filters="-F|--filter= --affected --scope= --since=",
    shifting="--affected --since",
    idle="--dry|--dry-run --graph",
    keep_going="--continue",
    chdir="--cwd=",
    stops_early=True,
    launcher=True,
)


class Turbo(LauncherReader):
    boss = "TURBO"
    wake = (r"[•\ufffd] Packages in scope: ", r"• Running \S+ in \d+ packages?$")
    precedence = 2
    prefix = rf"(?P<member>[\w@/.-]++):{TEST_TASK}: "
    heading = rf"(?:::group::|##\[group\]|┌─ )?(?P<member>[\w@/.-]++)[:#]{TEST_TASK}(?:$| > )| Tasks: "
    empty = r" *+(?:[x×] )?(?:Could not find task|Missing tasks in project)"

    @on(r" Tasks: ++(?P<successful>\d{1,9}) successful, (?P<total>\d{1,9}) total")
    def tasks_line(self, match: re.Match[str]) -> None:
        self.is_red = match["successful"] != match["total"]
        self.run.empty, self.run.finished = match["total"] == "0", not self.is_red


@hookimpl
def clawd_commands() -> list[Command]:
    return [TURBO]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Turbo]
