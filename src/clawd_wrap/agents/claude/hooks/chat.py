"""One event's write transaction: the handler adds what happened, and leaving the block feeds the pet and replies."""

from collections.abc import Iterator
from contextlib import contextmanager

from clawd_wrap.agents.claude import pane, transcript
from clawd_wrap.agents.claude.hooks.memory import Memory
from clawd_wrap.agents.claude.hooks.payload import Payload
from clawd_wrap.agents.claude.hooks.reply import Reply
from clawd_wrap.agents.claude.hooks.requests import Requests
from clawd_wrap.game.pet import DAY, Effect
from clawd_wrap.pet.feeding import feed
from clawd_wrap.pet.projects import project_of
from clawd_wrap.store import Db, pets, sessions, writing

PATIENCE = 5
_REACTION_SECONDS = 3
_WEAKEST_FIRST = ("", "cache_hit", "failed_command", "cache_miss", "commit")


class Chat:
    def __init__(self, db: Db, payload: Payload, reply: Reply) -> None:
        self.db = db
        self.payload = payload
        self.reply = reply
        self.memory = Memory(db, payload.session)
        self.is_new = not self.memory.cwd
        self.pane = pane.load(db, payload.session)
        self.project = project_of(db, payload.cwd)
        self.effects: list[Effect] = []
        self._requests = Requests(db, payload.now)

    def read_transcript(self, path: str, *, compacted: bool = False) -> None:
        self._requests.read(path, self.memory.counts_from, compacted=compacted)

    def read_subagents(self) -> None:
        for path in transcript.subagent_paths(self.payload.transcript, self.payload.now - DAY):
            self.read_transcript(path)

    def wait_for_user(self, state: str, since: float) -> None:
        if state != self.pane.state:
            from clawd_wrap.agents.claude.hooks.reminders import remind_later

            self.pane.enter(state, since)
            self.reply.chores.append(lambda: remind_later(self.payload.session, self.project, self.pane))

    def close(self, *, tells: bool, toasts: bool) -> None:
        payload = self.payload
        self.read_transcript(payload.transcript)
        if payload.agent:
            self.read_transcript(transcript.subagent_path(payload.transcript, payload.agent))
        self._announce(self._feed(), tells)
        if toasts and not pane.mod_is_alive(payload.session, payload.now):
            self.reply.toasts += pane.take_toasts(self.db, payload.session)
        if self.is_new or not payload.agent:
            self.memory.cwd = payload.cwd
        self.memory.save(self.db, payload.session, payload.now)
        pane.save(self.db, payload.session, self.pane, payload.now)

    def _feed(self) -> int | None:
        """Returns the level reached, if any."""
        effects = self._requests.effects + self.effects
        visit = Effect(reaction=self._reaction(effects))
        quiet = (effect._replace(reaction="") for effect in effects)
        meal = feed(self.db, self.project, (visit, *quiet), self.payload.now)
        self.pane.xp += meal.after.xp - meal.before.xp
        return meal.new_level

    def _reaction(self, effects: list[Effect]) -> str:
        """The strongest one, unless a stronger one is playing: a cache hit follows every K.O. at once."""
        strongest = max((effect.reaction for effect in effects), key=_strength, default="")
        pet = pets.focused(self.db, self.project) if strongest else None
        playing = pet.reaction if pet and self.payload.now - pet.reacted_at < _REACTION_SECONDS else ""
        return strongest if _strength(strongest) >= _strength(playing) else ""

    def _announce(self, level: int | None, tells: bool) -> None:
        heard = self.memory.told if tells else self.memory.toasted
        if level or self._requests.misses or sessions.last_run_id(self.db, self.payload.session) > heard:
            from clawd_wrap.agents.claude.hooks.announcing import announce

            announce(self, level, self._requests.misses, tells=tells)


def _strength(reaction: str) -> int:
    return _WEAKEST_FIRST.index(reaction) if reaction in _WEAKEST_FIRST else len(_WEAKEST_FIRST)


@contextmanager
def chatting(payload: Payload, reply: Reply, *, tells: bool = False, toasts: bool = True) -> Iterator[Chat]:
    """`tells` and `toasts` say whether this reply can reach the model and the user. News waits for one that can."""
    with writing(patience=PATIENCE) as db:
        chat = Chat(db, payload, reply)
        yield chat
        chat.close(tells=tells, toasts=toasts)
