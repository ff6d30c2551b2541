"""A log reads the same however it was saved or pasted."""

import pytest

from tests.support.ci_logs import outcome_of, prefixed, pytest_output

RED = pytest_output(["test_tax"])
SAMPLES = {
    "pytest": RED.replace(b"FAILED", b"\x1b[31mFAILED\x1b[0m"),
    "go": b"--- FAIL: TestTax (0.00s)\n    a_test.go:8: no\nFAIL\nFAIL\tshop\t0.002s\nok  \tshop/tax\t0.003s\nFAIL\n",
    "jest": (
        "FAIL ./a.test.js\n  cart\n    ✓ adds é\n    ✕ taxes\n\n  ● cart › taxes\n\n    no\n\n"
        "Test Suites: 1 failed, 1 total\nTests:       1 failed, 1 passed, 2 total\nRan all test suites.\n"
    ).encode(),
    "mocha": (
        "\n  cart\n    ✔ adds\n    1) taxes\n\n  1 passing (2ms)\n  1 failing\n\n  1) cart\n       taxes:\n     no\n"
    ).encode(),
}


def powershell(page):
    return lambda log: log.decode(page).replace("\n", "\r\n").encode("utf-16")


WAYS = {
    "cp437": powershell("cp437"),
    "cp850": powershell("cp850"),
    "cp866": powershell("cp866"),
    "two spaces": lambda log: prefixed(log, b"  "),
    "four spaces": lambda log: prefixed(log, b"    "),
    "a tab": lambda log: prefixed(log, b"\t"),
    "quoted": lambda log: prefixed(log, b"> "),
    "in a ticket": lambda log: b"Since Monday:\n\n%s\nAny idea?\n" % prefixed(log, b"    "),
    "padded": lambda log: b"".join(line.ljust(100) + b"\n" for line in log.splitlines()),
    "cat -v": lambda log: log.replace(b"\x1b", b"^[").replace(b"\n", b"^M\n"),
    "from a web page": lambda log: log.replace(b"\x1b", "\ufffd".encode()),
    "no-break spaces": lambda log: log.replace(b"  ", "\xa0 ".encode()),
    "without escapes": lambda log: log.replace(b"\x1b", b""),
}


def essentials(log):
    outcome = outcome_of(log)
    return outcome.boss, outcome.failed, outcome.passed, outcome.failing, outcome.passed_names, outcome.complete


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("runner", SAMPLES)
def test_it_reads_like_the_clean_log(runner, way):
    clean = essentials(SAMPLES[runner])
    assert clean[1] == 1
    assert essentials(WAYS[way](SAMPLES[runner])) == clean


def test_powershell_dresses_the_first_line_of_standard_error_as_its_own_error():
    record = (
        b"npx.cmd : FAIL \n./a.test.js\nIn Zeile:1 Zeichen:1\n+ npx jest > out.txt 2>&1\n+ ~~~~~~~~\n"
        b"    + CategoryInfo          : NotSpecified: (FAIL ./a.test.js:String) [], RemoteException\n"
        b"    + FullyQualifiedErrorId : NativeCommandError\n \n"
    )
    assert essentials(record + SAMPLES["jest"].partition(b"\n")[2]) == essentials(SAMPLES["jest"])


def test_a_name_that_looks_like_an_escape_is_kept():
    names = ["test_match[^[[:alpha:]]]", "test_match[^[[A-Z]]", "test_wait[5m]"]
    assert [name.partition("::")[2] for name in outcome_of(pytest_output(names)).failing] == names


def test_a_run_that_a_test_quotes_keeps_its_indent():
    assert outcome_of(prefixed(RED, b"    ") + pytest_output()).verdict == "passed"
