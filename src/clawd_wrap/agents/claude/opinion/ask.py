"""A question to the pet."""

import time

from clawd_wrap.agents.claude.opinion.briefing import brief
from clawd_wrap.agents.claude.opinion.call import consult
from clawd_wrap.agents.claude.opinion.chat_state import ChatState, updating_chat
from clawd_wrap.agents.claude.opinion.replies import one_line
from clawd_wrap.base import faults
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.secrets import mask_eagerly
from clawd_wrap.settings import Settings

QUESTION_LENGTH = 2000


def ask(chat: ChatState, project: str, question: str, settings: Settings) -> str:
    """One line. `project` stands in where the chat is not known."""
    if len(question) > QUESTION_LENGTH:
        raise ClawdError(f"a question has at most {QUESTION_LENGTH:,} characters, and this one has {len(question):,}")
    if not (question := mask_eagerly(one_line(question))):
        raise ClawdError("a question needs some words")
    chat.project = chat.project or project
    document = brief(chat, settings).document | {"your_last_words": chat.exchanges, "question": question}
    try:
        reply = consult("ask", document, settings)
    except ClawdError as error:
        faults.log(f"opinion: {error}")
        raise
    answer = str(reply["answer"]) + ("" if reply["known"] else " (not in my memory)")
    if chat.session:
        with updating_chat(chat.session) as (_, current):
            current.active_at = time.time()
            current.exchanges.append([question, answer])
    return answer
