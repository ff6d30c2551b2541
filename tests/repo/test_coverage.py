import json
import os
import subprocess

import pytest

from clawd_wrap.repo.coverage import SIZE_LIMIT, coverage, percent_in
from tests.support.programs import need

REPORTS = {
    "coverage.json": json.dumps({"totals": {"covered_lines": 3, "num_statements": 4, "percent_covered": 66.7}}),
    "coverage.xml": '<?xml version="1.0" encoding="UTF-8"?>\n<!-- é -->\n<coverage line-rate="0.75"></coverage>',
    "coverage/lcov.info": "SF:é.c\nLF:1\nLH:1\nend_of_record\nSF:b.c\nLF:3\nLH:2\nend_of_record\n",
    "lcov.info": "SF:a.dart\nDA:1,1\nDA:2,0\nDA:3,9\nDA:4,2,checksum\nend_of_record\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", REPORTS)
def test_formats_as_people_save_them(project, name, encoding):
    (project / "coverage").mkdir()
    (project / name).write_text(REPORTS[name], encoding=encoding, newline="\r\n")
    assert coverage(str(project), []) == 75


def test_every_report_of_a_real_jest_run_agrees(project):
    (project / "package.json").write_text("{}")
    (project / "a.js").write_text("exports.a = () => 1;\nexports.b = () => {\n  return 2;\n};\nexports.c = 3;\n")
    (project / "a.test.js").write_text("test('a', () => { require('./a').a(); });")
    reporters = [f"--coverageReporters={name}" for name in ("json", "json-summary", "lcovonly", "cobertura")]
    subprocess.run([need("jest"), "--coverage", "--no-cache", *reporters], check=True, capture_output=True)
    assert [percent_in(path.read_text()) for path in (project / "coverage").iterdir()] == [75] * 4


@pytest.mark.parametrize(
    "report",
    [
        "",
        "{}",
        "{",
        '{"totals": 3}',
        '{"a": [1]}',
        '{"total": {"lines": {"pct": "Unknown"}}}',
        '{"totals": {"percent_covered": NaN}}',
        pytest.param('{"a":' * 100_000, id="deep"),
        "<coverage",
        '<coverage line-rate="7"/>',
        '<coverage lines-valid="0" lines-covered="0" line-rate="1"/>',
        '<!DOCTYPE c [<!ENTITY e "1">]><coverage line-rate="&e;"/>',
        "LF:x",
    ],
)
def test_a_malformed_report_says_nothing(report):
    assert percent_in(report) is None


def test_the_chosen_report_wins_then_the_newest(project):
    (project / "web").mkdir()
    for age, name in enumerate(["web/lcov.info", "lcov.info", "mine"]):
        (project / name).write_text(f"LF:100\nLH:{age}")
        os.utime(project / name, (0, 100 - age))
    (project / "coverage.xml").write_text("<half written")
    assert coverage(str(project), [str(project / "web")]) == 0
    assert coverage(str(project), [], "mine") == 2


def test_a_pipe_and_a_huge_file_are_not_read(project):
    os.mkfifo(project / "coverage.xml")
    (project / "lcov.info").write_text("LF:1\nLH:1\n")
    os.truncate(project / "lcov.info", SIZE_LIMIT + 1)
    assert coverage(str(project), []) is None
