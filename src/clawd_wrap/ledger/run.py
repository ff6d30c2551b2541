"""A run as its witness saw it, before the ledger has placed or judged it."""

from typing import NamedTuple

from clawd_wrap.base.secrets import mask_command
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.store.masking import masked_outcome, masked_selection
from clawd_wrap.store.runs import Variables


class Run(NamedTuple):
    outcome: Outcome
    source: str
    """Who saw it: "wrapper", "hook" or "scan"."""
    cwd: str
    """Where the command was typed."""
    finished_at: float
    command: str = ""
    argv: tuple[str, ...] = ()
    selection: Selection = Selection()
    """As typed: its paths are relative to `folder`."""
    folder: str = "."
    """Where the runner worked, relative to `cwd`."""
    duration: float | None = None
    session: str | None = None
    interrupted: bool = False
    rematch: bool = False
    tree: str | None = None
    log: str | None = None
    key: str | None = None
    """A run whose key the ledger has seen is not counted again."""
    aliases: tuple[str, ...] = ()
    """Keys under which another witness might report this same run."""
    variables: Variables | None = None

    def masked(self) -> "Run":
        """With no secret left, but in what a replay needs: `argv` and `variables`."""
        return self._replace(
            command=mask_command(self.command),
            selection=masked_selection(self.selection, [self.command]),
            outcome=masked_outcome(self.outcome, self.command),
        )
