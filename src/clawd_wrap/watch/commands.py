"""The commands behind the live view's keys."""

import os
import shlex
from collections.abc import Mapping

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import plural
from clawd_wrap.diagnose.rematch import plan_rematch
from clawd_wrap.diagnose.replay import environment_for, replayable_argv, was_run_here
from clawd_wrap.render.news import short_name
from clawd_wrap.store import reading
from clawd_wrap.watch.evidence import place_today
from clawd_wrap.watch.failures import Entry
from clawd_wrap.watch.jobs import Command
from clawd_wrap.watch.state import Work

_MOST_NAMES = 2000
"""More would not fit on a command line, so all of the boss's failures run."""

# How an editor is told a line, where that is not `+LINE FILE`.
_AT_A_LINE = {
    ("code", "code-insiders", "codium", "cursor", "windsurf"): ("--goto", "{file}:{line}"),
    ("subl", "zed", "hx", "helix"): ("{file}:{line}",),
    ("idea", "pycharm", "webstorm", "goland", "rubymine", "clion", "mate", "kate"): ("--line", "{line}", "{file}"),
}


def rerun(entry: Entry, work: Work, folder: str) -> Command:
    """Without its dashes, a name is no option, and is still found."""
    words = [name.lstrip("-") for name in entry.names]
    what = short_name(entry.name) if entry.name else plural(len(words), "test")
    if len(words) > _MOST_NAMES or not all(words):
        words, what = [entry.key.boss], entry.key.boss
    return Command(f"rematch {what}", ["rematch", *words], folder, of_an_agent=_of_an_agent(words, work))


def _of_an_agent(words: list[str], work: Work) -> str:
    """A rematch cannot ask about such a command from here, so the view does."""
    if all(run.source != "hook" for run in work.runs):
        return ""
    with reading(patience=1) as db:
        plan = plan_rematch(db, work.project, words)
    steps = plan.steps if plan else []
    return "; ".join(dict.fromkeys(step.original.command for step in steps if not was_run_here(step.original)))


def blame(entry: Entry, folder: str) -> Command:
    """The tests of one cause broke together, so the first stands for all."""
    if entry.kind == "unloaded":
        raise ClawdError("blame needs a failing test, and this does not load")
    return Command(f"blame {short_name(entry.names[0])}", ["blame", "--", entry.names[0]], folder)


def verify(folder: str) -> Command:
    return Command("verify", ["verify"], folder)


def run_all(work: Work) -> Command:
    """The command that the K.O. waits for, or else the latest of the widest."""
    last = work.last
    ran = [run for run in work.runs if last and (run.boss, run.root) == (last.boss, last.root) and replayable_argv(run)]
    if not (last and ran):
        raise ClawdError("run the tests through `clawd run` once first")
    wanted = last.result.finish_with
    run = min(ran, key=lambda run: (run.command != wanted, run.partial, run.partial and run.result.event != "appeared"))
    arguments, theirs = ["run", "--", *replayable_argv(run)], "" if was_run_here(run) else run.command
    return Command(f"run -- {run.command}", arguments, run.cwd, environment_for(run), theirs)


def editor_argv(entry: Entry, project: str, environment: Mapping[str, str]) -> list[str]:
    if (place := place_today(entry, project)) is None:
        raise ClawdError("the runner named no file of this project")
    file, line = os.path.join(project, place.path), place.line
    editor = environment.get("VISUAL", "").strip() or environment.get("EDITOR", "").strip() or "vi"
    try:
        words = [editor] if os.path.isfile(editor) else shlex.split(editor)
    except ValueError as error:
        raise ClawdError(f"cannot read the editor's command, {editor}: {error}") from error
    name = os.path.basename(words[0])
    form = next((form for names, form in _AT_A_LINE.items() if name in names), ("+{line}", "{file}"))
    return [os.path.expanduser(words[0]), *words[1:], *(word.format(file=file, line=line or 1) for word in form)]
