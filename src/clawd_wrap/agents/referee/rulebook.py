"""The rules as seen from one place, a chat or a terminal: what `clawd rule` and `/clawd rule` do and say."""

from clawd_wrap.agents.referee import rules, turns
from clawd_wrap.agents.referee.rules import CHAT, PROJECT, Rule, Scope
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import inert
from clawd_wrap.pet.projects import project_of
from clawd_wrap.render.formatting import ago
from clawd_wrap.store import Db


class Rulebook:
    def __init__(self, db: Db, folder: str, session: str | None, now: float) -> None:
        """Outside a chat, `session` is None and the project's latest chat stands in."""
        self._db, self._now, self._inside = db, now, bool(session)
        turn = turns.latest(db, session) if session else None
        self.project = turn.project if turn else project_of(db, folder)
        self._turn = turn if session else next(iter(turns.in_project(db, self.project)), None)
        self.session = session or (self._turn.session if self._turn else None)

    def in_force(self) -> list[Rule]:
        return rules.in_force(self._db, self.project, self.session)

    def add(self, text: str, kind: str | None, *, by_claude: bool = False) -> str:
        scope = self._scope(kind or (CHAT if self._inside else PROJECT))
        is_new = rules.add(self._db, Rule(scope, text, by_claude), self._now)
        return f"{'Added to' if is_new else 'Already a rule of'} {self._name(scope)}: {inert(' '.join(text.split()))}"

    def remove(self, words: str) -> str:
        rule = rules.pick(self.in_force(), words)
        rules.remove(self._db, rule, self._now)
        return f"Removed from {self._name(rule.scope)}: {inert(rule.text)}"

    def listing(self) -> str:
        lines, scope = [], None
        for number, rule in enumerate(self.in_force(), 1):
            if rule.scope != scope:
                lines.append(f"Rules of {self._name(rule.scope)}:")
            lines.append(f"{number:3}. {inert(rule.text)}{' (entered by the agent)' if rule.by_claude else ''}")
            scope = rule.scope
        chat = " or this chat" if self._inside else ""
        return "\n".join(lines) or f"No rule stands for {self._name(self._scope(PROJECT))}{chat}."

    def _scope(self, kind: str) -> Scope:
        if kind == PROJECT:
            return Scope(PROJECT, self.project)
        if self.session is None:
            raise ClawdError(f"no agent's chat is known in {self.project}; add the rule from inside the chat")
        return Scope(CHAT, self.session)

    def _name(self, scope: Scope) -> str:
        if scope.kind == PROJECT:
            return f"the project {inert(scope.key)}"
        if self._inside or self._turn is None:
            return "this chat"
        return f"the latest chat here ({inert(scope.key[:8])}, prompted {ago(self._now - self._turn.started_at)})"
