"""/clawd and its words. A new one is a function here and a row of COMMANDS; the mod needs no change."""

from collections.abc import Callable
from typing import NamedTuple

from clawd_wrap.agents.claude.mod.request import Request
from clawd_wrap.agents.claude.opinion.chat_state import ChatState
from clawd_wrap.agents.referee.rulebook import Rulebook
from clawd_wrap.agents.referee.rules import CHAT, PROJECT
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.folders import config_path
from clawd_wrap.base.text import inert, plural, shorten
from clawd_wrap.game.pet import Pet
from clawd_wrap.ledger.status import status_of
from clawd_wrap.pet import roster
from clawd_wrap.pet.projects import project_of
from clawd_wrap.pet.scene import load_scene, set_hidden
from clawd_wrap.render.characters.loader import character_names, load_character
from clawd_wrap.render.creature import creature_for
from clawd_wrap.render.failing import status_lines
from clawd_wrap.render.look import look_for
from clawd_wrap.render.rows import rows
from clawd_wrap.settings import Settings, editor
from clawd_wrap.store import reading, writing

_OUTPUT_MARGIN = 4


class Typed(NamedTuple):
    """A /clawd command as the user typed it."""

    request: Request
    settings: Settings
    now: float
    rest: str
    """What followed the command's word."""

    def name_of(self, pet: Pet) -> str:
        return inert(pet.name or self.settings.text("name"))


class Command(NamedTuple):
    run: Callable[[Typed], str]
    help: str
    argument: str = ""


def answer_command(request: Request, settings: Settings, now: float) -> str:
    word, *rest = (request.typed or "").strip().split(maxsplit=1) or ["status"]
    command = COMMANDS.get(word.lower())
    typed = Typed(request, settings, now, "".join(rest))
    if command and (command.argument or not rest):
        return command.run(typed)
    line = " ".join([word, *rest])
    if word.endswith("?") or (rest and (settings.flag("opinion") or "?" in line)):  # one word is a typing mistake
        return _ask(typed._replace(rest=line))
    return f"There is no /clawd {shorten(line, 40)}.\n{_help(typed)}"


def _status(typed: Typed) -> str:
    look = look_for(typed.settings, terminal=False)
    with reading() as db:
        project = project_of(db, typed.request.folder)
        scene = load_scene(db, project, typed.settings, typed.now)
        bosses = status_of(db, project, scene, typed.now)["bosses"]
    head = rows(scene, look, typed.now, typed.request.columns - _OUTPUT_MARGIN)
    return "\n".join(status_lines(head, bosses, project, look))


def _pet(typed: Typed) -> str:
    with writing() as db:
        pet = roster.pet_the_pet(db, project_of(db, typed.request.folder), typed.now)
    return f"{typed.name_of(pet)} is happy. Petted {plural(pet.pettings, 'time')}."


def _hide(_: Typed) -> str:
    with writing() as db:
        set_hidden(db, True)
    return "Hidden, and still earning XP. /clawd show brings it back."


def _show(typed: Typed) -> str:
    with writing() as db:
        set_hidden(db, False)
    return "Back." if typed.settings.flag("pet") else "The pet is turned off: run clawd config set pet true."


def _hatch(typed: Typed) -> str:
    with writing() as db:
        meal = roster.hatch(db, project_of(db, typed.request.folder), typed.now, typed.rest or None)
    if not meal.hatched:
        return f"{typed.name_of(meal.after)} has already hatched. /clawd egg lays a new egg."
    return f"{typed.name_of(meal.after)} hatched: {creature_for(meal.after, typed.settings).character.name}!"


def _egg(typed: Typed) -> str:
    with writing() as db:
        egg = roster.lay_new_egg(db, project_of(db, typed.request.folder), typed.now)
    return f"A new egg, of generation {egg.generation}. Your pet waits in the roster."


def _character(typed: Typed) -> str:
    if not typed.rest:
        return f"Choose from {inert(', '.join(character_names()))}; or own, for the pet's own species."
    if typed.rest == "own":
        editor.unset_value("character")
        return "The pet has its own look again."
    name = load_character(typed.rest, config_path()).name
    editor.set_value("character", typed.rest)
    return f"The pet is now drawn as {name}."


def _layout(typed: Typed) -> str:
    if not typed.rest:
        raise ClawdError("choose a layout: rows, line, segment or sprite")
    editor.set_value("statusline.layout", typed.rest)
    return f"The layout is now {typed.rest}."


def _rule(typed: Typed) -> str:
    verb, _, words = " ".join(typed.rest.split()).partition(" ")
    option, _, rest = words.partition(" ")
    kind = {"--project": PROJECT, "--chat": CHAT}.get(option)
    with writing() as db:
        book = Rulebook(db, typed.request.folder, typed.request.session, typed.now)
        match verb.lower():
            case "" | "list":
                return book.listing()
            case "add":
                return book.add(rest if kind else words, kind)
            case "remove":
                return book.remove(words)
    raise ClawdError("say /clawd rule add [--project] WORDS, /clawd rule list or /clawd rule remove NUMBER")


def _ask(typed: Typed) -> str:
    from clawd_wrap.agents.claude.opinion.ask import ask

    with reading() as db:
        chat, project = ChatState(db, typed.request.session), project_of(db, typed.request.folder)
    return ask(chat, project, typed.rest, typed.settings)


def _memory(typed: Typed) -> str:
    from clawd_wrap.agents.claude.opinion.memory import memory_lines

    with reading() as db:
        return "\n".join(memory_lines(ChatState(db, typed.request.session), look_for(typed.settings, terminal=False)))


def _help(_: Typed) -> str:
    return "\n".join(f"/clawd {f'{word} {it.argument}':<18}{it.help}" for word, it in COMMANDS.items())


COMMANDS = {
    "status": Command(_status, "the pet and this project's failing tests"),
    "pet": Command(_pet, "pet it"),
    "hide": Command(_hide, "hide it"),
    "show": Command(_show, "show it again"),
    "hatch": Command(_hatch, "hatch the egg", "[NAME]"),
    "egg": Command(_egg, "lay a new egg, and keep the pet in the roster"),
    "character": Command(_character, "list the characters, or pick one", "[NAME]"),
    "layout": Command(_layout, "rows, line, segment or sprite", "NAME"),
    "rule": Command(_rule, "standing rules: add [--project] WORDS, list, remove NUMBER", "[...]"),
    "ask": Command(_ask, "ask it, with opinion = true; the word ask is optional", "QUESTION"),
    "memory": Command(_memory, "what it remembers of this chat"),
    "help": Command(_help, "this list"),
}
