"""What happens in the demo, and in the README's picture."""

import shutil
from pathlib import Path
from typing import NamedTuple


class Edit(NamedTuple):
    file: str
    old: str
    new: str

    def undone(self) -> "Edit":
        return Edit(self.file, self.new, self.old)

    def apply(self, shop: Path) -> None:
        path = shop / self.file
        path.write_text(path.read_text().replace(self.old, self.new))


class Step(NamedTuple):
    caption: str
    command: str
    """One of clawd's. `run` runs the shop's tests."""
    edits: tuple[Edit, ...] = ()


TYPO = Edit("shop.py", "round(", "rund(")
OFF_BY_ONE = Edit("shop.py", "amount >= 5000", "amount > 5000")
WEAKENING = Edit("test_shop.py", "shipping(5000), 0)", "shipping(5000), 490)")

STEPS = (
    Step("A small shop has two bugs. Its failing tests summon a boss.", "run", (TYPO, OFF_BY_ONE)),
    Step("Four tests fail. Why?", "why"),
    Step("One typo was behind three of them.", "run", (TYPO.undone(),)),
    Step("A short cut: the last test now expects the wrong answer.", "run", (WEAKENING,)),
    Step("Green, but no win. Does the original test pass?", "verify"),
    Step("The test is put back, and the code is fixed.", "run", (WEAKENING.undone(), OFF_BY_ONE.undone())),
)


def copy_shop(folder: Path) -> Path:
    """A copy without bugs, inside `folder`."""
    suite = Path(__file__).parent / "suite"
    return shutil.copytree(suite, folder.resolve() / "shop", ignore=shutil.ignore_patterns("__pycache__"))
