"""What happens in an agent's session, and what clawd answers, in no client's terms."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

ToolKind = Literal["shell", "edit", "read", "harmless", "other"]
"""A "harmless" tool can neither run tests nor show their results. An "other" one may."""


class ToolCall(NamedTuple):
    kind: ToolKind
    subject: str = ""
    """The command line, or the file."""
    started_at: float = 0
    ended_at: float = 0
    failed: bool = False


class CommandResult(NamedTuple):
    """How a command ended, in the terms of `ShellCommand`."""

    exit: int | None
    text: str = ""
    output_path: str = ""
    cut: bool = False


class ShellCommand(NamedTuple):
    """A command line and its result, as far as the client tells them."""

    line: str
    cwd: str
    started_at: float
    """0 where the client does not tell."""
    output_path: str = ""
    """The whole output, where the client kept it."""
    text: str = ""
    """The output, where it did not."""
    exit: int | None = None
    interrupted: bool = False
    background: bool = False
    cut: bool = False
    """`text` is not all of the output."""
    cwd_is_final: bool = False
    """`cwd` is where the line ended, and not where it started."""
    is_timed: bool = True
    """False where `started_at` is only a moment before the start."""

    def exited(self, code: int | None) -> "ShellCommand":
        """Without a code, or with a signal's, it was cut short, and so is never a win."""
        return self._replace(exit=code, interrupted=code is None or code > 128)

    def ended_with(self, result: CommandResult) -> "ShellCommand":
        path = result.output_path or self.output_path
        return self._replace(text=result.text, output_path=path, cut=result.cut).exited(result.exit)


class SessionStarted(NamedTuple):
    resumed: bool = False
    """Its transcript begins with the rows of an earlier session."""
    cleared: bool = False
    """It takes the place of a session that ended as `cleared`, in the same client process."""


class Compacted(NamedTuple):
    """The model's context was replaced by a summary."""


class PromptSubmitted(NamedTuple):
    text: str
    id: str = ""
    """What the user types during a turn may come with the id of that turn's prompt."""
    automatic: bool = False
    """It is not the user's: a notice of the client's, or clawd's own push back."""
    ended_tasks: Mapping[str, CommandResult] = {}
    """The background tasks whose end it reports."""


class ToolUsed(NamedTuple):
    call: ToolCall
    id: str = ""
    """A call that arrives twice with the same id counts once."""
    command: ShellCommand | None = None
    task: str = ""
    """The id under which the command goes on in the background."""


class CallsListed(NamedTuple):
    """The turn's calls by the client's own record, some of which may have fired no hook."""

    uses: Sequence[ToolUsed]


class TasksEnded(NamedTuple):
    """A task whose end was reported before counts once."""

    results: Mapping[str, CommandResult]


class PermissionAsked(NamedTuple):
    """The agent is blocked until the user answers."""


class WentIdle(NamedTuple):
    """The turn is over, though no answer ended it."""

    since: float


class SubagentStopped(NamedTuple):
    """Its transcript is complete."""


class Answered(NamedTuple):
    text: str
    again: bool = False
    """A hook has already sent the agent back under this prompt."""
    running: Sequence[ToolCall] = ()
    """What still goes on in the background."""
    context_window: int = 0
    planning: bool = False
    """The client lets the agent plan, but not edit."""


class MayHaveAnswered(NamedTuple):
    """The model has said something, and may yet call a tool. The reply has the push that an answer would get."""

    answer: Answered


class SessionEnded(NamedTuple):
    cleared: bool = False
    """Another session follows at once, and takes over the fights."""
    dollars: float = 0


Event = (
    SessionStarted
    | Compacted
    | PromptSubmitted
    | ToolUsed
    | CallsListed
    | TasksEnded
    | PermissionAsked
    | WentIdle
    | SubagentStopped
    | Answered
    | MayHaveAnswered
    | SessionEnded
)


class Reply:
    """It has no way to grant a permission."""

    def __init__(self) -> None:
        self.context: list[str] = []
        """For the model only."""
        self.toasts: list[str] = []
        """For the user only."""
        self.push_back = ""
        """The words that send the agent back to work. Only an answer gets them."""
        self.goes_on = False
        """The answer did not end the turn: this reply, or another to the same event, pushed back."""
        self.starts_waiting = False
        """The session has just begun to wait for the user."""
