"""PostToolUse and PostToolUseFailure. What an ordinary Bash call does not need is imported where it is used."""

from clawd_wrap.agents.claude import pane, transcript
from clawd_wrap.agents.claude.hooks.chat import chatting
from clawd_wrap.agents.claude.hooks.payload import Payload
from clawd_wrap.agents.claude.hooks.reply import Reply
from clawd_wrap.agents.claude.hooks.sandbox import collect_spool
from clawd_wrap.cmdline.vocabulary import may_run_tests
from clawd_wrap.game import events


def after_tool(payload: Payload, reply: Reply) -> None:
    collect_spool(payload)
    sighting = None
    if payload.is_bash and ("commit" in payload.command or may_run_tests(payload.command)):
        from clawd_wrap.agents.claude.hooks.sighting import of_call

        sighting = of_call(payload)
    with chatting(payload, reply, tells=True, toasts=not payload.agent) as chat:
        if not payload.agent or chat.pane.state == pane.BLOCKED:
            chat.pane.enter(pane.WORKING, payload.now)
        if not transcript.size_of(payload.transcript):
            from clawd_wrap.agents.claude.hooks.jotting import jot

            jot(chat.db, payload)
        if payload.is_bash and chat.memory.first_time(payload.text("tool_use_id")):
            chat.effects.append(events.FAILED_BASH_CALL if payload.call_failed else events.BASH_CALL)
            if sighting:
                sighting.enter(chat)
