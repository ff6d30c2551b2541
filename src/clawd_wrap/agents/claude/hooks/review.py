"""The end of a turn: its numbers, and the referee's word. Both are slow, so they precede the write transaction."""

from clawd_wrap.agents.claude.activity import Activity
from clawd_wrap.agents.claude.hooks.adoption import adopt_turn
from clawd_wrap.agents.claude.hooks.chat import PATIENCE, Chat
from clawd_wrap.agents.claude.hooks.jotting import jotted
from clawd_wrap.agents.claude.hooks.payload import Payload
from clawd_wrap.agents.referee import turns, wording
from clawd_wrap.agents.referee.checks import Finding, check
from clawd_wrap.agents.referee.claims import claim_of
from clawd_wrap.agents.referee.evidence import gather
from clawd_wrap.agents.referee.files import written_since
from clawd_wrap.agents.referee.prompts import speaks_of_removal
from clawd_wrap.agents.referee.steps import last_unseen, suspects
from clawd_wrap.agents.referee.turns import RunSummary, Turn
from clawd_wrap.settings import load_settings
from clawd_wrap.store import Db, reading, runs, writing
from clawd_wrap.store.runs import RunRecord


class Review:
    def __init__(self, payload: Payload) -> None:
        self._payload = payload
        self._answer = payload.text("last_assistant_message")
        self._mode = load_settings().text("referee")
        with reading() as db:
            turn = turns.latest(db, payload.session)
        turn = turn or adopt_turn(payload)
        activity = _activity(turn, payload)
        written = activity.edited | (written_since(turn.project, turn.started_at) if activity.steps else set())
        self._turn = _counted(turn, activity, written, payload)._replace(ended_at=payload.now)
        self._findings = self._judge(self._turn, written)

    def enter(self, chat: Chat) -> bool:
        """Returns whether Claude has been sent back to work."""
        if (turn := _keep_count(chat.db, self._turn)) is None:
            return False
        if "?" in self._answer and speaks_of_removal(self._answer):  # a mere "yes" may follow
            turn = turn._replace(removal_asked=True)
        if self._findings and turns.take_push(chat.db, turn.session, self._payload.now):
            self._speak(chat)
            kinds = list(dict.fromkeys(finding.kind for finding in self._findings))
            turn = turn._replace(pushed_at=self._payload.now, findings=kinds)
        turns.save(chat.db, turn)
        is_pushed = turn.pushed_at > turn.woken_at and not self._payload.flag("stop_hook_active")
        return is_pushed and self._mode == "push"

    def _speak(self, chat: Chat) -> None:
        if self._mode == "push":
            chat.reply.context.append(wording.push(self._findings))
        else:
            chat.reply.toasts.append(wording.warning(self._findings))

    def _judge(self, turn: Turn, written: set[str]) -> list[Finding]:
        payload = self._payload
        if self._mode == "off" or turn.pushed_at or payload.flag("stop_hook_active") or _tests_may_be_running(payload):
            return []
        if not (claim := claim_of(self._answer)):
            return []
        with reading() as db:
            evidence = gather(db, turn, payload.cwd, written)
        return check(claim, self._answer, evidence)


def count_interrupted(turn: Turn, payload: Payload) -> None:
    """The user may have edited files since, so only those of Claude's editing tools count."""
    activity = _activity(turn, payload)
    counted = _counted(turn, activity, activity.edited, payload)._replace(ended_at=activity.last_at, interrupted=True)
    with writing(patience=PATIENCE) as db:
        _keep_count(db, counted)


def _activity(turn: Turn, payload: Payload) -> Activity:
    with reading() as db:
        calls = jotted(db, turn.session)
    return Activity(turn, payload.now, calls)


def _counted(turn: Turn, activity: Activity, written: set[str], payload: Payload) -> Turn:
    with reading() as db:
        own = runs.in_session(db, turn.session, turn.after_run)
    numbers = activity.numbers()._replace(
        files_changed=len(written),
        runs=list(map(_summary, own)),
        context_window=payload.part("context_window").count("context_window_size"),
    )
    return turn._replace(numbers=numbers, unseen_at=max(turn.unseen_at, last_unseen(activity.steps, own)))


def _summary(run: RunRecord) -> RunSummary:
    return run.boss, run.ending, run.outcome.failed, run.outcome.passed


def _keep_count(db: Db, counted: Turn) -> Turn | None:
    """Changes only the counts: another hook may have written the rest in the meantime."""
    turn = turns.numbered(db, counted.session, counted.number)
    if turn:
        turn = turn._replace(
            numbers=counted.numbers,
            ended_at=counted.ended_at,
            interrupted=counted.interrupted,
            unseen_at=counted.unseen_at,
        )
        turns.save(db, turn)
    return turn


def _tests_may_be_running(payload: Payload) -> bool:
    running = payload.parts("background_tasks")
    return any(task.text("type") != "shell" or suspects("Bash", task.text("command")) for task in running)
