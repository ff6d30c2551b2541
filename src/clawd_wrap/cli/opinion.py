"""The second opinion: questions, memory and cost."""

import click

from clawd_wrap.agents.claude.opinion import usage
from clawd_wrap.agents.claude.opinion.ask import ask
from clawd_wrap.agents.claude.opinion.chat_state import ChatState, find_chat, updating_chat
from clawd_wrap.agents.claude.opinion.memory import forget, memory_lines, note_fields
from clawd_wrap.base.environment import claude_session
from clawd_wrap.cli.screen import echo_json, json_option, looking, open_screen
from clawd_wrap.game.pet import DAY
from clawd_wrap.store import reading

chat_option = click.option(
    "--chat", metavar="ID", help="The start of a session id. Default: the project's latest chat."
)


def chosen_chat(wanted: str | None) -> tuple[ChatState, str]:
    """Also the project of the working folder."""
    with looking() as (db, project):
        return find_chat(db, project, wanted, claude_session()), project


@click.command("ask")
@click.argument("question", nargs=-1, required=True)
@chat_option
def ask_command(question: tuple[str, ...], chat: str | None) -> None:
    """Ask the pet about the chat or the tests.

    This calls a model with your Claude Code sign-in, so it needs `clawd config set opinion true`.
    """
    screen = open_screen()
    answer = ask(*chosen_chat(chat), " ".join(question), screen.settings)
    click.echo(screen.look.safe(f"{screen.scene().pet.name.upper()}: {answer}"))


@click.command("memory")
@click.option("--forget", "unwanted", metavar="NOTE", multiple=True, help="Drop the note with this id, such as r2.")
@chat_option
@json_option
def memory_command(unwanted: tuple[str, ...], chat: str | None, as_json: bool) -> None:
    """Show what the pet remembers of a chat.

    It keeps notes only with `clawd config set opinion true`.
    """
    screen, (state, _) = open_screen(), chosen_chat(chat)
    if unwanted:
        with updating_chat(state.session) as (_db, state):
            forget(state, unwanted)
    if as_json:
        echo_json({"chat": state.session or None, "notes": note_fields(state)})
    else:
        click.echo("\n".join(memory_lines(state, screen.look)))


@click.command("usage")
@click.option(
    "--days", metavar="N", type=click.IntRange(1, usage.DAYS_KEPT), default=14, show_default=True, help="Days to show."
)
@json_option
def usage_command(days: int, as_json: bool) -> None:
    """List the second opinion's calls, tokens and cost."""
    screen = open_screen()
    with reading() as db:
        entries = usage.since(db, usage.day_of(screen.now - (days - 1) * DAY))
    if as_json:
        echo_json({"usage": [{"day": day, "kind": kind, **spent._asdict()} for day, kind, spent in entries]})
    else:
        click.echo("\n".join(usage.usage_lines(entries, screen.settings, screen.look, screen.now)))
