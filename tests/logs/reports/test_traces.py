import pytest

from clawd_wrap.logs.reports.traces import frames_in, headline

PYTHON = """Traceback (most recent call last):
  File "test_cart.py", line 4, in test_tax
    total()
  File "shop/cart.py", line 2, in total
    rund()
NameError: name 'rund' is not defined"""
JAVA = """java.lang.AssertionError: wanted 3
\tat org.junit.Assert.fail(Assert.java:89)
\tat app//com.shop.CartTest$Tax.adds(CartTest.java:12)
\tat java.base/java.util.ArrayList.forEach(ArrayList.java:1511)"""
GO = "=== RUN   TestTax\n    cart_test.go:8: got 2\n--- FAIL: TestTax (0.00s)"


@pytest.mark.parametrize(
    ("trace", "message", "frames"),
    [
        (PYTHON, "NameError: name 'rund' is not defined", [("shop/cart.py", 2), ("test_cart.py", 4)]),
        (JAVA, "java.lang.AssertionError: wanted 3", [("com/shop/CartTest.java", 12)]),
        (GO, "cart_test.go:8: got 2", [("cart_test.go", 8)]),
        ("Nein\n\n   bei Shop.Tax() in C:\\my shop\\Tax.cs:Zeile 3.", "Nein", [("C:\\my shop\\Tax.cs", 3)]),
        ("Error: no db.local:5432\n    at f (file:///app/a.mjs:3:1)", "Error: no db.local:5432", [("/app/a.mjs", 3)]),
    ],
    ids=["python", "java", "go", "dotnet", "node"],
)
def test_the_message_and_the_places(trace, message, frames):
    assert (headline(trace).strip(), frames_in(trace)) == (message, frames)
