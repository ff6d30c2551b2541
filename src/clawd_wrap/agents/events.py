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


class ShellCommand(NamedTuple):
    """A command line and its result, as far as the client tells them."""

    line: str
    cwd: str
    started_at: float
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

    def exited(self, code: int | None) -> "ShellCommand":
        """Without a code, or with a signal's, it was cut short, and so is never a win."""
        return self._replace(exit=code, interrupted=code is None or code > 128)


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
    ended_tasks: Mapping[str, int | None] = {}
    """The exit code of each background task whose end it reports."""


class ToolUsed(NamedTuple):
    call: ToolCall
    id: str = ""
    """A call that arrives twice with the same id counts once."""
    command: ShellCommand | None = None
    task: str = ""
    """The id under which the command goes on in the background."""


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


class SessionEnded(NamedTuple):
    cleared: bool = False
    """Another session follows at once, and takes over the fights."""
    dollars: float = 0


Event = (
    SessionStarted
    | Compacted
    | PromptSubmitted
    | ToolUsed
    | PermissionAsked
    | WentIdle
    | SubagentStopped
    | Answered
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
