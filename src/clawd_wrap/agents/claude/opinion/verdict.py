"""Acts on a verdict: the comment, the suggestion, the memory, the ladder and the push."""

import time

from clawd_wrap.agents import session_state
from clawd_wrap.agents.claude.opinion import memory, remark
from clawd_wrap.agents.claude.opinion.briefing import Briefing
from clawd_wrap.agents.claude.opinion.chat_state import ChatState
from clawd_wrap.agents.claude.opinion.recent_turns import Turn
from clawd_wrap.agents.claude.opinion.replies import Json
from clawd_wrap.agents.claude.opinion.safeguards import hard_to_undo, is_quoted, speaks_for_the_user, to_claude
from clawd_wrap.agents.referee import turns
from clawd_wrap.base import faults
from clawd_wrap.settings import Settings
from clawd_wrap.store import Db

_PUSH = "The user asked {ask}, but this turn shows {evidence}. Suggested step: {step}. If this is mistaken, say why."
_BREACH = "the user's rule is {rule}, and this broke it: {evidence}."


def apply(db: Db, chat: ChatState, reply: Json, briefing: Briefing, settings: Settings) -> str:
    """Returns the push, if there is one."""
    now, last = time.time(), briefing.recent.turns[-1]
    counted = turns.latest(db, chat.session)
    warnings = _climb(chat, briefing.rules, reply["broken"] or [], last, counted.number if counted else 0)
    memory.edit(chat, reply, briefing.recent)
    pushes = settings.flag("opinion_push") and _is_founded(reply, last) and turns.take_push(db, chat.session, now)
    comment = _comment(chat, reply, settings)
    suggestion = "" if pushes else _suggestion(chat, reply, settings)
    remark.save(db, chat.session, remark.Remark(reply["verdict"], comment, suggestion, " ".join(warnings)), now)
    chat.exchanges.append([reply["verdict"], reply["comment"]])
    if not pushes:
        return ""
    push = reply["push"]
    session_state.queue_toasts(db, chat.session, [f"Sent Claude back to work: {push['step']}"], now)
    return to_claude(_PUSH, **push)


def _is_founded(reply: Json, turn: Turn) -> bool:
    if (push := reply["push"]) is None:
        return False
    if reply["verdict"] == "RIGHT":
        flaw = "comes with the verdict RIGHT"
    elif not is_quoted(push["ask"], turn.prompts) or not is_quoted(push["evidence"], turn.work):
        flaw = "quotes what is not in the turn"
    elif action := hard_to_undo(push["step"]):
        flaw = f"names {action}"
    else:
        return True
    faults.log(f"opinion: refused a push that {flaw}")
    return False


def _comment(chat: ChatState, reply: Json, settings: Settings) -> str:
    every = settings.whole("opinion_comment_every")
    if not every or (reply["verdict"] == "RIGHT" and _is_too_soon(chat, chat.commented, every)):
        return ""
    chat.commented = chat.turns
    return str(reply["comment"])


def _suggestion(chat: ChatState, reply: Json, settings: Settings) -> str:
    every, suggestion = settings.whole("opinion_suggest_every"), str(reply["suggestion"] or "")
    if not every or not suggestion or _is_too_soon(chat, chat.suggested, every) or speaks_for_the_user(suggestion):
        return ""
    chat.suggested = chat.turns
    return suggestion


def _is_too_soon(chat: ChatState, last: int, every: int) -> bool:
    return bool(last) and chat.turns - last < every


def _climb(chat: ChatState, rules: dict[str, str], broken: list[Json], turn: Turn, prompt: int) -> list[str]:
    """A broken rule costs Claude a reminder, then a sharper one, and after that the user a warning, which is returned.

    A rule climbs at most one rung for each prompt.
    """
    chat.strikes = {rule: prompts for rule, prompts in chat.strikes.items() if rule in rules.values()}
    warnings = []
    for breach in broken:
        rule = rules.get(breach["rule"])
        if not rule or prompt in chat.strikes.get(rule, ()) or not is_quoted(breach["evidence"], turn.work):
            continue
        chat.strikes.setdefault(rule, []).append(prompt)
        if (times := len(chat.strikes[rule])) > 2:
            warnings.append(f"Claude has broken your rule {times} times: {rule}")
        else:
            opening = "Again:" if times == 2 else "Reminder:"
            chat.reminders.append(to_claude(f"{opening} {_BREACH}", rule=rule, evidence=breach["evidence"]))
    return warnings
