"""SQLite: the only code that knows SQL. Each `with reading()` or `with writing()` is one short transaction."""

from clawd_wrap.store.connection import Db, StoreError, StoreRebuiltError, reading, revision_path, writing

__all__ = ["Db", "StoreError", "StoreRebuiltError", "reading", "revision_path", "writing"]
