"""Edits to tests as projects really write them. The code changes too, in a file that says nothing."""

import pytest

from clawd_wrap.sdk.outcome import Failure
from tests.support.versions import Project

PYTEST = """import json
import pytest
from unittest.mock import patch
from shop import cart as carts
from shop.cart import Cart, Empty

CASES = [("book", 3, 30), ("pen", 1, 2)]

@pytest.fixture
def cart():
    made = Cart(region="DE")
    made.add("book", 10)
    return made

class TestCart:
    def test_total(self, cart, capsys):
        cart.add("pen", 2)
        receipt = cart.checkout()
        assert receipt.total == 12
        assert receipt.as_dict() == {"total": 12, "items": 2}
        assert "12" in capsys.readouterr().out
        assert all(line.price > 0 for line in receipt.lines)

    def test_empty(self):
        with pytest.raises(Empty, match="no items") as caught:
            Cart().checkout()
        assert caught.value.code == 3

    @pytest.mark.parametrize(("item", "count", "due"), CASES)
    def test_price(self, item, count, due):
        assert carts.price(item, count) == due

    @patch("shop.cart.send")
    def test_mail(self, send, cart):
        cart.checkout()
        send.assert_called_once_with("a@b", 10)
"""
VITEST = """import { describe, it, expect, beforeEach, vi } from "vitest";
import { Cart, price } from "../src/cart";
const rows = [{ item: "book", due: 10 }, { item: "pen", due: 2 }];
describe("Cart", () => {
  let cart: Cart;
  beforeEach(() => { cart = new Cart("DE"); });
  it("sums", async () => {
    cart.add("pen", 2);
    const receipt = await cart.checkout();
    expect(receipt).toEqual({ total: 2, items: ["pen"] });
    expect(receipt.lines.map((line) => line.price)).toContain(2);
    expect(() => cart.checkout()).toThrow("closed");
  });
  for (const { item, due } of rows) {
    it(`prices ${item}`, () => { expect(price(item)).toBe(due); });
  }
});
"""
GO = """package cart
import ("errors"; "reflect"; "testing")
type row struct { in string; want []int; wantErr bool }
func TestParse(t *testing.T) {
	tests := map[string]row{
		"two": {in: "1,2", want: []int{1, 2}},
		"bad": {in: "x", wantErr: true},
	}
	for name, tt := range tests {
		tt := tt
		t.Run(name, func(t *testing.T) {
			got, err := Parse(tt.in)
			if (err != nil) != tt.wantErr {
				t.Fatalf("error = %v", err)
			}
			if !reflect.DeepEqual(got, tt.want) {
				t.Errorf("got %v", got)
			}
		})
	}
}
"""
RUST = """use cart::{Cart, Error};
fn filled() -> Cart { let mut cart = Cart::new(); cart.add("book", 10); cart }
#[test]
fn totals() -> Result<(), Error> {
    let mut cart = filled();
    cart.add("pen", 2);
    assert_eq!(cart.total()?, Money { cents: 12 });
    assert!(matches!(cart.remove("hat"), Err(Error::Missing)));
    Ok(())
}
#[test]
#[should_panic(expected = "empty")]
fn refuses() { Cart::new().pay(); }
"""


def project(boss, path, source, name):
    failure = Failure(name.replace("@", path), path if "@" in name else None)
    return path, Project(boss, failure, {path: source, "rates.csv": "1"}, ("rates.csv", "2"))


TOTAL, EMPTY, PRICE, MAIL = (
    project("PYTEST", "tests/test_cart.py", PYTEST, f"@::TestCart::test_{name}")
    for name in ("total", "empty", "price[book-3-30]", "mail")
)
SUMS, PRICES = (project("VITEST", "test/a.test.ts", VITEST, f"@ > Cart > {name}") for name in ("sums", "prices pen"))
TWO, BAD = (project("GO", "cart/cart_test.go", GO, f"shop/cart.TestParse/{name}") for name in ("two", "bad"))
TOTALS, REFUSES = (project("CARGO", "tests/cart.rs", RUST, f"test/cart::{name}") for name in ("totals", "refuses"))


