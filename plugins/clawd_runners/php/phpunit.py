"""PHPUnit, and Pest and Artisan, which take its options."""

import re
from collections.abc import Sequence

from clawd_runners._selecting import Answer, all_of, decided, in_paths, other_filters, passed_to, searches, values
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Selection, hookimpl

PHPUNIT = Command(
    "PHPUNIT",
    "phpunit phpunit.phar simple-phpunit paratest",
    example="vendor/bin/phpunit",
    locations="vendor/bin/phpunit",
    manifests="composer.json phpunit.xml phpunit.xml.dist",
    options="""
        -d= -p|--processes= --bootstrap= --include-path= --cache-directory=
        --cache-result-file= --columns= --order-by= --random-order-seed= --log-junit= --log-teamcity=
        --log-events-text= --testdox-html= --testdox-text= --coverage-clover= --coverage-cobertura=
        --coverage-crap4j= --coverage-html= --coverage-php= --coverage-xml= --coverage-filter= --whitelist=
        --printer= --repeat= --default-time-limit= --extension= --env= --min=
    """,
    filters="""
        --filter= --exclude-filter= --group= --exclude-group= --testsuite= --exclude-testsuite= --covers= --uses=
        --test-suffix= --dirty --retry --shard=
    """,
    shifting="--dirty --retry --shard",
    variants="-c|--configuration=",
    idle="""
        --list-tests --list-tests-xml= --list-test-files --list-groups --list-suites --generate-configuration
        --migrate-configuration --check-version --atleast-version= --warm-coverage-cache --init --todos
        --type-coverage
    """,
    fail_fast="--stop-on-failure --stop-on-error --stop-on-defect --bail",
)
PEST = PHPUNIT._replace(
    boss="PEST",
    programs="pest",
    example="vendor/bin/pest",
    locations="vendor/bin/pest",
    options=f"{PHPUNIT.options} -p|--parallel",
)
ARTISAN = PEST._replace(
    boss="ARTISAN", programs="artisan sail", example="php artisan test", locations="./artisan", verbs=("test",)
)

_COMMANDS = {command.boss: command for command in (PHPUNIT, PEST, ARTISAN)}
_IDENTIFIED = re.compile(r"[\w\\]++(?:::|$)")
_DELIMITED = re.compile(r"([/#~%@!])(?P<pattern>.*)\1(?P<flags>[iuD]*+)", re.DOTALL)


@hookimpl
def clawd_commands() -> list[Command]:
    return [PHPUNIT, PEST, ARTISAN]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if boss != invocation.boss or boss not in _COMMANDS:
        return None
    command, start = _COMMANDS[boss], invocation.argv[: invocation.arguments_at]
    arguments, stops = Arguments.of(command, invocation), command.fail_fast.split()
    choices = dict.fromkeys(map(_filter, failures))
    if all(choices):
        kept = arguments.without("--filter", *command.shifting.split(), *stops)
        return [[*start, *kept, f"--filter=/^(?:{'|'.join(choices)})$/"]]
    # Before version 10, PHPUnit takes one path.
    files = dict.fromkeys(failure.file or "" for failure in failures)
    return [[*start, *arguments.without_selection(*stops), file] for file in files] if all(files) else None


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss not in _COMMANDS:
        return None
    own = passed_to(_COMMANDS[boss], selection, folder)
    if own is None:
        return {}
    patterns = values(own, "--filter")
    known = len(patterns) < 2 and not other_filters(own, "--filter", "--retry")

    def picked(failure: Failure) -> Answer:
        by_name = _passes(patterns[0], failure) if len(patterns) == 1 else True
        return all_of([_in_paths(own, failure), by_name, known or None])

    return decided(failures, picked)


def _filter(failure: Failure) -> str:
    """Titles for people, as Pest and TestDox print them, do not give the method's name. "" if not even the class's."""
    name = failure.name
    if match := re.match(r"([\w\\]++)(?: > |$)", name):
        # Pest puts its classes in the namespace P.
        return rf"(?:P\\)?{re.escape(match[1])}::[\s\S]*"
    if not _IDENTIFIED.match(name):
        return ""
    pattern = re.escape(_filtered_name(name)).replace("/", r"\/")
    if " with data set " not in _filtered_name(name):
        # A broken data provider fails under the bare name of a test that has data sets.
        return rf"{pattern}(?: with data set [\s\S]*)?"
    owner, mark, label = pattern.partition(r"\ with\ data\ set\ ")
    return owner + mark + label.replace(r"\\n", r"(?:\s|\\n)")


def _filtered_name(name: str) -> str:
    """Version 12 prints a data set as `test@label` or `test#0`, but filters on the long spelling."""
    match = re.fullmatch(r"([\w\\]++::\w++)(?:@(.*)|(#\d++))", name)
    if not match:
        return name
    return f"{match[1]} with data set " + (match[3] or f'"{match[2]}"')


def _in_paths(selection: Selection, failure: Failure) -> Answer:
    """A class's file is named after it."""
    test_class = re.split(r"::| > ", failure.name)[0].rpartition("\\")[2]
    if not failure.file and any(path.rpartition("/")[2] == f"{test_class}.php" for path in selection.paths):
        return True
    return in_paths(selection, failure.file)


def _passes(given: str, failure: Failure) -> Answer:
    """A filter without delimiters ignores case, and may end with a data set as `@label` or `#0`."""
    name, choices = failure.name, given.removeprefix("/^(?:").removesuffix(")$/")
    if choices != given and (own := _filter(failure)) and f"|{own}|" in f"|{choices}|":
        return True
    if delimited := _DELIMITED.fullmatch(given):
        pattern, ignore_case = delimited["pattern"], "i" in delimited["flags"]
    else:
        pattern, ignore_case = re.sub(r"@(.+)", r'.*with data set "\1"$', given, count=1), True
        pattern = re.sub(r"#(\d++)$", r".*with data set #\1$", pattern)
    if re.search(r"#\d++-\d++$", given):
        return None
    test_class, _, title = name.partition(" > ")
    if "::" in test_class and _IDENTIFIED.match(name):
        return searches(pattern, _filtered_name(name), ignore_case=ignore_case)
    if not re.fullmatch(r"[\w\\]++", test_class):
        return None
    # Whatever the method is called, it follows the class; and its title has the same words.
    in_class = "$" not in pattern and searches(pattern, f"{test_class}::", ignore_case=ignore_case)
    return in_class or (bool(title) and not delimited and _is_titled(given, test_class, title)) or None


def _is_titled(given: str, test_class: str, title: str) -> bool:
    owner, _, method = given.rpartition("::")
    plain = [re.sub(r"^test|[\W_]", "", text.lower()) for text in (method, title)]
    return plain[0] == plain[1] and test_class.endswith(owner)
