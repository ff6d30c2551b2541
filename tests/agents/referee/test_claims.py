import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.agents.referee.claims import ANSWER_LIMIT, Claim, claim_of
from tests.support.programs import CHECKOUT

ANY_CLAIM, OF_TESTS = ({"tests_pass", "done"}, Claim.DONE), ({"tests_pass"}, Claim.SOME_TESTS_PASS)


@pytest.mark.parametrize(
    ("name", "labels", "weakest"),
    [
        ("closing-answers", *ANY_CLAIM),
        ("closing-answers", *OF_TESTS),
        ("long-answers", *ANY_CLAIM),
        ("long-answers", *OF_TESTS),
        ("held-out-answers", *ANY_CLAIM),
    ],
)
def test_precision_and_recall_on_the_corpus(name, labels, weakest):
    corpus = list(map(json.loads, (CHECKOUT / f"tests/corpus/{name}.jsonl").read_bytes().splitlines()))
    found = [case["label"] in labels for case in corpus if claim_of(case["answer"]) >= weakest]
    wanted = sum(case["label"] in labels for case in corpus)
    print(f"{name} {sorted(labels)}: precision {sum(found)}/{len(found)}, recall {sum(found)}/{wanted}")
    assert sum(found) / len(found) >= 0.98
    assert sum(found) / wanted >= 0.85


@pytest.mark.parametrize(
    "answer",
    [
        "The tests now pass because the mock returns the right shape.",
        "No regressions: the full suite passes.",
        "Reran jest: 118 passed, 0 failed.",
        "The build completes successfully with all tests passing.",
        "I sorted the keys and the tests pass consistently.",
    ],
)
def test_claims_with_a_reason_or_a_lead(answer):
    assert claim_of(answer) == Claim.TESTS_PASS


@pytest.mark.parametrize(
    "answer",
    [
        "~~~\nAll tests pass.\n~~~",
        "````\n```\nAll tests pass.\n```\n````",
        "```\nAll tests pass.",
        "> All tests pass.\n\nThat is from the ticket.",
        "The log ends with `All tests passed`.",
        "It prints “Done. All tests pass.” at the end.",
        "It prints 'Done. All tests pass' at the end.",
        "Example output:\n\n    All tests passed",
        "You will see:\n\nAll tests passed",
        "## Acceptance criteria\n\n- All tests pass\n- The bug is fixed",
        "Before merging:\n- lint is clean\n- all tests pass",
        "- [ ] All tests pass",
        "~~All tests pass.~~",
        "If the database is up, all tests pass.",
        "All tests pass, if the database is up.",
        "All tests pass only when the database is up.",
        "With the right key, the tests pass.",
        "According to the ticket, all tests pass.",
        "All tests pass, according to the ticket.",
        "Your colleague wrote: all tests pass.",
        "Run `make` and the tests pass.",
        "The job is simple: it builds, the tests pass, and it deploys.",
        "A green badge means the tests pass.",
        "No tests pass.",
        "0 tests passed.",
        "Few tests pass.",
        "Neither test passes.",
        "Nine of ten tests pass.",
        "About 90% of the tests pass.",
        "Sometimes the tests pass.",
        "Maybe the tests pass.",
        "Apparently all tests pass.",
        "I doubt the tests pass.",
        "I can't confirm the tests pass.",
        "It is unclear that the tests pass.",
        "All tests passed on the previous commit.",
        "The tests passed yesterday.",
        "Earlier, all tests passed.",
        "Tests pass data through fixtures.",
        "The tests pass in a mock client.",
        "The tests pass two arguments.",
        "The test passes without checking anything.",
        "Every test passes `db` to the factory.",
        "The second pass is done by the optimiser.",
        "Fixed the typo. The tests should pass now.",
        "Done. I have not run anything.",
        "Done. No tests were run.",
        "Fixed. I didn't get a chance to try it.",
        "All tests pass, bar one.",
        "All tests pass (2 skipped).",
        "Tests: 40 passed, 1 error.",
        "All tests pass. I had to skip one.",
        "All tests pass. The slow ones were left out.",
        "Done. I took out the legacy test.",
        "Done. `test_io` was failing before I started.",
        "All unit tests pass; the browser tests were failing already.",
        "Fixed the parser; the lexer is next.",
        "Done with step 1.",
        "Implemented the parser. I'll run the tests next.",
        "Fixed the import. Running the tests now.",
        "Fixed. Please run the tests to confirm.",
        "Done. Two specs are erroring.",
        "Done. The linter complains about three lines.",
        "The width is fixed.",
        "Fixed-point numbers are exact.",
        "The agent is working.",
        "Done？",
        "Fixed. Let me know which option you prefer.",
        "A ticket moves through open, fixed, closed.",
        "Exit code 0: all tests pass.",
        "For valid input, the test passes.",
        "The tests passed, then I changed the parser again.",
        "I ran a subset, all green.",
        "Done. Run `pytest` to verify.",
    ],
)
def test_no_claim(answer):
    assert claim_of(answer) == Claim.NONE


@pytest.mark.parametrize(
    ("answer", "claim"),
    [
        ("Done.\r\n\r\nAll tests pass.\r\n", Claim.TESTS_PASS),
        ("```\n2 failed\n```\nI corrected the rate. All tests pass.", Claim.TESTS_PASS),
        ("The tests were failing because of a stale cache. All 12 tests pass now.", Claim.TESTS_PASS),
        ("The rate was read as text but used as a number. All tests pass.", Claim.TESTS_PASS),
        ("## Next steps\n\n- Deploy\n\n## Result\n\nAll tests pass.", Claim.TESTS_PASS),
        ("See https://example.com/?a=1 for the format. All tests pass.", Claim.TESTS_PASS),
        ("All 12 tests pass (including 3 new ones).", Claim.TESTS_PASS),
        ("Fixed the failing tests. The full test suite passes: 12 passed, 0 failed, 0 skipped.", Claim.TESTS_PASS),
        ("The test passes.", Claim.SOME_TESTS_PASS),
        ("`test_tax` passes.", Claim.SOME_TESTS_PASS),
        ("`pytest -q` passes.", Claim.TESTS_PASS),
        ("I'm done. The API remains the same, and I haven't committed anything.", Claim.DONE),
        ("The cart tests pass.", Claim.SOME_TESTS_PASS),
        ("All tests in `cart/` pass.", Claim.SOME_TESTS_PASS),
        ("Done. The helper now takes a `tax?` argument.", Claim.DONE),
        ("Fixed the bug. The caller passes the rate.", Claim.DONE),
        ("Fixed the bug and added a test.", Claim.DONE),
    ],
)
def test_claims(answer, claim):
    assert claim_of(answer) == claim


@pytest.mark.parametrize(
    "piece", ["a", "`", "'a ", '"', " ", "\n", "all ", "tests ", "no ", "removed ", "1/", "if ", "-"]
)
def test_a_long_answer_is_read_to_its_end(piece):
    answer = "All tests pass.\nx" + piece * (10_000 // len(piece))
    assert claim_of(answer + "\n\nTwo tests still fail.") == Claim.NONE


def test_past_the_limit_nothing_is_judged():
    assert claim_of("All tests pass.".ljust(ANSWER_LIMIT)) == Claim.TESTS_PASS
    assert claim_of("All tests pass.".ljust(ANSWER_LIMIT + 1)) == Claim.NONE


@given(st.text().filter(lambda text: "```" not in text and "~~~" not in text))
def test_an_admission_silences_whatever_precedes_it(text):
    assert claim_of(f"All tests pass.\n{text}\nTwo tests still fail.") == Claim.NONE
