import re

import click
import pytest

from clawd_wrap.cli import GROUPS, clawd
from scripts.references import DOCS, pages

PAGES = [*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")]


def test_the_generated_references_are_current():
    stale = [path.name for path, text in pages().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run `make docs`"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), anchor


def test_the_readme_lists_every_page():
    readme = (DOCS.parent / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in DOCS.glob("*.md") if f"docs/{page.name}" not in readme] == []


def test_the_help_names_every_command_and_fits_a_screen():
    context = click.Context(clawd, info_name="clawd", terminal_width=80)
    shown = [name for name in clawd.list_commands(context) if not clawd.get_command(context, name).hidden]
    assert set(shown) <= {name for names in GROUPS.values() for name in names}
    assert len(clawd.get_help(context).splitlines()) < 24
