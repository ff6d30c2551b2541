"""What `clawd blame` and `clawd verify` found, for a person and as JSON."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from clawd_wrap.base.files import decode
from clawd_wrap.base.text import plural
from clawd_wrap.diagnose.blame import Blame
from clawd_wrap.diagnose.edits import Edit
from clawd_wrap.diagnose.verify import Settlement, Verification
from clawd_wrap.render.look import BLUE, GREEN, RED, YELLOW, Look

_HUNKS_SHOWN, _LINES_SHOWN, _TESTS_SHOWN, _WIDEST = 12, 20, 20, 400
_COLOURS = {"found": RED, "refuted": RED, "proved": GREEN}
_ON_TODAYS_CODE = {"proved": "passed", "refuted": "failed", "unknown": "could not be judged"}
_NOTHING_TO_VERIFY = "no test has stopped failing on this branch"


def blame_fields(test: str, blame: Blame) -> dict[str, Any]:
    hunks = [
        {"file": edit.hunk.path, "start": lines and lines[0], "end": lines and lines[1]} for edit, lines in blame.edits
    ]
    more = {"test": test, "minimal": blame.minimal, "reason": blame.reason or None}
    return {"verdict": blame.verdict, "commit": blame.commit, "hunks": hunks, **more}


def blame_lines(test: str, blame: Blame, summary: str, look: Look) -> Iterator[str]:
    """`summary` describes the commit."""
    if blame.verdict != "found":
        yield _headline(blame.verdict, f"{test}: {blame.reason}", look)
        return
    culprit = f"commit {summary}" if blame.commit else plural(len(blame.edits), "uncommitted hunk")
    yield _headline("found", f"{test} fails because of {culprit}", look)
    if blame.reason:
        yield look.paint(f"({blame.reason})", dim=True)


def hunk_lines(blame: Blame, look: Look) -> Iterator[str]:
    for edit, lines in blame.edits[:_HUNKS_SHOWN]:
        yield from ("", *_diff(edit, lines, look))
    if len(blame.edits) > _HUNKS_SHOWN:
        yield look.paint(f"\nand {plural(len(blame.edits) - _HUNKS_SHOWN, 'more hunk')}", dim=True)
    if blame.minimal is False:
        advice = "; --hunks narrows them down" if blame.commit else ""
        yield look.paint(f"\nNot all of these {len(blame.edits):,} hunks need be at fault{advice}.", dim=True)


def _diff(edit: Edit, lines: tuple[int, int] | None, look: Look) -> Iterator[str]:
    hunk = edit.hunk
    place = f"{hunk.path}:{lines[0]}" if lines else hunk.path
    yield look.paint(look.safe(place), BLUE, bold=True) + (f" ({edit.whole})" if edit.whole else "")
    for sign, colour, changed in (("-", RED, hunk.old_lines), ("+", GREEN, hunk.new_lines)):
        for line in changed[:_LINES_SHOWN]:
            text = look.safe(decode(line[: 4 * _WIDEST]).rstrip("\r\n").expandtabs(4))
            yield look.paint(sign + look.clip(text, _WIDEST), colour)
        if len(changed) > _LINES_SHOWN:
            yield look.paint(f"{sign} and {plural(len(changed) - _LINES_SHOWN, 'more line')}", dim=True)


def verify_fields(found: Verification, settlement: Settlement) -> dict[str, Any]:
    reason = found.unknown[0][1] if found.unknown else None if found.proved or found.refuted else _NOTHING_TO_VERIFY
    return {
        "verdict": found.verdict,
        "failing": [claim.test.name for claim in found.refuted],
        "passing": [claim.test.name for claim in found.proved],
        "unknown": [claim.test.name for claim, _ in found.unknown],
        "reason": reason,
        "xp": settlement.xp,
        "ko": settlement.ko,
    }


def verify_lines(found: Verification, settlement: Settlement, look: Look, *, game: bool) -> Iterator[str]:
    total = len(found.proved) + len(found.refuted) + len(found.unknown)
    if not total:
        yield f"Nothing to verify: {_NOTHING_TO_VERIFY}."
        return
    count = len(found.refuted or found.unknown or found.proved)
    tests = f"{count:,} of {total:,} original tests" if count < total else plural(count, "original test")
    yield _headline(found.verdict, f"{tests} {_ON_TODAYS_CODE[found.verdict]} on today's code", look)
    yield from _names([claim.test.name for claim in found.refuted], look.paint(look.pick("✗", "x"), RED), look)
    yield from _names([claim.test.name for claim in found.proved], look.paint(look.pick("✓", "+"), GREEN), look)
    by_reason = defaultdict(list)
    for claim, reason in found.unknown:
        by_reason[reason].append(claim.test.name)
    for reason, names in by_reason.items():
        yield from (*_names(names, look.paint("?", YELLOW), look), f"    {look.safe(reason)}")
    if game and settlement.xp:
        yield look.paint(f"{'K.O.! ' * settlement.ko}+{settlement.xp:,} XP", GREEN, bold=True)
    if game and settlement.hp:
        yield look.paint(f"The boss is back with {settlement.hp:,} HP.", RED)


def _headline(verdict: str, text: str, look: Look) -> str:
    return f"{look.paint(verdict, _COLOURS.get(verdict, YELLOW), bold=True)}: {look.safe(text)}"


def _names(names: list[str], mark: str, look: Look) -> Iterator[str]:
    yield from (f"  {mark} {look.safe(name)}" for name in names[:_TESTS_SHOWN])
    if len(names) > _TESTS_SHOWN:
        yield look.paint(f"  and {len(names) - _TESTS_SHOWN:,} more", dim=True)
