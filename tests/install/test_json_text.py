import json

from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.install.json_text import with_value, without_comments, without_trailing_commas

keys = st.sampled_from(["a", "b", 'q"', "é", ",}"])
values = st.recursive(
    st.none() | st.integers(2, 5) | st.text('a",]} \n\\é', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
)
objects = st.dictionaries(keys, values)
indents = st.sampled_from([None, 0, 2, "\t"])


@given(objects, objects, indents)
def test_the_text_holds_the_new_value(old, new, indent):
    assert json.loads(with_value(json.dumps(old, indent=indent), new)) == new


@given(objects.filter(bool), values, indents)
def test_adding_and_removing_a_key_gives_the_text_back(old, value, indent):
    text = json.dumps(old, indent=indent)
    assert with_value(with_value(text, old | {"new": value}), old) == text


def test_what_stays_keeps_its_spelling_and_what_is_new_follows_the_layout():
    text = '{\r\n\t"z" : 1.50,\r\n\r\n\t"a": ["\\u00e9",  2]\r\n}'
    assert with_value(text, {"z": 1.5, "a": ["é", 2, 3], "b": {"c": 1}}) == (
        '{\r\n\t"z" : 1.50,\r\n\r\n\t"a": ["\\u00e9",  2,  3],\r\n\t"b": {\r\n\t\t"c": 1\r\n\t}\r\n}'
    )


def test_of_a_repeated_key_the_last_is_changed():
    assert with_value('{"a": 1, "a": 2}', {"a": 3}) == '{"a": 1, "a": 3}'


def parse(text):
    return json.loads(without_trailing_commas(without_comments(text)))


@given(objects, objects, st.sampled_from([" // c\n", "/* c */"]), st.booleans())
def test_a_text_with_comments_and_trailing_commas_holds_the_new_value(old, new, comment, has_comma):
    text = json.dumps(old, indent=0).replace("\n", comment)
    text = f"{text[:-1]},}}" if old and has_comma else text
    assert (parse(text), parse(with_value(text, new))) == (old, new)


def test_a_comment_stays_with_its_line_and_outlives_a_removed_neighbour():
    text = '{\n  "a": 1 // one\n}'
    assert with_value(text, {"a": 1, "b": 2}) == '{\n  "a": 1, // one\n  "b": 2\n}'
    assert with_value(with_value(text, {"a": 1, "b": 2}), {"a": 1}) == text
    assert with_value('{"a": [ // none\n]}', {"a": []}) == '{"a": [ // none\n]}'
    assert with_value("[1, // x\n 2, 3]", [1, 3]) == "[1, // x\n 3]"
    assert with_value("{ // none yet\n}", {"a": 1}) == '{ // none yet\n  "a": 1\n}'
