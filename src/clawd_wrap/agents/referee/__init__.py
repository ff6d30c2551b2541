"""Checks a turn's claims against the ledger."""
