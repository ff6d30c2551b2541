"""The adapter for Claude Code's hooks. What only one event or setting needs is imported where it is used."""

import json
import os
import sys

from clawd_wrap.agents.adapter import Adapter, Session
from clawd_wrap.agents.claude import heartbeat, transcript
from clawd_wrap.agents.claude.payload import cwd_of, event_of, is_foreign
from clawd_wrap.agents.events import Event, Reply
from clawd_wrap.base.environment import claude_pid, spool_folder
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.cmdline.vocabulary import may_run_tests
from clawd_wrap.settings import load_settings


class ClaudeAdapter(Adapter):
    def is_foreign(self) -> bool:
        return is_foreign(self.payload)

    def session(self) -> Session:
        payload = self.payload
        session, cwd, path = payload.text("session_id"), cwd_of(payload), payload.path("transcript_path")
        subagent = payload.path("agent_id")
        return Session(
            session,
            self.now,
            cwd,
            first_folder=os.environ.get("CLAUDE_PROJECT_DIR") or cwd,
            agent_name="Claude",
            transcript=path,
            reader=transcript.ClaudeTranscripts(),
            subagent=subagent,
            subagent_transcript=subagent and transcript.subagent_path(path, subagent),
            pid=claude_pid(),
            installation=f"{os.environ.get('CLAUDE_PLUGIN_ROOT')} {sys.orig_argv}",
            sandbox_folders=_sandbox_folders(session),
            has_toast_display=heartbeat.mod_is_alive(session, self.now),
        )

    def events(self) -> list[Event]:
        if not self._event_name:
            raise ClawdError("the payload names no hook_event_name")
        event = event_of(self.payload, self.now)
        return [] if event is None else [event]

    def encode(self, reply: Reply) -> bytes:
        # On Stop, context makes the model take another turn.
        context = "\n".join(filter(None, [*reply.context, reply.push_back]))
        specific = _filled(additionalContext=context, updatedInput=self._rewritten_input())
        fields = _filled(
            systemMessage="\n".join(reply.toasts),
            hookSpecificOutput=specific and {"hookEventName": self._event_name, **specific},
        )
        return f"{json.dumps(fields)}\n".encode() if fields else b""

    def before(self) -> None:
        if self._event_name == "SessionStart" and self.route != "rewrite":
            _export_functions()
        elif self._event_name == "Stop":
            transcript.await_reply(self.payload.path("transcript_path"), self.payload.text("last_assistant_message"))

    def after(self, reply: Reply) -> None:
        if self._event_name == "SessionEnd":
            heartbeat.end_beats(self.payload.text("session_id"))
        elif self._event_name in ("UserPromptSubmit", "Stop") and load_settings().flag("opinion"):
            from clawd_wrap.agents.claude.opinion.turn_events import take_note

            take_note(self.payload, self.session(), reply)

    @property
    def _event_name(self) -> str:
        return self.payload.text("hook_event_name")

    def _rewritten_input(self) -> dict[str, object] | None:
        tool_input, is_bash = self.payload.part("tool_input"), self.payload.text("tool_name") == "Bash"
        command = tool_input.text("command")
        if not (self._event_name == "PreToolUse" and self.route == "rewrite" and is_bash and may_run_tests(command)):
            return None
        from clawd_wrap.agents.claude.rewrite import rewritten

        line = rewritten(command, cwd_of(self.payload))
        return tool_input.values | {"command": line} if line else None


ADAPTER = ClaudeAdapter


def _filled(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}


def _sandbox_folders(session: str) -> list[str]:
    bases = dict.fromkeys(filter(None, (os.environ.get("CLAUDE_CODE_TMPDIR"), os.environ.get("TMPDIR"), "/tmp")))
    return [spool_folder(os.path.join(base, f"claude-{os.getuid()}"), session) for base in bases]


def _export_functions() -> None:
    """Gives the Bash tool the shell functions that send test commands through the wrapper."""
    if not (path := os.environ.get("CLAUDE_ENV_FILE")):
        return
    from clawd_wrap.shells.init import functions_for_claude

    code = os.fsencode(f"\n{functions_for_claude()}\n")
    with open(path, "a+b", buffering=0) as file:
        file.seek(0)
        before = file.readall()
        if code not in before and file.write(code) != len(code):
            file.truncate(len(before))  # on a full disk, half a function would break every Bash call
