"""The turns of each chat. A turn is all that follows one prompt of the user's, pushes and background tasks included."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from clawd_wrap.agents.referee.prompts import Permission
from clawd_wrap.agents.referee.spending import CHAT_KEPT, spent
from clawd_wrap.store import Db, documents

RunSummary = tuple[str, str, int | None, int | None]
"""The runner, the verdict, and how many tests failed and passed."""


class Numbers(NamedTuple):
    """Subagents count, except towards `context`."""

    requests: int = 0
    tool_calls: int = 0
    tool_failures: int = 0
    files_changed: int = 0
    runs: Sequence[RunSummary] = ()
    input_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    context: int = 0
    """The tokens of the last request."""
    context_window: int = 0
    complete: bool = True
    """False if the transcript was missing or too large to read whole."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens + self.output_tokens

    @property
    def cache_share(self) -> float | None:
        sent = self.tokens - self.output_tokens
        return self.cache_read_tokens / sent if sent else None


class Turn(NamedTuple):
    session: str
    number: int
    project: str
    started_at: float
    prompt_id: str = ""
    transcript: str = ""
    offset: int = 0
    """Where the turn starts in its transcript."""
    after_run: int = 0
    """The id of the chat's last run before the turn."""
    woken_at: float = 0
    """When the agent last went to work, for a prompt or a finished background task."""
    ended_at: float | None = None
    """None until it has been counted."""
    interrupted: bool = False
    numbers: Numbers = Numbers()
    commits: Sequence[str] = ()
    spent_before: float | None = None
    spent_after: float | None = None
    pushed_at: float = 0
    """0 while the prompt's one push is unspent."""
    findings: Sequence[str] = ()
    """The kinds of fault that the referee found."""
    permissions: Sequence[Permission] = ()
    """Which tests the turn's prompts allow to be changed or removed."""
    carried_over: Sequence[Permission] = ()
    """What still holds of the turn before."""
    asked_for: Sequence[Permission] = ()
    """What a "yes" to the question that closed the turn would allow."""
    unseen_at: float = 0
    """The chat's last moment, up to the end of this turn, at which tests may have run without clawd seeing them."""

    @property
    def cost(self) -> float | None:
        if self.spent_before is None or self.spent_after is None or self.spent_after <= self.spent_before:
            return None
        return self.spent_after - self.spent_before


def latest(db: Db, session: str) -> Turn | None:
    return numbered(db, session, documents.get(db, "turn count", session, 0))


def numbered(db: Db, session: str, number: int) -> Turn | None:
    fields = documents.get(db, "turn", f"{session} {number}")
    return _decode(db, fields) if fields else None


def in_project(db: Db, project: str) -> list[Turn]:
    """Newest first."""
    found = (fields for fields in documents.every(db, "turn").values() if fields["project"] == project)
    return sorted((_decode(db, fields) for fields in found), key=lambda turn: -turn.started_at)


def begin(db: Db, turn: Turn) -> None:
    if previous := latest(db, turn.session):
        save(db, previous)  # fixes its cost, which follows the chat's while it is the latest
    documents.put(db, "turn count", turn.session, turn.number, lapses_at=turn.started_at + CHAT_KEPT)
    save(db, turn)


def save(db: Db, turn: Turn) -> None:
    key = f"{turn.session} {turn.number}"
    documents.put(db, "turn", key, turn._asdict(), lapses_at=turn.started_at + CHAT_KEPT)


def take_push(db: Db, session: str, now: float) -> bool:
    """True once for each prompt of the user's: whoever wants to send the agent back to work asks here first."""
    turn = latest(db, session)
    if turn is None or turn.pushed_at:
        return False
    save(db, turn._replace(pushed_at=now))
    return True


def add_commits(db: Db, session: str, commits: Sequence[str]) -> None:
    if commits and (turn := latest(db, session)):
        save(db, turn._replace(commits=list(dict.fromkeys([*turn.commits, *commits]))))


def _decode(db: Db, fields: dict[str, Any]) -> Turn:
    """A turn that another version stored may have other fields."""
    known = {name: value for name, value in fields.items() if name in Turn._fields}
    for name in known.keys() & {"permissions", "carried_over", "asked_for"}:
        known[name] = [Permission(act, tuple(subjects)) for act, subjects in known[name]]
    turn = Turn(**known)
    is_latest = turn.number == documents.get(db, "turn count", turn.session)
    spent_after = spent(db, turn.session) if is_latest else turn.spent_after
    return turn._replace(numbers=Numbers(*turn.numbers), spent_after=spent_after)
