"""Azure Pipelines, which shows a script only if it has one line."""

import re

from clawd_wrap.logs.ci.dialect import Dialect
from clawd_wrap.logs.runs import command_line_of
from clawd_wrap.sdk.rules import on


class Azure(Dialect):
    signs = (r"##\[section\]Starting: ",)
    starts = "S=["
    words = ("##",)
    header = b"\nScript contents:", b" Starting Command Output ="

    title = ""

    @on(r"##\[section\]Starting: (?P<title>.*)")
    def section(self, match: re.Match[str]) -> None:
        if match["title"].lower() == "initialize job":
            self.steps.name_job(self.title)
        self.title, self.step = match["title"], None
        self.steps.open()

    @on(r"Script contents:.*+\n(?P<script>.++)\n=++ Starting Command Output =.*")
    def script(self, match: re.Match[str]) -> None:
        self.step = self.steps.open(command_line_of(match["script"]))

    @on(r"(?:##)?\[command\](?P<command>.+)")
    def tool(self, match: re.Match[str]) -> None:
        if not (self.step and self.step.owns_exit) and (call := self.in_script(match["command"])).invocations:
            self.step = self.steps.open(call)
            self.step.owns_exit = False  # tasks word their failures in many ways

    @on(r"##\[error\]\S++ exited with code '(?P<status>-?\d{1,10})'.*")
    def failure(self, match: re.Match[str]) -> None:
        self.steps.end(self.steps.current, int(match["status"]))

    @on(r"##\[error\]The (?:[Oo]peration (?:was|will be) cancell?ed|task has timed out).*")
    def cancelled(self, match: re.Match[str]) -> None:
        self.steps.end(self.steps.current, cut_short=True)

    @on(r"##\[section\]Finishing: .*")
    def finished(self, match: re.Match[str]) -> None:
        self.steps.end(self.step, 0)
