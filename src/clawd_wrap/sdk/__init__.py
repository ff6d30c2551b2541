"""The values and helpers behind clawd_wrap.api."""
