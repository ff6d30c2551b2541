"""All that the model is told: the pet, the last turns, the numbers, the ledger and the memory."""

import time
from typing import NamedTuple

from clawd_wrap.agents.claude.opinion.chat_state import ChatState
from clawd_wrap.agents.claude.opinion.memory import note_fields
from clawd_wrap.agents.claude.opinion.recent_turns import RecentTurns, read_recent_turns
from clawd_wrap.agents.claude.opinion.redaction import excerpt
from clawd_wrap.agents.claude.opinion.replies import Json
from clawd_wrap.agents.referee import rules, turns
from clawd_wrap.agents.referee.turn_lines import turn_line
from clawd_wrap.base.secrets import mask_eagerly
from clawd_wrap.game.scene import Scene
from clawd_wrap.ledger.status import status_of
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.render.creature import creature_for
from clawd_wrap.render.formatting import ago
from clawd_wrap.render.look import Look, look_for
from clawd_wrap.render.phrases import lines
from clawd_wrap.settings import Settings
from clawd_wrap.store import Db, reading, runs
from clawd_wrap.store.runs import RunRecord

_RUNS_TOLD, _NAMES_TOLD, _NAME_LENGTH = 5, 10, 160


class Briefing(NamedTuple):
    document: Json
    recent: RecentTurns
    rules: dict[str, str]
    """The standing and the remembered ones, by the id that the model knows."""


def brief(chat: ChatState, settings: Settings, answer: str = "") -> Briefing:
    recent, now = read_recent_turns(chat.transcript, settings.whole("opinion_turns"), answer), time.time()
    with reading() as db:
        scene = load_scene(db, chat.project, settings, now)
        orders = enumerate(rules.in_force(db, chat.project, chat.session), 1)
        standing = {f"s{number}": mask_eagerly(rule.text) for number, rule in orders}
        document = {
            "pet": _persona(scene, settings, now),
            "memory": note_fields(chat),
            "standing_rules": standing,
            "turns_not_shown": recent.is_partial,
            "turns": [turn._asdict() for turn in recent.turns],
            "numbers": [turn_line(turn, Look(colour=False)) for turn in counted_turns(db, chat.session, 1)],
            "ledger": _ledger(db, chat.project, scene, now),
        }
    return Briefing(document, recent, standing | {note.id: note.text for note in chat.notes if note.kind == "rule"})


def counted_turns(db: Db, session: str, count: int) -> list[turns.Turn]:
    """The last finished ones, oldest first."""
    last = latest.number if (latest := turns.latest(db, session)) else 0
    found = (turns.numbered(db, session, number) for number in range(last - count, last + 1))
    return [turn for turn in found if turn and turn.ended_at is not None][-count:]


def _persona(scene: Scene, settings: Settings, now: float) -> Json:
    character, language = creature_for(scene.pet, settings).character, look_for(settings, terminal=False).language
    return {
        "name": scene.pet.name,
        "species": character.title("en"),
        "personality": scene.pet.personality,
        "mood": scene.mood(now),
        "language": language,
        "sayings": [line for mood in ("content", "fighting") for line in lines(character, "moods", mood, language)[:3]],
    }


def _ledger(db: Db, project: str, scene: Scene, now: float) -> Json:
    bosses = status_of(db, project, scene, now)["bosses"]
    return {
        "failing_now": [{"runner": it["name"], "count": it["hp"], "tests": _names(it["failing"])} for it in bosses],
        "runs_newest_first": [_run(run, now) for run in runs.latest(db, project, _RUNS_TOLD)],
    }


def _run(run: RunRecord, now: float) -> Json:
    changes = {"fixed": run.result.fixed, "broke": run.result.broke, "deleted_or_skipped": run.result.vanished}
    return {
        "command": excerpt(run.command, _NAME_LENGTH),
        "when": ago(now - run.finished_at),
        "only_part_of_the_suite": run.partial,
        **{key: getattr(run.outcome, key) for key in ("verdict", "failed", "passed", "skipped")},
        **{what: _names(list(tests.names)) for what, tests in changes.items() if tests},
    }


def _names(names: list[str]) -> list[str]:
    return [excerpt(name, _NAME_LENGTH) for name in names[:_NAMES_TOLD]]
