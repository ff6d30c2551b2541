"""The launchers that belong to no ecosystem, and what any launcher's arguments start."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clawd_wrap.cmdline.shell.parser import ASSIGNMENT
from clawd_wrap.sdk.command import Launcher
from clawd_wrap.sdk.options import FORWARDED, OPERAND, SEPARATOR, Token, tokens

_CONTAINER_OPTIONS = """
    -f|--file= -p|--publish= --project-name= --project-directory= --profile= --env-file= --context= -H|--host=
    -v|--volume= -w|--workdir= -u|--user= -l|--label= -m|--memory= -h|--hostname= -a|--attach= -c|--cpu-shares= --name=
    --net|--network= --mount= --platform= --entrypoint= --cpus= --gpus= --shm-size= --add-host= --cap-add= --cap-drop=
    --device= --dns= --ipc= --pid= --link= --pull= --restart= --security-opt= --tmpfs= --ulimit= --userns= --index=
    --volumes-from= --group-add= --log-driver= --runtime= --expose= --progress= --ansi= --cidfile=
"""
_CONTAINER_VERBS = ("run", "exec", "compose run", "compose exec", "container run", "container exec")

GENERAL = (
    Launcher("clawd", verbs=("run",), options="--runner= --report=", wraps=True),
    Launcher("command", idle="-v -V", builtin=True),
    Launcher("exec", options="-a=", builtin=True),
    Launcher("noglob nocorrect", builtin=True),
    Launcher("eval", joins=True, builtin=True),
    Launcher("sh bash zsh dash ksh ash fish", options="-o= -O= --rcfile=", script="-c=", idle="-n"),
    Launcher("env", options="-u|--unset=", chdir="-C|--chdir=", script="-S|--split-string="),
    Launcher("time gtime", options="-f|--format= -o|--output="),
    Launcher("timeout gtimeout", options="-k|--kill-after= -s|--signal=", skips=1),
    Launcher("nice", options="-n|--adjustment="),
    Launcher("ionice", options="-c|--class= -n|--classdata="),
    Launcher("taskset flock", options="-w|--timeout=", skips=1),
    Launcher("stdbuf", options="-i= -o= -e="),
    Launcher("nohup setsid unbuffer chronic caffeinate dbus-run-session valgrind arch"),
    Launcher("script", script="-c|--command=", skips=1),
    Launcher("watch", options="-n|--interval=", joins=True),
    Launcher("xargs", options="-n= -P= -I= -L= -d= -a= -s= -E=", appends=True),
    Launcher("xvfb-run", options="-s|--server-args= -n|--server-num= -e|--error-file= -f|--auth-file= -w|--wait= -p="),
    Launcher(
        "sudo doas",
        options="-u|--user= -g|--group= -p|--prompt= -C= -T= -U=",
        chdir="-D|--chdir=",
        idle="-l|--list -e|--edit",
        contained=True,
    ),
    Launcher("su", options="-s|--shell=", script="-c|--command=", skips=2, contained=True),
    Launcher(
        "docker podman nerdctl docker-compose podman-compose",
        verbs=_CONTAINER_VERBS,
        options=_CONTAINER_OPTIONS,
        assigns="-e|--env=",
        skips=1,
        contained=True,
    ),
    Launcher("kubectl oc", verbs=("exec --", "run --"), options="-n|--namespace= --context=", contained=True),
    Launcher("mise rtx", verbs=("exec --", "x --"), chdir="-C|--cd="),
    Launcher("asdf", verbs=("exec",)),
    Launcher("direnv", verbs=("exec",), skips=1),
    Launcher("devbox doppler op dotenvx", verbs=("run --",)),
    Launcher("nix", verbs=("develop",)),
    Launcher("nix-shell", script="--command|--run=", verbs=("--",)),
)
_SKIPPED = "?"


class Launch(NamedTuple):
    started: Token | None
    """The program, module or shell line that it starts; None if the words name none."""
    settings: list[Token]
    """The options and assignments before that."""

    def values(self, role: str) -> list[str]:
        return [token.value or "" for token in self.settings if token.role == role]


def launches(launcher: Launcher, words: Sequence[str], at: int) -> Iterator[Launch]:
    """Each way to read `words[at:]` as the arguments of `launcher`, the longest verb first."""
    for verb in sorted(launcher.verbs, key=len, reverse=True):
        wanted = verb.split() + [_SKIPPED] * launcher.skips
        if launch := _launch(wanted, tokens(words, launcher.option_table, True, at)):
            yield launch


def _launch(wanted: list[str], found: Iterator[Token]) -> Launch | None:
    settings: list[Token] = []
    for token in found:
        if token.role in ("help", "idle"):
            return None
        if token.role in ("module", "script"):
            return Launch(token, settings) if set(wanted) <= {_SKIPPED, "--"} else None
        if wanted == ["--"] and token.role in (OPERAND, SEPARATOR):
            wanted = wanted if token.role == OPERAND else []
        elif token.role not in (OPERAND, FORWARDED):
            settings.append(token)
        elif wanted:
            word = wanted.pop(0)
            if word == "*":
                settings.append(token._replace(role="filter"))
            elif word not in (_SKIPPED, token.name):
                return None
        elif ASSIGNMENT.match(token.name):
            settings.append(token._replace(role="assign", value=token.name))
        else:
            return Launch(token, settings)
    return None if wanted else Launch(None, settings)
