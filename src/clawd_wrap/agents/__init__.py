"""Coding agents: what their events do, the referee, and an adapter for each client."""
