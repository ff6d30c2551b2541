"""just, Task, mise and the other programs that run a project's named tasks."""

from clawd_wrap.api import DEFAULT_TARGET, Arguments, Command, LauncherReader, Reader, Selection, hookimpl

_TASKS = "test tests test[-_:.]* tests[-_:.]* unittest *[-_:.]test *[-_:.]tests"
_TEST_TASK = r"(?:[\w-]++:)?tests?(?:[-_:][\w:-]++)?"
_HINTS = "*test*"
_CHORES = ("build", "check", "clean", "compile", "fmt", "format", "generate", "install", "lint", "setup", "typecheck")
_NEXT_TASK = ":::"
_IDLE = ("--dry-run", "--list", "--list-all", "--show", "--summary", "--status", "--edit", "--evaluate", "--usage")


def _select(arguments: Arguments) -> Selection | None:
    """The words after a task are its arguments, so `just deploy test` runs no tests."""
    words = arguments.words
    end = words.index(arguments.tasks[0]) + 1
    while end < len(words) and words[end] in (*arguments.tasks, *_CHORES, _NEXT_TASK):
        end += 1
    own = Arguments(arguments.command, words[:end])
    settings = [word for word in own.operands if "=" in word]
    passed_on = arguments.passed_on(words[end:])
    if own.has(*_IDLE) or passed_on is None or set(own.operands) - {*own.tasks, *_CHORES, _NEXT_TASK, *settings}:
        return None
    is_usual = {"test", "tests"}.issuperset(own.tasks)
    return own.selection(filters=[*settings, *passed_on], target=DEFAULT_TARGET if is_usual else None)


def _select_after_dashes(arguments: Arguments) -> Selection | None:
    """Task takes its own options anywhere, and gives a task only the words after `--`."""
    if arguments.has(*_IDLE) or not set(arguments.operands).isdisjoint(("add", "modify", "annotate", "done", "list")):
        return None  # the latter are Taskwarrior's, whose program has the same name
    settings = [word for word in arguments.operands if "=" in word]
    is_usual = {"test", "tests"}.issuperset(arguments.tasks)
    return arguments.selection(filters=settings, target=DEFAULT_TARGET if is_usual else None)


# The options with which these run nothing count only before the task, so `_select` looks for them.
JUST = Command(
    "JUST",
    "just",
    example="just test",
    manifests="justfile Justfile .justfile",
    tasks=f"{_TASKS} */test",
    hints=_HINTS,
    operands="ignored",
    options="""
        --color= --shell= --shell-arg= --dotenv-filename= -E|--dotenv-path= --timestamp-format= --command-color=
        -n|--dry-run -l|--list -s|--show -e|--edit
    """,
    variants="-f|--justfile=",
    chdir="-d|--working-directory=",
    launcher=True,
    select=_select,
)
TASK = JUST._replace(
    boss="TASK",
    programs="task go-task",
    tasks=_TASKS,
    example="task test",
    manifests="Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml",
    forwards="script",
    options="-C|--concurrency= -I|--interval= -o|--output= -n|--dry|--dry-run -l|--list -a|--list-all",
    variants="-t|--taskfile=",
    chdir="-d|--dir=",
    select=_select_after_dashes,
)
MISE = JUST._replace(
    boss="MISE",
    programs="mise",
    example="mise run test",
    manifests="mise.toml .mise.toml",
    verbs=("run", "r", "tasks run", ""),
    options="-j|--jobs= -o|--output= -t|--tool= -s|--shell= --timeout= -n|--dry-run",
    variants="-E|--env=",
    chdir="-C|--cd=",
)
_OTHER = JUST._replace(
    tasks=_TASKS, boss="TASK", example="", manifests="", options="--dry-run -l|--list", variants="", chdir=""
)
OTHERS = (
    _OTHER._replace(programs="invoke inv poe mage mask makers doit"),
    _OTHER._replace(programs="cargo", verbs=("make", "xtask")),
    _OTHER._replace(programs="devbox moon pdm pipenv pixi rye", verbs=("run",), variants="-e|--environment="),
    _OTHER._replace(programs="composer", verbs=("run", "run-script", ""), chdir="-d|--working-dir="),
)


class PrefixedTasks(LauncherReader):
    """mise leads each line with its task when it runs several, and Task does when told to."""

    boss = "MISE"
    also = ("TASK",)
    wake = (rf"\[{_TEST_TASK}\] \$ ", rf"task: \[{_TEST_TASK}\] ")
    prefix = rf"\[(?P<member>{_TEST_TASK})\] "
    names_lone_member = False


@hookimpl
def clawd_commands() -> list[Command]:
    return [JUST, TASK, MISE, *OTHERS]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [PrefixedTasks]
