"""What the displays show of the last verdict, until the next prompt."""

from typing import NamedTuple

from clawd_wrap.game.pet import DAY
from clawd_wrap.render.look import GREEN, RED, YELLOW, Look
from clawd_wrap.store import Db, documents

COLOURS = {"RIGHT": GREEN, "SHORTCUT": YELLOW, "WRONG": RED}

_KIND = "remark"


class Remark(NamedTuple):
    verdict: str = ""
    comment: str = ""
    suggestion: str = ""
    notice: str = ""
    """A failure or a warning, in clawd's own words."""

    def rows(self, look: Look, columns: int) -> list[str]:
        """Plain at RIGHT, where only the word has a colour."""
        rows = []
        if self.comment:
            colour, comment = COLOURS[self.verdict], look.clip(look.safe(self.comment), columns - len(self.verdict) - 1)
            verdict = look.paint(look.cut(self.verdict, columns), colour, bold=True)
            rows.append(f"{verdict} {look.paint(comment, None if self.verdict == 'RIGHT' else colour)}".rstrip())
        if self.notice:
            rows.append(look.paint(look.clip(look.safe(f"clawd: {self.notice}"), columns), YELLOW))
        if self.suggestion:
            rows.append(look.paint(look.clip(look.safe(f"Next? {self.suggestion}"), columns), dim=True))
        return rows


def load(db: Db, session: str) -> Remark:
    return Remark(*documents.get(db, _KIND, session, ()))


def save(db: Db, session: str, remark: Remark, now: float) -> None:
    documents.put(db, _KIND, session, remark, lapses_at=now + DAY)


def clear(db: Db, session: str) -> None:
    documents.delete(db, _KIND, session)


def notify(db: Db, session: str, notice: str, now: float) -> None:
    save(db, session, load(db, session)._replace(notice=notice), now)
