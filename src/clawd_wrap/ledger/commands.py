"""What the command behind an outcome asked to run, by its words and by its environment."""

import re
import shlex
from collections.abc import Mapping, Sequence

from clawd_wrap.base.secrets import mask_command
from clawd_wrap.base.text import shorten
from clawd_wrap.cmdline.declarations import commands_of
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.ledger.run import Run
from clawd_wrap.sdk.command import Arguments, Command
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.sdk.selection import Invocation, Selection

UNKNOWN_COMMAND = "(unknown command)"


def with_invocation(run: Run, invocations: Sequence[Invocation]) -> Run:
    """`run` with the selection and folder of its command. What cannot be told clears nothing but its like."""
    if not invocations and _asks_for_no_tests(run, run.argv):
        run = _as_empty(run)
    if aside := next(filter(None, map(detour, run.argv)), ""):  # a script for `sh -c`
        run = run._replace(aside=aside)
    own = [invocation for invocation in invocations if invocation.boss == run.outcome.boss]
    candidates = own or [invocation for invocation in invocations if invocation.launcher] or invocations
    asked = {(invocation.selection, invocation.folder) for invocation in candidates}
    if len(asked) == 1:
        ((selection, folder),) = asked
        if folder is not None:
            return run._replace(selection=selection, folder=folder)
    return run._replace(selection=Selection(target=shorten(mask_command(run.command), 500) or UNKNOWN_COMMAND))


def with_environment(run: Run, environment: Mapping[str, str]) -> Run:
    """Adds the filters in variables such as PYTEST_ADDOPTS, which reach the runner through any launcher."""
    for command in commands_of(run.outcome.boss or ""):
        for name in (*command.variables.split(), command.options_variable):
            assignment = f"{name}={shlex.quote(environment.get(name, ''))}"
            if environment.get(name) and f"{name}=" not in run.command and assignment not in run.narrowed_by:
                run = _with_variable(run, command, name, environment[name], assignment)
    return run


def detour(line: str) -> str:
    """No snapshot shows the code of `git stash; pytest; git stash pop`, or of another branch."""
    verbs = re.findall(r"\bgit (stash (?:pop|apply)\b|stash\b(?! (?:list|show|drop))|checkout(?! --)|switch)", line)
    if "stash" in verbs[:-1] and verbs[-1].startswith("stash ") and _runs_tests_before(line, f"git {verbs[-1]}"):
        return "stashed"
    moves = [verb for verb in verbs if verb in ("checkout", "switch")]
    return "elsewhere" if len(moves) > 1 and _runs_tests_before(line, f"git {moves[-1]}") else ""


def _runs_tests_before(line: str, last_words: str) -> bool:
    return not detect_line(line[line.rindex(last_words) :])


def is_shifting(boss: str, selection: Selection) -> bool:
    """Whether a filter picks other tests as files or results change. Those for a script come as one text."""
    options = {word.partition("=")[0] for text in selection.filters for word in text.split()}
    return bool(options) and any(
        not set(command.shifting.split()).isdisjoint(
            command.option_table[name].name if name in command.option_table else name for name in options
        )
        for command in commands_of(boss)
    )


def _with_variable(run: Run, command: Command, name: str, value: str, assignment: str) -> Run:
    if name == command.options_variable and _asks_for_no_tests(run, value.split()):
        return _as_empty(run)
    added, stops_early = _options_in(command, value) if name == command.options_variable else (None, False)
    added = added or Selection(filters=(f"{name}={value}",))
    if stops_early and run.outcome.verdict == "failed":
        run = run._replace(outcome=run.outcome._replace(complete=False))
    if not (added.filters or added.variants):
        return run
    selection = run.selection._replace(
        filters=tuple(sorted({*run.selection.filters, *added.filters})),
        variants=tuple(dict.fromkeys((*added.variants, *run.selection.variants))),
    )
    return run._replace(selection=selection, narrowed_by=(*run.narrowed_by, assignment))


def _asks_for_no_tests(run: Run, words: Sequence[str]) -> bool:
    """Under an option such as --dry-run, some runners report every test as passed."""
    idle = " ".join(command.idle for command in commands_of(run.outcome.boss or "")).replace("|", " ").split()
    return run.outcome.verdict == "passed" and any(word.startswith("--") and word in idle for word in words)


def _as_empty(run: Run) -> Run:
    return run._replace(outcome=Outcome(run.outcome.boss, "empty", 0, 0, exit=run.outcome.exit))


def _options_in(command: Command, value: str) -> tuple[Selection | None, bool]:
    """What they narrow, if they can be read, and whether they stop a red run early."""
    try:
        bare, given = (Arguments(command, [*command.verbs[0].split(), *words]) for words in ([], shlex.split(value)))
    except ValueError:
        return None, False
    selection = given.with_variants_apart(given.selection())
    stops_early = given.fail_fast and not bare.fail_fast
    return (selection if selection.paths == bare.selection().paths else None), stops_early
