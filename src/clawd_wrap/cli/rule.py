import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import click

from clawd_wrap.agents.calling_session import calling_session
from clawd_wrap.agents.referee.rulebook import Rulebook
from clawd_wrap.agents.referee.rules import CHAT, PROJECT
from clawd_wrap.cli.screen import echo_json, json_option
from clawd_wrap.store import Db, reading, writing


@click.group("rule", invoke_without_command=True)
@click.pass_context
def rule_command(ctx: click.Context) -> None:
    """Keep standing rules that ride with every prompt.

    A project and a chat each hold up to 10, in your own words. They come back after compaction.
    """
    if not ctx.invoked_subcommand:
        ctx.invoke(list_)


@rule_command.command("add")
@click.argument("words", nargs=-1, required=True)
@click.option(
    "--project", "kind", flag_value=PROJECT, help="For every chat in this project; the default in a terminal."
)
@click.option("--chat", "kind", flag_value=CHAT, help="For this chat, or from a terminal the project's latest.")
def add(words: tuple[str, ...], kind: str | None) -> None:
    """Add a rule. Put it in quotes if it holds an option."""
    with _rulebook(writing()) as book:
        said = book.add(" ".join(words), kind, by_claude=bool(calling_session()))
    click.echo(said)


@rule_command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the rules of this project and its chat."""
    with _rulebook(reading()) as book:
        if as_json:
            listed = [
                {"number": number, "scope": rule.scope.kind, "text": rule.text, "by_claude": rule.by_claude}
                for number, rule in enumerate(book.in_force(), 1)
            ]
            echo_json({"project": book.project, "chat": book.session, "rules": listed})
        else:
            click.echo(book.listing())


@rule_command.command("remove")
@click.argument("rule", nargs=-1, required=True)
def remove(rule: tuple[str, ...]) -> None:
    """Remove a rule, by its number or some of its words."""
    with _rulebook(writing()) as book:
        said = book.remove(" ".join(rule))
    click.echo(said)


@contextmanager
def _rulebook(transaction: AbstractContextManager[Db]) -> Iterator[Rulebook]:
    with transaction as db:
        yield Rulebook(db, os.getcwd(), calling_session(), time.time())
