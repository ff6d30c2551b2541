import pytest

from clawd_wrap.ledger.sources import sightings
from clawd_wrap.sdk.outcome import Failure


@pytest.mark.parametrize(
    ("name", "source", "found"),
    [
        ("f::C::test_x[1]", "def test_x(n):\n    pass", True),
        ("f::test_x", "def test_x_renamed():\n    pass", False),
        ("f::test_x", "@pytest.mark.skip(reason='later')\n@slow\ndef test_x():\n    pass", False),
        ("f::test_x", "@pytest.mark.skip\ndef test_w(): pass\ndef test_x():\n    pass", True),
        ("f::test_x", "def test_x():\n    pytest.skip('no')", False),
        ("f::test_x", "pytestmark = pytest.mark.skip\ndef test_x():\n    pass", False),
        ("f::C::test_x", "@pytest.mark.skip\nclass C:\n    def test_x(self):\n        pass", False),
        ("f::test_x", "def test_x():\n    skip = 1", True),
        ("f › cart › adds", "describe.skip('cart', () => {\n  it('adds', () => {})", False),
        ("f::test_x", "# def test_x():\n#     pass", False),
        ("f › cart › adds", "it('adds', () => {})", True),
        ("f › cart › adds", "it('adds up', () => {})", False),
        ("f > adds", "test.skip('adds', () => {})", False),
        ("pkg.TestX", "func TestX(t *testing.T) {\n\tt.Skip()\n}", False),
        ("a.io/pkg.TestX/two_words#01", "func TestX(t *testing.T) {\n}", True),
        ("a.io/pkg.TestX/two_words#01", "func TestY(t *testing.T) {\n}", False),
        ("Shop.Tests/f::test_x", "def test_x():\n    pass", True),
        ("tests::adds", "#[test]\n#[ignore]\nfn adds() {}", False),
    ],
)
def test_finding_a_test_in_its_file(project, name, source, found):
    (project / "f").write_text(source)
    assert sightings(str(project), [Failure(name, "f")])[name].live is found
