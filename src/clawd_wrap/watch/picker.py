"""The character picker of the live view."""

from itertools import zip_longest

from clawd_wrap.render.cells import Span, draw
from clawd_wrap.render.characters.loader import character_names
from clawd_wrap.render.creature import Creature, creature_for
from clawd_wrap.render.look import Look
from clawd_wrap.render.stage import stage
from clawd_wrap.settings import Settings, editor
from clawd_wrap.watch.state import State

_LIST_CELLS = 20


class Picker:
    def __init__(self, state: State) -> None:
        self._pet, self._settings = state.scene.pet, state.settings
        current = state.settings.text("character")
        self._names = list(dict.fromkeys(["", *character_names(), current]))
        self._at = self._names.index(current)
        self._previews: dict[str, Creature] = {}

    def move(self, step: int) -> None:
        self._at = (self._at + step) % len(self._names)

    def choose(self) -> bool:
        """False for a character whose file is at fault, as the title says."""
        if self._preview().problem:
            return False
        if name := self._names[self._at]:
            editor.set_value("character", name)
        else:
            editor.unset_value("character")
        return True

    def frame(self, state: State, look: Look, now: float, columns: int, height: int) -> list[str]:
        room, cells = max(height - 2, 1), min(_LIST_CELLS, columns)
        first = min(max(self._at - room // 2, 0), max(len(self._names) - room, 0))
        shown = range(first, min(first + room, len(self._names)))
        names = [draw([self._entry(index, look)], look, cells, pad=True) for index in shown]
        creature, scene = self._preview(), state.scene._replace(bosses=(), runs=())
        size = (min(columns - cells, 60), min(room, 11))
        art = stage(creature, scene._replace(pet=scene.pet._replace(seen_at=now)), now, look, size, night=False)
        title = draw([Span(look.safe(creature.problem) or "Choose a character", bold=True)], look, columns)
        body = [(name or " " * cells) + row for name, row in zip_longest(names, art, fillvalue="")]
        return [title, "", *body][:height]

    def _entry(self, index: int, look: Look) -> Span:
        chosen = index == self._at
        return Span(f"{'>' if chosen else ' '} {look.safe(self._names[index]) or 'its own species'}", bold=chosen)

    def _preview(self) -> Creature:
        name, pet = self._names[self._at], self._pet
        if name not in self._previews:
            # An egg keeps its own species secret, but may try on the others.
            wearer = pet._replace(form="baby", seed=0) if name and pet.form == "egg" else pet
            self._previews[name] = creature_for(wearer, Settings(self._settings.values | {"character": name}, []))
        return self._previews[name]
