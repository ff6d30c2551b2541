import json

from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.install.json_text import with_value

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
