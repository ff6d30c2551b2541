"""GitHub Actions."""

import re

from clawd_wrap.logs.ci.dialect import Dialect
from clawd_wrap.logs.runs import command_line_of
from clawd_wrap.output.lines import plain
from clawd_wrap.sdk.rules import on

_ACTION = re.compile(r"[\w.-]++/[\w./-]++@\S++|\./\S*+|docker://\S++")
_ANNOTATION = re.compile(rb"\n##\[(?:error|warning)\]")


class GitHub(Dialect):
    signs = (r"##\[group\]Run ", r"Current runner version: '", r"##\[error\]")
    starts = "CP"
    words = ("##",)
    header = b"\n##[group]Run ", b"\n##[endgroup]"

    def restore(self, text: bytes) -> bytes:
        if b"\n##[" not in text:
            return text
        text = text.replace(b"\n##[group]", b"\n::group::").replace(b"\n##[endgroup]", b"\n::endgroup::")
        return _ANNOTATION.sub(b"\n", text)

    @on(r"Current runner version: '.*")
    def job(self, match: re.Match[str]) -> None:
        self.steps.next_job()

    @on(r"Complete job name: (?P<name>.+)")
    def job_name(self, match: re.Match[str]) -> None:
        self.steps.name_job(match["name"])
        self.steps.open()

    @on(r"##\[group\]Run (?P<title>.*+)(?P<body>(?>(?:\n(?!##\[).*+){0,2000}))\n##\[endgroup\].*")
    def step_header(self, match: re.Match[str]) -> None:
        script, shell, _ = plain(match["body"]).partition("\nshell: ")
        if shell or _ACTION.fullmatch(match["title"]):
            self.steps.end(self.step, 0)
            self.step = self.steps.open(command_line_of(script.strip() or match["title"]) if shell else None)
        else:  # a group of the script's own
            self.steps.current.feed(self.restore(f"\n{match[0]}".encode()))

    @on(r"Post job cleanup\. *+$", r"Cleaning up orphan processes *+$")
    def clean_up(self, match: re.Match[str]) -> None:
        self.steps.end(self.step, 0)

    @on(r"##\[error\]Process completed with exit code (?P<status>-?\d{1,10}).*")
    def failure(self, match: re.Match[str]) -> None:
        self.steps.end(self.step or self.steps.current, int(match["status"]))

    @on(
        r"##\[error\]The (?:operation was canceled|runner has received a shutdown).*",
        r"##\[error\]The (?:action|job) .{0,300}(?:timed out|exceeded the maximum).*",
    )
    def cancelled(self, match: re.Match[str]) -> None:
        self.steps.end(self.steps.current, cut_short=True)
