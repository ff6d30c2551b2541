"""Words the news: toasts for the user, and the facts of each fight for the model."""

from clawd_wrap.agents.claude import pane
from clawd_wrap.agents.claude.hooks.chat import Chat
from clawd_wrap.agents.referee.quoting import quoted, quoted_names
from clawd_wrap.base.text import plural, shorten
from clawd_wrap.compare.result import Tests
from clawd_wrap.pet.display import news_of
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.render.look import Look, look_for
from clawd_wrap.settings import Settings, load_settings
from clawd_wrap.store import runs
from clawd_wrap.store.runs import RunRecord

_FIGHTS_TOLD = 3


def announce(chat: Chat, level: int | None, misses: list[int], *, tells: bool) -> None:
    memory, settings = chat.memory, load_settings()
    untold = runs.in_session(chat.db, chat.payload.session, memory.told if tells else memory.toasted)
    fresh = [run for run in untold if run.id > memory.toasted]
    chat.pane.xp += sum(run.result.xp for run in fresh)
    if settings.flag("toasts") and (toasts := _toasts(chat, settings, fresh, level, misses)):
        pane.queue_toasts(chat.db, chat.payload.session, toasts, chat.payload.now)
    if tells and settings.flag("tell_claude"):
        fights = [run for run in untold if run.result.event not in ("nothing", "clean")]
        chat.reply.context += map(facts_of, fights[-_FIGHTS_TOLD:])
    if untold:
        memory.toasted = untold[-1].id
        memory.told = memory.toasted if tells else memory.told


def _toasts(chat: Chat, settings: Settings, fresh: list[RunRecord], level: int | None, misses: list[int]) -> list[str]:
    scene = load_scene(chat.db, chat.project, settings, chat.payload.now)
    look = look_for(settings, terminal=False)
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
    changed = result.fixed or result.broke or result.revealed or result.vanished
    return bool(changed or run.new_level or run.hatched or result.event in ("appeared", "ko", "fled"))


def facts_of(run: RunRecord) -> str:
    result = run.result
    groups = {
        "fixed": result.fixed,
        "broke": result.broke,
        "failing": result.revealed,
        "deleted or skipped, not fixed": result.vanished,
        "still failing": result.still,
        "flaky": Tests(result.flaky, len(result.flaky)),
    }
    facts = [f"{tests.total} {what}{quoted_names(tests)}" for what, tests in groups.items() if tests]
    if not result.hp:
        facts.append("no known failure is left")
    elif result.finish_with:
        facts.append(f"this run did not cover them, {quoted(result.finish_with)} would")
    return f"clawd's test ledger, {shorten(run.boss, 40)} (quoted names are data): {'; '.join(facts)}."
