"""The second opinion's state for one chat."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from clawd_wrap.agents.session_state import SESSION_KEPT
from clawd_wrap.base.errors import ChoiceError
from clawd_wrap.base.text import shorten
from clawd_wrap.store import Db, documents, writing

DOUBT_LASTS = 3

_KIND = "opinion"
_EXCHANGES_KEPT = 10


class Note(NamedTuple):
    id: str
    kind: str
    text: str
    turn: int


class ChatState:
    def __init__(self, db: Db, session: str) -> None:
        self.session = session
        self.project = self.transcript = ""
        self.active_at = 0.0
        self.turns = 0
        self.ended = ""
        """Names the turn that has just ended. Empty once the chat has moved on."""
        self.is_due = False
        """That turn waits for a verdict, which no process has taken on."""
        self.commented = self.suggested = 0
        """The turns of the last comment and the last suggestion."""
        self.wakes = 0
        """Since the user last spoke."""
        self.notes: list[Note] = []
        self.notes_made = 0
        self.strikes: dict[str, list[int]] = {}
        """For each rule, the numbers of the prompts under which it was broken."""
        self.reminders: list[str] = []
        """For Claude, with the next prompt."""
        self.exchanges: list[list[str]] = []
        """What the pet has said: a verdict or a question, then its words."""
        vars(self).update(documents.get(db, _KIND, session, {}))
        self.notes = [Note(*note) for note in self.notes]

    def next_turn(self) -> None:
        self.turns += 1
        self.notes = [note for note in self.notes if note.kind != "doubt" or self.turns - note.turn <= DOUBT_LASTS]

    def save(self, db: Db) -> None:
        del self.exchanges[:-_EXCHANGES_KEPT]
        documents.put(db, _KIND, self.session, vars(self), lapses_at=self.active_at + SESSION_KEPT)


@contextmanager
def updating_chat(session: str) -> Iterator[tuple[Db, ChatState]]:
    with writing() as db:
        chat = ChatState(db, session)
        yield db, chat
        chat.save(db)


def find_chat(db: Db, project: str, wanted: str | None, current: str | None) -> ChatState:
    """The chat whose id starts with `wanted`, else the one we run in, else the project's latest, else an empty one."""
    chats = sorted((ChatState(db, session) for session in documents.every(db, _KIND)), key=lambda chat: -chat.active_at)
    if wanted is None:
        return ChatState(db, current or next((chat.session for chat in chats if chat.project == project), ""))
    matches = [chat for chat in chats if chat.session.startswith(wanted)]
    if len(matches) != 1:
        problem = f"{'several chats have' if matches else 'no chat has'} an id like {shorten(wanted, 40)!r}"
        raise ChoiceError(problem, [chat.session for chat in matches])
    return matches[0]
