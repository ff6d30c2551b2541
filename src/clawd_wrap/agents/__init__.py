"""Coding agents: what each neutral event does, the referee, and one adapter for each agent's client."""
