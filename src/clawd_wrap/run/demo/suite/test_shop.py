import unittest

import shop  # type: ignore[import-not-found]


class Shop(unittest.TestCase):
    def test_empty_cart(self) -> None:
        self.assertEqual(shop.total([]), 0)

    def test_quantity(self) -> None:
        self.assertEqual(shop.total([(250, 4)]), 1000)

    def test_tax(self) -> None:
        self.assertEqual(shop.with_tax(1000), 1200)

    def test_shipping(self) -> None:
        self.assertEqual(shop.shipping(1000), 490)

    def test_free_shipping(self) -> None:
        self.assertEqual(shop.shipping(5000), 0)

    def test_label(self) -> None:
        self.assertEqual(shop.label(1205), "12.05")
