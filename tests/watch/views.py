"""Drives the live view with Textual's pilot, on the real store."""

import asyncio
import functools
import os
import time
from contextlib import asynccontextmanager

from textual.geometry import Region

from clawd_wrap.sdk.cause import Cause, Frame
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.watch.app import WatchApp
from tests.support.terminal import PATIENCE


def failure(name, message, file="shop.py", line=2):
    return Failure(name, cause=Cause(message, (Frame(file, line),)))


def piloted(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


class View:
    def __init__(self, pilot):
        self.app, self.press, self.click, self.resize = pilot.app, pilot.press, pilot.click, pilot.resize_terminal

    def strips(self, part=None):
        widgets = [each for each in self.app.screen.children if each.display and part in (None, each.id)]
        return [strip for each in widgets for strip in each.render_lines(Region(0, 0, *each.outer_size))]

    def text(self, part=None):
        return "\n".join(strip.text for strip in self.strips(part))

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline and not self.app.fault, self.app.fault or self.text()
            await asyncio.sleep(0.02)

    async def shows(self, *texts, part=None):
        await self.until(lambda: all(text in self.text(part) for text in texts))

    async def click_on(self, text, part):
        y, row = next((y, row) for y, row in enumerate(self.text(part).split("\n")) if text in row)
        await self.click(f"#{part}", offset=(row.index(text), y))


@asynccontextmanager
async def watching(columns=80, rows=24):
    app = WatchApp(os.getcwd())
    try:
        async with app.run_test(size=(columns, rows)) as pilot:
            await pilot.pause()
            yield View(pilot)
    finally:
        app.stop_job()
    assert app.fault is None
