"""The launchers that belong to no ecosystem."""

from clawd_wrap.sdk.command import Launcher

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
