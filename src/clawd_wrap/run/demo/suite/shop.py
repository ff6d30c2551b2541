"""A small shop. Amounts are in cents."""


def percent(amount: int, rate: int) -> int:
    return round(amount * rate / 100)


def with_tax(amount: int) -> int:
    return amount + percent(amount, 20)


def on_sale(amount: int) -> int:
    return amount - percent(amount, 25)


def tip(amount: int) -> int:
    return percent(amount, 10)


def shipping(amount: int) -> int:
    return 0 if amount >= 5000 else 490
