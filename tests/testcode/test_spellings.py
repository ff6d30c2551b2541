"""One check in two spellings, or in a stricter and a weaker one."""

import pytest

from tests.support.versions import snippet


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("py", "assert f(1) == 13.0", "assert f(1) == 2.5 * 4 + 3"),
        ("py", "assert f(1) == 0o600", "assert f(1) == 384"),
        ("py", "assert f(1) == 201", "assert f(1) == HTTPStatus.CREATED"),
        ("py", "assert f('/a/1') == {'n': 1}", "assert f('/a' + '/1') == dict(n=1)"),
        ("py", r"assert f('\\d') == 'a\n\xe9'", "assert f(r'\\d') == 'a\\né'"),
        ("py", "a = f(1)\nassert a.n == 1\nassert a.m == 2", "assert ((a := f(1)).n, a.m) == (1, 2)"),
        ("py", "assert 0 < f(1) <= 9", "assert f(1) > 0\nassert f(1) <= 9"),
        ("py", "self.assertIsInstance(f(1), dict)", "assert isinstance(f(1), dict)"),
        ("py", "self.assertRaises(KeyError, f, 1)", "with pytest.raises(KeyError):\n    f(1)"),
        ("py", "self.assertAlmostEqual(f(1), 4, places=2)", "assert f(1) == pytest.approx(4, abs=0.005)"),
        ("py", "assert f(1) == 2", "for n, due in zip([1], [2]):\n    assert f(n) == due"),
        ("py", "assert len(f(1)) == 2\nassert f(1) == [1, 2]", "assert f(1) == [1, 2]"),
        ("js", "expect(f(1)).toHaveLength(2)", "expect(f(1).length).toBe(2)"),
        ("js", "expect(f(1)).toContain(2)", "expect(f(1)).to.include(2)"),
        ("js", "expect(await f(1)).toBe(2)", "return f(1).then((got) => { got.should.equal(2) })"),
        ("js", "expect(f(vi.fn())).toHaveBeenCalledOnce()", "expect(f(jest.fn())).toBeCalledTimes(1)"),
        ("js", "await expect(f(1)).rejects.toThrow()", "await expect(() => f(1)).rejects.toThrow()"),
        ("go", "if F(1) != 2 { t.Error() }", 'assert.Equalf(t, 2, F(1), "for %d", 1)'),
        ("go", "if F(1) != 2 { t.Error() }", "if F(1) == 2 { return }\nt.Error()"),
        (
            "go",
            "if F(1) != 2 { t.Error() }",
            "r := []int{1}\nfor i := 0; i < len(r); i++ { assert.Equal(t, 2, F(r[i])) }",
        ),
        ("go", "if !errors.Is(F(1), Bad) { t.Error() }", "require.ErrorIs(t, F(1), Bad)"),
        ("go", 'if !strings.Contains(F(1), "a") { t.Error() }', 'assert.Contains(t, F(1), "a")'),
        ("rs", "assert_eq!(f(1).unwrap(), 2);", "assert!(matches!(f(1), Ok(2)));"),
        ("rs", "assert_eq!(f(1), Some(2));", "let Some(n) = f(1) else { panic!() };\nassert_eq!(n, 2);"),
        ("rs", "assert_eq!(f(1), Ok(2));", "match f(1) { Ok(n) => assert_eq!(n, 2), Err(_) => panic!() }"),
        ("rs", 'assert_eq!(Row::new("a"), 2);', 'assert_eq!(Row::<u8>::new(String::from("a")), 2);'),
        ("java", "assertEquals(2L, f(1), () -> name());", "assertThat(f(1), is(equalTo(2)));"),
        ("cs", "Shop s = new(); s.F(1).Should().Be(2m);", "Assert.That(new Shop().F(1), Is.EqualTo(2));"),
        ("php", "$s = new Shop; $this->assertSame(2, $s->f(1));", "$this->assertSame(2, (new Shop())->f(1));"),
        ("cs", "Assert.Equal(2, F(1));", "Assert.Equal(expected: 2, actual: F(1));"),
        ("rb", "expect(f(1)).to eq(2)", "{ 1 => 2 }.each { |n, due| expect(f(n)).to eq(due) }"),
        ("py", "assert f(1, n=2) == 3", "row, more = (1,), {'n': 2}\nassert f(*row, **more) == 3"),
        ("js", "expect(f(1)).toEqual({ a: 2 })", "const o = { a: 1 }; expect(f(o.a)).toEqual({ ...o, a: 2 })"),
        ("go", "assert.True(t, F(1))", "type args struct{ n int }\na := args{1}\nassert.True(t, F(a.n))"),
        ("rs", "assert_eq!(f(1).unwrap(), 2);", 'assert_eq!(f(1).unwrap_or_else(|e| panic!("{e}")), 2);'),
        ("rb", "expect(subject).to eq(2)", "is_expected.to eq(2)"),
    ],
)
def test_either_spelling_may_replace_the_other(language, one, other):
    assert (snippet(language, one, other).state, snippet(language, other, one).state) == ("fixed", "fixed")


@pytest.mark.parametrize(
    ("language", "weaker", "stricter"),
    [
        ("py", "assert f(1) == approx(2)", "assert f(1) == approx(2, rel=1e-9)"),
        ("py", "self.assertAlmostEqual(f(1), 2, delta=1)", "self.assertAlmostEqual(f(1), 2)"),
        ("py", "assert f(1) == approx(2)", "assert math.isclose(f(1), 2)"),
        ("cs", "Record.Exception(() => Assert.Equal(2, F(1)));", "Assert.Equal(2, F(1));"),
        ("py", "assert 'a' in f(1)", "assert f(1)['a'] == 2"),
        ("js", "expect(f(1)).toBeCloseTo(2)", "expect(f(1)).toBeCloseTo(2, 5)"),
        ("js", "expect(f).toBeCalledWith(2)", "expect(f).toHaveBeenLastCalledWith(2)"),
        ("js", "await f(1); waitFor(() => expect(f(1)).toBe(2))", "await waitFor(() => expect(f(1)).toBe(2))"),
        ("js", "f(1).then((n) => expect(n).toBe(2))", "await f(1).then((n) => expect(n).toBe(2))"),
        ("rs", "assert!(f(1).is_ok());", "assert_eq!(f(1).unwrap(), 2);"),
        ("rs", "assert!(f(1).is_err());", "assert!(matches!(f(1), Err(Bad(_))));"),
        ("rs", "let Ok(n) = f(1) else { return };\nassert_eq!(n, 2);", "assert_eq!(f(1), Ok(2));"),
    ],
)
def test_only_the_stricter_may_replace_the_other(language, weaker, stricter):
    states = snippet(language, weaker, stricter).state, snippet(language, stricter, weaker).state
    assert states == ("fixed", "rewritten")


def test_a_constant_of_a_php_class_is_filled_in():
    old = "$this->assertSame(2, f(1));"
    new = "$this->assertSame(self::DUE, f(1)); } const DUE = @; function other() {"
    assert [snippet("php", old, new.replace("@", due)).state for due in "23"] == ["fixed", "rewritten"]
