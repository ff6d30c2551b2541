from clawd_wrap.api import excerpt, untwinned

LINES = ["noise", "# a", "first", "", "# a", "second", " ", "# b", "last"]


def test_a_report_ends_before_the_next_and_its_blank_lines():
    assert excerpt(LINES, "# a", "#") == ["# a", "first"]
    assert excerpt(LINES, "# b", "#") == ["# b", "last"]
    assert excerpt(LINES, "# c", "#") is None


def test_twins_have_reports_of_their_own():
    assert [untwinned("a #2"), untwinned("a #1"), untwinned("a#2")] == [("a", 2), ("a #1", 1), ("a#2", 1)]
    assert excerpt(LINES, "# a", "#", nth=2) == excerpt(LINES, "# a", "#", nth=3) == ["# a", "second"]
