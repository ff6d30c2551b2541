"""Which chat `ask` and `memory` are about."""

import click

from clawd_wrap.claude.opinion.talk import Talk, find_chat
from clawd_wrap.cli._screen import looking
from clawd_wrap.surroundings import claude_session

chat_option = click.option(
    "--chat", metavar="ID", help="The start of a session id. Default: the project's latest chat."
)


def chosen_chat(wanted: str | None) -> tuple[Talk, str]:
    """Also the project of the working folder."""
    with looking() as (db, project):
        return find_chat(db, project, wanted, claude_session()), project
