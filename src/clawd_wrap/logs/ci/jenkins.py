"""Jenkins, whose shell steps run under `sh -xe`."""

import re

from clawd_wrap.logs.ci.dialect import Dialect
from clawd_wrap.sdk.rules import on

_SHELL = r"\[[^\]\n]{1,200}\] (?:Running shell script|\$ \S++ -xe )"


class Jenkins(Dialect):
    signs = (r"\[Pipeline\] ", r"Started by (?:user|timer|upstream|an SCM|GitHub|GitLab|remote)")
    starts = "[S+EsA"
    _in_pipeline = False

    @on(r"\[Pipeline\] (?:sh|bat|powershell|pwsh) *+$", rf"{_SHELL}.*")
    def shell_step(self, match: re.Match[str]) -> None:
        self.moves, self._in_pipeline = [], self._in_pipeline or match[0].startswith("[Pipeline] ")
        self.steps.open()

    @on(r"\[Pipeline\] .*")
    def other_step(self, match: re.Match[str]) -> None:
        """The build's status comes last, and may be any later step's."""
        if not match[0].startswith(("[Pipeline] }", "[Pipeline] //", "[Pipeline] End of")):
            self.steps.current.owns_exit = False

    @on(r"\+ (?P<command>.+)")
    def traced(self, match: re.Match[str]) -> None:
        self.echo(match[0], match["command"])

    @on(r"\[[^\]\n]{1,200}\] \$ (?P<command>.+)")
    def build_step(self, match: re.Match[str]) -> None:
        """Of a freestyle job. In a pipeline's script such a line is a program's own, as mise prints them."""
        if self._in_pipeline:
            self.steps.keep(match[0])
        else:
            self.traced(match)

    @on(r"(?:ERROR: )?script returned exit code (?P<status>-?\d{1,10}) *+$")
    def failure(self, match: re.Match[str]) -> None:
        self.steps.end(self.step, int(match["status"]))

    @on(r"Sending interrupt signal to process *+$", r"Aborted by .*")
    def aborted(self, match: re.Match[str]) -> None:
        self.steps.end(self.steps.current, cut_short=True)
