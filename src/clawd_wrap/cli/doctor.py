import sys

import click

from clawd_wrap.base import faults
from clawd_wrap.cli.plans import tidy, wrapped
from clawd_wrap.cli.screen import echo_json, json_option
from clawd_wrap.doctor.checks import examine
from clawd_wrap.doctor.finding import Finding
from clawd_wrap.render.look import GREEN, RED, YELLOW, Look, look_for
from clawd_wrap.settings import load_settings

_MARKS = {"ok": ("✓", "+", GREEN), "note": ("·", "-", YELLOW), "fail": ("✗", "x", RED)}
_LINK_WIDTH = 11


@click.command("doctor")
@json_option
@click.pass_context
def doctor_command(ctx: click.Context, as_json: bool) -> None:
    """Check the wiring, and say how to mend it.

    Exits 1 if a link of the chain is broken.
    """
    faults.hold_warnings()  # a broken plugin is a finding
    findings = list(examine())
    healthy = all(finding.state != "fail" for finding in findings)
    if as_json:
        echo_json({"ok": healthy, "checks": [finding._asdict() for finding in findings]})
    else:
        look = look_for(load_settings(), terminal=sys.stdout.isatty())
        click.echo("\n".join(_row(finding, look) for finding in findings))
    ctx.exit(0 if healthy else 1)


def _row(finding: Finding, look: Look) -> str:
    glyph, plain, colour = _MARKS[finding.state]
    indent = " " * (_LINK_WIDTH + 3)
    detail = wrapped(tidy(finding.detail), indent).lstrip()
    row = f"{look.paint(look.pick(glyph, plain), colour)} {finding.link:{_LINK_WIDTH}} {detail}"
    return row + (f"\n{look.paint(wrapped(tidy(finding.mend), indent), bold=True)}" if finding.mend else "")