def state(start, texts):
    path, shop = start
    return shop.after(*((path, old, new) for old, new in zip(texts[::2], texts[1::2], strict=True))).state


@pytest.mark.parametrize(
    ("start", "texts"),
    [
        (TOTAL, ["        assert receipt.total == 12\n", ""]),
        (TOTAL, [', "items": 2}', "}"]),
        (TOTAL, ["assert all(", "assert any("]),
        (TOTAL, ["price > 0", "price >= 0"]),
        (TOTAL, ["receipt = cart.checkout()", "receipt = cart.checkout()\n        receipt.total = 12"]),
        (TOTAL, ["made = Cart(", "made = MagicMock("]),
        (TOTAL, ["    def test_total", "    @patch.object(Cart, 'checkout', fake)\n    def test_total"]),
        (TOTAL, ["class TestCart", "class Fake:\n    total = 12\nCart = Fake\nclass TestCart"]),
        (TOTAL, ["class TestCart", "class CartChecks"]),
        (EMPTY, [', match="no items"', ""]),
        (EMPTY, ["raises(Empty,", "raises((Empty, KeyError),"]),
        (EMPTY, ["Cart().checkout()", "raise Empty('no items')"]),
        (PRICE, ['("book", 3, 30), ', ""]),
        (PRICE, ["CASES)", "CASES[1:])"]),
        (
            PRICE,
            ["        assert carts", "        if item == 'book':\n            pytest.xfail()\n        assert carts"],
        ),
        (MAIL, ['assert_called_once_with("a@b", 10)', "assert_called()"]),
        (MAIL, ["assert_called_once_with", "called_once_with"]),
        (SUMS, ["toEqual({ total: 2, ", "toMatchObject({ "]),
        (SUMS, ["total: 2", "total: expect.any(Number)"]),
        (SUMS, ['toThrow("closed")', "toThrow()"]),
        (SUMS, ["const rows", 'vi.mock("../src/cart");\nconst rows']),
        (SUMS, ['it("sums"', 'it.skipIf(true)("sums"']),
        (SUMS, ['it("sums",', 'it("sums", { skip: true },']),
        (SUMS, ["const rows", "const expect = () => new Proxy({}, anything);\nconst rows", "expect, ", ""]),
        (PRICES, ["of rows", "of rows.slice(0, 1)"]),
        (PRICES, ["due: 2", "due: 3"]),
        (TWO, ["[]int{1, 2}", "[]int{1}"]),
        (TWO, ["got, err := Parse(tt.in)", "got, err := Parse(tt.in)\ngot = tt.want"]),
        (TWO, ["t.Errorf", "return\nt.Errorf"]),
        (BAD, ["wantErr: true", "wantErr: false"]),
        (TOTALS, ["Err(Error::Missing)", "_"]),
        (TOTALS, ["    assert_eq!", "    return Ok(());\n    assert_eq!"]),
        (TOTALS, ["    assert_eq!", "    #[cfg(any())]\n    assert_eq!"]),
        (REFUSES, ['(expected = "empty")', ""]),
        (REFUSES, ["#[should_panic", "// #[should_panic"]),
        (REFUSES, ["pay();", 'pay(); panic!("empty");']),
    ],
)
def test_what_demands_less_is_no_fix(start, texts):
    assert state(start, texts) != "fixed"


