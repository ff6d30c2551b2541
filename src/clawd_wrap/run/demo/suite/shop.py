"""The demo's shop, with its bugs. Amounts are in cents."""


def total(cart: list[tuple[int, int]]) -> int:
    return sum(price for price, count in cart)


def with_tax(amount: int) -> int:
    return amount * 120 // 100


def shipping(amount: int) -> int:
    return 0 if amount > 5000 else 490


def label(amount: int) -> str:
    return f"{amount // 100}.{amount % 100}"
