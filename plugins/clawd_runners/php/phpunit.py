"""PHPUnit, and Pest and Artisan, which take its options."""

import re
from collections import Counter
from collections.abc import Sequence

from clawd_runners._shared import lines_from, shield_run, with_marks
from clawd_wrap.api import (
    Arguments,
    Command,
    Failure,
    Invocation,
    Reader,
    counted,
    excerpt,
    hookimpl,
    on,
    on_all,
    untwinned,
)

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


_ARGUMENTS = re.compile(r"""( with data set (?:#\d++|".*?")) \(.*| with data \(.*""")
_DURATION = re.compile(r" \[?[\d.]++ ms\]?$")
_FAILING_SECTIONS = ("error", "failure", "PHPUnit error")


class PHPUnit(Reader):
    boss = "PHPUNIT"
    also = ("PEST", "ARTISAN")
    start = (r"PHPUnit \d\S*+ (?:by Sebastian|#)", r"ParaTest v?\d")
    wake = (*start, r"Tests: \d+, Assertions: ", r"An error occurred inside PHPUnit", r"--- (?:FAILURE|ERROR): \S+::")
    failure = r"--- (?:FAILURE|ERROR): (?P<name>[\w\\]++::.+)"
    empty = r"No tests executed!"
    crash = r"An error occurred inside PHPUnit"

    def begin(self) -> None:
        self.next_number = 0
        self.subject = ""
        self.listed = False

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        is_progress = self.run.started and not self.run.finished and not unfinished_line.strip(".FEWRSIDN")
        return with_marks(super().so_far(unfinished_line), unfinished_line if is_progress else "")

    def test_name(self, match: re.Match[str]) -> str:
        return _without_arguments(match["name"])

    @on(r"(?P<marks>[.FEWRSIDN]++) ++\d++ / \d++ \( *+\d++%\)")
    def progress(self, match: re.Match[str]) -> None:
        self.run.passed_so_far += match["marks"].count(".")

    @on(r"[.FEWRSIDN]*+(?:PHP )?Fatal error: ")
    def fatal(self, match: re.Match[str]) -> None:
        self.run.crashed |= self.run.started

    @on(r"Time: [^,\n]++, Memory: ")
    def timing(self, match: re.Match[str]) -> None:
        """The tests are over, so any report before this line was printed by one of them."""
        self.run.crashed = self.run.finished = self.run.empty = False
        self.next_number = 0
        if self.listed:
            self.run.forget_failures()

    @on(r"There (?:was|were) \d++ (?P<kind>[\w ]++):$")
    def section(self, match: re.Match[str]) -> None:
        self.next_number = int(match["kind"].removesuffix("s") in _FAILING_SECTIONS)

    @on(r"(?P<number>\d{1,9})\) (?P<name>[\w\\]++(?:::.+|$)|.+\.phpt$)")
    def entry(self, match: re.Match[str]) -> None:
        if int(match["number"]) == self.next_number:
            self.next_number += 1
            self.listed = True
            self.read_failure(match)

    @on(r"(?: ++[│╵] )?(?P<file>/[^:\n]++)(?<=Test\.php):(?P<line>\d{1,9})$")
    def frame(self, match: re.Match[str]) -> None:
        self.run.locate(match["file"], int(match["line"]))

    @on_all(r"([A-Z][^:\n]*+)$")
    def testdox_headings(self, headings: list[str]) -> None:
        self.subject = headings[-1]

    @on(r" ✘ (?P<title>.+)")
    def testdox_failure(self, match: re.Match[str]) -> None:
        self.run.fail(f"{self.subject} › {_DURATION.sub('', match['title']).strip()}")

    @on(r"Summary of (?:non-successful tests|tests with errors)")
    def testdox_recap(self, match: re.Match[str]) -> None:
        self.run.forget_failures()

    @on(r"Tests: \d++, Assertions: \d.*")
    def totals(self, match: re.Match[str]) -> None:
        fields = re.findall(r"(?:^|, )(\w++): (\d{1,12})", match[0])
        self.take(Counter({word.lower().removesuffix("s"): int(number) for word, number in fields}))

    @on(r"(?:OK|FAILURES|ERRORS) \(\d++ tests?, \d++ assertions?.*")
    def short_totals(self, match: re.Match[str]) -> None:
        self.take(Counter({words.removesuffix("s"): number for words, number in counted(match[0]).items()}))

    def take(self, counts: Counter[str]) -> None:
        failed, skipped = counts["error"] + counts["failure"], counts["skipped"] + counts["incomplete"]
        shield_run(self)
        self.run.count(failed, max(counts["test"] - failed - skipped, 0), skipped)


def _without_arguments(title: str) -> str:
    """A data set's values may change from run to run; its label does not."""
    name, mark, data_set = title.strip().partition(" with data ")
    match = _ARGUMENTS.match(mark + data_set)
    return name + ((match[1] or "") if match else mark + data_set)


def _has_cut_label(name: str) -> bool:
    """A name holds only the first line of a data set's label, so several may share it."""
    return ' with data set "' in name and not name.endswith('"')


def _filter(name: str) -> str:
    pattern = rf"{re.escape(untwinned(name)[0])}[\s\S]*" if _has_cut_label(name) else re.escape(name)
    return pattern.replace("/", r"\/")


@hookimpl
def clawd_commands() -> list[Command]:
    return [PHPUNIT, PEST, ARTISAN]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [PHPUnit]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    names = [failure.name for failure in failures]
    if not boss == invocation.boss == PHPUNIT.boss or not all(re.match(r"[\w\\]+::", name) for name in names):
        return None
    arguments = Arguments.of(PHPUNIT, invocation)
    kept = arguments.without("--filter", "--testdox", *PHPUNIT.fail_fast.split())
    choices = "|".join(dict.fromkeys(map(_filter, names)))
    return [[*invocation.argv[: invocation.arguments_at], f"--filter=/^(?:{choices})$/", *kept]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss not in (PHPUNIT.boss, *PHPUnit.also):
        return None
    subject, _, title = failure.name.partition(" › ")
    if title:
        under_subject = lines_from(lines, f"{re.escape(subject)}$")
        return excerpt(under_subject, rf" ✘ {re.escape(title)}(?: \[?[\d.]+ ms\]?)? *$", r" ?\S")
    name, nth = untwinned(failure.name) if _has_cut_label(failure.name) else (failure.name, 1)
    end = r"\d+\) [\w\\]+::|--$|FAILURES!|ERRORS!"
    return excerpt(lines, rf"\d+\) {re.escape(name)}(?: |$)", end, nth=nth)
