"""GitLab CI, which gives a script's exit status only at the end of the job."""

import re

from clawd_wrap.logs.ci.dialect import Dialect
from clawd_wrap.logs.prefixes import COLOURS
from clawd_wrap.logs.steps import Step
from clawd_wrap.sdk.rules import on

_COMMAND = r"(?:\x1b\[0K)?\x1b\[32;1m\$ "


class GitLab(Dialect):
    signs = (rf"{COLOURS}Running with gitlab-runner ", rf"{COLOURS}section_start:\d++:", rf"{_COMMAND}.*\x1b\[0;m")
    starts = "\x1bRs$EJ"

    coloured = False
    last_of_script: Step | None = None

    @on(rf"{COLOURS}Running with gitlab-runner .*")
    def job(self, match: re.Match[str]) -> None:
        self.steps.next_job()
        self.moves, self.last_of_script = [], None

    @on(rf"{_COMMAND}(?P<command>[^\x1b\n]*+).*")
    def command(self, match: re.Match[str]) -> None:
        self.coloured = True
        self.steps.end(self.step, 0)  # a script stops at its first failure
        whole = not match["command"].endswith("# collapsed multi-line command")
        self.step = self.steps.open(self.in_script(match["command"]) if whole else None)

    @on(r"\$ (?P<command>.+)")
    def plain_command(self, match: re.Match[str]) -> None:
        if self.coloured:
            self.steps.keep(match[0])  # as yarn and bun echo their scripts
        else:
            self.echo(match[0], match["command"])

    @on(rf"{COLOURS}(?:section_end:\d++:(?:step|build)_script|Running after.script).*")
    def script_over(self, match: re.Match[str]) -> None:
        self.last_of_script = self.last_of_script or self.steps.set_aside()
        self.step, self.moves = None, []

    @on(rf"{COLOURS}(?:Job succeeded|ERROR: Job failed.{{0,80}}? exit (?:code|status) (?P<status>\d{{1,10}})).*")
    def job_over(self, match: re.Match[str]) -> None:
        self.steps.end(self.last_of_script or self.steps.current, int(match["status"] or 0))

    @on(rf"{COLOURS}ERROR: Job failed.*")
    def job_stopped(self, match: re.Match[str]) -> None:
        self.steps.end(self.last_of_script or self.steps.current, cut_short=True)
