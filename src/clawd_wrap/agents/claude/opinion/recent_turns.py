"""The last turns of a chat, as the model is shown them."""

import json
import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from clawd_wrap.agents.claude.opinion.redaction import excerpt
from clawd_wrap.agents.fields import Fields
from clawd_wrap.agents.transcripts import BACKLOG_LIMIT, ending

PROMPT_LENGTH, ANSWER_LENGTH, STEP_LENGTH = 2000, 2000, 400
STEPS_OF_THE_LAST, STEPS_OF_THE_OTHERS, PROMPTS_OF_EACH = 40, 10, 5

_SAID = "Claude said: "
_NOT_TYPED = ("<task-notification>", "<command-name>", "<local-command-", "<bash-", "<system-", "[Request interr")


class Turn(NamedTuple):
    prompts: list[str]
    """What the user typed to start it, and while it ran."""
    steps: list[str]
    answer: str = ""

    @property
    def work(self) -> list[str]:
        return [*self.steps, self.answer]


class RecentTurns(NamedTuple):
    turns: list[Turn]
    is_partial: bool = False

    @property
    def prompts(self) -> list[str]:
        return [prompt for turn in self.turns for prompt in turn.prompts]


def read_recent_turns(path: str, count: int, answer: str = "") -> RecentTurns:
    """`answer` is the last reply, which the client may not have written yet."""
    transcript = ending(path, BACKLOG_LIMIT // 2)
    lacks_start = transcript.offset > 0
    turns: deque[Turn] = deque([Turn([], [])], maxlen=count + 1)
    for row in transcript.new_rows(b'"message"', b'"queued_command"'):
        if not row.flag("isSidechain") and not row.flag("isCompactSummary"):
            _take(row, turns)
    if answer and turns[-1].steps[-1:] != [_SAID + answer.strip()]:
        turns[-1].steps.append(_SAID + answer.strip())
    found = [turn for turn in turns if turn.prompts or turn.steps]
    shown = [_cut(turn, STEPS_OF_THE_LAST if turn is found[-1] else STEPS_OF_THE_OTHERS) for turn in found[-count:]]
    return RecentTurns(shown, lacks_start or len(found) > count)


def _take(row: Fields, turns: deque[Turn]) -> None:
    message, queued = row.part("message"), row.part("attachment")
    if queued.text("type") == "queued_command":
        text = queued.words("prompt")
        (turns[-1].prompts if _is_typed(queued, text) else turns[-1].steps).append(text)
    elif row.text("type") == "assistant":
        turns[-1].steps.extend(_actions(message))
    elif row.text("type") == "user" and not row.flag("isMeta"):
        results = [_result(block) for block in message.parts("content") if block.text("type") == "tool_result"]
        text = message.words("content")
        if not results and _is_typed(row, text):
            turns.append(Turn([text], []))
        else:
            turns[-1].steps.extend(results or [f"Notice, not from the user: {text}"])


def _is_typed(row: Fields, text: str) -> bool:
    return row.part("origin").text("kind") in ("", "human") and not text.startswith(_NOT_TYPED)


def _actions(message: Fields) -> Iterator[str]:
    for block in message.parts("content") or [Fields({"text": message.text("content")})]:
        if block.text("type") == "tool_use":
            fields = block.part("input").values.items()
            given = (f"{key}: {value if isinstance(value, str) else json.dumps(value)}" for key, value in fields)
            yield f"Claude used {block.text('name')}, " + "\n".join(given)
        elif said := block.text("text").strip():
            yield _SAID + said


def _result(block: Fields) -> str:
    return f"{'Error' if block.flag('is_error') else 'Result'}: {block.words('content')}"


def _cut(turn: Turn, limit: int) -> Turn:
    steps, answer = turn.steps, ""
    if steps and steps[-1].startswith(_SAID):
        steps, answer = steps[:-1], steps[-1].removeprefix(_SAID)
    if (extra := len(steps) - limit) > 0:
        first = limit // 4
        steps = [*steps[:first], f"[{extra} steps cut]", *steps[first + extra :]]
    prompts = [*turn.prompts[:1], *turn.prompts[1:][1 - PROMPTS_OF_EACH :]]
    return Turn(
        [excerpt(prompt, PROMPT_LENGTH) for prompt in prompts],
        [excerpt(re.sub(r"\x1b\[[0-9;]{0,30}m", "", step), STEP_LENGTH) for step in steps],
        excerpt(answer, ANSWER_LENGTH),
    )
