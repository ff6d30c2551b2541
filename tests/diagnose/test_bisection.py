import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clawd_wrap.diagnose.bisection import first_bad, smallest_failing


def line(length):
    return {str(number): [str(number - 1)] for number in range(length)}


def search(length, guilty, unbuilt=()):
    tried = []

    def is_bad(commit):
        tried.append(commit)
        return None if int(commit) in unbuilt else int(commit) >= guilty

    return [int(commit) for commit in first_bad(line(length), is_bad)], len(tried)


def test_64_commits_take_6_tries():
    assert [search(64, guilty) for guilty in range(64)] == [([guilty], 6) for guilty in range(64)]


def test_a_stretch_that_does_not_build_is_stepped_around():
    found, tries = search(64, 50, range(20, 45))
    assert found == [50]
    assert tries <= 10


def test_commits_that_do_not_build_just_before_the_first_bad_one_are_suspects():
    assert search(16, 9, (7, 8))[0] == [7, 8, 9]


def test_it_gives_up_where_nothing_builds():
    found, tries = search(500, 499, range(499))
    assert (len(found), tries) == (500, 24)


@settings(max_examples=40)
@given(st.data())
def test_the_guilty_commit_is_found_among_any_merges(data):
    parents, ancestors = {}, {}
    for commit in map(str, range(data.draw(st.integers(1, 15)))):
        parents[commit] = data.draw(st.lists(st.sampled_from(["base", *parents]), min_size=1, max_size=2))
        ancestors[commit] = {commit}.union(*(ancestors.get(parent, ()) for parent in parents[commit]))
    guilty = data.draw(st.sampled_from(sorted(ancestors[commit])))
    assert first_bad(parents, lambda each: guilty in ancestors[each]) == [guilty]


@given(st.sets(st.integers(0, 19), min_size=1, max_size=4))
def test_just_the_edits_that_fail_together_are_left(guilty):
    assert smallest_failing(range(20), guilty.issubset, lambda: True) == (sorted(guilty), True)


@pytest.mark.parametrize("order", ["abc", "bac", "acb"])
def test_two_halves_of_a_renaming_do_not_hide_the_bug_between_them(order):
    assert smallest_failing(order, lambda some: "b" in some and ("a" in some) == ("c" in some), lambda: True)[0] == [
        "b"
    ]


def test_without_tries_left_it_keeps_what_is_known_to_fail():
    turns = iter([True, False])
    assert smallest_failing(range(8), lambda some: 1 in some, turns.__next__) == ([0, 1, 2, 3], False)
