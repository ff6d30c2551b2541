"""What the markers of all CI systems have in common."""

from typing import ClassVar

from clawd_wrap.cmdline.declarations import program
from clawd_wrap.logs.runs import CommandLine, command_line_of
from clawd_wrap.logs.steps import Step, Steps

_MOVES_KEPT = 10


class Dialect:
    """Each `@on` pattern matches whole lines, which are then no part of any step's output."""

    signs: ClassVar[tuple[str, ...]]
    """Line starts that only this system prints."""
    starts: ClassVar[str]
    """Every character with which a sign or marker can begin."""
    words: ClassVar[tuple[str, ...]] = ()
    """Other beginnings, whose first character starts too many ordinary lines."""
    header: ClassVar[tuple[bytes, bytes] | None] = None
    """How a marker of several lines opens and closes."""

    def __init__(self, steps: Steps) -> None:
        self.steps = steps
        self.step: Step | None = None
        """The latest step that this system opened."""
        self.moves: list[str] = []
        """The `cd` commands of the script so far."""

    def restore(self, text: bytes) -> bytes:
        """Output as it was before this system rewrote it."""
        return text

    def in_script(self, command: str) -> CommandLine:
        """A command that the shell echoed, in the folder that the commands before it left."""
        if command.startswith("cd "):
            self.moves = [*self.moves[-_MOVES_KEPT:], command]
        elif any(map(program, command.split(maxsplit=40))):
            return command_line_of(" && ".join([*self.moves, command]))
        return CommandLine()

    def echo(self, line: str, command: str) -> None:
        """A line that may as well be a test's diff: it opens a step only if it is a test command."""
        if (call := self.in_script(command)).invocations:
            self.step = self.steps.open(call)
        else:
            self.steps.current.owns_exit = False
            self.steps.keep(line)
