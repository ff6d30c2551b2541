"""clawd run: joins the relay, the readers and the ledger."""
