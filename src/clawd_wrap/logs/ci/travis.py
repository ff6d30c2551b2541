"""Travis CI, which runs a script's commands to the end, and gives the status of each."""

import re

from clawd_wrap.logs.ci.dialect import Dialect
from clawd_wrap.logs.prefixes import COLOURS
from clawd_wrap.sdk.rules import on

# Its marks follow each other on one line, and each rubs itself out.
_MARK = rf"{COLOURS}travis_(?:fold|time):[\w:.,=-]++\r?"
_MARKS = rf"(?>(?:{_MARK}){{1,8}}){COLOURS}"


class Travis(Dialect):
    signs = (_MARK,)
    starts = "\x1bTN$"
    words = ("travis_",)

    @on(rf"{_MARKS}\$ (?P<command>[^\r\n]*+).*")
    def command(self, match: re.Match[str]) -> None:
        self.step = self.steps.open(self.in_script(match["command"]))

    @on(r"\$ (?P<command>[^\r\n]++).*")
    def untimed_command(self, match: re.Match[str]) -> None:
        """Older workers put no mark before a command. After one that has a mark, it is a script's own echo."""
        if self.step and not self.step.closed and self.step.is_test:
            self.steps.keep(match[0])
        else:
            self.echo(match[0], match["command"])

    @on(rf'{COLOURS}The command ".* exited with (?P<status>\d{{1,3}}).*')
    def command_over(self, match: re.Match[str]) -> None:
        self.steps.end(self.step, int(match["status"]))

    @on(rf"{COLOURS}(?:No output has been received in the last|The (?:job|log length has) exceeded the ).*")
    def stopped(self, match: re.Match[str]) -> None:
        self.steps.end(self.steps.current, cut_short=True)
