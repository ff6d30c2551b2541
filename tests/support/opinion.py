"""A chat played by hand for the second opinion, with a shell script in the place of the claude command."""

import json
import uuid

from clawd_wrap.agents import session_state
from clawd_wrap.agents.claude.opinion import remark
from clawd_wrap.agents.claude.opinion.chat_state import ChatState
from clawd_wrap.agents.claude.opinion.follow_up import follow_up
from clawd_wrap.agents.hook import respond
from clawd_wrap.store import reading
from tests.support.hooks import Session, context

_STAND_IN = """#!/bin/sh
cd "$(dirname "$0")"
number=$(($(ls | grep -c '^asked') + 1))
cat > asked$number
printf '%s\\0' "$@" > arguments
env > variables
. ./reply$number
"""


def judged(verdict="RIGHT", comment="Fine.", **fields):
    return {"verdict": verdict, "comment": comment, **fields}


class Model:
    def __init__(self, folder):
        self.folder = folder
        self.program = folder / "claude"
        self.program.write_text(_STAND_IN)
        self.program.chmod(0o700)
        self._replies = 0

    def will_run(self, code):
        self._replies += 1
        (self.folder / f"reply{self._replies}").write_text(code)

    def will_say(self, reply, *, after=":", **changes):
        text = reply if isinstance(reply, str) else json.dumps(reply)
        tokens = {"input_tokens": 900, "cache_read_input_tokens": 100, "output_tokens": 50}
        report = {"result": text, "is_error": False, "usage": tokens, "total_cost_usd": 0.002} | changes
        self.will_run(f"{after}\ncat <<'END'\n{json.dumps(report)}\nEND\n")

    @property
    def asked(self):
        count = len(list(self.folder.glob("asked*")))
        return [json.loads((self.folder / f"asked{number + 1}").read_text()) for number in range(count)]


class Chat(Session):
    def __init__(self, project, model):
        super().__init__(project)
        self.model = model
        self.prompt_id = ""
        self.transcript.touch()

    def write(self, kind, content, **fields):
        row = {"type": kind, "message": {"role": kind, "content": content, "usage": {}}, **fields}
        with self.transcript.open("a") as file:
            print(json.dumps(row), file=file)

    def prompt(self, text, origin="human"):
        """Returns what Claude is told with it."""
        self.prompt_id = uuid.uuid4().hex
        self.write("user", text, origin={"kind": origin})
        self.reply = self.send("user-prompt-submit", prompt=text, prompt_id=self.prompt_id)
        return context(self.reply)

    def wake(self, push):
        return self.prompt(f"<task-notification></task-notification>{push}", "task-notification")

    def use(self, command, output=""):
        self.write("assistant", [{"type": "tool_use", "name": "Bash", "input": {"command": command}}])
        self.write("user", [{"type": "tool_result", "content": output}])

    def stop(self, words, **changes):
        """Runs the ordinary Stop hook, and returns the payload."""
        self.write("assistant", [{"type": "text", "text": words}])
        fields = self.payload("stop", last_assistant_message=words, prompt_id=self.prompt_id, **changes)
        respond(payload := json.dumps(fields).encode())
        return payload

    def end(self, words, *replies, **changes):
        """Both Stop hooks. Returns what Claude is woken with."""
        for reply in replies:
            self.model.will_say(reply)
        return follow_up(self.stop(words, **changes))

    def turn(self, reply, prompt="Carry on.", words="Here it is."):
        self.prompt(prompt)
        return self.end(words, reply)

    @property
    def remark(self):
        with reading() as db:
            return remark.load(db, self.id)

    @property
    def toasts(self):
        with reading() as db:
            return session_state.waiting_toasts(db, self.id)

    @property
    def opinion_state(self):
        with reading() as db:
            return ChatState(db, self.id)

    def notes(self, kind):
        return [note.text for note in self.opinion_state.notes if note.kind == kind]