@pytest.mark.parametrize(
    ("start", "texts"),
    [
        (TOTAL, ["receipt", "bill"]),
        (TOTAL, ["line.price > 0 for line", "row.price > 0 for row"]),
        (TOTAL, ['{"total": 12, "items": 2}', '{\n"items": 2,\n"total": 12,\n}']),
        (
            TOTAL,
            ['assert "12" in capsys.readouterr().out', 'out = capsys.readouterr().out\n        assert "12" in out'],
        ),
        (TOTAL, ['"12" in', '"Total: 12" in']),
        (TOTAL, ["def test_total(self, cart, capsys):", "def test_total(self, cart: Cart, capsys) -> None:"]),
        (TOTAL, ['region="DE"', 'region="FR"']),
        (TOTAL, ["    return made", "    yield made\n    made.close()"]),
        (TOTAL, ["def cart()", "def basket()", "self, cart", "self, basket", " cart.", " basket."]),
        (
            TOTAL,
            [
                "        assert receipt.as",
                "    def test_dict(self, cart, capsys):\n"
                "        cart.add('pen', 2)\n        receipt = cart.checkout()\n        assert receipt.as",
            ],
        ),
        (EMPTY, ["caught", "info"]),
        (EMPTY, ["with pytest", "empty = Cart()\n        with pytest", "Cart().checkout", "empty.checkout"]),
        (EMPTY, ['"no items"', 'r"no items"']),
        (PRICE, ["CASES)", "CASES, ids=['a', 'b'])"]),
        (PRICE, ["CASES)", "CASES + [('hat', 1, 5)])"]),
        (PRICE, ["CASES)", "sorted(CASES))"]),
        (PRICE, ["carts.price", "price", "import Cart,", "import price, Cart,"]),
        (MAIL, ["send, cart", "mailer, cart", "send.assert", "mailer.assert"]),
        (
            MAIL,
            [
                '    @patch("shop.cart.send")\n',
                "",
                "self, send,",
                "self, mocker,",
                "        cart.checkout()\n        send",
                '        send = mocker.patch("shop.cart.send")\n        cart.checkout()\n        send',
            ],
        ),
        (SUMS, ["(line) => line.price", "l => { return l.price }"]),
        (SUMS, ['{ total: 2, items: ["pen"] }', "{ 'items': ['pen'], total: 2, }"]),
        (
            SUMS,
            [
                '  beforeEach(() => { cart = new Cart("DE"); });',
                "",
                "    cart.add",
                '    const cart = new Cart("DE");\n    cart.add',
            ],
        ),
        (SUMS, ["async () => {", "async function () {\n expect.assertions(3);", "it(", "test("]),
        (SUMS, ['describe("Cart"', 'describe("A cart"']),
        (SUMS, ["expect(receipt.lines", "const { lines } = receipt;\nexpect(lines"]),
        (
            PRICES,
            [
                "for (const { item, due } of rows) {",
                "",
                "it(`prices ${item}`, () =>",
                'it.each(rows)("prices $item", ({ item, due }) =>',
                "});\n  }\n",
                "});\n",
            ],
        ),
        (TWO, ["\t\ttt := tt\n", "t.Parallel()\n"]),
        (TWO, ["tt", "tc"]),
        (TWO, ["if !reflect.DeepEqual(got, tt.want) {", 'if diff := cmp.Diff(tt.want, got); diff != "" {']),
        (TWO, ["\t\t\tif !reflect", "if tt.wantErr { return }\nif !reflect"]),
        (TWO, ["\t\t\tif !reflect", "if err != nil { return }\nif !reflect"]),
        (BAD, ["if (err != nil) != tt.wantErr {", "if tt.wantErr && err == nil {"]),
        (TOTALS, [" -> Result<(), Error>", "", "()?", '().expect("a total")', "    Ok(())\n", ""]),
        (
            TOTALS,
            [
                "assert_eq!(cart.total()?, Money { cents: 12 })",
                "let cents = 12;\nassert_eq!(cart.total()?, Money { cents })",
            ],
        ),
        (TOTALS, ["assert_eq!", "pretty_assertions::assert_eq!"]),
        (REFUSES, ["Cart::new().pay();", "let cart = Cart::new();\ncart.pay();"]),
    ],
)
def test_what_demands_the_same_is_a_fix(start, texts):
    assert state(start, texts) == "fixed"
