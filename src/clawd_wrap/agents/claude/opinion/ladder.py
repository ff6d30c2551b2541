"""A broken rule costs Claude a reminder, then a sharper one. After that the user is told instead."""

from clawd_wrap.agents.claude.opinion.quotes import is_quoted
from clawd_wrap.agents.claude.opinion.replies import Json
from clawd_wrap.agents.claude.opinion.talk import Talk
from clawd_wrap.agents.claude.opinion.voice import to_claude
from clawd_wrap.agents.claude.opinion.window import Turn

_BREACH = "the user's rule is {rule}, and this broke it: {evidence}."


def climb(talk: Talk, rules: dict[str, str], broken: list[Json], turn: Turn, prompt: int) -> list[str]:
    """Queues the reminders, and returns the warnings. A rule climbs at most one rung for each prompt."""
    talk.strikes = {rule: prompts for rule, prompts in talk.strikes.items() if rule in rules.values()}
    warnings = []
    for breach in broken:
        rule = rules.get(breach["rule"])
        if not rule or prompt in talk.strikes.get(rule, ()) or not is_quoted(breach["evidence"], turn.work):
            continue
        talk.strikes.setdefault(rule, []).append(prompt)
        if (times := len(talk.strikes[rule])) > 2:
            warnings.append(f"Claude has broken your rule {times} times: {rule}")
        else:
            opening = "Again:" if times == 2 else "Reminder:"
            talk.reminders.append(to_claude(f"{opening} {_BREACH}", rule=rule, evidence=breach["evidence"]))
    return warnings
