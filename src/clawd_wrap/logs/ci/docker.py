"""Docker's classic builder, and Podman's: they announce each instruction and prefix nothing."""

import re

from clawd_wrap.logs.ci.dialect import Dialect
from clawd_wrap.logs.containers import instruction_call
from clawd_wrap.logs.prefixes import COLOURS
from clawd_wrap.sdk.rules import on

_STEP = r"(?:Step \d++/\d++ : |(?:\[\d++/\d++\] )?STEP \d++/\d++: )"


class ClassicBuilder(Dialect):
    signs = (rf"{_STEP}(?:FROM|RUN) ",)
    starts = "S[ RTE\x1b"

    @on(rf"{COLOURS}{_STEP}(?P<instruction>[A-Z]++ .*)")
    def instruction(self, match: re.Match[str]) -> None:
        self.step = self.steps.open(instruction_call(match["instruction"]))

    @on(r" ---> (?:Using cache|Running in \w++) *+$")
    def container(self, match: re.Match[str]) -> None:
        if "Using cache" in match[0]:
            self.steps.end(self.step)

    @on(rf"{COLOURS}(?: ---> Removed|Removing) intermediate container .*")
    def done(self, match: re.Match[str]) -> None:
        self.steps.end(self.step, 0)

    @on(
        rf"{COLOURS}The command '.* returned a non-zero code: (?P<status>\d{{1,10}}) *+$",
        r"Error: building at STEP .* exit status (?P<status>\d{1,10}) *+$",
    )
    def failure(self, match: re.Match[str]) -> None:
        self.steps.end(self.step, int(match["status"]))
