"""clawd watch: the live fight, and the failures to work on. Textual loads only with `app`, `screens` and `widgets`."""
