"""PreToolUse, which only the rewrite route asks for. It comes with every Bash call, and opens no store."""

from clawd_wrap.agents.claude.hooks.payload import Payload
from clawd_wrap.agents.claude.hooks.reply import Reply
from clawd_wrap.cmdline.vocabulary import may_run_tests


def before_tool(payload: Payload, reply: Reply) -> None:
    if payload.rewrites and payload.is_bash and may_run_tests(payload.command):
        from clawd_wrap.agents.claude.hooks.rewrite import rewritten

        if line := rewritten(payload.command, payload.cwd):
            reply.updated_input = payload.part("tool_input").values | {"command": line}
