"""The keys, and how they are told."""

from collections.abc import Collection
from typing import NamedTuple

from clawd_wrap.render.look import ORANGE, Look


class Key(NamedTuple):
    shown: str
    keys: str
    """As Textual names them."""
    action: str
    label: str
    """For the last row. Those without one are only on the page of keys."""
    meaning: str


# Where the last row is short, it keeps the first ones.
KEYS = (
    Key("?", "question_mark", "page('Keys')", "keys", "this page"),
    Key("esc", "escape", "back", "back", "back, or quit"),
    Key("x", "x", "stop", "stop", "stop what was started here"),
    Key("r", "r", "rerun", "rerun", "rerun the chosen test or cause"),
    Key("e", "e", "edit", "edit", "open its line in $EDITOR"),
    Key("v", "v", "verify", "verify", "run rewritten tests as they were"),
    Key("b", "b", "blame", "blame", "find the change that broke it"),
    Key("a", "a", "run_all", "run all", "run the whole suite"),
    Key("q", "q,ctrl+d", "app.quit", "quit", "quit"),
    Key("p", "p", "pet", "pet", "pet the pet"),
    Key("c", "c", "characters", "characters", "choose a character"),
    Key("enter", "enter", "zoom", "open", "fill the window with the page"),
    Key("down j", "down,j", "move(1)", "", "the next failure; scrolls when zoomed"),
    Key("up k", "up,k", "move(-1)", "", "the one before"),
    Key("right tab", "right,l,tab", "turn(1)", "", "the next page"),
    Key("left", "left,h,shift+tab", "turn(-1)", "", "the page before"),
    Key("pgdn", "pagedown,space", "scroll(1)", "", "scroll the page down"),
    Key("pgup", "pageup", "scroll(-1)", "", "scroll it up"),
    Key("ctrl-c", "ctrl+c", "interrupt", "", "stop, or quit"),
    Key("ctrl-z", "ctrl+z", "app.suspend_process", "", "suspend"),
)
_ROW_ORDER = ("x", "r", "a", "b", "v", "e", "enter", "esc", "p", "c", "?", "q")
_KEY_CELLS = 10


def key_row(idle: Collection[str], look: Look, cells: int, *, first: str = "") -> list[tuple[str, str]]:
    """Painted labels with their actions. `idle` has the actions that would do nothing now; `first` is kept."""
    kept = []
    for key in sorted(KEYS, key=lambda key: key.action != first):
        if key.label and key.action not in idle and (needed := len(f"{key.shown} {key.label}")) <= cells:
            kept.append(key)
            cells -= needed + 2
    kept.sort(key=lambda key: _ROW_ORDER.index(key.shown))
    return [(button(key.shown, key.label, look), key.action) for key in kept]


def button(key: str, label: str, look: Look) -> str:
    return f"{look.paint(key, ORANGE, bold=True)} {look.paint(label, dim=True)}  "


def key_lines(look: Look, cells: int) -> list[str]:
    lines = []
    for key in KEYS[3:] + KEYS[:3]:
        for index, row in enumerate(look.wrap(key.meaning, max(cells - _KEY_CELLS, 1), 4)):
            lines.append(look.paint(f"{'' if index else key.shown:{_KEY_CELLS}}", ORANGE, bold=True) + row)
    return lines
