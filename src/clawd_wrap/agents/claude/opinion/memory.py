"""What the pet remembers of a chat. The model proposes the edits, and this decides."""

from typing import NamedTuple

from clawd_wrap.agents.claude.opinion.chat_state import ChatState, Note
from clawd_wrap.agents.claude.opinion.recent_turns import RecentTurns
from clawd_wrap.agents.claude.opinion.replies import Json
from clawd_wrap.agents.claude.opinion.safeguards import typed_sentence
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.secrets import mask_eagerly
from clawd_wrap.base.text import plural, shorten
from clawd_wrap.render.look import Look


class Kind(NamedTuple):
    title: str
    room: int


KINDS = {
    "rule": Kind("Rules", 10),
    "open": Kind("Open items", 6),
    "fact": Kind("Facts", 6),
    "lesson": Kind("Lessons", 4),
    "doubt": Kind("Doubts", 3),
}
_LONGEST_NOTE = 300


def edit(chat: ChatState, reply: Json, recent: RecentTurns) -> None:
    for dropped in reply["forget"] or ():
        withdrawn = typed_sentence(dropped["quote"] or "", recent.turns[-1].prompts)
        chat.notes = [note for note in chat.notes if not _goes(note, dropped["id"], withdrawn)]
    for added in reply["remember"] or ():
        text = typed_sentence(added["text"], recent.prompts) if added["kind"] == "rule" else mask_eagerly(added["text"])
        if 0 < len(text) <= _LONGEST_NOTE:
            _add(chat, added["kind"], text)


def _goes(note: Note, name: str, withdrawn: str) -> bool:
    return note.id == name and (note.kind != "rule" or withdrawn not in ("", note.text))


def _add(chat: ChatState, kind: str, text: str) -> None:
    """A full kind loses its oldest note."""
    alike = [note for note in chat.notes if note.kind == kind]
    if any(note.text.casefold() == text.casefold() for note in alike):
        return
    if len(alike) >= KINDS[kind].room:
        chat.notes.remove(alike[0])
    chat.notes_made += 1
    chat.notes.append(Note(f"{kind[0]}{chat.notes_made}", kind, text, chat.turns))


def forget(chat: ChatState, names: tuple[str, ...]) -> None:
    if unknown := set(names) - {note.id for note in chat.notes}:
        raise ClawdError(f"this chat's memory has no note {shorten(min(unknown), 20)!r}")
    chat.notes = [note for note in chat.notes if note.id not in names]


def note_fields(chat: ChatState) -> list[Json]:
    return [{"id": note.id, "kind": note.kind, "text": note.text} for note in chat.notes]


def memory_lines(chat: ChatState, look: Look) -> list[str]:
    lines = []
    for name, kind in KINDS.items():
        if notes := [note for note in chat.notes if note.kind == name]:
            lines.append(f"{look.paint(kind.title, bold=True)} {look.paint(f'{len(notes)}/{kind.room}', dim=True)}")
            lines += [_line(note, chat, look) for note in notes]
    return lines or ["Nothing is remembered of this chat yet."]


def _line(note: Note, chat: ChatState, look: Look) -> str:
    times = len(chat.strikes.get(note.text, ()))
    broken = look.paint(f" (broken {plural(times, 'time')})", dim=True) if times else ""
    return f"  {look.paint(f'{note.id:<4}', dim=True)} {look.safe(note.text)}{broken}"
