"""One event's write transaction: the handler adds what happened, and leaving the block feeds the pet and replies."""

from collections.abc import Iterator
from contextlib import contextmanager

from clawd_wrap.agents import session_state, spool
from clawd_wrap.agents.adapter import Session
from clawd_wrap.agents.events import Reply
from clawd_wrap.agents.model_requests import ModelRequests
from clawd_wrap.agents.session_state import Memory
from clawd_wrap.game.pet import DAY, XP_PER_LEVEL, Effect
from clawd_wrap.pet.feeding import Meal, feed
from clawd_wrap.pet.projects import project_of
from clawd_wrap.store import Db, pets, run_index, writing

PATIENCE = 5
_REACTION_SECONDS = 3
_WEAKEST_FIRST = ("", "cache_hit", "failed_command", "cache_miss", "commit")


class Update:
    def __init__(self, db: Db, session: Session, reply: Reply) -> None:
        self.db = db
        self.session = session
        self.reply = reply
        self.memory = Memory(db, session.id)
        self.is_new = not self.memory.cwd
        self.state = session_state.load(db, session.id)
        self.project = project_of(db, session.cwd)
        self.effects: list[Effect] = []
        self._requests = ModelRequests(db, session)

    def read_transcript(self, path: str, *, compacted: bool = False) -> None:
        if path:
            self._requests.read(path, self.memory.counts_from, compacted=compacted)

    def read_subagents(self) -> None:
        for path in self.session.reader.subagent_paths(self.session.transcript, self.session.now - DAY):
            self.read_transcript(path)

    def wait_for_user(self, phase: str, since: float) -> None:
        self.reply.starts_waiting = phase != self.state.phase
        self.state.enter(phase, since)

    def close(self, *, tells: bool, toasts: bool) -> None:
        """`tells` and `toasts` say whether this reply can reach the model and the user. News waits for one that can."""
        session = self.session
        self.read_transcript(session.transcript)
        self.read_transcript(session.subagent_transcript)
        meal = self._feed()
        self._announce(meal.new_level, tells)
        if toasts and not session.has_toast_display:
            self.reply.toasts += session_state.take_toasts(self.db, session.id)
        if self.is_new or not session.subagent:
            self.memory.cwd = session.cwd
        self.memory.save(self.db, session.id, session.now)
        session_state.save(self.db, session.id, self.state, session.now)
        # The call that reaches a level, and one that has news to carry, need a reply.
        spool.set_room(session.id, 0 if self._has_news() else XP_PER_LEVEL - 1 - meal.after.xp % XP_PER_LEVEL)

    def _has_news(self) -> bool:
        has_toasts = not self.session.has_toast_display and session_state.waiting_toasts(self.db, self.session.id)
        return bool(has_toasts) or run_index.last_run_id(self.db, self.session.id) > self.memory.told

    def _feed(self) -> Meal:
        effects = self._requests.effects + self.effects
        visit = Effect(reaction=self._reaction(effects))
        quiet = (effect._replace(reaction="") for effect in effects)
        meal = feed(self.db, self.project, (visit, *quiet), self.session.now)
        self.state.xp += meal.after.xp - meal.before.xp
        return meal

    def _reaction(self, effects: list[Effect]) -> str:
        """The strongest one, unless a stronger one is playing: a cache hit follows every K.O. at once."""
        strongest = max((effect.reaction for effect in effects), key=_strength, default="")
        pet = pets.focused(self.db, self.project) if strongest else None
        playing = pet.reaction if pet and self.session.now - pet.reacted_at < _REACTION_SECONDS else ""
        return strongest if _strength(strongest) >= _strength(playing) else ""

    def _announce(self, level: int | None, tells: bool) -> None:
        heard = self.memory.told if tells else self.memory.toasted
        if level or self._requests.misses or run_index.last_run_id(self.db, self.session.id) > heard:
            from clawd_wrap.agents.news import News  # loads the renderer, which most events have no use for

            news = News(self.db, self.session, self.memory)
            self.state.xp += news.queue_toasts(self.project, level, self._requests.misses)
            self.reply.context += news.for_the_model() if tells else []


def _strength(reaction: str) -> int:
    return _WEAKEST_FIRST.index(reaction) if reaction in _WEAKEST_FIRST else len(_WEAKEST_FIRST)


@contextmanager
def updating(session: Session, reply: Reply, *, tells: bool = False, toasts: bool = True) -> Iterator[Update]:
    with writing(patience=PATIENCE) as db:
        update = Update(db, session, reply)
        yield update
        update.close(tells=tells, toasts=toasts)
