"""A run as it was seen, before the ledger has placed or judged it."""

from typing import Any, NamedTuple

from clawd_wrap.base.environment import in_ci
from clawd_wrap.base.secrets import mask_command
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.store.masking import masked_outcome, masked_selection
from clawd_wrap.store.packing import decode_outcome, decode_selection, encode_outcome
from clawd_wrap.store.runs import Variables
from clawd_wrap.worktree.position import Location, Position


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
    started_at: float | None = None
    """For a saved log, when it was written."""
    position: Position | None = None
    """As the run began. Without one, the ledger takes the present position."""
    snapshot: str | None = None
    tips: dict[str, str] | None = None
    """The commit of each branch as the run began. Without them, the ledger asks git if it needs them."""
    narrowed_by: tuple[str, ...] = ()
    """The variables that narrowed it, as shell assignments."""
    aside: str = ""
    """Why its command line shows that it must change nothing: "stashed" or "elsewhere"."""
    log: str | None = None
    key: str | None = None
    """A run whose key the ledger has seen is not counted again."""
    aliases: tuple[str, ...] = ()
    """Keys under which a hook or a log might report this same run."""
    variables: Variables | None = None

    @property
    def start(self) -> float:
        return self.finished_at - (self.duration or 0) if self.started_at is None else self.started_at

    def masked(self) -> "Run":
        """With no secret left, but in what a replay needs: `argv` and `variables`."""
        command = mask_command(self.command)
        return self._replace(
            command=command,
            argv=() if command != self.command and in_ci() else self.argv,  # a CI store travels in caches
            narrowed_by=tuple(map(mask_command, self.narrowed_by)),
            selection=masked_selection(self.selection, [self.command]),
            outcome=masked_outcome(self.outcome, self.command),
        )


def encode_run(run: Run) -> dict[str, Any]:
    """For a run that waits in a file. A failure's report is kept only beside a log."""
    failures, unloaded = (
        tuple(each._replace(cause=each.cause and each.cause._replace(report="")) for each in group)
        for group in (run.outcome.failures, run.outcome.unloaded)
    )
    return run._asdict() | {"outcome": encode_outcome(run.outcome._replace(failures=failures, unloaded=unloaded))}


def decode_run(fields: dict[str, Any]) -> Run:
    position, variables = fields["position"], fields["variables"]
    return Run(**fields)._replace(
        outcome=decode_outcome(fields["outcome"]),
        selection=decode_selection(fields["selection"]),
        argv=tuple(fields["argv"]),
        aliases=tuple(fields["aliases"]),
        narrowed_by=tuple(fields["narrowed_by"]),
        position=Position(Location(*position[0]), *position[1:]) if position else None,
        variables=Variables(*variables) if variables else None,
    )
