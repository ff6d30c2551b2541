import unittest

import shop  # type: ignore[import-not-found]


class Shop(unittest.TestCase):
    def test_tax(self) -> None:
        self.assertEqual(shop.with_tax(1000), 1200)

    def test_sale(self) -> None:
        self.assertEqual(shop.on_sale(1000), 750)

    def test_tip(self) -> None:
        self.assertEqual(shop.tip(1000), 100)

    def test_shipping(self) -> None:
        self.assertEqual(shop.shipping(1000), 490)

    def test_free_shipping(self) -> None:
        self.assertEqual(shop.shipping(5000), 0)
