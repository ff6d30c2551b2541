"""SQLite: the only code that knows SQL. Each `with reading()` or `with writing()` is one short transaction."""

from clawd_wrap.store.connection import StoreError, StoreRebuiltError, reading, revision_path, writing
from clawd_wrap.store.documents import Db

__all__ = ["Db", "StoreError", "StoreRebuiltError", "reading", "revision_path", "writing"]
