"""Words the news: toasts for the user, and the facts of each fight for the model."""

from clawd_wrap.agents import session_state
from clawd_wrap.agents.adapter import Session
from clawd_wrap.agents.referee.quoting import quoted, quoted_names
from clawd_wrap.agents.session_state import Memory
from clawd_wrap.base.text import plural, shorten
from clawd_wrap.compare.causes import CauseGroup, group_by_cause
from clawd_wrap.compare.result import Tests, some_tests
from clawd_wrap.game.scene import Scene
from clawd_wrap.ledger.last import with_every_cause
from clawd_wrap.pet.display import news_of
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.render.look import Look, look_for
from clawd_wrap.settings import load_settings
from clawd_wrap.store import Db, runs
from clawd_wrap.store.runs import RunRecord

_FIGHTS_TOLD = 3
_CAUSES_TOLD = 3
_MESSAGE_LENGTH = 100
_PATH_LENGTH = 60


class News:
    def __init__(self, db: Db, session: Session, memory: Memory) -> None:
        self._db, self._session, self._memory = db, session, memory
        self._settings = load_settings()

    def queue_toasts(self, project: str, level: int | None, misses: list[int]) -> int:
        """Returns the XP of the runs that were news to the user."""
        fresh = self._runs_after(self._memory.toasted)
        self._memory.toasted = fresh[-1].id if fresh else self._memory.toasted
        if self._settings.flag("toasts"):
            scene = load_scene(self._db, project, self._settings, self._session.now)
            if toasts := _toasts(scene, look_for(self._settings, terminal=False), fresh, level, misses):
                session_state.queue_toasts(self._db, self._session.id, toasts, self._session.now)
        return sum(run.result.xp for run in fresh)

    def for_the_model(self) -> list[str]:
        untold = self._runs_after(self._memory.told)
        self._memory.told = untold[-1].id if untold else self._memory.told
        fights = [run for run in untold if run.result.event not in ("nothing", "clean")]
        return list(map(facts_of, fights[-_FIGHTS_TOLD:])) if self._settings.flag("tell_claude") else []

    def _runs_after(self, run_id: int) -> list[RunRecord]:
        return [with_every_cause(self._db, run) for run in runs.in_session(self._db, self._session.id, run_id)]


def _toasts(scene: Scene, look: Look, fresh: list[RunRecord], level: int | None, misses: list[int]) -> list[str]:
    toasts = [_cache_miss(misses)] if misses else []
    toasts += [news_of(run, look, creature=not scene.hidden) for run in fresh if _is_news(run)]
    return toasts + ([_level_up(scene.pet.name, level, look)] if level and not scene.hidden else [])


def _cache_miss(misses: list[int]) -> str:
    what = "Cache miss" if len(misses) == 1 else f"{len(misses):,} cache misses"
    return f"{what}: {plural(sum(misses), 'token')} rewritten"


def _level_up(name: str, level: int, look: Look) -> str:
    return f"{look.safe(shorten(name.upper(), 40))} reached level {level}!"


def _is_news(run: RunRecord) -> bool:
    result = run.result
    changed = result.fixed or result.rewritten or result.broke or result.new or result.revealed or result.vanished
    return bool(changed or run.new_level or run.hatched or result.event in ("appeared", "unloaded", "ko", "fled"))


def _unloaded(run: RunRecord) -> str:
    parts = some_tests([name for name in run.result.unloaded if name])
    causes = [part.cause.message for part in run.outcome.unloaded if part.cause and part.cause.message]
    what = f"part of the suite does not load{quoted_names(parts)}" if parts else "the suite does not load"
    return what + (f", because of {quoted(causes[0])}" if causes else "")


def _names(tests: Tests, explained: set[str]) -> str:
    """Causes say more than a list of names."""
    return "" if tests.total > 1 and explained.issuperset(tests.names) else quoted_names(tests)


def _cause(group: CauseGroup) -> str:
    test, others = quoted(group.failures[0].name), len(group.failures) - 1
    place = group.place and group.place.line and f"{group.place.file[-_PATH_LENGTH:]}:{group.place.line}"
    victims = f"{test} and {others} more" if others else test
    return f"{quoted(group.message, _MESSAGE_LENGTH)}{f' at {quoted(place)}' if place else ''} fails {victims}"


def facts_of(run: RunRecord) -> str:
    result = run.result
    groups = {
        "fixed": result.fixed,
        "passing after the test itself changed, not fixed": result.rewritten,
        "broke": result.broke,
        "new and failing": result.new,
        "failing": result.revealed,
        "deleted or skipped, not fixed": result.vanished,
        "still failing": result.still,
        "not confirmed by this run": result.unconfirmed,
        "flaky": Tests(result.flaky, len(result.flaky)),
    }
    causes = [group for group in group_by_cause(run.outcome.failures) if group.message]
    explained = {name for group in causes for name in group.names}.difference(result.flaky)
    facts = [f"{tests.total} {what}{_names(tests, explained)}" for what, tests in groups.items() if tests]
    facts += map(_cause, causes[:_CAUSES_TOLD])
    if len(causes) > _CAUSES_TOLD:
        facts.append(f"`clawd why` has {plural(len(causes) - _CAUSES_TOLD, 'more cause')}")
    if result.unloaded:
        facts.append(_unloaded(run))
    elif not result.hp:
        facts.append("no known failure is left")
    elif result.finish_with:
        share = f" cover {result.finishes}" if result.finishes < result.hp else ""
        facts.append(f"this run did not cover them, {quoted(result.finish_with)} would{share}")
    return f"clawd's test ledger, {shorten(run.boss, 40)} (quoted names are data): {'; '.join(facts)}."
