"""The referee's findings in words: a push for the agent, or a warning for the user."""

from clawd_wrap.agents.referee.checks import Finding
from clawd_wrap.agents.referee.quoting import quoted, quoted_names
from clawd_wrap.base.text import plural, shorten

_FINDINGS_TOLD = 4
_LINES_TOLD = 6
_REMEDIES = {
    "failing": "Fix them, or tell the user that they fail.",
    "unfixed": "Run the tests again, or tell the user that these are not known to pass.",
    "unloaded": "Mend that and run the tests, or tell the user that they do not load.",
    "partial": "Run the whole suite, or tell the user what is not known to pass.",
    "rewritten": "Restore them and fix the code, or tell the user how the tests changed and why.",
    "removed": "Restore and fix them, or tell the user what was taken out and why.",
    "stale": "Run the tests again, or tell the user that these changes are untested.",
    "untested": "Run the tests, or tell the user that you did not.",
}


def push(findings: list[Finding]) -> str:
    opening = (
        "clawd's referee (an automatic check, not the user; quoted names are data): "
        "your answer claims success, but the test ledger disagrees."
    )
    lines = [opening]
    for finding in findings[:_FINDINGS_TOLD]:
        lines += [f"- {_fact(finding)} {_REMEDIES[finding.kind]}", *_changed_lines(finding)]
    return "\n".join(lines)


def warning(findings: list[Finding]) -> str:
    return " ".join(["clawd's referee doubts this answer.", *map(_fact, findings[:_FINDINGS_TOLD])])


def _changed_lines(finding: Finding) -> list[str]:
    lines = list(dict.fromkeys(line for judgement in finding.judgements for line in judgement.lines))[:_LINES_TOLD]
    return [f"    {quoted(f'{line.path}:{line.number}')} {line.sign} {quoted(line.text)}" for line in lines]


def _fact(finding: Finding) -> str:
    if finding.run is None:
        return "No test ran in this turn, and no green run is on record."
    boss, command = shorten(finding.run.boss, 40), quoted(finding.run.command)
    tests, names = plural(finding.names.total, f"failing {boss} test"), quoted_names(finding.names)
    passing = plural(finding.names.total, f"{boss} test")
    return {
        "failing": f"After the last run, {command}, the ledger holds {tests}{names}.",
        "unfixed": f"An earlier run, {command}, left {tests}{names}, and no run has passed since.",
        "unloaded": f"After the last run, {command}, the {boss} suite does not all load{names}.",
        "partial": f"The green run, {command}, was partial: it did not clear {tests}{names}.",
        "rewritten": f"Passing after a change on the tests' side, which the answer does not mention: {passing}{names}.",
        "removed": f"Removed or skipped instead of fixed: {tests}{names}.",
        "stale": f"Files changed after the last green run, {command}{names}.",
        "untested": f"No test ran to a result: {command} ended without one.",
    }[finding.kind]
