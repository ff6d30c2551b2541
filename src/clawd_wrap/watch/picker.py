"""The character picker of the live view."""

import time

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.render.characters.loader import character_names
from clawd_wrap.render.creature import Creature, creature_for
from clawd_wrap.render.look import ORANGE, YELLOW, Look
from clawd_wrap.render.stage import stage
from clawd_wrap.settings import Settings, editor
from clawd_wrap.watch.layout import Box, arrange_picker
from clawd_wrap.watch.pages.keys import button
from clawd_wrap.watch.pages.text import paragraph
from clawd_wrap.watch.state import Follower
from clawd_wrap.watch.widgets import Pane, Picture, place


class Picker(Screen[None], inherit_bindings=False):
    BINDINGS = [  # noqa: RUF012 (Textual's own attribute)
        Binding("down,j", "move(1)"),
        Binding("up,k", "move(-1)"),
        Binding("enter", "choose"),
        Binding("escape,q,c", "dismiss"),
        Binding("ctrl+c", "app.quit"),
        Binding("ctrl+z", "app.suspend_process"),
    ]

    def __init__(self, follower: Follower) -> None:
        super().__init__()
        self._follower, current = follower, follower.state.settings.text("character")
        self._names = list(dict.fromkeys(["", *character_names(), current]))
        self._at, self._problem = self._names.index(current), ""
        self._previews: dict[str, Creature] = {}
        self._list, self._stage, self._keys = Pane("names"), Picture(id="stage"), Picture(id="keys")
        self._boxes: dict[str, Box] = {}

    def compose(self) -> ComposeResult:
        yield from (self._list, self._stage, self._keys)

    def on_resize(self) -> None:
        self._boxes = arrange_picker(*self.size)
        for widget in self.children:
            place(widget, self._boxes.get(widget.id or ""))
        self.action_move(0)

    def on_pane_clicked(self, click: Pane.Clicked) -> None:
        self.action_move(click.row - self._at)
        if click.twice:
            self.action_choose()

    def action_move(self, step: int) -> None:
        self._at, look = (self._at + step) % len(self._names), self._follower.state.look(terminal=True)
        self._problem = self._preview().problem
        self._list.set_title([(look.paint("Characters", bold=True), "")], look)
        self._list.show([self._entry(index, look) for index in range(len(self._names))])
        self._list.reveal(self._at)
        self._keys.show_buttons([(button("enter", "choose", look), "choose"), (button("esc", "back", look), "dismiss")])
        self.draw()

    def action_choose(self) -> None:
        """A character whose file is at fault is not saved."""
        if self._preview().problem:
            return
        try:
            if name := self._names[self._at]:
                editor.set_value("character", name)
            else:
                editor.unset_value("character")
        except (ClawdError, OSError) as error:
            self._problem = str(error)
        else:
            self.dismiss()

    def draw(self) -> None:
        if (box := self._boxes.get("stage")) is None:
            return
        state, now = self._follower.state, time.time()
        look, scene = state.look(terminal=True), state.scene._replace(bosses=(), runs=())
        awake = scene._replace(pet=scene.pet._replace(seen_at=now))
        if self._problem:
            self._stage.show(paragraph(self._problem, look, box.width, YELLOW))
        else:
            self._stage.show(stage(self._preview(), awake, now, look, (box.width, box.height), night=False))

    def _entry(self, index: int, look: Look) -> str:
        name = look.safe(self._names[index]) or "its own species"
        return look.paint(f"{look.pick('▌', '>')} {name}", ORANGE, bold=True) if index == self._at else f"  {name}"

    def _preview(self) -> Creature:
        name, state = self._names[self._at], self._follower.state
        if name not in self._previews:
            # An egg keeps its own species secret, but may try on the others.
            pet = state.scene.pet
            wearer = pet._replace(form="baby", seed=0) if name and pet.form == "egg" else pet
            self._previews[name] = creature_for(wearer, Settings(state.settings.values | {"character": name}, []))
        return self._previews[name]
